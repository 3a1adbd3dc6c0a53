//! The phase equations Im[φ_X(t)·conj φ_Z(t)] = 0, their weights, and their solution.
//!
//! The weights are the inverse of the covariance that the equations would have under a working law
//! for the noise. That law affects only the precision: any weights give a consistent answer, and
//! the standard errors and the test use the covariance that the rows show. A covariance in closed
//! form costs no pass, serves rare components and small samples, and loses little.

use nalgebra::Complex;

use super::signal::{Signal, Waves};
use super::tuning::{
    FIRST_DAMPING, MOST_DAMPING, MOST_STEPS, NEGLIGIBLE_GAIN, NEGLIGIBLE_SHARE, WORKING_SHAPE,
};
use crate::base::{Control, Error, ErrorKind, Matrix, Result};
use crate::linalg::{Cholesky, by_columns, multiply, multiply_shared, transposed};

/// Lets an unknown that no equation depends on have a huge variance that is still finite.
const LEAST_DIAGONAL: f64 = 1e-60;
/// The multiply-adds that one entry of the working covariance is worth.
const ENVELOPE_WORK: usize = 100;

/// The characteristic function of the working law, a scale mixture of Gaussians with unit
/// variance, at a frequency of the squared length `square`.
fn working_envelope(square: f64) -> f64 {
    (1.0 + square / f64::from(2 * WORKING_SHAPE)).powi(-WORKING_SHAPE)
}

/// How the working law departs from the usual one.
#[derive(Clone, Copy)]
pub struct WorkingNoise {
    /// The share of the rows that land anywhere.
    pub strays: f64,
    /// Its asymmetry, as a multiple of the variance of that of a sample. The mean stays zero.
    pub asymmetry: f64,
    /// The share of each equation's variance that is taken as its own.
    pub ridge: f64,
}

pub struct Equations {
    pub frequencies: Matrix,
    /// φ_X at each frequency.
    pub observed: Vec<Complex<f64>>,
    /// Of the working covariance.
    pub factor: Cholesky,
}

impl Equations {
    /// Weighted for `signal`.
    pub fn new(
        frequencies: Matrix,
        observed: Vec<Complex<f64>>,
        signal: &Signal,
        noise: WorkingNoise,
        control: &Control,
    ) -> Result<Self> {
        let factor = Cholesky::new(working_covariance(&frequencies, signal, noise, control)?);
        Ok(Self { frequencies, observed, factor: factor.ok_or_else(unweighted)? })
    }

    pub fn envelopes(&self) -> Vec<f64> {
        self.frequencies.column_iter().map(|t| working_envelope(t.norm_squared())).collect()
    }

    pub fn residuals(&self, waves: &Waves) -> Matrix {
        let residual = |f: usize, _| (self.observed[f] * waves.mixed[f].conj()).im;
        Matrix::from_fn(self.observed.len(), 1, residual)
    }

    /// The weighted residuals of `signal`, and its waves.
    pub fn misfit(&self, signal: &Signal) -> (Matrix, Waves) {
        let waves = signal.waves(&self.frequencies);
        (self.factor.solve_lower(self.residuals(&waves)), waves)
    }

    /// The derivatives of the equations in the unknowns, where φ_X is `spectrum`.
    pub fn jacobian(&self, signal: &Signal, waves: &Waves, spectrum: &[Complex<f64>]) -> Matrix {
        let seen_from = waves.each.map_with_location(|f, _, wave| spectrum[f] * wave.conj());
        let (dim, last, shifts) = (signal.dim(), signal.count() - 1, signal.centres.len());
        let by_axis = self.frequencies.transpose();
        let mut jacobian = Matrix::zeros(spectrum.len(), signal.unknowns());
        for (unknown, mut column) in jacobian.column_iter_mut().enumerate() {
            if let Some(j) = unknown.checked_sub(shifts) {
                let difference = |own: Complex<f64>, last: Complex<f64>| own.im - last.im;
                column += seen_from.column(j).zip_map(&seen_from.column(last), difference);
            } else {
                let (j, axis) = (unknown / dim, by_axis.column(unknown % dim));
                column -= seen_from.column(j).zip_map(&axis, |z, t| signal.weights[j] * z.re * t);
            }
        }
        jacobian
    }

    /// The weighted [`Self::jacobian`], and the matrix of its normal equations.
    pub fn linearised(
        &self,
        signal: &Signal,
        waves: &Waves,
        spectrum: &[Complex<f64>],
        control: &Control,
    ) -> Result<(Matrix, Matrix)> {
        let jacobian = self.jacobian(signal, waves, spectrum);
        let slopes = self.factor.solve_lower_shared(jacobian, control)?;
        multiply_shared(transposed(&slopes), &slopes, control).map(|normal| (slopes, normal))
    }

