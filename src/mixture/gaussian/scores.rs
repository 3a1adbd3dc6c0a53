//! The likelihood of a fit in the caller's units, and the criteria that follow from it.

use std::f64::consts::TAU;

use super::finish::Fitted;
use super::rows::Rows;
use super::search::Problem;
use super::tuning::{RIDGE, SHARP, SUSPECT_SHARP};
use crate::base::{Criterion, Matrix, Result};
use crate::linalg::{Cholesky, multiply, transposed};
use crate::passes::{Expectation, Pass, Residuals};

/// The criteria are −2·log-likelihood plus a penalty, so lower is better.
#[derive(Clone, Copy)]
pub struct Scores {
    pub log_likelihood: f64,
    pub degrees_of_freedom: usize,
    /// The total weight.
    pub rows: f64,
    /// −Σ log(largest posterior).
    pub doubt: f64,
    pub collapsed: bool,
}

impl Scores {
    pub fn by(&self, criterion: Criterion) -> f64 {
        let (freedom, fit) = (self.degrees_of_freedom as f64, -2.0 * self.log_likelihood);
        match criterion {
            Criterion::Aic => fit + 2.0 * freedom,
            Criterion::Auto | Criterion::Bic => fit + freedom * self.rows.ln(),
            Criterion::Icl => self.by(Criterion::Bic) + 2.0 * self.doubt,
        }
    }
}

impl Rows<'_, '_> {
    /// The scores of a fit, and its covariance in the units of its frame.
    pub(super) fn score(&mut self, fitted: &Fitted) -> Result<(Scores, Matrix)> {
        let Fitted { frame, summit, weight, .. } = fitted;
        let (classes, rank) = (&summit.classes, frame.rank());
        let (mut score, mut collapsed) = (summit.score, false);
        let mut covariance = frame.colour_covariance(&classes.covariance());
        if summit.sharpness > SHARP {
            let expectation = Expectation { logits: frame.affine() * classes.natural().logits };
            let task =
                Residuals { expectation, centres: frame.colour(&classes.means()).transpose() };
            let sums = self.run(Pass::new(frame.units.clone(), task.clone()))?.sums.swap_remove(0);
            covariance = task.scatter(&sums) / *weight;
            collapsed = summit.sharpness > SUSPECT_SHARP && self.has_collapsed(fitted)?;
            let whitened =
                multiply(transposed(&frame.whitening), &multiply(&covariance, &frame.whitening));
            let floor = Matrix::identity(rank, rank) * if collapsed { RIDGE } else { 0.0 };
            if let Some(cholesky) = Cholesky::new(whitened + floor) {
                // At a fixed point of EM, the likelihood is that of labelled rows plus the entropy.
                let labels: f64 = classes.weights().iter().map(|w| w * w.ln()).sum();
                score =
                    labels + Residuals::entropy(&sums) / weight - 0.5 * cholesky.log_determinant();
            }
        }
        let single = -0.5 * rank as f64 * (1.0 + TAU.ln()) - frame.log_volume();
        let scores = Scores {
            log_likelihood: weight * (score + single),
            degrees_of_freedom: classes.count() * (rank + 1) - 1 + rank * (rank + 1) / 2,
            rows: *weight,
            doubt: weight * summit.doubt,
            collapsed,
        };
        Ok((scores, covariance))
    }

    fn has_collapsed(&mut self, fitted: &Fitted) -> Result<bool> {
        let (stage, guess) = (self.first_stage(fitted.count())?, fitted.guess());
        let logits = guess.logits_in(&stage.rows.frame);
        let problem = Problem::new(&stage.rows, fitted.count())?;
        Ok(problem
            .climb_from(logits, guess.origin, &mut self.random, self.control)?
            .remaining
            .is_some())
    }
}
