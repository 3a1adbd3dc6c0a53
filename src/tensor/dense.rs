//! To and from all dim³ entries. By symmetry, row-major and column-major order are the same.

use super::packed::{not_finite, packed_indices};
use super::{Tensor, packed_index};
use crate::base::{Error, ErrorKind, Place, Result};

/// Sums formed in f32 differ by this much, relative to the largest entry of their slices.
const SINGLE_ROUNDING: f64 = 1e-5;
/// A slice that should be zero holds this much rounding, relative to the largest entry of all.
const DOUBLE_ROUNDING: f64 = 1e-14;

fn orders([i, j, k]: [usize; 3]) -> [[usize; 3]; 6] {
    [[k, j, i], [k, i, j], [j, k, i], [j, i, k], [i, k, j], [i, j, k]]
}

fn position(dim: usize, [i, j, k]: [usize; 3]) -> usize {
    (i * dim + j) * dim + k
}

impl Tensor {
    /// Averages entries that differ by rounding, and with `average_any` all that differ.
    pub fn from_dense(entries: &[f64], dim: usize, average_any: bool) -> Result<Self> {
        Self::check_dim(dim)?;
        let (given, needed) = (entries.len(), dim.pow(3));
        if given != needed {
            let cause = format!("dimension {dim} needs {needed} dense entries, not {given}");
            return Err(Error::invalid(cause));
        }
        if let Some(at) = entries.iter().position(|entry| !entry.is_finite()) {
            return Err(not_finite(entries[at], [at / dim / dim, at / dim % dim, at % dim]));
        }
        let mut tensor = Self::zeros(dim)?;
        let mut differ = false;
        for (mean, index) in tensor.packed_mut().iter_mut().zip(packed_indices(dim)) {
            let values = orders(index).map(|order| entries[position(dim, order)]);
            differ |= values != [values[0]; 6];
            // In this form equal entries keep their bits, and huge ones do not overflow.
            *mean = values.iter().fold(values[0], |sum, x| sum + (x / 6.0 - values[0] / 6.0));
        }
        if differ && !average_any {
            tensor.check_symmetry(entries)?;
        }
        Ok(tensor)
    }

    /// Names the first pair among `entries`, of which this is the average, that differ too much.
    fn check_symmetry(&self, entries: &[f64]) -> Result<()> {
        let (sizes, floor) = (self.largest_by_axis(), DOUBLE_ROUNDING * self.largest());
        let value = |index| entries[position(self.dim(), index)];
        for index @ [i, j, k] in packed_indices(self.dim()) {
            let allowed = floor + SINGLE_ROUNDING * sizes[i].min(sizes[j]).min(sizes[k]);
            let [first, others @ ..] = orders(index);
            let differs = |&other: &[usize; 3]| (value(other) - value(first)).abs() > allowed;
            if let Some(other) = others.into_iter().find(differs) {
                let (a, b) = (value(first), value(other));
                let cause = format!("the tensor is not symmetric: found {a:?} and {b:?}");
                let error = Error::new(ErrorKind::NotSymmetric, cause);
                return Err(error.at(Place::Entries(first, other)));
            }
        }
        Ok(())
    }

    /// Fills the first dim³ numbers of `out`.
    pub fn write_dense(&self, out: &mut [f64]) {
        let dim = self.dim();
        for (at, fibre) in out[..dim.pow(3)].chunks_exact_mut(dim).enumerate() {
            let (i, j) = (at / dim, at % dim);
            self.write_fibre(i.max(j), i.min(j), fibre);
        }
    }

    /// Writes the entries (i, j, ·), where i ≥ j.
    pub(super) fn write_fibre(&self, i: usize, j: usize, fibre: &mut [f64]) {
        let entries = self.packed();
        fibre[..=j].copy_from_slice(&entries[packed_index(i, j, 0)..][..=j]);
        let mut at = packed_index(i, j, j);
        for (k, entry) in fibre.iter_mut().enumerate().take(i + 1).skip(j + 1) {
            at += k;
            *entry = entries[at];
        }
        let mut step = (i + 1) * (i + 2) / 2;
        for (k, entry) in fibre.iter_mut().enumerate().skip(i + 1) {
            at += step;
            step += k + 1;
            *entry = entries[at];
        }
    }
}
