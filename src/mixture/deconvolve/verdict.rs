//! What the rows say about a solution: whether it fits, how precise it is, and whether another
//! would do as well.

use super::across::Across;
use super::misfit::Test;
use super::solution::{Solution, Variation, worst_error};
use super::summand::has_distinct_differences;
use super::tuning::*;
use crate::base::{Control, Matrix, Result};

/// Why the rows do not determine a solution.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Doubt {
    /// Two centres coincide, or one has no weight to speak of.
    SpareCentre,
    /// The centres and weights can move together without changing a phase.
    FreeDirection,
}

pub struct Verdict {
    /// Of the model: that the noise is symmetric and the centres are enough.
    pub test: Test,
    pub doubt: Option<Doubt>,
    /// Whether two centres are near, and the weights only just established. The standard errors
    /// are then too rough to show that both are needed.
    pub narrow: bool,
    /// Whether two differences between centres may be the same, as under a symmetric summand.
    pub paired: bool,
    /// Of the unknowns, and then of the last weight.
    pub covariance: Matrix,
    /// The standard error in the worst direction, as the distance that an average row's centre
    /// moves, in noise deviations.
    pub uncertainty: f64,
}

impl Verdict {
    pub fn new(solution: &Solution, across: &Across, control: &Control) -> Result<Self> {
        let Solution { signal, span, rows, .. } = *solution;
        let Variation { test, covariance, expected, gain_left } = solution.variation(control)?;
        let (least_distance, least_weight) = (signal.least_distance(), signal.weights.min());

        // A misfit is an error that more rows do not shrink.
        let inflation =
            if test.passes() { 1.0 } else { test.excess().min(rows / MISFIT_ROWS).max(1.0) };
        let observed = worst_error(&covariance, signal);
        let uncertainty = observed.max(worst_error(&expected, signal));
        let error = uncertainty.max(observed * inflation.sqrt());
        let error_across = (span.outside() as f64 * across.variances.max() / rows).sqrt();
        let precise =
            error <= MOST_UNCERTAINTY && error_across <= MOST_ERROR_ACROSS * least_distance;

        let support = |j: usize| {
            let own = (signal.centres.len() + j, signal.centres.len() + j);
            signal.weights[j].powi(2) / covariance[own].max(expected[own])
        };
        let needed = LEAST_SUPPORT + SUPPORT_PER_DIMENSION * signal.dim() as f64;
        let least_support = (0..signal.count()).map(support).fold(f64::INFINITY, f64::min);
        let supported = signal.count() == 1 || least_support >= needed;
        let narrow = least_support < PLAIN_SUPPORT * needed && least_distance < PLAIN_CLUSTERS;

        let possible = !test.passes() || explains_amplitudes(solution);
        let settled = gain_left <= test.statistic.max(UNSETTLED_GAIN);
        let plausible = possible && supported && precise && settled;
        let blur = error.hypot(error_across * least_weight.sqrt());
        let paired = plausible && signal.count() > 1 && !has_distinct_differences(signal, blur);
        let determined =
            plausible && (!paired || solution.every_change_shows(rows / inflation, control)?);

        let spare = least_distance < COINCIDENT_DISTANCE
            || !supported && least_weight < SPARE_SHARE * signal.weights.mean();
        let doubt = match determined {
            true => None,
            false if spare || !possible => Some(Doubt::SpareCentre),
            false => Some(Doubt::FreeDirection),
        };
        Ok(Self { test, doubt, narrow, paired, covariance, uncertainty })
    }
}

/// No noise has |φ| above 1. A signal with a symmetric summand that the true one lacks has the right
/// phases, and fails here.
fn explains_amplitudes(Solution { equations, waves, rows, .. }: &Solution) -> bool {
    let slack = AMPLITUDE_SLACK + AMPLITUDE_ERRORS / rows.sqrt();
    equations.observed.iter().zip(&waves.mixed).all(|(x, z)| x.norm() <= z.norm() + slack)
}