    /// Damped Gauss-Newton from `signal`, until a step gains nothing that `rows` rows can resolve.
    pub fn solve(&self, mut signal: Signal, rows: f64, control: &Control) -> Result<Signal> {
        let (mut residuals, mut waves) = self.misfit(&signal);
        let mut damping = FIRST_DAMPING;
        for _ in 0..MOST_STEPS {
            control.poll()?;
            let (slopes, normal) = self.linearised(&signal, &waves, &self.observed, control)?;
            let descent = -multiply(transposed(&slopes), &residuals);
            let misfit = residuals.norm_squared();
            let negligible = (NEGLIGIBLE_GAIN / rows).max(NEGLIGIBLE_SHARE * misfit);
            let expected_gain = loop {
                if damping > MOST_DAMPING {
                    return Ok(signal);
                }
                if let Some(factor) = Cholesky::new(with_ridge(normal.clone(), damping)) {
                    let step = factor.solve(descent.clone());
                    let moved = signal.moved_by(step.as_slice());
                    let trial = self.misfit(&moved);
                    if trial.0.norm_squared() <= misfit {
                        (signal, (residuals, waves)) = (moved, trial);
                        damping /= 8.0;
                        break step.dot(&descent);
                    }
                }
                damping = (damping * 10.0).max(FIRST_DAMPING);
            };
            if expected_gain < negligible || control.out_of_time() {
                break;
            }
        }
        Ok(signal)
    }
}

/// The inverse of a covariance with at least this `ridge`, and more if rounding needs it.
pub fn inverse_with_ridge(matrix: &Matrix, ridge: f64) -> Result<Matrix> {
    let mut ridges = [1e-13, 1e-10, 1e-6, 1.0].into_iter().map(|least: f64| least.max(ridge));
    let factor = ridges.find_map(|ridge| Cholesky::new(with_ridge(matrix.clone(), ridge)));
    Ok(factor.ok_or_else(unweighted)?.inverse())
}

fn unweighted() -> Error {
    Error::new(ErrorKind::NotConverged, "the phase equations could not be weighted")
}

/// Enlarges the diagonal by the given share of itself.
fn with_ridge(mut matrix: Matrix, share: f64) -> Matrix {
    for i in 0..matrix.nrows() {
        matrix[(i, i)] += share * matrix[(i, i)] + LEAST_DIAGONAL;
    }
    matrix
}

/// The lower triangle of the covariance of the equations within the classes.
///
/// A row of class j adds c_j·sin(t·η) + s_j·cos(t·η), where c_j + i·s_j = exp(i t·μ_j)·conj φ_Z(t).
/// The variation between the classes is left out: it only moves the weights to the sample's own.
fn working_covariance(
    frequencies: &Matrix,
    signal: &Signal,
    noise: WorkingNoise,
    control: &Control,
) -> Result<Matrix> {
    let Waves { each, mixed } = signal.waves(frequencies);
    let relative =
        each.map_with_location(|f, j, wave| wave * mixed[f].conj() * signal.weights[j].sqrt());
    let gram = |part: Matrix| multiply_shared(&part, transposed(&part), control);
    let (mut covariance, odd) = (gram(relative.map(|z| z.re))?, gram(relative.map(|z| z.im))?);
    let products = gram(frequencies.transpose())?;
    let squares: Vec<f64> = products.diagonal().iter().copied().collect();
    let envelopes: Vec<f64> = squares.iter().copied().map(working_envelope).collect();
    let count = squares.len();
    // An asymmetry of the noise moves an equation by |φ_Z|² times the mean of sin(t·η), less the
    // part t·η·slope(t) that would move the mean.
    let powers: Vec<f64> = mixed.iter().map(|z| z.norm_sqr() * noise.asymmetry.sqrt()).collect();
    let slope = |f: usize| envelopes[f] / (1.0 + squares[f] / f64::from(2 * WORKING_SHAPE));
    let slopes: Vec<f64> = (0..count).map(slope).collect();
    let fill = |g: usize, column: &mut [f64]| {
        let below = g * count + g..(g + 1) * count;
        let (odd, products) = (&odd.as_slice()[below.clone()], &products.as_slice()[below]);
        let (squares, envelopes) = (&squares[g..], &envelopes[g..]);
        let (powers, slopes) = (&powers[g..], &slopes[g..]);
        for (f, entry) in column[g..].iter_mut().enumerate() {
            let apart = working_envelope(squares[f] + squares[0] - 2.0 * products[f]);
            let together = working_envelope(squares[f] + squares[0] + 2.0 * products[f]);
            let (sines, cosines) = ((apart - together) / 2.0, (apart + together) / 2.0);
            *entry = *entry * sines
                + odd[f] * (cosines - envelopes[f] * envelopes[0])
                + powers[f] * powers[0] * (sines - products[f] * slopes[f] * slopes[0]);
        }
    };
    by_columns(&mut covariance, ENVELOPE_WORK, control, |block| {
        let columns = block.columns.clone().zip(block.entries.chunks_exact_mut(count));
        columns.for_each(|(g, column)| fill(g, column));
    })?;
    // The least typical variance keeps an equation in which φ_Z vanishes from taking all weight.
    let typical = covariance.diagonal().iter().map(|v| v.max(f64::EPSILON).ln()).sum::<f64>();
    let floor = 0.1 * (typical / count as f64).exp();
    for f in 0..count {
        let variance = covariance[(f, f)];
        covariance[(f, f)] +=
            noise.ridge * (variance + floor) + noise.strays * mixed[f].norm_sqr() / 2.0;
    }
    Ok(covariance)
}
