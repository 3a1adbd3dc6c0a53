//! Chooses the number of terms.
//!
//! Many random terms look like noise until nearly all of them are fitted; then the loss falls off a
//! cliff. So the rank climbs a ladder, and each rung that beats the best score is pruned back to
//! the terms that earn their place.

use super::condition;
use super::frame::{Frame, Span};
use super::growth::add_terms;
use super::noise::{self, chance_gain};
use super::problem::{Fit, Route, Stop, Target, Work, directions, freedom};
use super::pruning::{drop_terms, least_cost};
use super::refine::{Effort, refine};
use super::search::{View, attempt};
use crate::base::Result;
use crate::tensor::packed_len;

/// Each rung has this share more terms than the last.
const RUNG_SHARE: usize = 4;
/// Climbs of the ladder, while none has explained the tensor and they are cheap.
const MOST_CLIMBS: usize = 6;
/// The multiply-adds of one step on the top rung, times the climbs, that may be spent.
const BUDGET: f64 = 2e6;
/// The score of an exact fit with no equations left over. Any tensor has one, so it beats only
/// fits that explain nothing.
const SATURATED_SCORE: f64 = -1.0;
/// The terms end at a cliff when the weakest gains this many times what chance would.
const CLIFF: f64 = 20.0;
/// The loss that dropping a needless term can add before the directions move, over the residual.
const NEEDLESS: f64 = 100.0;
/// A term whose removal is expected to add more loss than this is needed.
const FLAT: f64 = 1e-4;
const SLIDE_TRIES: usize = 4;

#[derive(Clone, Copy)]
pub enum Goal {
    /// The fewest terms that leave at most this loss.
    Loss(f64),
    /// The terms that stand out from noise.
    Signal,
}

impl Goal {
    /// Lower is better.
    fn score(self, target: &Target, fit: &Fit) -> f64 {
        match self {
            Goal::Loss(loss) if fit.loss <= loss.max(target.exact_loss) => {
                -1.0 / (fit.rank() + 1) as f64
            }
            Goal::Loss(_) => fit.loss,
            Goal::Signal if freedom(target.dim(), fit.rank()) > 0.0 => noise::score(target, fit),
            Goal::Signal if target.is_exact(fit) => SATURATED_SCORE + 1e-6 * fit.rank() as f64,
            Goal::Signal => f64::MAX,
        }
    }

    /// Whether fewer terms than an exact fit has may do.
    fn is_rough(self, target: &Target) -> bool {
        matches!(self, Goal::Loss(loss) if loss > target.exact_loss)
    }

    /// Whether `fit` may hold all the terms that are needed, and so some that are not.
    fn may_be_passed(self, target: &Target, fit: &Fit, work: &mut Work) -> Result<bool> {
        Ok(match self {
            _ if target.is_exact(fit) => true,
            Goal::Loss(loss) => fit.loss <= loss,
            Goal::Signal => {
                self.score(target, fit) < SATURATED_SCORE
                    && !noise::has_structure(target, fit, work)?
            }
        })
    }

    /// Whether more terms, or another climb, could not do better.
    fn is_reached(self, target: &Target, fit: &Fit, work: &mut Work) -> Result<bool> {
        let (dim, rank) = fit.terms.shape();
        let complete = match self {
            _ if target.is_exact(fit) => freedom(dim, rank) > 0.0,
            Goal::Loss(loss) => return Ok(fit.loss <= loss),
            Goal::Signal => {
                let cliff = least_cost(target, &fit.terms, work)? / self.allowance(target, fit);
                let steep = if noise::is_testable(dim, rank) { CLIFF } else { CLIFF.powi(3) };
                cliff > steep && self.may_be_passed(target, fit, work)?
            }
        };
        // Terms that the residual leaves undetermined may be standing in for fewer.
        Ok(complete
            && condition::estimate(&directions(&fit.terms), work)?.condition * fit.loss.sqrt()
                < 1.0)
    }

    /// The loss that dropping a term may add, with no need to check.
    fn allowance(self, target: &Target, fit: &Fit) -> f64 {
        let dim = target.dim();
        let by_chance = fit.loss * chance_gain(dim) / freedom(dim, fit.rank()).max(dim as f64);
        match self {
            Goal::Loss(loss) => (loss - fit.loss) / fit.rank() as f64,
            Goal::Signal => by_chance,
        }
    }
}

