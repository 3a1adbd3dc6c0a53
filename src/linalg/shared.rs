//! Large products and triangular solves, shared between threads by the columns of the result.

use std::mem::take;
use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use faer::{Accum, MatMut};

use super::products::{Operand, accumulate};
use crate::base::{Control, Matrix, Result};
use crate::kernels::LANES;
use crate::kernels::threads::for_each_chunk;

/// A block with fewer columns or multiply-adds would slow one thread more than it helps two.
const LEAST_COLUMNS: usize = 48;
const LEAST_WORK: usize = 500_000;
const MOST_BLOCKS: usize = 16;

/// Some columns of a matrix.
pub struct Block<'a> {
    pub columns: Range<usize>,
    pub entries: &'a mut [f64],
    rows: usize,
}

impl Block<'_> {
    /// Takes these columns of `left · right`.
    pub fn set_product<'a>(&mut self, left: impl Into<Operand<'a>>, right: impl Into<Operand<'a>>) {
        let right = right.into().columns(self.columns.clone());
        accumulate(self.view(), Accum::Replace, 1.0, left.into(), right);
    }

    /// Adds these columns of `factor · left · right`.
    pub fn add_product<'a>(
        &mut self,
        factor: f64,
        left: impl Into<Operand<'a>>,
        right: impl Into<Operand<'a>>,
    ) {
        let right = right.into().columns(self.columns.clone());
        accumulate(self.view(), Accum::Add, factor, left.into(), right);
    }

    /// The same columns of a `matrix` with as many rows.
    pub fn within<'m>(&self, matrix: &'m Matrix) -> &'m [f64] {
        &matrix.as_slice()[self.columns.start * self.rows..][..self.entries.len()]
    }

    pub(super) fn view(&mut self) -> MatMut<'_, f64> {
        MatMut::from_column_major_slice_mut(self.entries, self.rows, self.columns.len())
    }
}

/// Calls `fill` on threads with blocks of `matrix`, each of whose entries takes `depth`
/// multiply-adds. The blocks depend on those sizes alone.
pub fn by_columns(
    matrix: &mut Matrix,
    depth: usize,
    control: &Control,
    fill: impl Fn(&mut Block) + Sync,
) -> Result<()> {
    let ((rows, columns), mut rest) = (matrix.shape(), matrix.as_mut_slice());
    let cost = rest.len().saturating_mul(depth);
    let count: usize =
        1 << (columns / LEAST_COLUMNS).min(cost / LEAST_WORK).clamp(1, MOST_BLOCKS).ilog2();
    if count == 1 {
        fill(&mut Block { columns: 0..columns, entries: rest, rows });
        return Ok(());
    }
    let edge = |index: usize| (index * columns / count).next_multiple_of(LANES).min(columns);
    let cut = |index: usize| {
        let (columns, entries) = (edge(index)..edge(index + 1), take(&mut rest));
        let (entries, later) = entries.split_at_mut(columns.len() * rows);
        rest = later;
        Mutex::new(Block { columns, entries, rows })
    };
    let blocks: Vec<_> = (0..count).map(cut).collect();
    let work = |_: &mut (), index: usize| {
        fill(&mut blocks[index].lock().unwrap_or_else(PoisonError::into_inner));
        Ok(())
    };
    for_each_chunk(control, count, cost as f64, || Ok(()), work, drop)
}

/// [`multiply`](super::multiply) on threads.
pub fn multiply_shared<'a>(
    left: impl Into<Operand<'a>>,
    right: impl Into<Operand<'a>>,
    control: &Control,
) -> Result<Matrix> {
    let (left, right) = (left.into(), right.into());
    let ((rows, depth), (_, columns)) = (left.shape(), right.shape());
    let mut product = Matrix::zeros(rows, columns);
    by_columns(&mut product, depth, control, |block| block.set_product(left, right))?;
    Ok(product)
}
