//! The shift and scale that bring each column near 1 as it is read.

use serde::{Deserialize, Serialize};

use crate::base::{Matrix, Vector};

/// Column j is read as `(x - shift[j]) * scale[j]`. Shifting first keeps every digit under a large
/// offset, and scaling keeps squares and cubes from overflowing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Units {
    pub shift: Vec<f64>,
    pub scale: Vec<f64>,
}

impl Units {
    /// Leaves the values as they are.
    pub fn plain(columns: usize) -> Self {
        Self { shift: vec![0.0; columns], scale: vec![1.0; columns] }
    }

    /// From a typical value and a spread for each column. The scales are powers of two, which
    /// round nothing.
    pub fn new(shift: Vec<f64>, spread: &[f64]) -> Self {
        let scale = |(&shift, &spread): (&f64, &f64)| {
            let size = [spread, shift.abs(), 1.0].into_iter().find(|&size| size > 0.0);
            (-size.unwrap_or(1.0).log2().round().clamp(-1020.0, 1020.0)).exp2()
        };
        Self { scale: shift.iter().zip(spread).map(scale).collect(), shift }
    }

    pub fn columns(&self) -> usize {
        self.shift.len()
    }

    /// Points, given as columns in the caller's units, in these units.
    pub fn apply(&self, points: &Matrix) -> Matrix {
        points.map_with_location(|i, _, x| (x - self.shift[i]) * self.scale[i])
    }

    /// The inverse of [`Units::apply`].
    pub fn restore(&self, points: &Matrix) -> Matrix {
        points.map_with_location(|i, _, y| y / self.scale[i] + self.shift[i])
    }

    pub fn restore_point(&self, point: &Vector) -> Vector {
        point.map_with_location(|i, _, y| y / self.scale[i] + self.shift[i])
    }

    pub fn apply_to_covariance(&self, covariance: &Matrix) -> Matrix {
        covariance.map_with_location(|i, j, c| c * self.scale[i.min(j)] * self.scale[i.max(j)])
    }

    pub fn restore_covariance(&self, covariance: &Matrix) -> Matrix {
        covariance.map_with_location(|i, j, c| c / self.scale[i.min(j)] / self.scale[i.max(j)])
    }
}
