//! The fit as a mixture in the caller's units, with what it says about itself.

use super::background::Backdrop;
use super::classes::Classes;
use super::finish::Fitted;
use super::rows::Rows;
use super::search::Groups;
use super::tuning::UNEQUAL_SPREAD_GAIN;
use crate::base::{Criterion, Error, ErrorKind, Matrix, Result};
use crate::mixture::model::Mixture;

impl Rows<'_, '_> {
    pub(super) fn mixture(
        &mut self,
        fitted: &Fitted,
        backdrop: Option<Backdrop>,
    ) -> Result<Mixture> {
        let Fitted { frame, summit, .. } = fitted;
        let (mut scores, scaled) = self.score(fitted)?;
        let covariance = frame.units.restore_covariance(&scaled);
        let lost = |i: usize| !covariance[(i, i)].is_normal() && scaled[(i, i)] > f64::EPSILON;
        if (0..scaled.nrows()).any(lost) {
            let cause = "the variance of a column is too large or too small for a double";
            return Err(Error::new(ErrorKind::LimitExceeded, cause));
        }
        let means = frame.restore(&summit.classes.means());
        let weights = summit.classes.weights();
        let mut mixture = Mixture::new(&weights / weights.sum(), means, covariance)?;
        if let Some(Backdrop { background, log_likelihood }) = backdrop {
            mixture = mixture.with_background(background);
            (scores.log_likelihood, scores.rows) = (log_likelihood, self.census.weight);
            // Its weight and its volume.
            scores.degrees_of_freedom += 2;
        }
        let glitches = if self.screen().is_some() { self.census.weight - scores.rows } else { 0.0 };
        let stop_reason = match summit.converged {
            _ if self.control.out_of_time() => "time_limit",
            true => "converged",
            false => "max_passes",
        };
        let spreads_differ = !scores.collapsed && self.spreads_differ(fitted)?;
        let diagnostics = mixture.diagnostics_mut();
        diagnostics.set("job", "gaussian");
        diagnostics.set("method", "auto");
        diagnostics.set("log_likelihood", scores.log_likelihood);
        diagnostics.set("degrees_of_freedom", scores.degrees_of_freedom);
        diagnostics.set("bic", scores.by(Criterion::Bic));
        diagnostics.set("aic", scores.by(Criterion::Aic));
        diagnostics.set("icl", scores.by(Criterion::Icl));
        diagnostics.set("rows", scores.rows);
        diagnostics.set("rank", frame.rank());
        diagnostics.set("passes", self.passes());
        diagnostics.set("stop_reason", stop_reason);
        diagnostics.set("start", fitted.origin);
        diagnostics.set("collapsed", scores.collapsed);
        diagnostics.set("glitches", glitches);
        diagnostics.set("spreads_differ", spreads_differ);
        Ok(mixture)
    }

    /// Whether a covariance for each class would gain clearly, and clearly more than by chance.
    fn spreads_differ(&mut self, fitted: &Fitted) -> Result<bool> {
        let (count, isa, guess) = (fitted.count(), self.control.isa, fitted.guess());
        let stage = self.first_stage(count)?;
        let (cloud, rank) = (&stage.rows, stage.rows.rank());
        if count == 1 || rank == 0 {
            return Ok(false);
        }
        let classes = Classes(cloud.expect(guess.logits_in(&cloud.frame), self.control)?.classes);
        let groups = Groups::new(cloud, &classes, isa, &mut self.random)?;
        let mut gain = 0.0;
        for class in 0..count {
            let (weight, covariance) = groups.covariance(class, self.control)?;
            gain += 0.25 * weight * (covariance - Matrix::identity(rank, rank)).norm_squared();
        }
        let (freedom, rows) = (((count - 1) * rank * (rank + 1) / 2) as f64, self.worth(&stage));
        let (chance, deviation) = (0.5 * freedom / rows, (0.5 * freedom).sqrt() / rows);
        Ok(gain - chance > UNEQUAL_SPREAD_GAIN.max(4.0 * deviation))
    }
}
