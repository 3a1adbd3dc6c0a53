//! The coordinates y = Wᵀ·((x − shift) ∘ scale) in which the noise is standard.
//!
//! The scale takes out each column's unit, so that what counts as zero never depends on units.
//! A direction without noise is dropped if the means agree along it: the data are constant there.
//! If they differ, it is given a trace of noise, so that it decides the label and all numbers
//! stay finite. Densities refer to the volume of the span that is left.

use std::f64::consts::TAU;

use crate::base::{Error, Matrix, Result, Vector, limits};
use crate::linalg::{Cholesky, Svd, SymmetricEigen, multiply, transposed};
use crate::samples::Units;

/// Differences below this share of a column's values are rounding.
const RESOLUTION: f64 = 8.0 * f64::EPSILON;
/// A covariance found as total minus between-class scatter is off by the square of this share of
/// the means' range.
const CANCELLATION: f64 = 1e-6;
/// The share of each variance by which a covariance that was stored in single precision can be
/// indefinite.
const INDEFINITENESS: f64 = 1e-5;
/// Eigenvalues of the correlation matrix below this share of the largest are rounding.
const NULL_VARIANCE: f64 = 1e-13;
/// Along a null direction, means that differ by less than this share of their size agree.
const NULL_DIFFERENCE: f64 = 1e-8;
/// The trace of noise, as a share of the means' widest spread among the null directions...
const TRACE_OF_WIDEST: f64 = 1e-6;
/// ...and at most this share of their spread along the direction itself.
const TRACE_OF_OWN: f64 = 1e-3;
/// The dim × dim matrices that are alive at once, with the eigenvalue solver's.
const SQUARES_HELD: f64 = 8.0;

#[derive(Clone, Debug)]
pub struct Whitening {
    /// The scale of a constant column is zero.
    pub units: Units,
    /// W, with one column for each direction of the span.
    pub axes: Matrix,
    /// The first axes, which have noise of their own.
    pub noisy_rank: usize,
    /// The logarithm of the Gaussian density at its centre, in the units of the data.
    pub log_peak: f64,
}

impl Whitening {
    pub fn new(means: &Matrix, covariance: &Matrix) -> Result<Self> {
        let (dim, count) = means.shape();
        require_workspace(dim, count)?;
        let extent = Extent::of(means);
        check_semidefinite(covariance, &extent)?;

        let deviations = Vector::from_fn(dim, |i, _| {
            let deviation = covariance[(i, i)].max(0.0).sqrt();
            if deviation > extent.resolution[i] { deviation } else { 0.0 }
        });
        let spreads =
            deviations.zip_map(&extent.reach, |own, reach| if own > 0.0 { own } else { reach });
        let varying: Vec<usize> = (0..dim).filter(|&i| spreads[i] > 0.0).collect();
        let scale = spreads.map(reciprocal);
        let units = Units { shift: extent.middle.data.into(), scale: scale.as_slice().into() };
        let correlation = scaled(covariance, &deviations.map(reciprocal));
        let correlation = correlation.select_rows(&varying).select_columns(&varying);

        let span = match Span::full(&correlation) {
            Some(span) => span,
            None => {
                let offsets = units.apply(means).select_rows(&varying);
                let rounding = extent.resolution.component_mul(&scale).norm();
                Span::partial(&correlation, &offsets, rounding, &scale.select_rows(&varying))?
            }
        };
        let mut axes = Matrix::zeros(dim, span.axes.ncols());
        for (row, &column) in span.axes.row_iter().zip(&varying) {
            axes.set_row(column, &row);
        }
        let log_spreads: f64 = varying.iter().map(|&i| spreads[i].ln()).sum();
        let log_peak = -(axes.ncols() as f64 * TAU.ln() + span.log_determinant) / 2.0 - log_spreads;
        Ok(Self { units, axes, noisy_rank: span.noisy_rank, log_peak })
    }

    pub fn rank(&self) -> usize {
        self.axes.ncols()
    }

    /// The coordinates y of each column of `points`.
    pub fn apply(&self, points: &Matrix) -> Matrix {
        multiply(transposed(&self.axes), &self.units.apply(points))
    }

    /// What each column is divided by; zero for a constant one.
    pub fn spreads(&self) -> Vec<f64> {
        self.units.scale.iter().copied().map(reciprocal).collect()
    }

    /// F with F·Fᵀ = `covariance`: what each noisy axis adds to a row.
    pub fn colouring(&self, covariance: &Matrix) -> Result<Matrix> {
        require_workspace(covariance.nrows(), 0)?;
        let (axes, spreads) = (self.axes.columns(0, self.noisy_rank).into_owned(), self.spreads());
        let unitless = multiply(&self.units.apply_to_covariance(covariance), &axes);
        Ok(unitless.map_with_location(|i, _, entry| entry * spreads[i]))
    }
}

/// Where the means lie in each column. Nothing here depends on their order or weights.
pub struct Extent {
    middle: Vector,
    /// Half their range, or zero if that is rounding.
    reach: Vector,
    resolution: Vector,
}

