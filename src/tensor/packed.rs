//! Packed storage: each distinct entry once, (i, j, k) with i ≥ j ≥ k, and k running fastest.

use serde::{Deserialize, Serialize};

use crate::base::limits::{self, MAX_TENSOR_BYTES};
use crate::base::{Error, ErrorKind, Place, Result};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tensor {
    dim: usize,
    entries: Vec<f64>,
}

/// The number of distinct entries in `dim` dimensions.
pub const fn packed_len(dim: usize) -> usize {
    dim * (dim + 1) * (dim + 2) / 6
}

/// The position of the entry (i, j, k) with i ≥ j ≥ k.
pub const fn packed_index(i: usize, j: usize, k: usize) -> usize {
    packed_len(i) + j * (j + 1) / 2 + k
}

/// The indices of the distinct entries, in the order in which they are stored.
pub(super) fn packed_indices(dim: usize) -> impl Iterator<Item = [usize; 3]> {
    (0..dim).flat_map(|i| (0..=i).flat_map(move |j| (0..=j).map(move |k| [i, j, k])))
}

pub(super) fn not_finite(value: f64, index: [usize; 3]) -> Error {
    let cause = format!("a tensor must be finite, but found {value}");
    Error::new(ErrorKind::NotFinite, cause).at(Place::Entry(index))
}

impl Tensor {
    /// Refuses a dimension that no tensor may have.
    pub fn check_dim(dim: usize) -> Result<()> {
        if dim == 0 {
            return Err(Error::invalid("a tensor needs at least one dimension"));
        }
        let size = dim as f64;
        let bytes = 8.0 * size * (size + 1.0) * (size + 2.0) / 6.0;
        limits::bytes_at_most(bytes, MAX_TENSOR_BYTES, &format!("a tensor of dimension {dim}"))
    }

    pub fn zeros(dim: usize) -> Result<Self> {
        Self::check_dim(dim)?;
        Ok(Self { dim, entries: limits::zeros(packed_len(dim))? })
    }

    pub fn from_packed(entries: &[f64], dim: usize) -> Result<Self> {
        Self::check_dim(dim)?;
        let tensor = Self { dim, entries: limits::copied(entries)? };
        tensor.validate().map(|()| tensor)
    }

    /// Refuses what deserialising or [`Self::packed_mut`] can leave: a wrong length, NaN, infinity.
    pub fn validate(&self) -> Result<()> {
        Self::check_dim(self.dim)?;
        let (dim, given, needed) = (self.dim, self.entries.len(), packed_len(self.dim));
        if given != needed {
            let cause = format!("dimension {dim} needs {needed} packed entries, not {given}");
            return Err(Error::invalid(cause));
        }
        let Some(position) = self.entries.iter().position(|entry| !entry.is_finite()) else {
            return Ok(());
        };
        let index = packed_indices(dim).nth(position).unwrap_or_default();
        Err(not_finite(self.entries[position], index))
    }

    /// A copy that fails, where `clone` aborts, when memory runs out.
    pub fn try_clone(&self) -> Result<Self> {
        Ok(Self { dim: self.dim, entries: limits::copied(&self.entries)? })
    }

    pub fn dim(&self) -> usize {
        self.dim
    }

    pub fn packed(&self) -> &[f64] {
        &self.entries
    }

    pub fn packed_mut(&mut self) -> &mut [f64] {
        &mut self.entries
    }

    /// The entry at indices in any order.
    pub fn get(&self, mut index: [usize; 3]) -> f64 {
        index.sort_unstable();
        self.entries[packed_index(index[2], index[1], index[0])]
    }

    /// The largest magnitude of an entry.
    pub fn largest(&self) -> f64 {
        self.entries.iter().fold(0.0, |largest, entry| entry.abs().max(largest))
    }

    /// The Frobenius norm of all dim³ entries. No square overflows or underflows.
    pub fn norm(&self) -> f64 {
        let unit = self.largest().max(f64::MIN_POSITIVE);
        unit * self.sum_of_squares(|entry| entry / unit).sqrt()
    }

    /// The square of the norm, for a tensor whose entries are known to be of moderate size.
    pub fn norm_squared(&self) -> f64 {
        self.sum_of_squares(|entry| entry)
    }

    fn sum_of_squares(&self, scaled: impl Fn(f64) -> f64) -> f64 {
        let run = |i: usize, j: usize| {
            let entries = &self.entries[packed_index(i, j, 0)..][..=j];
            let distinct: f64 = entries[..j].iter().map(|&entry| scaled(entry).powi(2)).sum();
            let repeated = scaled(entries[j]).powi(2);
            if i > j { 6.0 * distinct + 3.0 * repeated } else { 3.0 * distinct + repeated }
        };
        (0..self.dim).map(|i| (0..=i).map(|j| run(i, j)).sum::<f64>()).sum()
    }

    /// Multiplies entry (i, j, k) by the factors i, j and k: a diagonal change of basis.
    pub fn scale_axes(&mut self, factors: &[f64]) {
        for i in 0..self.dim {
            for j in 0..=i {
                let run = &mut self.entries[packed_index(i, j, 0)..][..=j];
                for (entry, factor) in run.iter_mut().zip(factors) {
                    *entry = *entry * factors[i] * factors[j] * factor;
                }
            }
        }
    }

    /// For each index, the largest magnitude of the entries that have it.
    pub fn largest_by_axis(&self) -> Vec<f64> {
        let mut largest = vec![0.0_f64; self.dim];
        for i in 0..self.dim {
            for j in 0..=i {
                let mut of_run = 0.0_f64;
                let run = &self.entries[packed_index(i, j, 0)..][..=j];
                for (entry, largest) in run.iter().zip(&mut largest) {
                    *largest = largest.max(entry.abs());
                    of_run = of_run.max(entry.abs());
                }
                (largest[i], largest[j]) = (largest[i].max(of_run), largest[j].max(of_run));
            }
        }
        largest
    }
}
