//! How a solution varies from sample to sample.
//!
//! To first order the error of the unknowns is a fixed combination of the equations, and what they
//! leave over is another. Both are means over the rows, so the reference rows give their variances.

use super::equations::{Equations, inverse_with_ridge};
use super::misfit::{Test, resolution};
use super::signal::{Signal, Waves};
use super::span::Span;
use super::tuning::*;
use crate::base::{Control, Matrix, Result, Vector};
use crate::linalg::{multiply, multiply_shared, transposed};

const POWER_STEPS: usize = 30;

pub struct Solution<'a> {
    pub equations: &'a Equations,
    pub signal: &'a Signal,
    pub span: &'a Span,
    /// The rows behind the equations, and those of them that were at hand.
    pub rows: f64,
    sampled: f64,
    pub waves: Waves,
    pub jacobian: Matrix,
    normal: Matrix,
    /// The error of the unknowns is minus its transpose times the equations.
    pub gains: Matrix,
}

/// The covariances are those of the unknowns, and then of the last weight.
pub struct Variation {
    pub test: Test,
    pub covariance: Matrix,
    /// What the working law would leave.
    pub expected: Matrix,
    /// What a further step would gain, in χ².
    pub gain_left: f64,
}

impl<'a> Solution<'a> {
    pub fn new(
        equations: &'a Equations,
        signal: &'a Signal,
        span: &'a Span,
        (rows, sampled): (f64, f64),
        control: &Control,
    ) -> Result<Self> {
        let waves = signal.waves(&equations.frequencies);
        let jacobian = equations.jacobian(signal, &waves, &equations.observed);
        let weighted = equations.factor.solve_shared(jacobian.clone(), control)?;
        let normal = multiply_shared(transposed(&jacobian), &weighted, control)?;
        let gains = multiply_shared(&weighted, &inverse_with_ridge(&normal, 0.0)?, control)?;
        Ok(Self { equations, signal, span, rows, sampled, waves, jacobian, normal, gains })
    }

    /// The equations that a test may use, beyond one for each unknown.
    pub fn contrasts(&self) -> usize {
        let most =
            (self.sampled as usize / ROWS_PER_CONTRAST).clamp(LEAST_CONTRASTS, MOST_CONTRASTS);
        most.min(self.jacobian.nrows() - 1)
    }

    pub fn variation(&self, control: &Control) -> Result<Variation> {
        let Self { equations, signal, span, rows, sampled, ref waves, .. } = *self;
        let (unknowns, contrasts) = (signal.unknowns(), self.contrasts());
        // What the solution leaves of some equations. The first, at frequency zero, says nothing.
        let mut leftover = -multiply(&self.gains, &self.jacobian.rows(1, contrasts).transpose());
        (0..contrasts).for_each(|c| leftover[(c + 1, c)] += 1.0);
        let mut mixing = self.gains.clone().resize_horizontally(unknowns + contrasts, 0.0);
        mixing.columns_mut(unknowns, contrasts).copy_from(&leftover);
        let moments = span.reference.second_moments(
            &equations.frequencies,
            &waves.mixed,
            &mixing,
            control,
        )?;
        let means = multiply(transposed(&mixing), &equations.residuals(waves));
        let block = |first, size| moments.view((first, first), (size, size)).into_owned();

        // Far rows are few, and each moves every equation by up to |φ_Z|.
        let strays = (span.strays + UNSEEN_STRAYS / sampled).min(MANY_STRAYS / sampled);
        let ridge = |f: usize| {
            let own = moments[(unknowns + f - 1, unknowns + f - 1)];
            resolution(sampled) * own.max(equations.factor.lower().row(f).norm_squared())
                + strays * waves.mixed[f].norm_sqr() / 2.0
        };
        let left = means.rows(unknowns, contrasts) * rows.sqrt();
        let test = Test::new(&left, &block(unknowns, contrasts), (1..=contrasts).map(ridge))?;

        let expected = working_variances(equations, signal, waves, control)? / rows;
        let mut covariance = with_last_weight(block(0, unknowns), signal) / rows;
        for (i, j) in owners(signal).enumerate() {
            if signal.weights[j] * sampled < KNOWN_CLASS_ROWS {
                covariance[(i, i)] = covariance[(i, i)].max(expected[(i, i)]);
            }
        }
        let step = means.rows(0, unknowns);
        Ok(Variation {
            test,
            covariance,
            expected,
            gain_left: rows * step.dot(&(&self.normal * step)),
        })
    }
}

/// The covariance that one row of the working law would leave. The observed slopes hold sampling
/// noise, which looks like information where there is none; these do not.
fn working_variances(
    equations: &Equations,
    signal: &Signal,
    waves: &Waves,
    control: &Control,
) -> Result<Matrix> {
    let spectrum: Vec<_> =
        equations.envelopes().iter().zip(&waves.mixed).map(|(e, z)| z * e).collect();
    let (_, normal) = equations.linearised(signal, waves, &spectrum, control)?;
    let within = inverse_with_ridge(&normal, 0.0)?;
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
pub fn worst_error(covariance: &Matrix, signal: &Signal) -> f64 {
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
