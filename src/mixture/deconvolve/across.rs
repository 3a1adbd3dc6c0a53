//! The coordinates of the centres outside the span, from linear equations.
//!
//! With u inside the span and v across it, v·cos(t·u) is odd, so Σ_j w_j·E (v − ν_j)·cos(t·(u − μ_j))
//! vanishes under symmetric noise. Given the w_j and μ_j, a few frequencies determine every ν_j.

use nalgebra::Complex;

use super::equations::{Equations, inverse_with_ridge};
use super::signal::Signal;
use super::span::Span;
use super::tuning::RIDGE;
use crate::base::{Control, Matrix, Result, Vector};
use crate::linalg::{multiply, transposed};

pub struct Across {
    /// The ν_j as columns, in the frame.
    pub offsets: Matrix,
    /// For each centre, the variance that one row would leave in each direction.
    pub variances: Vector,
}

impl Across {
    /// Columns 2f and 2f + 1 of `crossed` are E z·cos(t_f·u) and E z·sin(t_f·u).
    pub fn new(
        span: &Span,
        equations: &Equations,
        inside: &Signal,
        crossed: &Matrix,
        control: &Control,
    ) -> Result<Self> {
        let (rank, count) = (crossed.nrows(), crossed.ncols() / 2);
        if count == 0 {
            let variances = Vector::zeros(inside.count());
            return Ok(Self { offsets: Matrix::zeros(rank, inside.count()), variances });
        }
        let waves = inside.waves(&equations.frequencies.columns(0, count).into_owned());
        let design = waves.each.map_with_location(|f, j, wave| {
            inside.weights[j] * (equations.observed[f] * wave.conj()).re
        });
        let sides = Matrix::from_fn(rank, count, |i, f| {
            waves.mixed[f].re * crossed[(i, 2 * f)] + waves.mixed[f].im * crossed[(i, 2 * f + 1)]
        });
        let turned: Vec<_> = waves.mixed.iter().map(|mixed| -mixed * Complex::i()).collect();
        let each = Matrix::identity(count, count);
        let covariance =
            span.reference.second_moments(&equations.frequencies, &turned, &each, control)?;
        let weighted = multiply(&inverse_with_ridge(&covariance, RIDGE)?, &design);
        let normal = multiply(transposed(&design), &weighted);
        let gains = multiply(&weighted, &inverse_with_ridge(&normal, 0.0)?);
        let variances = multiply(transposed(&gains), &multiply(&covariance, &gains)).diagonal();
        Ok(Self {
            offsets: span.across(&multiply(&sides, &gains)),
            // The reference may hold few rows of a rare class, but labels cannot be beaten.
            variances: variances.zip_map(&inside.weights, |variance, w| variance.max(w.recip())),
        })
    }
}
