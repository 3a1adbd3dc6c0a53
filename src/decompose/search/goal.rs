//! What the choice of the rank aims at.

use super::noise::{self, chance_gain};
use crate::base::Result;
use crate::decompose::problem::{Fit, Target, Work, freedom};
use crate::decompose::verdict::is_regular;

/// The score of an exact fit with no equations left over. Any tensor has one, so it beats only
/// fits that explain nothing.
const SATURATED_SCORE: f64 = -1.0;
/// The terms end at a cliff when the weakest gains this many times what chance would; its square
/// where the residual is too small to test.
pub const CLIFF: f64 = 10.0;

#[derive(Clone, Copy)]
pub enum Goal {
    /// The fewest terms that leave at most this loss.
    Loss(f64),
    /// The terms that stand out from noise.
    Signal,
}

impl Goal {
    /// Lower is better.
    pub(super) fn score(self, target: &Target, fit: &Fit) -> f64 {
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
    pub(super) fn is_rough(self, target: &Target) -> bool {
        matches!(self, Goal::Loss(loss) if loss > target.exact_loss)
    }

    /// Whether `fit` may hold all the terms that are needed, and so some that are not.
    pub(super) fn may_be_passed(self, target: &Target, fit: &Fit, work: &mut Work) -> Result<bool> {
        Ok(match self {
            _ if target.is_exact(fit) => true,
            Goal::Loss(loss) => fit.loss <= loss,
            Goal::Signal => {
                self.score(target, fit) < SATURATED_SCORE
                    && !noise::has_structure(target, fit, work)?
            }
        })
    }

    /// Whether more terms, or another climb, could not do better. `rise` is the loss that dropping
    /// the weakest term adds.
    pub(super) fn is_reached(
        self,
        target: &Target,
        fit: &Fit,
        rise: f64,
        work: &mut Work,
    ) -> Result<bool> {
        let (dim, rank) = fit.terms.shape();
        let complete = match self {
            _ if target.is_exact(fit) => freedom(dim, rank) > 0.0,
            Goal::Loss(loss) => return Ok(fit.loss <= loss),
            Goal::Signal => {
                let cliff = rise / self.allowance(target, fit);
                let steep = if noise::is_testable(dim, rank) { CLIFF } else { CLIFF * CLIFF };
                cliff > steep
                    && noise::is_sound(target, fit)
                    && self.may_be_passed(target, fit, work)?
            }
        };
        // Terms that can move without changing their sum may be standing in for fewer.
        Ok(complete && is_regular(&fit.terms, work)?)
    }

    /// The loss that dropping a term may add, with no need to check.
    pub(super) fn allowance(self, target: &Target, fit: &Fit) -> f64 {
        let dim = target.dim();
        let by_chance = fit.loss * chance_gain(dim) / freedom(dim, fit.rank()).max(dim as f64);
        match self {
            Goal::Loss(loss) => (loss - fit.loss) / fit.rank() as f64,
            Goal::Signal => by_chance,
        }
    }
}
