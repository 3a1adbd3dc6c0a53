//! The inverse of a general square matrix, by elimination with row exchanges.

use faer::Par;
use faer::dyn_stack::MemStack;
use faer::linalg::lu::partial_pivoting::{factor, inverse as from_factors};

use super::views::{scratch, view, view_mut};
use crate::base::Matrix;

/// `None` when the inverse is not finite. A nearly singular matrix has a huge one.
pub fn inverse(mut matrix: Matrix) -> Option<Matrix> {
    let dim = matrix.nrows();
    let need = factor::lu_in_place_scratch::<usize, f64>(dim, dim, Par::Seq, Default::default());
    let need = need.or(from_factors::inverse_scratch::<usize, f64>(dim, Par::Seq));
    let (mut space, mut inverse) = (scratch(need).ok()?, Matrix::zeros(dim, dim));
    let (mut forward, mut backward) = (vec![0_usize; dim], vec![0; dim]);
    let stack = MemStack::new(&mut space);
    let (_, order) = factor::lu_in_place(
        view_mut(&mut matrix),
        &mut forward,
        &mut backward,
        Par::Seq,
        stack,
        Default::default(),
    );
    let factors = view(&matrix);
    from_factors::inverse(view_mut(&mut inverse), factors, factors, order, Par::Seq, stack);
    inverse.iter().all(|value| value.is_finite()).then_some(inverse)
}
