//! Chooses the number of terms.
//!
//! Many random terms look like noise until nearly all of them are fitted; then the loss falls off a
//! cliff. So the rank climbs a ladder, and each rung that beats the best score is pruned back to
//! the terms that earn their place.

use super::frame::{Frame, Span};
use super::moves::{Pruning, add_terms};
use super::noise::{self, chance_gain};
use super::problem::{Fit, Stop, Target, Work, freedom};
use super::refine::{Effort, refine};
use super::search::View;
use crate::base::Result;

/// Each rung has this share more terms than the last.
const RUNG_SHARE: usize = 4;
/// Climbs of the ladder, while none has explained the tensor and they are cheap.
const MOST_CLIMBS: usize = 6;
/// The multiply-adds of one step on the top rung, times the climbs, that may be spent.
const BUDGET: f64 = 2e6;
/// The score of an exact fit with no equations left over. Any tensor has one, so it beats only
/// fits that explain nothing.
const SATURATED_SCORE: f64 = -1.0;
/// The loss that dropping a needless term can add before the directions move, over the residual.
const NEEDLESS: f64 = 100.0;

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

    /// Whether more terms, or another climb, could not do better.
    fn is_reached(self, target: &Target, fit: &Fit, work: &mut Work) -> Result<bool> {
        let (dim, rank) = (target.dim(), fit.rank());
        Ok(match self {
            _ if target.is_exact(fit) => freedom(dim, rank) > 0.0,
            Goal::Loss(loss) => fit.loss <= loss,
            Goal::Signal => {
                self.score(target, fit) < SATURATED_SCORE
                    && fit.stop == Stop::Converged
                    && !noise::term_stands_out(target, fit, work)?
            }
        })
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
    let mut best: Option<Fit> = None;
    let mut offer = |view: View, fit: Option<Fit>, work: &mut Work| -> Result<bool> {
        let Some(fit) = fit else { return Ok(false) };
        let fit = shrink(target, goal, fit, work)?;
        let exact_in_span = target.is_exact(&fit) && fit.rank() <= view.target().dim();
        let reached = exact_in_span || goal.is_reached(target, &fit, work)?;
        if best.as_ref().is_none_or(|best| goal.score(target, &fit) < goal.score(target, best)) {
            best = Some(fit);
            return Ok(reached || work.must_stop());
        }
        Ok(work.must_stop())
    };
    let whole = span.dim().min(most);
    let dims = span.signal_dim().filter(|&dim| dim < whole).into_iter().chain([whole]);
    let climbs = (BUDGET / (target.tensor.packed().len() * most) as f64) as usize;
    'search: for dim in dims {
        let frame = Frame::new(target, &span, dim, work)?;
        let balanced = View { original: target, frame: frame.as_ref() };
        if offer(balanced, balanced.solve_directly(most, work)?, work)? {
            break;
        }
        let least = if frame.is_some() { 2 } else { 1 };
        for index in 0..if dim < whole { 1 } else { climbs.clamp(least, MOST_CLIMBS) } {
            let view = if index % 2 == 0 { balanced } else { View { frame: None, ..balanced } };
            let fit = view.take_back(climb(view.target(), goal, most, work)?, work)?;
            if offer(view, Some(fit), work)? {
                break 'search;
            }
        }
    }
    Ok(best.unwrap_or_else(|| Fit::empty(target.dim())))
}

fn climb(target: &Target, goal: Goal, most: usize, work: &mut Work) -> Result<Fit> {
    work.trials += 1;
    let dim = target.dim();
    let (mut rung, mut best) = (Fit::empty(dim), None::<Fit>);
    while rung.rank() < most && !target.is_exact(&rung) {
        let rank = rung.rank();
        work.report(0.1 + 0.8 * rank as f64 / most as f64, "choosing the rank")?;
        // The rungs close up as the equations run out.
        let room = (freedom(dim, rank) / (3 * dim) as f64) as usize;
        let count = (rank / RUNG_SHARE + 1).min(room).clamp(1, most - rank);
        rung = refine(target, add_terms(target, &rung.terms, count, work)?, Effort::EXPLORE, work)?;
        if rung.loss <= Effort::EXPLORE.enough {
            rung =
                drop_needless(target, refine(target, rung.terms, Effort::CONVERGE, work)?, work)?;
        }
        let score = goal.score(target, &rung);
        if best.as_ref().is_none_or(|best| score < goal.score(target, best)) {
            let fit =
                if score < 0.0 { shrink(target, goal, rung.clone(), work)? } else { rung.clone() };
            if goal.is_reached(target, &fit, work)? {
                return Ok(fit);
            }
            best = Some(fit);
        }
        // Every tensor has an exact fit with a few terms more than the equations need.
        if work.must_stop() || freedom(dim, rank) < -((2 * dim * dim) as f64) {
            break;
        }
    }
    Ok(best.unwrap_or(rung))
}

/// Drops terms, down to one, for as long as the score improves.
fn shrink(target: &Target, goal: Goal, fit: Fit, work: &mut Work) -> Result<Fit> {
    let mut fit = drop_needless(target, fit, work)?;
    let is_minimal = matches!(goal, Goal::Signal) && freedom(target.dim(), fit.rank()) > 0.0;
    if target.is_exact(&fit) && is_minimal {
        return Ok(fit);
    }
    while fit.rank() > 1 && !work.must_stop() {
        let smaller = without_cheapest(target, &fit, goal.allowance(target, &fit), work)?;
        if goal.score(target, &smaller) > goal.score(target, &fit) {
            break;
        }
        fit = smaller;
    }
    if fit.stop != Stop::Converged {
        fit = refine(target, fit.terms, Effort::CONVERGE, work)?.by(fit.route);
    }
    Ok(fit)
}

/// Refits without the cheapest term, and without all others that cost less than `allowance`.
fn without_cheapest(target: &Target, fit: &Fit, allowance: f64, work: &mut Work) -> Result<Fit> {
    let mut pruning = Pruning::new(target, &fit.terms, work)?;
    pruning.drop_one();
    while pruning.rank() > 1 && pruning.least_cost() < allowance {
        pruning.drop_one();
    }
    Ok(refine(target, pruning.terms(), Effort::CONVERGE, work)?.by(fit.route))
}

/// The fit with fewer terms if that is exact, and otherwise the fit as it is. Needless terms vanish
/// or coincide, and keep a fit from converging.
pub fn drop_needless(target: &Target, fit: Fit, work: &mut Work) -> Result<Fit> {
    let (mut best, mut latest) = (fit.clone(), fit);
    while latest.rank() > 1 && (target.is_exact(&latest) || latest.stop != Stop::Converged) {
        let cost = Pruning::new(target, &latest.terms, work)?.least_cost();
        if latest.loss > 1e-6 || cost > NEEDLESS * latest.loss.sqrt() || work.must_stop() {
            break;
        }
        let smaller = without_cheapest(target, &latest, NEEDLESS * latest.loss, work)?;
        if target.is_exact(&smaller) {
            best = smaller.clone();
        } else if smaller.loss > NEEDLESS * latest.loss || target.is_exact(&latest) {
            break;
        }
        latest = smaller;
    }
    Ok(best)
}
