//! The best fit of a given rank so far, and the rule for when to stop looking for a better one.

use super::{add_terms, drop_needless, noise};
use crate::base::Result;
use crate::decompose::problem::{Fit, Stop, Target, Work};
use crate::decompose::refine::{Effort, refine};

/// Converged losses that agree this well belong to the same minimum.
pub const SAME_LOSS: f64 = 1e-5;
/// The same for fits that have not converged.
const SIMILAR_LOSS: f64 = 3e-3;
/// The starts that must end in the best fit: if its terms stand out from noise, and if they do not,
/// when many minima are nearly as good.
const FINDS: [usize; 2] = [2, 3];

pub struct Leader {
    fit: Option<Fit>,
    finds: usize,
    rank: usize,
    tolerance: Option<f64>,
}

impl Leader {
    pub fn new(rank: usize, tolerance: Option<f64>) -> Self {
        Self { fit: None, finds: 0, rank, tolerance }
    }

    pub fn rank(&self) -> usize {
        self.rank
    }

    pub fn has_fit(&self) -> bool {
        self.fit.is_some()
    }

    pub fn into_fit(self, target: &Target) -> Fit {
        self.fit.unwrap_or_else(|| Fit::empty(target.dim()))
    }

    /// Keeps the better fit. True when searching on is pointless: the fit is exact, or leaves only
    /// noise, or has been found again.
    pub fn offer(&mut self, target: &Target, fit: Fit, work: &mut Work) -> Result<bool> {
        let fit = self.completed(target, fit, work)?;
        let previous = self.fit.as_ref().map_or(f64::INFINITY, |best| best.loss);
        let same = if fit.stop == Stop::Converged { SAME_LOSS } else { SIMILAR_LOSS };
        let repeated = (fit.loss - previous).abs() <= same * fit.loss;
        if !repeated && fit.loss > previous && !target.is_exact(&fit) {
            return Ok(false);
        }
        self.finds = if repeated { self.finds + 1 } else { 1 };
        let met = self.tolerance.is_none_or(|tolerance| fit.loss.sqrt() <= tolerance);
        let confirmed = self.finds >= FINDS[usize::from(!noise::is_sound(target, &fit))];
        let done = target.is_exact(&fit)
            || met && (confirmed || noise::leaves_only_noise(target, &fit, work)?);
        if fit.loss <= previous || target.is_exact(&fit) {
            self.fit = Some(fit);
        }
        Ok(done)
    }

    /// The fit with the rank that was asked, or with fewer terms if it is exact.
    fn completed(&self, target: &Target, mut fit: Fit, work: &mut Work) -> Result<Fit> {
        if fit.rank() < self.rank {
            if target.is_exact(&fit) {
                return Ok(fit);
            }
            let terms = add_terms(target, &fit.terms, self.rank - fit.rank(), work)?;
            fit = refine(target, terms, Effort::CONVERGE, work)?.by(fit.route);
        }
        drop_needless(target, fit, false, work)
    }
}
