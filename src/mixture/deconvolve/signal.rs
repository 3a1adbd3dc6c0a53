//! The discrete signal Z: its weights and centres, and its characteristic function.

use nalgebra::Complex;

use crate::base::{Matrix, Vector};
use crate::linalg::{multiply, transposed};

/// A step may shrink a weight to this share of itself, and no further.
const LEAST_WEIGHT_KEPT: f64 = 0.25;

#[derive(Clone, Debug)]
pub struct Signal {
    pub weights: Vector,
    pub centres: Matrix,
}

impl Signal {
    pub fn count(&self) -> usize {
        self.weights.len()
    }

    pub fn dim(&self) -> usize {
        self.centres.nrows()
    }

    /// The unknowns are the centres, one after another, and then every weight but the last.
    pub fn unknowns(&self) -> usize {
        self.centres.len() + self.count() - 1
    }

    pub fn moved_by(&self, step: &[f64]) -> Self {
        let (shifts, changes) = step.split_at(self.centres.len());
        let last = -changes.iter().sum::<f64>();
        let changed = |j, _, weight: f64| {
            (weight + changes.get(j).unwrap_or(&last)).max(LEAST_WEIGHT_KEPT * weight)
        };
        let weights = self.weights.map_with_location(changed);
        let shifts = Matrix::from_column_slice(self.dim(), self.count(), shifts);
        Self { weights: &weights / weights.sum(), centres: &self.centres + shifts }
    }

    /// The signal whose coordinates are the products with the columns of `axes`.
    pub fn along(&self, axes: &Matrix) -> Self {
        Self { weights: self.weights.clone(), centres: multiply(transposed(axes), &self.centres) }
    }

    /// The columns √w_j·(μ_j − E Z), a square root of the covariance of Z.
    pub fn spread(&self) -> Matrix {
        let mean = &self.centres * &self.weights;
        self.centres.map_with_location(|i, j, x| (x - mean[i]) * self.weights[j].sqrt())
    }

    /// What the signal leaves of the `total` covariance.
    pub fn noise_covariance(&self, total: &Matrix) -> Matrix {
        let spread = self.spread();
        total - multiply(&spread, transposed(&spread))
    }

    pub fn distance(&self, first: usize, second: usize) -> f64 {
        self.centres.column(first).metric_distance(&self.centres.column(second))
    }

    /// The other centres, by rising distance from centre `j`.
    pub fn neighbours(&self, j: usize) -> Vec<usize> {
        let mut others: Vec<_> =
            (0..self.count()).filter(|&l| l != j).map(|l| (self.distance(j, l), l)).collect();
        others.sort_by(|a, b| a.0.total_cmp(&b.0));
        others.into_iter().map(|(_, l)| l).collect()
    }

    /// The distance between the two nearest centres.
    pub fn least_distance(&self) -> f64 {
        let pairs = (0..self.count()).flat_map(|j| (0..j).map(move |l| (j, l)));
        pairs.map(|(j, l)| self.distance(j, l)).fold(f64::INFINITY, f64::min)
    }

    pub fn waves(&self, frequencies: &Matrix) -> Waves {
        let each = multiply(transposed(frequencies), &self.centres).map(Complex::cis);
        let mixed = |f| each.row(f).iter().zip(&self.weights).map(|(wave, w)| wave * w).sum();
        Waves { mixed: (0..each.nrows()).map(mixed).collect(), each }
    }
}

pub struct Waves {
    /// exp(i t·μ_j), with a row for each frequency and a column for each centre.
    pub each: nalgebra::DMatrix<Complex<f64>>,
    /// φ_Z(t) at each frequency.
    pub mixed: Vec<Complex<f64>>,
}
