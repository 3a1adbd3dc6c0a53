//! The Cholesky factorisation A = L·Lᵀ of a positive definite matrix.

use faer::dyn_stack::MemStack;
use faer::linalg::cholesky::llt::factor;
use faer::linalg::triangular_solve::{
    solve_lower_triangular_in_place, solve_upper_triangular_in_place,
};
use faer::{MatMut, Par};

use super::shared::by_columns;
use super::views::{scratch, view, view_mut};
use crate::base::{Control, Matrix, Result};

#[derive(Clone, Debug)]
pub struct Cholesky {
    lower: Matrix,
}

impl Cholesky {
    /// Reads the lower triangle. `None` unless the matrix is positive definite.
    pub fn new(mut matrix: Matrix) -> Option<Self> {
        let need = factor::cholesky_in_place_scratch::<f64>;
        let mut space = scratch(need(matrix.nrows(), Par::Seq, Default::default())).ok()?;
        let (exact, stack) = (Default::default(), MemStack::new(&mut space));
        factor::cholesky_in_place(
            view_mut(&mut matrix),
            exact,
            Par::Seq,
            stack,
            Default::default(),
        )
        .ok()?;
        matrix.fill_upper_triangle(0.0, 1);
        Some(Self { lower: matrix })
    }

    pub fn lower(&self) -> &Matrix {
        &self.lower
    }

    pub fn log_determinant(&self) -> f64 {
        2.0 * (0..self.lower.nrows()).map(|i| self.lower[(i, i)].ln()).sum::<f64>()
    }

    /// L⁻¹·right.
    pub fn solve_lower(&self, mut right: Matrix) -> Matrix {
        self.divide_by_lower(view_mut(&mut right));
        right
    }

    /// A⁻¹·right.
    pub fn solve(&self, right: Matrix) -> Matrix {
        let mut half = self.solve_lower(right);
        self.divide_by_upper(view_mut(&mut half));
        half
    }

    /// [`Self::solve_lower`] on threads.
    pub fn solve_lower_shared(&self, mut right: Matrix, control: &Control) -> Result<Matrix> {
        by_columns(&mut right, self.lower.nrows() / 2, control, |block| {
            self.divide_by_lower(block.view());
        })?;
        Ok(right)
    }

    /// [`Self::solve`] on threads.
    pub fn solve_shared(&self, mut right: Matrix, control: &Control) -> Result<Matrix> {
        by_columns(&mut right, self.lower.nrows(), control, |block| {
            self.divide_by_lower(block.view());
            self.divide_by_upper(block.view());
        })?;
        Ok(right)
    }

    /// L⁻¹, which whitens vectors whose covariance is A.
    pub fn inverse_lower(&self) -> Matrix {
        self.solve_lower(self.identity())
    }

    pub fn inverse(&self) -> Matrix {
        self.solve(self.identity())
    }

    fn divide_by_lower(&self, right: MatMut<f64>) {
        solve_lower_triangular_in_place(view(&self.lower), right, Par::Seq);
    }

    fn divide_by_upper(&self, right: MatMut<f64>) {
        solve_upper_triangular_in_place(view(&self.lower).transpose(), right, Par::Seq);
    }

    fn identity(&self) -> Matrix {
        Matrix::identity(self.lower.nrows(), self.lower.nrows())
    }
}
