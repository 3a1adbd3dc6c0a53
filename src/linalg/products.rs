//! Matrix products.

use std::ops::Range;

use faer::{Accum, MatMut, MatRef, Par};

use super::views::{view, view_mut};
use crate::base::Matrix;

/// A factor of a product: a matrix, or its transpose without a copy.
#[derive(Clone, Copy)]
pub struct Operand<'a>(MatRef<'a, f64>);

impl<'a> From<&'a Matrix> for Operand<'a> {
    fn from(matrix: &'a Matrix) -> Self {
        Self(view(matrix))
    }
}

impl Operand<'_> {
    pub fn rows(self, rows: Range<usize>) -> Self {
        Self(self.0.subrows(rows.start, rows.len()))
    }

    pub(super) fn columns(self, columns: Range<usize>) -> Self {
        Self(self.0.subcols(columns.start, columns.len()))
    }

    pub(super) fn shape(self) -> (usize, usize) {
        self.0.shape()
    }
}

pub fn transposed<'a>(operand: impl Into<Operand<'a>>) -> Operand<'a> {
    Operand(operand.into().0.transpose())
}

pub fn multiply<'a>(left: impl Into<Operand<'a>>, right: impl Into<Operand<'a>>) -> Matrix {
    let (left, right) = (left.into(), right.into());
    let mut product = Matrix::zeros(left.0.nrows(), right.0.ncols());
    accumulate(view_mut(&mut product), Accum::Replace, 1.0, left, right);
    product
}

/// Adds `factor · left · right` to `sum`.
pub fn multiply_into<'a>(
    sum: &mut Matrix,
    factor: f64,
    left: impl Into<Operand<'a>>,
    right: impl Into<Operand<'a>>,
) {
    accumulate(view_mut(sum), Accum::Add, factor, left.into(), right.into());
}

pub(super) fn accumulate(
    out: MatMut<f64>,
    mode: Accum,
    factor: f64,
    left: Operand,
    right: Operand,
) {
    faer::linalg::matmul::matmul(out, mode, left.0, right.0, factor, Par::Seq);
}
