//! Eigenvalue and singular value decompositions.

use faer::Par;
use faer::dyn_stack::MemStack;
use faer::linalg::evd::{self, ComputeEigenvectors};
use faer::linalg::svd::{self, ComputeSvdVectors};

use super::views::{diagonal_mut, scratch, view, view_mut};
use super::{multiply, transposed};
use crate::base::limits::zero_matrix;
use crate::base::{Error, ErrorKind, Matrix, Result, Vector};

fn failed(name: &str) -> Error {
    Error::new(ErrorKind::NotConverged, format!("the {name} did not converge"))
}

/// The iterations are not bounded usefully on NaN.
fn check_finite(matrix: &Matrix, name: &str) -> Result<()> {
    if matrix.iter().all(|value| value.is_finite()) { Ok(()) } else { Err(failed(name)) }
}

/// A = vectors · diag(values) · vectorsᵀ, with falling values.
pub struct SymmetricEigen {
    pub values: Vector,
    pub vectors: Matrix,
}

impl SymmetricEigen {
    /// Reads the lower triangle.
    pub fn new(matrix: &Matrix) -> Result<Self> {
        const NAME: &str = "symmetric eigenvalue problem";
        check_finite(matrix, NAME)?;
        let dim = matrix.nrows();
        let (mut values, mut vectors) = (Vector::zeros(dim), zero_matrix(dim, dim)?);
        let need = evd::self_adjoint_evd_scratch::<f64>;
        let mut space = scratch(need(dim, ComputeEigenvectors::Yes, Par::Seq, Default::default()))?;
        evd::self_adjoint_evd(
            view(matrix),
            diagonal_mut(&mut values),
            Some(view_mut(&mut vectors)),
            Par::Seq,
            MemStack::new(&mut space),
            Default::default(),
        )
        .map_err(|_| failed(NAME))?;
        values.as_mut_slice().reverse();
        for j in 0..dim / 2 {
            vectors.swap_columns(j, dim - 1 - j);
        }
        Ok(Self { values, vectors })
    }
}

/// The eigenvalues and right eigenvectors of a real matrix.
///
/// A complex pair takes two adjacent columns: the real and the imaginary part of its eigenvector.
pub struct Eigen {
    pub real: Vector,
    pub imaginary: Vector,
    pub vectors: Matrix,
}

impl Eigen {
    pub fn new(matrix: &Matrix) -> Result<Self> {
        const NAME: &str = "eigenvalue problem";
        check_finite(matrix, NAME)?;
        let dim = matrix.nrows();
        let (mut real, mut imaginary) = (Vector::zeros(dim), Vector::zeros(dim));
        let mut vectors = zero_matrix(dim, dim)?;
        let (left, right) = (ComputeEigenvectors::No, ComputeEigenvectors::Yes);
        let need = evd::evd_scratch::<f64>(dim, left, right, Par::Seq, Default::default());
        evd::evd_real(
            view(matrix),
            diagonal_mut(&mut real),
            diagonal_mut(&mut imaginary),
            None,
            Some(view_mut(&mut vectors)),
            Par::Seq,
            MemStack::new(&mut scratch(need)?),
            Default::default(),
        )
        .map_err(|_| failed(NAME))?;
        Ok(Self { real, imaginary, vectors })
    }
}

/// The thin decomposition A = left · diag(values) · rightᵀ, with falling values.
pub struct Svd {
    pub left: Matrix,
    pub values: Vector,
    pub right: Matrix,
}

impl Svd {
    pub fn new(matrix: &Matrix) -> Result<Self> {
        const NAME: &str = "singular value decomposition";
        check_finite(matrix, NAME)?;
        let (rows, columns) = matrix.shape();
        let size = rows.min(columns);
        let (mut left, mut right) = (zero_matrix(rows, size)?, zero_matrix(columns, size)?);
        let (mut values, thin) = (Vector::zeros(size), ComputeSvdVectors::Thin);
        let need = svd::svd_scratch::<f64>(rows, columns, thin, thin, Par::Seq, Default::default());
        svd::svd(
            view(matrix),
            diagonal_mut(&mut values),
            Some(view_mut(&mut left)),
            Some(view_mut(&mut right)),
            Par::Seq,
            MemStack::new(&mut scratch(need)?),
            Default::default(),
        )
        .map_err(|_| failed(NAME))?;
        Ok(Self { left, values, right })
    }

    /// The number of singular values above `share` times the largest.
    pub fn rank(&self, share: f64) -> usize {
        self.values.iter().take_while(|&&value| value > share * self.values[0]).count()
    }

    /// The Moore-Penrose inverse. Singular values at the level of rounding count as zero.
    pub fn pseudo_inverse(&self) -> Matrix {
        let rank = self.rank(f64::EPSILON * self.values.len() as f64);
        let mut scaled = self.right.clone();
        for (j, mut column) in scaled.column_iter_mut().enumerate() {
            column *= if j < rank { self.values[j].recip() } else { 0.0 };
        }
        multiply(&scaled, transposed(&self.left))
    }
}
