//! faer's views of nalgebra's storage, and its scratch space.

use faer::diag::DiagMut;
use faer::dyn_stack::{MemBuffer, StackReq};
use faer::{MatMut, MatRef};

use crate::base::{Matrix, Result, Vector, limits};

pub fn view(matrix: &Matrix) -> MatRef<'_, f64> {
    MatRef::from_column_major_slice(matrix.as_slice(), matrix.nrows(), matrix.ncols())
}

pub fn view_mut(matrix: &mut Matrix) -> MatMut<'_, f64> {
    let (rows, columns) = matrix.shape();
    MatMut::from_column_major_slice_mut(matrix.as_mut_slice(), rows, columns)
}

pub fn diagonal_mut(vector: &mut Vector) -> DiagMut<'_, f64> {
    DiagMut::from_slice_mut(vector.as_mut_slice())
}

pub fn scratch(need: StackReq) -> Result<MemBuffer> {
    MemBuffer::try_new(need).map_err(|_| limits::exhausted(need.size_bytes() as f64))
}
