//! Products with the unfolding, the dim × dim² matrix whose columns are the fibres T(i, j, ·).
//!
//! Only the fibres with i ≥ j are visited, a few at a time, so the unfolding is never formed.

use std::f64::consts::FRAC_1_SQRT_2;

use super::{Tensor, packed_index};
use crate::base::limits::{self, zero_matrix};
use crate::base::{Control, Error, Matrix, Result};
use crate::kernels::threads::for_each_chunk;
use crate::linalg::{Operand, multiply, transposed};

/// Enough fibres for a matrix product at full speed, few enough for the cache.
const FIBRES_AT_ONCE: usize = 128;
/// The multiply-adds that gathering one entry of a fibre is worth.
const GATHER_WORK: usize = 32;
/// Slices that one reading of the tensor yields during a change of basis. This bounds memory.
const SLICES_AT_ONCE: usize = 48;

type Pairs = Vec<(usize, usize)>;

impl Tensor {
    /// Runs `work` on some pairs (i, j) at a time and the matrix whose columns are their fibres. It
    /// takes `depth` multiply-adds for each entry.
    fn for_fibres<Part: Send>(
        &self,
        depth: usize,
        control: &Control,
        work: impl Fn(Pairs, Matrix) -> Part + Sync,
        merge: impl FnMut(Part) + Send,
    ) -> Result<()> {
        let (dim, count) = (self.dim(), self.dim() * (self.dim() + 1) / 2);
        let gather = |_: &mut (), chunk: usize| {
            let first = chunk * FIBRES_AT_ONCE;
            let top = ((8 * first + 1).isqrt() - 1) / 2;
            let later = (top..dim).flat_map(|i| (0..=i).map(move |j| (i, j)));
            let pairs: Pairs =
                later.skip(first - top * (top + 1) / 2).take(FIBRES_AT_ONCE).collect();
            let mut fibres = zero_matrix(dim, pairs.len())?;
            for (&(i, j), fibre) in pairs.iter().zip(fibres.as_mut_slice().chunks_exact_mut(dim)) {
                self.write_fibre(i, j, fibre);
            }
            Ok(work(pairs, fibres))
        };
        let cost = (count * dim) as f64 * (depth + GATHER_WORK) as f64;
        for_each_chunk(control, count.div_ceil(FIBRES_AT_ONCE), cost, || Ok(()), gather, merge)
    }

    /// The matrices T(x, ·, ·) for the columns x of `vectors`.
    pub fn slices(&self, vectors: &Matrix, control: &Control) -> Result<Vec<Matrix>> {
        let dim = self.dim();
        let mut slices = vec![Matrix::zeros(dim, dim); vectors.ncols()];
        let contract = |pairs, fibres: Matrix| (pairs, multiply(transposed(&fibres), vectors));
        self.for_fibres(
            vectors.ncols(),
            control,
            contract,
            |(pairs, entries): (Pairs, Matrix)| {
                for (slice, entries) in
                    slices.iter_mut().zip(entries.as_slice().chunks(pairs.len()))
                {
                    let slice = slice.as_mut_slice();
                    for (&(i, j), &entry) in pairs.iter().zip(entries) {
                        (slice[i * dim + j], slice[j * dim + i]) = (entry, entry);
                    }
                }
            },
        )?;
        Ok(slices)
    }

    /// The Gram matrix of the rows of the unfolding, or of their combinations by the columns of
    /// `along`, which resolves weak directions that rounding hides in the whole matrix.
    pub fn unfolding_gram(&self, along: Option<&Matrix>, control: &Control) -> Result<Matrix> {
        let size = along.map_or(self.dim(), Matrix::ncols);
        let mut half = Matrix::zeros(size, size);
        let square = |pairs: Pairs, mut fibres: Matrix| {
            for (column, _) in pairs.iter().enumerate().filter(|(_, (i, j))| i == j) {
                fibres.column_mut(column).scale_mut(FRAC_1_SQRT_2);
            }
            let combined = along.map(|along| multiply(transposed(along), &fibres));
            let rows = combined.as_ref().unwrap_or(&fibres);
            multiply(rows, transposed(rows))
        };
        self.for_fibres(size, control, square, |part| half += part)?;
        Ok(2.0 * half)
    }

    /// The tensor whose components are `basis` (new × old dimensions) times those of this one.
    pub fn change_basis(&self, basis: &Matrix, control: &Control) -> Result<Self> {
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
            let slices = self.slices(&some, control)?;
            let turn = |_: &mut (), index: usize| {
                let leading = Operand::from(basis).rows(0..first + index + 1);
                Ok(multiply(&multiply(leading, &slices[index]), transposed(leading)))
            };
            let cost = (slices.len() * (first + slices.len()) * old * old) as f64;
            for_each_chunk(
                control,
                slices.len(),
                cost,
                || Ok(()),
                turn,
                |block: Matrix| {
                    let i = block.nrows() - 1;
                    for j in 0..=i {
                        let run = &mut changed.packed_mut()[packed_index(i, j, 0)..][..=j];
                        run.copy_from_slice(&block.as_slice()[j * (i + 1)..][..=j]);
                    }
                },
            )?;
        }
        changed.validate().map_err(|error| error.within("the change of basis overflows"))?;
        Ok(changed)
    }
}
