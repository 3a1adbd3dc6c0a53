//! The coordinates in which the phases are fitted: the span of the centres, in noise deviations.
//!
//! Any projection of the rows is again a signal plus symmetric noise, so a poor span costs
//! precision and not consistency. The unit is that of the bulk of the noise, which impulses do not
//! inflate.

use super::chance::chi_square_quantile;
use super::reference::{Reference, Sorted, planes_mut};
use super::signal::Signal;
use super::tuning::{
    LABELLED_DISTANCE, LEAST_VARIANCE, SCATTER_ROUNDS, SHAPE_MARGIN, SPARE_DIMENSIONS, STANDS_OUT,
    STRAY_DISTANCE, WHOLE_DIMENSIONS,
};
use crate::base::isa::Isa;
use crate::base::{Matrix, Result, Vector, limits};
use crate::kernels::{PlaneBuffer, add_squares, combine, largest};
use crate::linalg::{Svd, SymmetricEigen, multiply, transposed};
use crate::moments::Cloud;
use crate::passes::TILE_ROWS;

/// The scale is set by the upper quartile of the distances, which is at this normal deviate.
const QUARTILE: (f64, f64) = (0.75, 0.6745);
const POWER_STEPS: usize = 8;

pub struct Span {
    /// A point z of the frame has the coordinates ontoᵀ·z.
    pub onto: Matrix,
    /// back·ontoᵀ is the orthogonal projection on the span.
    pub back: Matrix,
    /// The share of the rows that lie far from every centre.
    pub strays: f64,
    pub reference: Reference,
}

/// The dimension of the span for `count` centres, before any direction is added for the test.
pub fn dimension(rank: usize, count: usize) -> usize {
    match count {
        _ if rank <= WHOLE_DIMENSIONS.max(count + SPARE_DIMENSIONS) => rank,
        1 => WHOLE_DIMENSIONS,
        _ => count - 1,
    }
}

impl Span {
    pub fn new(cloud: &Cloud, signal: &Signal, isa: Isa) -> Result<Self> {
        let (rank, dim) = (cloud.rank(), dimension(cloud.rank(), signal.count()));
        let narrow = dim < signal.count() && dim < rank;
        let axes = |signal: &Signal| -> Result<Matrix> {
            Ok(Svd::new(&signal.spread())?.left.columns(0, dim).into_owned())
        };
        let mut basis = if narrow { axes(signal)? } else { Matrix::identity(rank, dim) };
        let mut sorted = classify(cloud, signal, &basis, isa)?;
        // The frame is the sample's own, so only the sample's own means give the directions in
        // which distant classes are thin. Better centres would give worse ones.
        if narrow && sorted.least_distance > LABELLED_DISTANCE {
            let labelled = class_means(cloud, signal, &sorted.labels);
            basis = axes(&labelled)?;
            sorted = classify(cloud, &labelled, &basis, isa)?;
        }
        if dim < rank
            && signal.count() > 1
            && let Some(direction) = overlooked(cloud, &basis, &sorted.labels, signal.count())
        {
            basis = basis.insert_column(dim, 0.0);
            basis.set_column(dim, &direction);
            sorted = classify(cloud, signal, &basis, isa)?;
        }
        let mut reference = Reference::thinned(&sorted, cloud.weights(), signal.count());
        let (scatter, strays) = bulk_scatter(&reference, &signal.along(&basis))?;
        let (unmixing, mixing) = roots(&scatter)?;
        reference.points = multiply(&reference.points, &unmixing);
        let (onto, back) = (multiply(&basis, &unmixing), multiply(&basis, &mixing));
        Ok(Self { onto, back, strays, reference })
    }

    pub fn is_whole(&self) -> bool {
        self.onto.is_square()
    }

    /// The dimensions that it leaves out.
    pub fn outside(&self) -> usize {
        self.onto.nrows() - self.onto.ncols()
    }

    /// The part of `vectors` that is orthogonal to the span.
    pub fn across(&self, vectors: &Matrix) -> Matrix {
        vectors - multiply(&self.back, &multiply(transposed(&self.onto), vectors))
    }
}

/// The inverse square root of a covariance, and its square root. An estimate that is slightly
/// indefinite still gives the size of the noise.
fn roots(covariance: &Matrix) -> Result<(Matrix, Matrix)> {
    let SymmetricEigen { values, vectors } = SymmetricEigen::new(covariance)?;
    let power = |exponent: f64| {
        let factors = values.map(|value| (value.abs() + LEAST_VARIANCE).powf(exponent));
        multiply(&vectors.map_with_location(|_, j, v| v * factors[j]), transposed(&vectors))
    };
    Ok((power(-0.5), power(0.5)))
}

