//! Coordinates in which the rows have mean 0 and covariance I, inside the span of the data.
//!
//! Whatever is computed in them does not depend on the units, offsets or basis of the columns.

use crate::base::{Error, ErrorKind, Matrix, Result, Vector};
use crate::linalg::{Cholesky, SymmetricEigen, multiply, transposed};
use crate::passes::SecondProducts;
use crate::samples::Units;

/// Below this share of the largest eigenvalue of the correlations, a direction is taken to hold only
/// the rounding of the sums: some column is a combination of others.
const LEAST_EIGENVALUE: f64 = 1e-12;
/// A column that varies by less than this share of its size varies by rounding alone.
const LEAST_DEVIATION: f64 = 2.0 * f64::EPSILON;

/// A row x is y in `units`, and z = whiteningᵀ·(y − centre) in the frame.
#[derive(Clone, Debug)]
pub struct Frame {
    pub units: Units,
    pub centre: Vector,
    /// Columns × rank.
    pub whitening: Matrix,
    /// Columns × rank: y = centre + colouring·z.
    pub colouring: Matrix,
    /// The directions in which the rows do not vary, scaled like `whitening` for the least
    /// variance that could have been seen.
    pub null: Matrix,
}

impl Frame {
    /// From the sums of [`SecondProducts`] in these units.
    pub fn from_products(units: Units, sums: &[f64]) -> Result<Self> {
        if !sums.iter().all(|sum| sum.is_finite()) {
            let cause = "some rows are so far from the others that their squares overflow";
            return Err(Error::new(ErrorKind::NotFinite, cause));
        }
        let (centre, covariance) = SecondProducts::centred(sums);
        Self::new(units, centre, &covariance)
    }

    /// From a mean and a covariance in these units.
    pub fn new(units: Units, centre: Vector, covariance: &Matrix) -> Result<Self> {
        let dim = centre.len();
        let deviation = |i: usize| {
            let size = (units.shift[i] * units.scale[i]).abs() + centre[i].abs();
            Some(covariance[(i, i)].sqrt()).filter(|&deviation| deviation > LEAST_DEVIATION * size)
        };
        let deviations: Vec<Option<f64>> = (0..dim).map(deviation).collect();
        let inverse = |i: usize| deviations[i].map_or(0.0, f64::recip);
        let correlation = covariance.map_with_location(|i, j, c| c * inverse(i) * inverse(j));
        let (whitening, colouring, null) = factors(correlation)?;
        Ok(Self {
            whitening: whitening.map_with_location(|i, _, w| w * inverse(i)),
            colouring: colouring.map_with_location(|i, _, c| c * deviations[i].unwrap_or(0.0)),
            null: null.map_with_location(|i, _, n| n / deviations[i].unwrap_or(1.0)),
            units,
            centre,
        })
    }

    /// The dimension of the span of the rows.
    pub fn rank(&self) -> usize {
        self.whitening.ncols()
    }

    /// Points, as columns in the caller's units, in the frame.
    pub fn whiten(&self, points: &Matrix) -> Matrix {
        let centred = self.units.apply(points).map_with_location(|i, _, y| y - self.centre[i]);
        multiply(transposed(&self.whitening), &centred)
    }

    /// Points of the frame in `units`.
    pub fn colour(&self, points: &Matrix) -> Matrix {
        multiply(&self.colouring, points).map_with_location(|i, _, y| y + self.centre[i])
    }

    /// Points of the frame in the caller's units.
    pub fn restore(&self, points: &Matrix) -> Matrix {
        self.units.restore(&self.colour(points))
    }

    /// A covariance of the frame in `units`.
    pub fn colour_covariance(&self, covariance: &Matrix) -> Matrix {
        let half = multiply(&self.colouring, covariance);
        let mut coloured = multiply(&half, transposed(&self.colouring));
        coloured.fill_upper_triangle_with_lower_triangle();
        coloured
    }

    /// A covariance of the frame in the caller's units.
    pub fn restore_covariance(&self, covariance: &Matrix) -> Matrix {
        self.units.restore_covariance(&self.colour_covariance(covariance))
    }

