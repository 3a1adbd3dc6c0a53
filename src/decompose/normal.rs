//! The normal equations of the fit, applied in O(n²·d) and never formed.
//!
//! With the terms A, their Gram matrix G and the Jacobian J of Σ a_i⊗a_i⊗a_i,
//! JᵀJ·V / 3 = V·(G∘G) + 2·A·(G∘(VᵀA)). The first part, an n × n matrix, is the preconditioner.

use crate::base::{Control, Matrix, Result};
use crate::linalg::{Cholesky, multiply, multiply_into, transposed};

/// The inverse of a positive semidefinite matrix, with the least addition to its diagonal that
/// makes one exist, from `jitter` times that diagonal upwards.
pub fn regularised_inverse(matrix: &Matrix, jitter: f64) -> Matrix {
    let with = |jitter: f64| {
        let mut matrix = matrix.clone();
        for i in 0..matrix.nrows() {
            matrix[(i, i)] += jitter * matrix[(i, i)].max(1e-100);
        }
        Cholesky::new(matrix)
    };
    match (0..6).find_map(|power| with(jitter * 1e3_f64.powi(power))) {
        Some(factor) => factor.inverse(),
        None => Matrix::zeros(matrix.nrows(), matrix.nrows()),
    }
}

/// Sets `sum` to `sum · keep + addend · factor`.
pub fn blend(sum: &mut Matrix, keep: f64, addend: &Matrix, factor: f64) {
    for (sum, addend) in sum.as_mut_slice().iter_mut().zip(addend.as_slice()) {
        *sum = *sum * keep + addend * factor;
    }
}

/// JᵀJ / 3 with some damping for each term.
pub struct Normal<'a> {
    terms: &'a Matrix,
    gram: &'a Matrix,
    block: Matrix,
    block_inverse: Matrix,
}

pub struct Solution {
    pub value: Matrix,
    /// The right side minus the matrix times the value.
    pub remainder: Matrix,
    pub converged: bool,
}

impl<'a> Normal<'a> {
    pub fn new(terms: &'a Matrix, gram: &'a Matrix, damping: &[f64]) -> Self {
        let mut block = gram.component_mul(gram);
        damping.iter().enumerate().for_each(|(i, damping)| block[(i, i)] += damping);
        Self { terms, gram, block_inverse: regularised_inverse(&block, 1e-14), block }
    }

    pub fn apply(&self, step: &Matrix) -> Matrix {
        let mut image = multiply(step, &self.block);
        let mut overlaps = multiply(transposed(step), self.terms);
        for (overlap, gram) in overlaps.as_mut_slice().iter_mut().zip(self.gram.as_slice()) {
            *overlap *= gram;
        }
        multiply_into(&mut image, 2.0, self.terms, &overlaps);
        image
    }

    pub fn precondition(&self, remainder: &Matrix) -> Matrix {
        multiply(remainder, &self.block_inverse)
    }

    /// Conjugate gradients, until the squared remainder has fallen by the factor `fall`.
    pub fn solve(
        &self,
        right: &Matrix,
        fall: f64,
        most: usize,
        control: &Control,
    ) -> Result<Solution> {
        let (mut value, mut remainder) = (right * 0.0, right.clone());
        let mut direction = self.precondition(&remainder);
        let mut size = remainder.dot(&direction);
        let goal = fall * size;
        for _ in 0..most {
            let image = self.apply(&direction);
            let length = size / direction.dot(&image);
            if !(length.is_finite() && length > 0.0) {
                break;
            }
            blend(&mut value, 1.0, &direction, length);
            blend(&mut remainder, 1.0, &image, -length);
            let preconditioned = self.precondition(&remainder);
            let previous = std::mem::replace(&mut size, remainder.dot(&preconditioned));
            control.poll()?;
            if size <= goal || control.out_of_time() {
                break;
            }
            blend(&mut direction, size / previous, &preconditioned, 1.0);
        }
        Ok(Solution { value, remainder, converged: size <= goal })
    }
}
