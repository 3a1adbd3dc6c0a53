//! What the rows say about a solution: whether it fits, how precise it is, and whether another
//! would do as well.
//!
//! To first order the error of the unknowns is a fixed combination of the equations, and what they
//! leave over is another. Both are means over the rows, so the reference rows give their variances.

use nalgebra::Complex;

use super::chance::chi_square_tail;
use super::equations::{Equations, inverse_with_ridge};
use super::signal::{Signal, Waves};
use super::span::Span;
use super::tuning::*;
use crate::base::{Control, Matrix, Result, Vector};
use crate::linalg::{Cholesky, multiply, multiply_into, transposed};

const POWER_STEPS: usize = 30;

/// The test of the model: `statistic` is χ² with `freedom` degrees if the noise is symmetric and
/// the centres are enough.
#[derive(Clone, Copy, Debug)]
pub struct Test {
    pub statistic: f64,
    pub freedom: f64,
}

impl Test {
    pub fn p_value(&self) -> f64 {
        chi_square_tail(self.statistic, self.freedom)
    }

    pub fn passes(&self) -> bool {
        self.p_value() >= TEST_LEVEL
    }

    /// About 1 for a model that fits.
    pub fn excess(&self) -> f64 {
        self.statistic / self.freedom
    }
}

/// Why the rows do not determine a solution.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Doubt {
    /// Two centres coincide, or one has no weight to speak of.
    SpareCentre,
    /// The centres and weights can move together without changing a phase.
    FreeDirection,
}

pub struct Verdict {
    pub test: Test,
    pub doubt: Option<Doubt>,
    /// Of the unknowns, and then of the last weight.
    pub covariance: Matrix,
    /// The standard error in the worst direction, as the distance that an average row's centre
    /// moves, in noise deviations.
    pub uncertainty: f64,
}

impl Verdict {
    /// For the solution `signal` of `equations` from `rows` rows, `sampled` of which were at hand.
    pub fn new(
        equations: &Equations,
        signal: &Signal,
        span: &Span,
        (rows, sampled): (f64, f64),
        control: &Control,
    ) -> Result<Self> {
        let (waves, unknowns) = (signal.waves(&equations.frequencies), signal.unknowns());
        let (jacobian, residuals) =
            (equations.jacobian(signal, &waves, &equations.observed), equations.residuals(&waves));
        let weighted = equations.factor.solve(jacobian.clone());
        let normal = multiply(transposed(&jacobian), &weighted);
        let gains = multiply(&weighted, &inverse_with_ridge(&normal, 0.0)?);

        // What the solution leaves of some equations. The first, at frequency zero, says nothing.
        let most = (sampled as usize / ROWS_PER_CONTRAST).clamp(LEAST_CONTRASTS, MOST_CONTRASTS);
        let contrasts = most.min(jacobian.nrows() - 1);
        let mut leftover = -multiply(&gains, &jacobian.rows(1, contrasts).transpose());
        (0..contrasts).for_each(|c| leftover[(c + 1, c)] += 1.0);
        let mut mixing = gains.resize_horizontally(unknowns + contrasts, 0.0);
        mixing.columns_mut(unknowns, contrasts).copy_from(&leftover);
        let moments = span.reference.second_moments(
            &equations.frequencies,
            &waves.mixed,
            &mixing,
            control,
        )?;
        let means = multiply(transposed(&mixing), &residuals);
        let block = |first, size| moments.view((first, first), (size, size)).into_owned();

        let scales = (1..=contrasts).map(|f| equations.factor.lower().row(f).norm_squared());
        let left = means.rows(unknowns, contrasts) * rows.sqrt();
        let test = test(&left, &block(unknowns, contrasts), scales, sampled)?;

        let expected = working_variances(equations, signal, &waves)? / rows;
        let mut covariance = with_last_weight(block(0, unknowns), signal) / rows;
        for (i, j) in owners(signal).enumerate() {
            if signal.weights[j] * sampled < KNOWN_CLASS_ROWS {
                covariance[(i, i)] = covariance[(i, i)].max(expected[(i, i)]);
            }
        }
        // A misfit is an error that more rows do not shrink.
        let inflation = if test.passes() { 1.0 } else { test.excess().min(rows / MISFIT_ROWS) };
        let uncertainty = worst_error(&covariance, signal).max(worst_error(&expected, signal));
        let step = means.rows(0, unknowns);
        let unsettled = rows * step.dot(&(normal * step)) > test.statistic.max(UNSETTLED_GAIN);

        let shifts = signal.centres.len();
        let support = |j: usize| {
            let variance = covariance[(shifts + j, shifts + j)];
            signal.weights[j].powi(2) / variance.max(expected[(shifts + j, shifts + j)])
        };
        let needed = LEAST_SUPPORT + SUPPORT_PER_DIMENSION * signal.dim() as f64;
        let supported = signal.count() == 1 || (0..signal.count()).all(|j| support(j) >= needed);
        let determined = worst_error(&covariance, signal) * inflation.max(1.0).sqrt()
            <= MOST_UNCERTAINTY
            && uncertainty <= MOST_UNCERTAINTY
            && is_asymmetric(equations, signal, &waves, &jacobian, rows / inflation.max(1.0));
        let possible = !test.passes() || explains_amplitudes(equations, &waves, rows);
        let spare = signal.least_distance() < COINCIDENT_DISTANCE
            || signal.weights.min() < SPARE_SHARE * signal.weights.mean();
        let doubt = match possible && supported && determined && !unsettled {
            true => None,
            false if spare || !possible => Some(Doubt::SpareCentre),
            false => Some(Doubt::FreeDirection),
        };
        Ok(Self { test, doubt, covariance, uncertainty })
    }
}

