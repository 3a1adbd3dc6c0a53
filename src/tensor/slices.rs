//! Products with the unfolding, the dim × dim² matrix whose columns are the fibres T(i, j, ·).
//!
//! Only the fibres with i ≥ j are visited, a few at a time, so the unfolding is never formed.

use super::{Tensor, packed_index};
use crate::base::limits::{self, zero_matrix};
use crate::base::{Control, Error, Matrix, Result};
use crate::linalg::{Operand, multiply, multiply_into, transposed};

/// Enough fibres for a matrix product at full speed, few enough for the cache.
const FIBRES_AT_ONCE: usize = 128;
/// Slices that one reading of the tensor yields during a change of basis. This bounds memory.
const SLICES_AT_ONCE: usize = 48;

impl Tensor {
    /// The pairs (i, j), some at a time, each with the matrix whose columns are their fibres.
    fn fibres(&self) -> impl Iterator<Item = (Vec<(usize, usize)>, Matrix)> {
        let dim = self.dim();
        let mut pairs = (0..dim).flat_map(|i| (0..=i).map(move |j| (i, j)));
        std::iter::from_fn(move || {
            let some: Vec<_> = pairs.by_ref().take(FIBRES_AT_ONCE).collect();
            let mut fibres = Matrix::zeros(dim, some.len());
            for (&(i, j), fibre) in some.iter().zip(fibres.as_mut_slice().chunks_exact_mut(dim)) {
                self.write_fibre(i, j, fibre);
            }
            (!some.is_empty()).then_some((some, fibres))
        })
    }

    /// The matrix T(x, ·, ·), for a `vector` x of dim numbers.
    pub fn contract(&self, vector: &[f64]) -> Matrix {
        let vector = Matrix::from_column_slice(self.dim(), 1, vector);
        self.slices(&vector).swap_remove(0)
    }

    /// The matrices T(x, ·, ·) for the columns x of `vectors`.
    pub fn slices(&self, vectors: &Matrix) -> Vec<Matrix> {
        let dim = self.dim();
        let mut slices = vec![Matrix::zeros(dim, dim); vectors.ncols()];
        for (pairs, fibres) in self.fibres() {
            let entries = multiply(transposed(&fibres), vectors);
            for (slice, entries) in slices.iter_mut().zip(entries.as_slice().chunks(pairs.len())) {
                let slice = slice.as_mut_slice();
                for (&(i, j), &entry) in pairs.iter().zip(entries) {
                    (slice[i * dim + j], slice[j * dim + i]) = (entry, entry);
                }
            }
        }
        slices
    }

    /// The Gram matrix of the rows of the unfolding, or of their combinations by the columns of
    /// `along`, which resolves weak directions that rounding hides in the whole matrix.
    pub fn unfolding_gram(&self, along: Option<&Matrix>) -> Matrix {
        // Only a callback could make it fail.
        self.unfolding_gram_within(along, &Control::default())
            .unwrap_or_else(|_| Matrix::zeros(0, 0))
    }

    /// [`Self::unfolding_gram`] inside a call that can be cancelled.
    pub fn unfolding_gram_within(
        &self,
        along: Option<&Matrix>,
        control: &Control,
    ) -> Result<Matrix> {
        let size = along.map_or(self.dim(), Matrix::ncols);
        let mut gram = Matrix::zeros(size, size);
        for (pairs, mut fibres) in self.fibres() {
            control.poll()?;
            for (column, _) in pairs.iter().enumerate().filter(|(_, (i, j))| i == j) {
                fibres.column_mut(column).scale_mut(std::f64::consts::FRAC_1_SQRT_2);
            }
            let combined = along.map(|along| multiply(transposed(along), &fibres));
            let rows = combined.as_ref().unwrap_or(&fibres);
            multiply_into(&mut gram, 2.0, rows, transposed(rows));
        }
        Ok(gram)
    }

    /// The tensor whose components are `basis` (new × old dimensions) times those of this one.
    pub fn change_basis(&self, basis: &Matrix) -> Result<Self> {
        self.change_basis_within(basis, &Control::default())
    }

    /// [`Self::change_basis`] inside a call that can be cancelled.
    pub fn change_basis_within(&self, basis: &Matrix, control: &Control) -> Result<Self> {
        let (dim, old) = basis.shape();
        if old != self.dim() {
            let cause = format!("the basis has {old} columns for dimension {}", self.dim());
            return Err(Error::invalid(cause));
        }
        Error::check_finite(basis.as_slice(), "a basis")?;
        let mut changed = Self::zeros(dim)?;
        let workspace = (dim.min(SLICES_AT_ONCE) + 4) * old.max(dim).pow(2);
        limits::require_workspace(workspace as f64, "a change of basis")?;
        let mut axes = zero_matrix(old, dim)?;
        basis.transpose_to(&mut axes);
        for first in (0..dim).step_by(SLICES_AT_ONCE) {
            let some = axes.columns(first, SLICES_AT_ONCE.min(dim - first)).into_owned();
            for (i, slice) in (first..).zip(self.slices(&some)) {
                control.poll()?;
                let leading = Operand::from(basis).rows(0..i + 1);
                let block = multiply(&multiply(leading, &slice), transposed(leading));
                for j in 0..=i {
                    let run = &mut changed.packed_mut()[packed_index(i, j, 0)..][..=j];
                    run.copy_from_slice(&block.as_slice()[j * (i + 1)..][..=j]);
                }
            }
        }
        changed.validate().map_err(|error| error.within("the change of basis overflows"))?;
        Ok(changed)
    }
}
