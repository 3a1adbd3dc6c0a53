//! The normal equations of the fit, applied in O(n²·d).
//!
//! With the terms A, their Gram matrix G and the Jacobian J of Σ a_i⊗a_i⊗a_i,
//! JᵀJ·V / 3 = V·(G∘G) + 2·A·(G∘(VᵀA)). The first part, an n × n matrix, is the preconditioner of
//! conjugate gradients. Where those are slow and the problem is small, the matrix is factorised.

use crate::base::isa::Isa;
use crate::base::limits::zero_matrix;
use crate::base::{Control, Matrix, Result};
use crate::kernels::tensor::{dot, update};
use crate::linalg::{Cholesky, by_columns, transposed};

/// Lets a singular matrix be factorised.
const JITTER: f64 = 1e-14;
/// Factorising the whole matrix costs as much as n·d² / this many iterations, and at least a few.
const DENSE_SPEED: usize = 40;
const LEAST_ITERATIONS: usize = 12;
/// The most unknowns for which the whole matrix is formed: 8 MiB.
const MOST_DENSE: usize = 1024;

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
pub fn blend(isa: Isa, sum: &mut Matrix, keep: f64, addend: &Matrix, factor: f64) {
    update(isa, sum.as_mut_slice(), addend.as_slice(), move |a, b| a * keep + b * factor);
}

/// JᵀJ / 3 with some damping for each term.
pub struct Normal<'a> {
    terms: &'a Matrix,
    /// Aᵀ as the left factor makes the product for the overlaps the fastest kind.
    rows: Matrix,
    gram: &'a Matrix,
    block: Matrix,
    block_inverse: Matrix,
    overlaps: Matrix,
    control: &'a Control,
}

pub struct Solution {
    pub value: Matrix,
    /// The right side minus the matrix times the value.
    pub remainder: Matrix,
    pub converged: bool,
}

impl<'a> Normal<'a> {
    pub fn new(terms: &'a Matrix, gram: &'a Matrix, damping: &[f64], control: &'a Control) -> Self {
        let mut block = gram.clone();
        update(control.isa, block.as_mut_slice(), gram.as_slice(), |a, b| a * b);
        damping.iter().enumerate().for_each(|(i, damping)| block[(i, i)] += damping);
        let (block_inverse, overlaps) = (regularised_inverse(&block, JITTER), gram.clone());
        Self { terms, rows: terms.transpose(), gram, block, block_inverse, overlaps, control }
    }

    pub fn apply(&mut self, step: &Matrix) -> Result<Matrix> {
        let mut image = step.clone();
        self.apply_to(&mut image, step).map(|()| image)
    }

    fn apply_to(&mut self, image: &mut Matrix, step: &Matrix) -> Result<()> {
        let Self { terms, ref rows, gram, ref block, ref mut overlaps, control, .. } = *self;
        let (isa, (dim, count)) = (control.isa, terms.shape());
        by_columns(overlaps, dim, control, |part| {
            part.set_product(rows, step);
            let gram = part.within(gram);
            update(isa, part.entries, gram, |a, b| a * b);
        })?;
        by_columns(image, 2 * count, control, |part| {
            part.set_product(step, block);
            part.add_product(2.0, terms, transposed(&*overlaps));
        })
    }

    pub fn precondition(&self, remainder: &Matrix) -> Result<Matrix> {
        let mut image = remainder.clone();
        self.precondition_to(&mut image, remainder).map(|()| image)
    }

    fn precondition_to(&self, image: &mut Matrix, remainder: &Matrix) -> Result<()> {
        let inverse = &self.block_inverse;
        by_columns(image, inverse.nrows(), self.control, |part| {
            part.set_product(remainder, inverse)
        })
    }

    /// Makes the squared remainder fall by the factor `fall`, at about the cost of `most` iterations.
    pub fn solve(&mut self, right: &Matrix, fall: f64, most: usize) -> Result<Solution> {
        let (dim, count) = self.terms.shape();
        let even = (count * dim * dim / DENSE_SPEED).max(LEAST_ITERATIONS);
        let affordable = even < most && dim * count <= MOST_DENSE;
        let solution = self.iterate(right, fall, if affordable { even } else { most })?;
        if solution.converged || !affordable || self.control.out_of_time() {
            return Ok(solution);
        }
        let Some(factor) = Cholesky::new(self.dense()?) else { return Ok(solution) };
        let value = factor.solve(Matrix::from_column_slice(dim * count, 1, right.as_slice()));
        let value = Matrix::from_column_slice(dim, count, value.as_slice());
        Ok(Solution { remainder: right - self.apply(&value)?, value, converged: true })
    }

    /// The lower triangle of the whole matrix. Its block (i, j) is B_ij·I + 2·G_ij·a_j·a_iᵀ.
    fn dense(&self) -> Result<Matrix> {
        let (dim, count) = self.terms.shape();
        let mut dense = zero_matrix(dim * count, dim * count)?;
        for (at, column) in dense.as_mut_slice().chunks_exact_mut(dim * count).enumerate() {
            let (j, axis) = (at / dim, at % dim);
            let term = &self.terms.as_slice()[j * dim..][..dim];
            for (i, part) in column.chunks_exact_mut(dim).enumerate().skip(j) {
                let factor = 2.0 * self.gram[(i, j)] * self.terms[(axis, i)];
                part.iter_mut().zip(term).for_each(|(entry, a)| *entry = factor * a);
                part[axis] += self.block[(i, j)];
            }
            column[at] *= 1.0 + JITTER;
        }
        Ok(dense)
    }

    /// Conjugate gradients.
    fn iterate(&mut self, right: &Matrix, fall: f64, most: usize) -> Result<Solution> {
        let (control, isa) = (self.control, self.control.isa);
        let dot = |left: &Matrix, right: &Matrix| dot(isa, left.as_slice(), right.as_slice());
        let (mut value, mut remainder) =
            (Matrix::zeros(right.nrows(), right.ncols()), right.clone());
        let mut direction = self.precondition(&remainder)?;
        let (mut image, mut preconditioned) = (value.clone(), value.clone());
        let mut size = dot(&remainder, &direction);
        let goal = fall * size;
        for _ in 0..most {
            self.apply_to(&mut image, &direction)?;
            let length = size / dot(&direction, &image);
            if !(length.is_finite() && length > 0.0) {
                break;
            }
            blend(isa, &mut value, 1.0, &direction, length);
            blend(isa, &mut remainder, 1.0, &image, -length);
            self.precondition_to(&mut preconditioned, &remainder)?;
            let previous = std::mem::replace(&mut size, dot(&remainder, &preconditioned));
            control.poll()?;
            if size <= goal || control.out_of_time() {
                break;
            }
            blend(isa, &mut direction, size / previous, &preconditioned, 1.0);
        }
        Ok(Solution { value, remainder, converged: size <= goal })
    }
}
