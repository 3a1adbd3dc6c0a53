//! Sums of products of two and of three columns. With the plane of ones counted as column 0, they
//! include the sums of lower order.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::{Sums, Tile};
use crate::base::isa::Isa;
use crate::base::{Matrix, Vector};
use crate::kernels::{Planes, PlanesMut, add_dots, add_lower_dots, multiply_each};

/// Σ w·y_a·y_b for a ≥ b, at `a * (columns + 1) + b`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SecondProducts;

impl SecondProducts {
    /// The mean, and the covariance with the total weight as its divisor.
    pub fn centred(sums: &[f64]) -> (Vector, Matrix) {
        let size = sums.len().isqrt();
        let mean = Vector::from_fn(size - 1, |i, _| sums[(i + 1) * size] / sums[0]);
        let raw = |i: usize, j: usize| sums[(i.max(j) + 1) * size + i.min(j) + 1] / sums[0];
        let covariance = Matrix::from_fn(size - 1, size - 1, |i, j| raw(i, j) - mean[i] * mean[j]);
        (mean, covariance)
    }
}

impl Sums for SecondProducts {
    fn count(&self, columns: usize) -> usize {
        (columns + 1) * (columns + 1)
    }

    fn scratch_planes(&self, columns: usize) -> usize {
        columns + 1
    }

    fn cost(&self, columns: usize) -> usize {
        self.count(columns) / 2
    }

    fn add(&self, isa: Isa, tile: &Tile, mut scratch: PlanesMut, sums: &mut [f64]) {
        if tile.weighted {
            multiply_each(isa, tile.with_ones, tile.weights, scratch.as_mut());
        }
        let right = if tile.weighted { scratch.as_ref() } else { tile.with_ones };
        add_lower_dots(isa, tile.with_ones, right, sums);
    }
}

/// Σ w·y_a·y_b·y_c for a ≥ b ≥ c, with b in `middles`.
///
/// For one b the sums are a whole rectangle of dot products, so none is computed twice.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ThirdProducts {
    middles: Range<usize>,
}

impl ThirdProducts {
    /// All the products, in parts of about `most` sums.
    pub fn parts(columns: usize, most: usize) -> Vec<Self> {
        let (mut parts, mut first, mut count) = (Vec::new(), 0, 0);
        for middle in 0..=columns {
            count += Self::rectangle(columns, middle);
            if count >= most || middle == columns {
                parts.push(Self { middles: first..middle + 1 });
                (first, count) = (middle + 1, 0);
            }
        }
        parts
    }

    fn rectangle(columns: usize, middle: usize) -> usize {
        (columns + 1 - middle) * (middle + 1)
    }

    /// Whether the planes up to the middle one are fewer than those from it on. The fewer are
    /// multiplied by it, and their index runs fastest in the sums.
    fn lower_are_fewer(columns: usize, middle: usize) -> bool {
        2 * middle <= columns
    }

    /// Visits each sum with its indices (a, b, c).
    pub fn for_each(&self, columns: usize, sums: &[f64], mut visit: impl FnMut([usize; 3], f64)) {
        let mut sums = sums.iter();
        for b in self.middles.clone() {
            let mut next = |a, c| sums.next().map(|&sum| visit([a, b, c], sum));
            if Self::lower_are_fewer(columns, b) {
                (b..=columns).for_each(|a| (0..=b).for_each(|c| _ = next(a, c)));
            } else {
                (0..=b).for_each(|c| (b..=columns).for_each(|a| _ = next(a, c)));
            }
        }
    }
}

impl Sums for ThirdProducts {
    fn count(&self, columns: usize) -> usize {
        self.middles.clone().map(|middle| Self::rectangle(columns, middle)).sum()
    }

    fn scratch_planes(&self, columns: usize) -> usize {
        columns / 2 + 2
    }

    fn add(&self, isa: Isa, tile: &Tile, scratch: PlanesMut, mut sums: &mut [f64]) {
        let (columns, planes) = (tile.dim(), tile.with_ones);
        let (mut weighted, mut products) = scratch.split(1);
        for middle in self.middles.clone() {
            let (lower, upper) = (planes.select(0..middle + 1), planes.select(middle..columns + 1));
            let (few, many) = if Self::lower_are_fewer(columns, middle) {
                (lower, upper)
            } else {
                (upper, lower)
            };
            let mut factor = planes.plane(middle);
            if tile.weighted {
                multiply_each(isa, Planes::single(factor), tile.weights, weighted.as_mut());
                factor = weighted.plane(0);
            }
            multiply_each(isa, few, factor, products.as_mut());
            add_dots(isa, many, products.as_ref().select(0..few.count()), sums, few.count());
            sums = &mut sums[few.count() * many.count()..];
        }
    }
}