/// The rows in the orthonormal `basis`.
fn classify(cloud: &Cloud, signal: &Signal, basis: &Matrix, isa: Isa) -> Result<Sorted> {
    let (rows, dim, inside) = (cloud.weights().len(), basis.ncols(), signal.along(basis));
    let mut points = limits::zero_matrix(rows, dim)?;
    combine(isa, cloud.coordinates(), basis.as_slice(), &[], planes_mut(&mut points));
    let unmixing = roots(&inside.noise_covariance(&Matrix::identity(dim, dim)))?.0;
    let centres = multiply(&unmixing, &inside.centres);
    let offsets: Vec<f64> = centres.column_iter().map(|c| -c.norm_squared() / 2.0).collect();
    let mut scratch = PlaneBuffer::new(3 + dim + signal.count(), TILE_ROWS)?;
    let (mut labels, mut distances) = (Vec::new(), Vec::new());
    for tile in cloud.tiles() {
        let ([lengths, top, nearest], scratch) = scratch.planes_mut(tile.rows).take();
        let (mut whitened, mut scores) = scratch.split(dim);
        let own = planes_mut(&mut points).slice(tile.first_row..tile.first_row + top.len());
        combine(isa, own.as_ref(), unmixing.as_slice(), &[], whitened.as_mut());
        combine(isa, whitened.as_ref(), centres.as_slice(), &offsets, scores.as_mut());
        largest(isa, scores.as_ref(), top, nearest);
        lengths.fill(0.0);
        add_squares(isa, whitened.as_ref(), lengths);
        labels.extend(nearest[..tile.rows].iter().map(|&label| label as usize));
        distances.extend((0..tile.rows).map(|row| lengths[row] - 2.0 * top[row]));
    }
    let least_distance = Signal { centres, ..inside }.least_distance();
    Ok(Sorted { points, labels, distances, least_distance })
}

/// A class without rows keeps its centre.
fn class_means(cloud: &Cloud, signal: &Signal, labels: &[usize]) -> Signal {
    let sums = |plane: usize| {
        let mut sums = Vector::zeros(signal.count());
        let rows = cloud.with_ones().plane(plane).iter().zip(cloud.weights()).zip(labels);
        rows.for_each(|((value, weight), &label)| sums[label] += value * weight);
        sums
    };
    let (weights, mut centres) = (sums(0), signal.centres.clone());
    for (axis, mut row) in centres.row_iter_mut().enumerate() {
        let sums = sums(axis + 1);
        (0..sums.len()).filter(|&j| weights[j] > 0.0).for_each(|j| row[j] = sums[j] / weights[j]);
    }
    Signal { weights, centres }
}

/// Huber's scatter of the rows about their centres, and the share of strays.
fn bulk_scatter(reference: &Reference, signal: &Signal) -> Result<(Matrix, f64)> {
    let (residuals, weights) = (reference.residuals(signal), &reference.weights);
    let measure = |scatter: &Matrix| -> Result<(Vector, f64)> {
        let distances = multiply(&residuals, &roots(scatter)?.0).map(|x| x * x).column_sum();
        let quartile = upper_quartile(distances.as_slice(), weights);
        Ok((distances, quartile))
    };
    let mut scatter = Matrix::identity(signal.dim(), signal.dim());
    let (mut distances, mut quartile) = measure(&signal.noise_covariance(&scatter))?;
    for _ in 0..SCATTER_ROUNDS {
        let kept = |row: usize| weights[row] * (quartile / distances[row]).min(1.0);
        let weighted = residuals.map_with_location(|row, _, x| x * kept(row));
        scatter = multiply(transposed(&weighted), &residuals);
        (distances, quartile) = measure(&scatter)?;
    }
    let far = |(distance, _): &(&f64, &f64)| **distance > STRAY_DISTANCE * quartile.max(1.0);
    let strays = distances.iter().zip(weights).filter(far).map(|(_, weight)| weight).sum();
    Ok((scatter * (quartile / chi_square_quantile(QUARTILE.1, signal.dim() as f64)), strays))
}

/// For `weights` that sum to 1.
pub fn upper_quartile(values: &[f64], weights: &[f64]) -> f64 {
    let mut pairs: Vec<(f64, f64)> = values.iter().copied().zip(weights.iter().copied()).collect();
    pairs.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let mut below = 0.0;
    let reached = pairs.iter().find(|(_, weight)| {
        below += weight;
        below >= QUARTILE.0
    });
    reached.map_or(f64::INFINITY, |&(value, _)| value)
}

/// A direction outside the span along which one class is clearly wider or narrower than the rest. Two centres
/// that were taken for one can differ in nothing else, and the test would not see them.
fn overlooked(cloud: &Cloud, basis: &Matrix, labels: &[usize], classes: usize) -> Option<Vector> {
    let (outside, planes) = ((cloud.rank() - basis.ncols()) as f64, cloud.coordinates());
    let mut widest = (STANDS_OUT, None);
    for class in 0..classes {
        let rows: Vec<usize> = (0..labels.len()).filter(|&row| labels[row] == class).collect();
        let mut members = Matrix::zeros(cloud.rank(), rows.len());
        for (i, mut coordinate) in members.row_iter_mut().enumerate() {
            let plane = planes.plane(i);
            coordinate.iter_mut().zip(&rows).for_each(|(entry, &row)| *entry = plane[row]);
        }
        members -= multiply(basis, &multiply(transposed(basis), &members));
        // Directions alone are not swayed by heavy tails.
        members.column_iter_mut().for_each(|mut member| _ = member.try_normalize_mut(0.0));
        let (share, mut departure) = (outside / rows.len().max(1) as f64, 0.0);
        let mut direction = members.columns(0, rows.len().min(POWER_STEPS)).column_sum();
        for _ in 0..POWER_STEPS {
            direction = &members * members.tr_mul(&direction) * share - direction;
            departure = direction.try_normalize_mut(0.0).unwrap_or(0.0);
        }
        let excess = departure / (2.0 * share.sqrt() + share + SHAPE_MARGIN);
        if excess > widest.0 {
            widest = (excess, Some(direction));
        }
    }
    // Rounding lets the span itself, where the variance is zero, creep in.
    widest
        .1
        .and_then(|direction| (&direction - basis * basis.tr_mul(&direction)).try_normalize(0.5))
}
