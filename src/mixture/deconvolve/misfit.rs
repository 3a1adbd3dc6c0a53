//! The χ² test of whether some phase equations are zero.

use super::chance::chi_square_tail;
use super::equations::inverse_with_ridge;
use super::tuning::{CONTRAST_SUPPORT, RIDGE, TEST_LEVEL};
use crate::base::{Matrix, Result};
use crate::linalg::multiply;

/// `statistic` is χ² with `freedom` degrees if they are.
#[derive(Clone, Copy, Debug)]
pub struct Test {
    pub statistic: f64,
    pub freedom: f64,
}

impl Test {
    /// For the scaled means `left`, whose `covariance` is known only to within `ridges`.
    ///
    /// Nearby frequencies say nearly the same, so those ridges are added, and the sum of unequal χ²
    /// variables that results is matched by its mean and variance (Satterthwaite).
    pub fn new(
        left: &Matrix,
        covariance: &Matrix,
        ridges: impl Iterator<Item = f64>,
    ) -> Result<Self> {
        let mut ridged = covariance.clone();
        ridges.enumerate().for_each(|(c, ridge)| ridged[(c, c)] += ridge);
        let inverse = inverse_with_ridge(&ridged, 0.0)?;
        let shares = multiply(&inverse, covariance);
        let (mean, half_variance) = (shares.trace(), shares.dot(&shares.transpose()));
        let statistic = left.dot(&(inverse * left));
        // Rows without noise leave nothing to vary.
        Ok(match mean > 1.0 {
            true => Self {
                statistic: statistic * mean / half_variance,
                freedom: mean * mean / half_variance,
            },
            false => Self { statistic, freedom: 1.0 },
        })
    }

    pub fn p_value(&self) -> f64 {
        chi_square_tail(self.statistic, self.freedom)
    }

    pub fn passes(&self) -> bool {
        self.p_value() >= TEST_LEVEL
    }

    /// About 1 for equations that hold.
    pub fn excess(&self) -> f64 {
        self.statistic / self.freedom
    }
}

/// The share of a variance below which `sampled` rows do not resolve a covariance matrix.
pub fn resolution(sampled: f64) -> f64 {
    RIDGE.max(CONTRAST_SUPPORT / sampled)
}