impl Extent {
    pub fn of(means: &Matrix) -> Self {
        let each = |of: fn(f64, f64) -> f64| {
            Vector::from_fn(means.nrows(), |i, _| of(means.row(i).min(), means.row(i).max()))
        };
        let resolution = each(|low, high| (RESOLUTION * high.max(-low)).max(f64::MIN_POSITIVE));
        let reach = each(|low, high| high / 2.0 - low / 2.0);
        let reach =
            reach.zip_map(&resolution, |reach, least| if reach > least { reach } else { 0.0 });
        Self { middle: each(f64::midpoint), reach, resolution }
    }

    /// For each column, the deviation that rounding alone can put into a fitted covariance.
    pub fn rounding_deviations(&self) -> Vector {
        CANCELLATION * &self.reach + &self.resolution
    }
}

/// The whitening of the columns that vary, once their units are out.
struct Span {
    axes: Matrix,
    noisy_rank: usize,
    /// Of the covariance within the span, over the product of the squared spreads.
    log_determinant: f64,
}

impl Span {
    /// The usual case, which needs no eigenvalues. `None` if one of them might be null.
    fn full(correlation: &Matrix) -> Option<Self> {
        let factor = Cholesky::new(correlation.clone())?;
        let axes = factor.inverse_lower().transpose();
        let condition_bound = axes.norm_squared() * correlation.trace();
        let (noisy_rank, log_determinant) = (axes.ncols(), factor.log_determinant());
        (condition_bound * NULL_VARIANCE < 1.0).then_some(Self {
            axes,
            noisy_rank,
            log_determinant,
        })
    }

    /// `offsets` are the standardised means, each known to within `rounding`.
    fn partial(
        correlation: &Matrix,
        offsets: &Matrix,
        rounding: f64,
        scale: &Vector,
    ) -> Result<Self> {
        let SymmetricEigen { mut values, mut vectors } = SymmetricEigen::new(correlation)?;
        let least = NULL_VARIANCE * values[0].max(0.0);
        let noisy_rank = values.iter().take_while(|&&value| value > least).count();
        let (dim, mut rank) = (values.len(), noisy_rank);
        if noisy_rank < dim {
            let null = vectors.columns_range(noisy_rank..).into_owned();
            let average = offsets.column_mean();
            let centred = offsets.map_with_location(|i, _, offset| offset - average[i]);
            let differences = multiply(transposed(&null), &centred);
            // Columns of zeros make the thin decomposition span all the null directions.
            let width = offsets.ncols().max(null.ncols());
            let spread = Svd::new(&differences.resize_horizontally(width, 0.0))?;
            vectors.columns_range_mut(noisy_rank..).copy_from(&multiply(&null, &spread.left));
            let least = NULL_DIFFERENCE * offsets.norm().max(1.0)
                + rounding * (offsets.ncols() as f64).sqrt();
            for &own in spread.values.iter().take_while(|&&own| own > least) {
                values[rank] = (TRACE_OF_WIDEST * spread.values[0]).min(TRACE_OF_OWN * own).powi(2);
                rank += 1;
            }
        }
        let log_determinant = values.iter().take(rank).map(|value| value.ln()).sum::<f64>()
            + log_gram_determinant(vectors.columns_range(rank..).into_owned(), scale)?;
        let axes = Matrix::from_fn(dim, rank, |i, j| vectors[(i, j)] / values[j].sqrt());
        Ok(Self { axes, noisy_rank, log_determinant })
    }
}

/// ln det(Nᵀ·S²·N) for the dropped directions N and S = diag(scale).
///
/// With the kept directions V, det(Vᵀ·S⁻²·V) = det(S⁻²)·det(Nᵀ·S²·N), and the right side needs
/// only the few columns that take part in a dependence.
fn log_gram_determinant(mut dropped: Matrix, scale: &Vector) -> Result<f64> {
    if dropped.is_empty() {
        return Ok(0.0);
    }
    for mut direction in dropped.column_iter_mut() {
        // A column in tiny units would magnify the rounding in its entry.
        direction.apply(|entry| *entry = if entry.abs() > NULL_VARIANCE { *entry } else { 0.0 });
        direction.component_mul_assign(scale);
    }
    let largest = dropped.amax();
    let lengths = Svd::new(&(dropped / largest))?.values;
    Ok(lengths.iter().map(|length| 2.0 * (length.max(f64::EPSILON).ln() + largest.ln())).sum())
}

fn check_semidefinite(covariance: &Matrix, extent: &Extent) -> Result<()> {
    let deviations = covariance.diagonal().map(|variance| variance.abs().sqrt());
    let slack = INDEFINITENESS.sqrt() * &deviations + extent.rounding_deviations();
    let scale = (deviations + &slack).map(reciprocal);
    let mut padded = scaled(covariance, &scale);
    padded.set_diagonal(&(padded.diagonal() + slack.component_mul(&scale).map(|x| x * x)));
    let refusal = || Error::invalid("the covariance is not positive semidefinite");
    Cholesky::new(padded).map(drop).ok_or_else(refusal)
}

pub fn require_workspace(dim: usize, count: usize) -> Result<()> {
    limits::require_workspace(SQUARES_HELD * (dim * (dim + count)) as f64, "the mixture")
}

fn reciprocal(value: f64) -> f64 {
    if value > 0.0 { 1.0 / value } else { 0.0 }
}

fn scaled(covariance: &Matrix, scale: &Vector) -> Matrix {
    covariance.map_with_location(|i, j, entry| entry * scale[i] * scale[j])
}
