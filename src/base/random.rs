//! Randomness from a named generator, so that a seed means the same on every platform.

use rand::{RngExt, SeedableRng};
use rand_distr::StandardNormal;

use super::Matrix;

#[derive(Clone, Debug)]
pub struct Random(rand::rngs::Xoshiro256PlusPlus);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(SeedableRng::seed_from_u64(seed))
    }

    /// A generator of its own for a piece of work that may run on another thread.
    pub fn fork(&mut self) -> Self {
        Self::new(self.seed())
    }

    pub fn seed(&mut self) -> u64 {
        self.0.random()
    }

    /// Uniform on [0, 1).
    pub fn uniform(&mut self) -> f64 {
        self.0.random()
    }

    /// Uniform on `0..bound`.
    pub fn below(&mut self, bound: usize) -> usize {
        self.0.random_range(0..bound)
    }

    pub fn normal(&mut self) -> f64 {
        self.0.sample(StandardNormal)
    }

    pub fn normal_matrix(&mut self, rows: usize, columns: usize) -> Matrix {
        Matrix::from_fn(rows, columns, |_, _| self.normal())
    }

    /// `count` columns, uniform on the unit sphere.
    pub fn unit_vectors(&mut self, dim: usize, count: usize) -> Matrix {
        let mut vectors = self.normal_matrix(dim, count);
        for mut vector in vectors.column_iter_mut() {
            vector.normalize_mut();
        }
        vectors
    }

    /// An index drawn in proportion to the steps of the running totals `cumulative`.
    pub fn weighted_index(&mut self, cumulative: &[f64]) -> usize {
        let last = cumulative.len() - 1;
        let position = self.uniform() * cumulative[last];
        cumulative.partition_point(|&total| total <= position).min(last)
    }

    pub fn shuffle<T>(&mut self, values: &mut [T]) {
        rand::seq::SliceRandom::shuffle(values, &mut self.0);
    }
}