/// Nearby frequencies say nearly the same, so the covariance gets a ridge, and the sum of unequal
/// χ² variables that results is matched by its mean and variance (Satterthwaite).
fn test(
    left: &Matrix,
    covariance: &Matrix,
    scales: impl Iterator<Item = f64>,
    sampled: f64,
) -> Result<Test> {
    let (mut ridged, ridge) = (covariance.clone(), RIDGE.max(CONTRAST_SUPPORT / sampled));
    for (c, scale) in scales.enumerate() {
        ridged[(c, c)] += ridge * covariance[(c, c)].max(scale);
    }
    let inverse = inverse_with_ridge(&ridged, 0.0)?;
    let shares = multiply(&inverse, covariance);
    let (mean, half_variance) = (shares.trace(), shares.dot(&shares.transpose()));
    let statistic = left.dot(&(inverse * left));
    // Rows without noise leave nothing to vary.
    Ok(match mean > 1.0 {
        true => Test {
            statistic: statistic * mean / half_variance,
            freedom: mean * mean / half_variance,
        },
        false => Test { statistic, freedom: 1.0 },
    })
}

/// The covariance that one row of the working law would leave. The observed slopes hold sampling
/// noise, which looks like information where there is none; these do not.
fn working_variances(equations: &Equations, signal: &Signal, waves: &Waves) -> Result<Matrix> {
    let spectrum: Vec<_> =
        equations.envelopes().iter().zip(&waves.mixed).map(|(e, z)| z * e).collect();
    let slopes = equations.factor.solve_lower(equations.jacobian(signal, waves, &spectrum));
    let within = inverse_with_ridge(&multiply(transposed(&slopes), &slopes), 0.0)?;
    let (mut covariance, weights) = (with_last_weight(within, signal), &signal.weights);
    let mut between = covariance.view_range_mut(signal.centres.len().., signal.centres.len()..);
    between += Matrix::from_diagonal(weights) - weights * weights.transpose();
    Ok(covariance)
}

/// The last weight is one less the others.
fn with_last_weight(covariance: Matrix, signal: &Signal) -> Matrix {
    let (first, last) = (signal.centres.len(), signal.unknowns());
    let mut wider = covariance.resize(last + 1, last + 1, 0.0);
    let column = -wider.columns_range(first..last).column_sum();
    wider.set_column(last, &column);
    let row = -wider.rows_range(first..last).row_sum();
    wider.set_row(last, &row);
    wider
}

/// The centre that each coordinate and then each weight belongs to.
fn owners(signal: &Signal) -> impl Iterator<Item = usize> {
    (0..signal.centres.len()).map(|i| i / signal.dim()).chain(0..signal.count())
}

/// The largest standard error in the metric Σ w_j·|δμ_j|² + Σ δw_j²/w_j, in which labelled rows
/// would give 1/√N in every direction.
fn worst_error(covariance: &Matrix, signal: &Signal) -> f64 {
    let scale = |(i, j): (usize, usize)| match signal.weights[j].sqrt() {
        root if i < signal.centres.len() => root,
        root => root.recip(),
    };
    let scales: Vec<f64> = owners(signal).enumerate().map(scale).collect();
    let scaled = covariance.map_with_location(|i, j, c| c * scales[i] * scales[j]);
    let mut direction: Vector = scaled.column(scaled.diagonal().imax()).normalize();
    let mut variance = 0.0;
    for _ in 0..POWER_STEPS {
        direction = &scaled * direction;
        variance = direction.normalize_mut();
    }
    if variance.is_finite() { variance.sqrt() } else { f64::INFINITY }
}

/// Whether every change of the signal turns the phases by more than sampling noise would.
///
/// A change dφ_Z moves an equation by Im[φ_X·conj dφ_Z], whose noise has a variance of about
/// |dφ_Z|²/2N. Stretching a symmetric summand leaves only that noise. The standard errors miss this,
/// because the sample's own weights are never exactly symmetric.
fn is_asymmetric(
    equations: &Equations,
    signal: &Signal,
    waves: &Waves,
    jacobian: &Matrix,
    rows: f64,
) -> bool {
    // Where the noise leaves no amplitude, nothing turns.
    let envelopes = equations.envelopes();
    let damped = jacobian.map_with_location(|f, _, slope| slope * envelopes[f]);
    let mut excess = multiply(transposed(&damped), &damped) * rows;
    for unit in [Complex::ONE, Complex::I] {
        let spectrum: Vec<_> = envelopes.iter().map(|envelope| unit * envelope).collect();
        let part = equations.jacobian(signal, waves, &spectrum);
        multiply_into(&mut excess, -LEAST_ASYMMETRY / 2.0, transposed(&part), &part);
    }
    Cholesky::new(excess).is_some()
}

/// No noise has |φ| above 1. A signal with a symmetric summand that the true one lacks has the right
/// phases, and fails here.
fn explains_amplitudes(equations: &Equations, waves: &Waves, rows: f64) -> bool {
    let slack = AMPLITUDE_SLACK + AMPLITUDE_ERRORS / rows.sqrt();
    equations.observed.iter().zip(&waves.mixed).all(|(x, z)| x.norm() <= z.norm() + slack)
}
