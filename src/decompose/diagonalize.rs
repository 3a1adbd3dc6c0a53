//! Algorithm 1, simultaneous diagonalisation.
//!
//! If M_μ = A·diag(μ)·Aᵀ and M_λ = A·diag(λ)·Aᵀ with independent columns in A, then inside their
//! span those columns are the eigenvectors of M_μ·M_λ⁻¹, with the eigenvalues μ_i / λ_i.

use super::problem::directions;
use crate::base::limits::{self, MAX_COLUMNS};
use crate::base::{Error, ErrorKind, Matrix, Result};
use crate::linalg::{Eigen, Svd, inverse, multiply, transposed};

/// Singular values below this share of the largest are rounding error.
const ROUNDING: f64 = 1e-13;
/// Eigenvalues closer than this, relatively, leave their eigenvectors to rounding error.
const LEAST_GAP: f64 = 1e-10;

/// The unit columns of A, each with its largest entry positive, by falling μ_i / λ_i.
///
/// A `rank` of 0 takes the numerical rank of `first`.
pub fn diagonalize(first: &Matrix, second: &Matrix, rank: usize) -> Result<Matrix> {
    let dim = limits::at_most(first.nrows(), MAX_COLUMNS, "the dimension")?;
    if dim == 0 || first.shape() != (dim, dim) || second.shape() != (dim, dim) {
        return Err(Error::invalid("the two matrices must be square, of one size, and not empty"));
    }
    if rank > dim {
        return Err(Error::invalid(format!("the rank {rank} is above the dimension {dim}")));
    }
    Error::check_finite(first.as_slice(), "the first matrix")?;
    Error::check_finite(second.as_slice(), "the second matrix")?;
    limits::require_workspace(16.0 * (dim * dim) as f64, "the diagonalisation")?;
    let refuse = |cause: &str| Error::new(ErrorKind::NotIdentifiable, cause);
    let [first, second] = [first, second].map(|m| m / m.amax().max(f64::MIN_POSITIVE));
    let ranks = [Svd::new(&first)?.rank(ROUNDING), Svd::new(&second)?.rank(ROUNDING)];
    let rank = if rank == 0 { ranks[0].max(1) } else { rank };
    if rank > ranks[0].min(ranks[1]) {
        let [first, second] = ranks;
        return Err(refuse(&format!("the matrices have ranks {first} and {second}, not {rank}")));
    }
    let Eigen { real, imaginary, vectors } = eigenvectors(&first, &second, rank)?
        .ok_or_else(|| refuse("the second matrix is singular on the range of the first"))?;
    if imaginary.amax() > LEAST_GAP * real.amax() {
        return Err(refuse("the eigenvalues are complex, so no real vectors diagonalise both"));
    }
    let mut order: Vec<usize> = (0..rank).collect();
    order.sort_by(|&a, &b| real[b].total_cmp(&real[a]));
    let close = |pair: &[usize]| real[pair[0]] - real[pair[1]] <= LEAST_GAP * real[pair[0]].abs();
    if order.windows(2).any(close) {
        return Err(refuse("two eigenvalues are equal, so their vectors are not determined"));
    }
    let mut vectors = vectors.select_columns(&order);
    for mut vector in vectors.column_iter_mut() {
        let sign = vector[vector.iamax()].signum();
        vector *= sign;
    }
    Ok(vectors)
}

/// The three steps, with unit vectors. A complex pair gives two real vectors in its plane. `None`
/// if the second matrix cannot be inverted or the eigenvalues cannot be found.
pub(super) fn eigenvectors(first: &Matrix, second: &Matrix, rank: usize) -> Result<Option<Eigen>> {
    // At full rank the projection would only rotate the problem.
    let span = (rank < first.nrows()).then(|| Svd::new(first)).transpose()?;
    let span = span.map(|svd| svd.left.columns(0, rank).into_owned());
    let project = |matrix: &Matrix| match &span {
        Some(span) => multiply(transposed(span), &multiply(matrix, span)),
        None => matrix.clone(),
    };
    let ratio = inverse(project(second)).map(|inverse| multiply(&project(first), &inverse));
    Ok(ratio.and_then(|ratio| Eigen::new(&ratio).ok()).map(|eigen| {
        let lifted = span.as_ref().map(|span| multiply(span, &eigen.vectors));
        Eigen { vectors: directions(lifted.as_ref().unwrap_or(&eigen.vectors)), ..eigen }
    }))
}
