//! Takes from a fit the terms that it does not need, checking each step by fitting again.

use super::Goal;
use super::pruning::drop_terms;
use crate::base::Result;
use crate::decompose::problem::{Fit, Route, Stop, Target, Work, freedom};
use crate::decompose::refine::{Effort, refine};

/// The loss that dropping a needless term can add, over the loss of the fit.
const NEEDLESS: f64 = 100.0;
/// A term is needed if the others cannot stand in for all but this share of its square.
const FLAT: f64 = 1e-4;
/// A flat curve may end in the true terms in one direction and not in another.
const SLIDE_TRIES: usize = 4;

/// Drops terms, down to one, for as long as the score improves. Also gives the loss that dropping
/// one more would add, unless the fit is exact.
pub fn shrink(target: &Target, goal: Goal, fit: Fit, work: &mut Work) -> Result<(Fit, f64)> {
    let mut fit = drop_needless(target, fit, true, work)?;
    let is_minimal = !goal.is_rough(target) && freedom(target.dim(), fit.rank()) > 0.0;
    if target.is_exact(&fit) && is_minimal {
        return Ok((fit, 0.0));
    }
    let (mut failures, mut one_fewer) = (0, 1.0);
    while fit.rank() > 1 && failures < SLIDE_TRIES && !work.must_stop() {
        let allowance = goal.allowance(target, &fit);
        let pruned = drop_terms(target, &fit.terms, 1, allowance, work)?;
        let smaller = refine(target, pruned.terms, Effort::CONVERGE, work)?.by(fit.route);
        one_fewer = smaller.loss;
        if goal.score(target, &smaller) <= goal.score(target, &fit) {
            (fit, one_fewer) = (smaller, 1.0);
        } else if pruned.slid && (pruned.cost < allowance || pruned.share < FLAT) {
            failures += 1;
        } else {
            break;
        }
    }
    let rise = one_fewer - fit.loss;
    Ok((fit, rise))
}

/// The fit with fewer terms if that is exact, and otherwise the fit as it is. Needless terms make
/// the fit singular, so that it may stop short of exact. Unless `thorough`, any fewer will do.
pub fn drop_needless(target: &Target, fit: Fit, thorough: bool, work: &mut Work) -> Result<Fit> {
    let nearly_exact = fit.stop == Stop::Unfinished && fit.loss < Effort::EXPLORE.enough;
    let from_algebra = matches!(fit.route, Route::Diagonalization | Route::CommutingExtension);
    if from_algebra || !(nearly_exact || target.is_exact(&fit)) {
        return Ok(fit);
    }
    let (mut best, mut latest, mut failures) = (fit.clone(), fit, 0);
    while latest.rank() > 1 && !work.must_stop() {
        let allowance = NEEDLESS * latest.loss.max(target.exact_loss);
        let pruned = drop_terms(target, &latest.terms, 1, allowance, work)?;
        if pruned.cost > allowance && pruned.share > FLAT {
            break;
        }
        let smaller = refine(target, pruned.terms, Effort::CONVERGE, work)?.by(latest.route);
        if target.is_exact(&smaller) {
            best = smaller.clone();
            if !thorough {
                break;
            }
        } else if smaller.stop != Stop::Unfinished || smaller.loss > Effort::EXPLORE.enough {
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
