//! Packed storage: each distinct entry once, (i, j, k) with i ≥ j ≥ k, and k running fastest.

use serde::{Deserialize, Serialize};

use crate::base::limits::{self, MAX_TENSOR_BYTES};
use crate::base::{Error, Result};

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
}