    /// Linear functions of y − centre, one for each column of `slopes`, as functions of (1, y).
    pub fn with_intercepts(&self, slopes: Matrix) -> Matrix {
        let intercepts = -(self.centre.transpose() * &slopes);
        let mut functions = slopes.insert_row(0, 0.0);
        functions.set_row(0, &intercepts);
        functions
    }

    /// The matrix A with (1, z) = Aᵀ·(1, y).
    pub fn affine(&self) -> Matrix {
        let mut affine = self.with_intercepts(self.whitening.clone()).insert_column(0, 0.0);
        affine[(0, 0)] = 1.0;
        affine
    }

    /// Functions of (1, z), one for each column, as functions of (1, y) in any units.
    pub fn functions_in(&self, units: &Units, functions: &Matrix) -> Matrix {
        let mut moved = multiply(&self.affine(), functions);
        for mut function in moved.column_iter_mut() {
            for i in 0..units.columns() {
                let slope = function[i + 1];
                function[0] +=
                    slope * ((units.shift[i] - self.units.shift[i]) * self.units.scale[i]);
                function[i + 1] = slope * (self.units.scale[i] / units.scale[i]).min(f64::MAX);
            }
        }
        moved
    }

    /// Functions of (1, z) in `other`, as functions of (1, z) in this frame.
    pub fn functions_from(&self, other: &Frame, functions: &Matrix) -> Matrix {
        let mut inverse = self.colouring.clone().insert_column(0, 0.0);
        inverse.set_column(0, &self.centre);
        let mut inverse = inverse.insert_row(0, 0.0);
        inverse[(0, 0)] = 1.0;
        multiply(transposed(&inverse), &other.functions_in(&self.units, functions))
    }

    /// The standard deviation of each column, in `units`.
    pub fn deviations(&self) -> Vector {
        Vector::from_fn(self.centre.len(), |i, _| self.colouring.row(i).norm())
    }

    /// The logarithm of the volume, in the caller's units, of a unit cube of the frame.
    pub fn log_volume(&self) -> f64 {
        let (columns, rank) = self.colouring.shape();
        if rank == 0 {
            return 0.0;
        }
        // Householder's method keeps small rows accurate if the large ones come first.
        let mut order: Vec<usize> = (0..columns).collect();
        let size = |i: usize| self.colouring.row(i).amax() / self.units.scale[i];
        order.sort_by(|&a, &b| size(b).total_cmp(&size(a)));
        let unit = if rank == columns { None } else { Some(self.units.scale[order[0]]) };
        let entry = |i: usize, j| {
            self.colouring[(order[i], j)]
                * unit.map_or(1.0, |unit| unit / self.units.scale[order[i]])
        };
        let edges = Matrix::from_fn(columns, rank, entry).qr().unpack_r().diagonal();
        let scales = match unit {
            Some(unit) => rank as f64 * unit.ln(),
            None => self.units.scale.iter().map(|scale| scale.ln()).sum(),
        };
        edges.iter().map(|edge| edge.abs().max(f64::MIN_POSITIVE).ln()).sum::<f64>() - scales
    }
}

/// The whitening, colouring and null directions of a correlation matrix.
fn factors(correlation: Matrix) -> Result<(Matrix, Matrix, Matrix)> {
    let dim = correlation.nrows();
    if let Some(cholesky) = Cholesky::new(correlation.clone()) {
        // The trace of the inverse bounds the least eigenvalue, at a fraction of its cost.
        let whitening = cholesky.inverse_lower().transpose();
        if whitening.norm_squared() * LEAST_EIGENVALUE * (dim as f64) < 1.0 {
            return Ok((whitening, cholesky.lower().clone(), Matrix::zeros(dim, 0)));
        }
    }
    let SymmetricEigen { values, vectors } = SymmetricEigen::new(&correlation)?;
    let floor = LEAST_EIGENVALUE * values[0].max(1.0);
    let rank = values.iter().filter(|&&value| value > floor).count();
    let span = vectors.columns(0, rank);
    Ok((
        span.map_with_location(|_, j, v| v / values[j].sqrt()),
        span.map_with_location(|_, j, v| v * values[j].sqrt()),
        vectors.columns(rank, dim - rank) / floor.sqrt(),
    ))
}
