//! The climb on all the rows.

use std::rc::Rc;

use super::classes::Classes;
use super::climb::{Goal, Summit, climb};
use super::rows::Rows;
use super::stages::Guess;
use super::tuning::*;
use crate::base::{Matrix, Result};
use crate::moments::Frame;
use crate::passes::{ClassSums, Expectation, Pass, SecondProducts, Summary};

/// A fit of all the rows that the screen leaves.
#[derive(Clone)]
pub struct Fitted {
    pub frame: Rc<Frame>,
    pub summit: Summit,
    /// The total weight of those rows.
    pub weight: f64,
    pub origin: &'static str,
}

impl Fitted {
    pub fn count(&self) -> usize {
        self.summit.classes.count()
    }

    pub fn guess(&self) -> Guess {
        Guess {
            frame: self.frame.clone(),
            logits: self.summit.classes.natural().logits,
            origin: self.origin,
        }
    }
}

impl Rows<'_, '_> {
    /// The goal of a result: a gain that no user could notice is left.
    pub fn final_goal(&self) -> Goal {
        Goal::new(FINAL_PASSES, FINAL_GAIN.min(FINAL_TOTAL_GAIN / self.census.size()))
    }

    pub fn finish(&mut self, guess: &Guess, goal: Goal) -> Result<Fitted> {
        self.report(0.6, "finishing on all rows")?;
        let (control, origin) = (self.control, guess.origin);
        if self.sampled_rows() >= self.census.used_rows {
            // Every row is at hand and whitened already.
            let stage = self.stage(self.sampled_rows())?;
            let (cloud, frame) = (&stage.rows, Rc::new(stage.rows.frame.clone()));
            let mut expect = |logits| {
                self.held_passes += 1;
                cloud.expect(logits, control)
            };
            let start = Classes(expect(guess.logits_in(&frame))?.classes);
            let summit = climb(&mut expect, start, goal, control)?;
            return Ok(Fitted {
                frame,
                summit,
                weight: cloud.sample.weights().iter().sum(),
                origin,
            });
        }
        // The first pass also finds the frame of all the rows. The classes are carried into it by an
        // E step: the guess's own means need not leave a positive covariance there.
        let units = self.whole.as_ref().unwrap_or(&guess.frame).units.clone();
        let logits = guess.frame.functions_in(&units, &guess.logits);
        let pass = Pass::new(units.clone(), Expectation { logits });
        let first = self.run(if self.whole.is_some() { pass } else { pass.and(SecondProducts) })?;
        let frame = match self.whole.clone() {
            Some(frame) => frame,
            None => {
                self.whole.insert(Rc::new(Frame::from_products(units, &first.sums[1])?)).clone()
            }
        };
        let (affine, weight) = (frame.affine(), first.weight);
        let transposed = affine.transpose() / weight;
        let in_frame = |mut summary: Summary| {
            let sums = ClassSums::new(frame.centre.len(), summary.sums.swap_remove(0));
            let (log_partition, doubt) = (sums.log_partition / weight, sums.doubt / weight);
            ClassSums { classes: &transposed * sums.classes, log_partition, doubt }
        };
        let start = Classes(in_frame(first).classes);
        let mut expect = |logits: Matrix| {
            self.run(Pass::new(frame.units.clone(), Expectation { logits: &affine * logits }))
                .map(in_frame)
        };
        let summit = climb(&mut expect, start, goal, control)?;
        Ok(Fitted { frame, summit, weight, origin })
    }
}
