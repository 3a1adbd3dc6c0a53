//! The search on growing samples. A decisive fit on a small one makes the larger ones needless.

use std::rc::Rc;

use super::classes::nearest_logits;
use super::rows::{Rows, Stage};
use super::search::{Candidate, Problem};
use crate::base::{Error, ErrorKind, Matrix, Result};
use crate::moments::Frame;

/// A rule that sorts rows into classes: how a fit moves from one set of rows to another.
#[derive(Clone)]
pub struct Guess {
    pub frame: Rc<Frame>,
    /// Functions of (1, z) in the frame, one for each class.
    pub logits: Matrix,
    pub origin: &'static str,
}

impl Guess {
    /// The same rule as functions of (1, z) in another frame.
    pub fn logits_in(&self, frame: &Frame) -> Matrix {
        frame.functions_from(&self.frame, &self.logits)
    }
}

/// The best fit of a sample.
pub struct Rough {
    pub stage: Rc<Stage>,
    pub best: Candidate,
    pub decisive: bool,
}

impl Rough {
    pub fn guess(&self) -> Guess {
        let (frame, logits) =
            (self.stage.rows.frame.clone(), self.best.summit.classes.natural().logits);
        Guess { frame: Rc::new(frame), logits, origin: self.best.origin }
    }
}

impl Rows<'_, '_> {
    /// Searches for `count` components, from `guess` if there is one, which may have another count.
    /// `effort` is the share of the usual budget that a doubtful fit may spend.
    pub fn search(&mut self, count: usize, guess: Option<Guess>, effort: f64) -> Result<Rough> {
        self.search_on(&self.stage_sizes(count), count, guess, effort)
    }

    pub(super) fn search_on(
        &mut self,
        sizes: &[usize],
        count: usize,
        mut guess: Option<Guess>,
        effort: f64,
    ) -> Result<Rough> {
        let mut distinct = 0;
        for (level, &size) in sizes.iter().enumerate() {
            self.report(0.6 * level as f64 / sizes.len() as f64, "searching")?;
            let (stage, last) = (self.stage(size)?, level + 1 == sizes.len());
            let representatives = stage.distinct_rows(count + 1);
            distinct = representatives.len();
            if distinct < count {
                continue;
            }
            let mut problem = Problem::new(&stage.rows, count)?
                .with_columns(&stage.columns)
                .with_size(self.worth(&stage));
            if last {
                problem = problem.with_effort(effort);
            }
            let (random, control) = (&mut self.random, self.control);
            let (best, decisive) = if distinct == count && count > 1 {
                let means: Vec<_> =
                    representatives.iter().map(|&row| stage.rows.row(row)).collect();
                let logits = nearest_logits(&Matrix::from_columns(&means), None);
                (problem.climb_from(logits, "distinct_rows", random, control)?, true)
            } else {
                let carry = |guess: Guess| {
                    let logits = guess.logits_in(&stage.rows.frame);
                    problem.climb_from(logits, guess.origin, random, control)
                };
                let incumbent = guess.map(carry).transpose()?;
                let found = problem.search(incumbent, random, control)?;
                (found.best, found.decisive)
            };
            let rough = Rough { stage, best, decisive };
            if last || decisive || self.control.out_of_time() {
                return Ok(rough);
            }
            guess = Some(rough.guess());
        }
        let seen = if sizes.last() < Some(&self.census.used_rows) {
            "a sample of the rows holds"
        } else {
            "there are"
        };
        let cause = format!(
            "{count} components need at least {count} distinct rows, but {seen} only {distinct}"
        );
        Err(Error::new(ErrorKind::TooFewRows, cause))
    }
}