/// The best fit for `goal` with at most `most` terms, and at least one.
pub fn choose(target: &Target, goal: Goal, most: usize, work: &mut Work) -> Result<Fit> {
    let span = Span::new(target)?;
    let mut choice = Choice { target, goal, best: None };
    let whole = span.dim().min(most);
    let affordable = (BUDGET / (target.tensor.packed().len() * most) as f64) as usize;
    // Under noise that fills every dimension, the terms may span only those above a gap.
    'search: for dim in span.signal_dim().filter(|&dim| dim < whole).into_iter().chain([whole]) {
        let frame = Frame::new(target, &span, dim, work)?;
        let balanced = View { original: target, frame: frame.as_ref() };
        if let Some(fit) = balanced.solve_directly(most, work)? {
            // Algebra finds the fewest terms of the tensor that it is given.
            let is_minimal = dim == span.dim() && target.is_exact(&fit);
            if is_minimal && !goal.is_rough(target) {
                (choice.best, work.rank_is_clear) = (Some(fit), Some(true));
                break;
            } else if choice.offer(fit, work)? {
                break;
            }
        }
        let least = if frame.is_some() { 2 } else { 1 };
        for index in 0..if dim < whole { 1 } else { affordable.clamp(least, MOST_CLIMBS) } {
            let view = if index % 2 == 0 { balanced } else { View { frame: None, ..balanced } };
            let exact = choice.best.as_ref().filter(|best| target.is_exact(best));
            let most = exact.map_or(most, |best| best.rank() - 1).max(1);
            if climb(view, &mut choice, most, index > 0, work)? {
                break 'search;
            }
        }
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

    /// Keeps `fit`, without the terms that it does not need, if it is the best. True to stop.
    fn offer(&mut self, fit: Fit, work: &mut Work) -> Result<bool> {
        let fit = shrink(self.target, self.goal, fit, work)?;
        let mut reached = false;
        if self.is_beaten_by(&fit) {
            reached = self.goal.is_reached(self.target, &fit, work)?;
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
        let fit = if view.frame.is_some() { shrink(target, goal, fit, work)? } else { fit };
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
            rung = drop_needless(
                target,
                refine(target, rung.terms, Effort::CONVERGE, work)?,
                true,
                work,
            )?;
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

/// Drops terms, down to one, for as long as the score improves.
fn shrink(target: &Target, goal: Goal, fit: Fit, work: &mut Work) -> Result<Fit> {
    let mut fit = drop_needless(target, fit, true, work)?;
    let is_minimal = !goal.is_rough(target) && freedom(target.dim(), fit.rank()) > 0.0;
    if target.is_exact(&fit) && is_minimal {
        return Ok(fit);
    }
    let mut failures = 0;
    while fit.rank() > 1 && failures < SLIDE_TRIES && !work.must_stop() {
        let allowance = goal.allowance(target, &fit);
        let pruned = drop_terms(target, &fit.terms, 1, allowance, work)?;
        let smaller = refine(target, pruned.terms, Effort::CONVERGE, work)?.by(fit.route);
        if goal.score(target, &smaller) <= goal.score(target, &fit) {
            fit = smaller;
        } else if pruned.slid && pruned.cost < allowance.max(FLAT * (smaller.loss - fit.loss)) {
            failures += 1;
        } else {
            break;
        }
    }
    Ok(fit)
}

/// The fit with fewer terms if that is exact, and otherwise the fit as it is. Needless terms make
/// the fit singular, so that it may stop short of exact. Unless `thorough`, any fewer will do.
pub fn drop_needless(target: &Target, fit: Fit, thorough: bool, work: &mut Work) -> Result<Fit> {
    let nearly_exact = fit.stop != Stop::Converged && fit.loss < Effort::EXPLORE.enough;
    let from_algebra = matches!(fit.route, Route::Diagonalization | Route::CommutingExtension);
    if from_algebra || !(nearly_exact || target.is_exact(&fit)) {
        return Ok(fit);
    }
    let (mut best, mut latest, mut failures) = (fit.clone(), fit, 0);
    while latest.rank() > 1 && !work.must_stop() {
        let allowance = NEEDLESS * latest.loss.max(target.exact_loss);
        let pruned = drop_terms(target, &latest.terms, 1, allowance, work)?;
        if pruned.cost > FLAT {
            break;
        }
        let smaller = refine(target, pruned.terms, Effort::CONVERGE, work)?.by(latest.route);
        if target.is_exact(&smaller) {
            best = smaller.clone();
            if !thorough {
                break;
            }
        } else if smaller.stop == Stop::Converged || smaller.loss > Effort::EXPLORE.enough {
            // A flat curve may end in the true terms in one direction and not in another.
            failures += 1;
            if !pruned.slid || failures == SLIDE_TRIES {
                break;
            }
            continue;
        }
        latest = smaller;
    }
    Ok(best)
}
