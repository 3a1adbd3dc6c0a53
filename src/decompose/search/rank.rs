//! Chooses the number of terms.
//!
//! Many random terms look like noise until nearly all of them are fitted; then the loss falls off a
//! cliff. So the rank climbs a ladder, and each rung that beats the best score is pruned back to
//! the terms that earn their place.

use super::goal::{CLIFF, Goal};
use super::shrink::{drop_needless, shrink};
use super::view::View;
use super::{add_terms, attempt, noise};
use crate::base::Result;
use crate::decompose::frame::{Frame, Span};
use crate::decompose::problem::{Fit, Target, Work, freedom};
use crate::decompose::refine::{Effort, refine};
use crate::tensor::packed_len;

/// Each rung has this share more terms than the last.
const RUNG_SHARE: usize = 4;
/// Climbs of the ladder, while none has explained the tensor and they are cheap.
const MOST_CLIMBS: usize = 6;
/// Those beyond the budget, to get below an exact fit.
const SURPLUS_CLIMBS: usize = 3;
/// The multiply-adds of one step on the top rung, times the climbs, that may be spent.
const BUDGET: f64 = 2e6;

/// The best fit for `goal` with at most `most` terms, and at least one.
pub fn choose_rank(target: &Target, goal: Goal, most: usize, work: &mut Work) -> Result<Fit> {
    let span = Span::new(target, work.control)?;
    let whole = span.dim().min(most);
    let frame = Frame::new(target, &span, whole, work)?;
    let balanced = View { original: target, frame: frame.as_ref() };
    let mut choice = Choice { target, goal, best: None };
    let mut done = choice.offer_algebra(balanced, most, work)?;
    if let Some(dim) = span.signal_dim().filter(|&dim| !done && dim < whole) {
        // Under noise that fills every dimension, the terms may span only those above a gap.
        let frame = Frame::new(target, &span, dim, work)?;
        let view = View { original: target, frame: frame.as_ref() };
        done =
            choice.offer_algebra(view, most, work)? || climb(view, &mut choice, most, false, work)?;
    }
    let affordable = (BUDGET / (target.tensor.packed().len() * most) as f64) as usize;
    let climbs = affordable.max(1 + usize::from(frame.is_some()));
    for index in 0..MOST_CLIMBS {
        // An exact fit that is not final has terms too many, and the next climb seldom does.
        let exact = choice.best.as_ref().filter(|best| target.is_exact(best));
        if done || index >= climbs + if exact.is_some() { SURPLUS_CLIMBS } else { 0 } {
            break;
        }
        let view = if index % 2 == 0 { balanced } else { View { frame: None, ..balanced } };
        let most = exact.map_or(most, |best| best.rank() - 1).max(1);
        done = climb(view, &mut choice, most, index > 0, work)?;
    }
    Ok(choice.best.unwrap_or_else(|| Fit::empty(target.dim())))
}

struct Choice<'a> {
    target: &'a Target,
    goal: Goal,
    best: Option<Fit>,
}

impl Choice<'_> {
    fn is_beaten_by(&self, fit: &Fit) -> bool {
        let score = |fit| self.goal.score(self.target, fit);
        self.best.as_ref().is_none_or(|best| score(fit) < score(best))
    }

    /// Algebra finds the fewest terms of the tensor that it is given, so an exact answer is final,
    /// unless any tensor would have given one. In a plane a weak term and noise look alike.
    fn offer_algebra(&mut self, view: View, most: usize, work: &mut Work) -> Result<bool> {
        let Some(fit) = view.solve_directly(most, work)? else { return Ok(false) };
        let (dim, rank) = fit.terms.shape();
        let is_final = self.target.is_exact(&fit) && (freedom(dim, rank) > 0.0 || dim <= 2);
        if is_final && !self.goal.is_rough(self.target) {
            (self.best, work.rank_is_clear) = (Some(fit), Some(true));
            return Ok(true);
        }
        self.offer(fit, work)
    }

    /// Keeps `fit`, without the terms that it does not need, if it is the best. True to stop.
    fn offer(&mut self, fit: Fit, work: &mut Work) -> Result<bool> {
        let (fit, rise) = shrink(self.target, self.goal, fit, work)?;
        let mut reached = false;
        if self.is_beaten_by(&fit) {
            reached = self.goal.is_reached(self.target, &fit, rise, work)? && !work.timed_out;
            (self.best, work.rank_is_clear) = (Some(fit), Some(reached));
        }
        Ok(reached || work.must_stop())
    }
}

/// Where few equations are left over, growing ends in local minima; `afresh` searches each of
/// those ranks from a new start. True when the choice is made.
fn climb(
    view: View,
    choice: &mut Choice,
    most: usize,
    afresh: bool,
    work: &mut Work,
) -> Result<bool> {
    work.trials += 1;
    let (target, goal, dim) = (view.target(), choice.goal, view.target().dim());
    let (mut rung, mut best_score, mut pending) = (Fit::empty(dim), f64::INFINITY, None);
    let mut offer = |fit: Fit, work: &mut Work| {
        let fit = if view.frame.is_some() { shrink(target, goal, fit, work)?.0 } else { fit };
        choice.offer(view.take_back(fit, work)?, work)
    };
    // Every tensor has an exact fit with a few terms more than the equations need.
    let most = most.min(packed_len(dim) / dim + dim);
    while rung.rank() < most && !target.is_exact(&rung) {
        let (rank, previous) = (rung.rank(), rung.loss);
        work.report(0.1 + 0.8 * rank as f64 / most as f64, "choosing the rank")?;
        // The rungs close up as the equations run out.
        let room = (freedom(dim, rank) / (3 * dim) as f64) as usize;
        let count = (rank / RUNG_SHARE + 1).min(room).clamp(1, most - rank);
        rung = if afresh && room < 2 && freedom(dim, rank + count) > 0.0 {
            attempt(View { original: target, frame: None }, rank + count, false, work)?
        } else {
            refine(target, add_terms(target, &rung.terms, count, work)?, Effort::EXPLORE, work)?
        };
        if rung.loss <= Effort::EXPLORE.enough || !noise::is_testable(dim, rung.rank()) {
            let converged = refine(target, rung.terms, Effort::CONVERGE, work)?;
            rung = drop_needless(target, converged, true, work)?;
        }
        if goal.score(target, &rung) < best_score {
            (best_score, pending) = (goal.score(target, &rung), Some(rung.clone()));
            if CLIFF * rung.loss < previous || goal.may_be_passed(target, &rung, work)? {
                pending = None;
                if offer(rung.clone(), work)? {
                    return Ok(true);
                }
            }
        }
        if work.must_stop() {
            break;
        }
    }
    pending.map_or(Ok(false), |fit| offer(fit, work))
}
