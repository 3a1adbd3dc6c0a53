//! What the unknown labels add to the variances of the estimates.
//!
//! In whitened coordinates, perturb ln w_j by ε_j/√w_j, the mean m_j by δ_j/√w_j and the
//! covariance by a symmetric S, whose diagonal counts in units of √2. With known labels these
//! parameters have the information I for each row. Louis's identity takes from it the variance of
//! the score given the row, M = Σ_{j<l} E[τ_j·τ_l·g·gᵀ], where τ are the posteriors and g is the
//! gradient of the log-odds of j against l. With Δ = m_l − m_j and t = u − (m_j + m_l)/2, these
//! change by
//!
//! ```text
//! (ε_j + δ_j·(t + Δ/2))/√w_j − (ε_l + δ_l·(t − Δ/2))/√w_l + tᵀ·S·Δ,
//! ```
//!
//! which is linear in (1, t): the second moments of each pair's overlap give M. The estimates
//! then have the covariance (I − M)⁻¹ = I + excess.
//!
//! Outside the discriminant span t is standard noise whatever the posteriors. So every direction
//! there is independent of the rest, and has the same small M.

use std::f64::consts::SQRT_2;

use crate::base::{Control, Error, ErrorKind, Matrix, Result, Vector, limits};
use crate::linalg::Cholesky;

/// One inversion of this size takes tens of seconds. It allows 73 components in any dimension.
const MAX_PARAMETERS: usize = 8192;
/// The copies of M that are alive at once.
const SQUARES_HELD: f64 = 6.0;

/// Where each parameter of the discriminant span stands: ε, then δ, then the triangle of S.
#[derive(Clone, Copy)]
pub struct Indices {
    pub count: usize,
    pub axes: usize,
}

impl Indices {
    pub fn new(count: usize, axes: usize) -> Result<Self> {
        let indices = Self { count, axes };
        let name = "the number of parameters in the span of the means";
        let len = limits::at_most(indices.len(), MAX_PARAMETERS, name)?;
        limits::require_workspace(SQUARES_HELD * (len * len) as f64, "the standard errors")?;
        Ok(indices)
    }

    pub fn mean(&self, component: usize, axis: usize) -> usize {
        self.count + component * self.axes + axis
    }

    /// The parameter behind the entry (a, b) of S, and the entry's multiple of it.
    pub fn noise(&self, a: usize, b: usize) -> (usize, f64) {
        let (high, low) = (a.max(b), a.min(b));
        let index = self.mean(self.count, 0) + high * (high + 1) / 2 + low;
        (index, if a == b { SQRT_2 } else { 1.0 })
    }

    fn len(&self) -> usize {
        self.noise(self.axes, 0).0
    }
}

pub struct Excess {
    /// For the parameters of the discriminant span.
    pub inside: Matrix,
    /// For one direction outside it: the δ of each component, then S's entry with each axis.
    pub outside: Matrix,
}

/// A parameter, the feature among (1, t) that it multiplies, and the factor.
type Term = (usize, usize, f64);

impl Excess {
    /// `centres` are the means in the discriminant coordinates. `overlaps` gives pairs of
    /// components with their E[τ_j·τ_l·(1, t)(1, t)ᵀ].
    pub fn new(
        indices: Indices,
        shares: &Vector,
        centres: &Matrix,
        overlaps: impl Iterator<Item = ([usize; 2], Matrix)>,
        control: &Control,
    ) -> Result<Self> {
        let Indices { count, axes } = indices;
        let mut inside = Matrix::zeros(indices.len(), indices.len());
        let mut outside = Matrix::zeros(count + axes, count + axes);
        for ([j, l], moments) in overlaps {
            control.poll()?;
            let gap = centres.column(l) - centres.column(j);
            let (mut inner, mut outer) = (Vec::new(), Vec::new());
            for (component, sign) in [(j, 1.0), (l, -1.0)] {
                let unit = shares[component].sqrt().recip();
                inner.push((component, 0, sign * unit));
                outer.push((component, 0, sign * unit));
                for axis in 0..axes {
                    inner.push((indices.mean(component, axis), 0, unit * gap[axis] / 2.0));
                    inner.push((indices.mean(component, axis), 1 + axis, sign * unit));
                }
            }
            for a in 0..axes {
                outer.push((count + a, 0, gap[a]));
                inner.extend((0..axes).map(|b| {
                    let (parameter, multiple) = indices.noise(a, b);
                    (parameter, 1 + a, multiple * gap[b])
                }));
            }
            add_lower_triangle(&mut inside, inner, &moments);
            add_lower_triangle(&mut outside, outer, &moments);
        }
        Ok(Self { inside: excess(inside)?, outside: excess(outside)? })
    }
}

/// Adds E[g·gᵀ], where g is made of `terms` and the features have the second `moments`.
fn add_lower_triangle(sum: &mut Matrix, mut terms: Vec<Term>, moments: &Matrix) {
    terms.sort_by_key(|&(parameter, ..)| parameter);
    for &(column, feature, factor) in &terms {
        let below = &terms[terms.partition_point(|&(row, ..)| row < column)..];
        let (mut sum, moments) = (sum.column_mut(column), moments.column(feature));
        for &(row, other_feature, other_factor) in below {
            sum[row] += factor * other_factor * moments[other_feature];
        }
    }
}

/// (I − M)⁻¹ − I from the lower triangle of M. Parameters that no overlap touches cost nothing.
fn excess(mut missing: Matrix) -> Result<Matrix> {
    let touched: Vec<usize> = (0..missing.nrows()).filter(|&i| missing[(i, i)] != 0.0).collect();
    let identity = |i: usize, j: usize| f64::from(i == j);
    let observed = |i, j| identity(i, j) - missing[(touched[i], touched[j])];
    let cause = "these rows give no standard errors: the mixture is not at a strict maximum of \
        their likelihood (it may have too many components, or come from other rows)";
    let inverse = Cholesky::new(Matrix::from_fn(touched.len(), touched.len(), observed))
        .ok_or_else(|| Error::new(ErrorKind::NotIdentifiable, cause))?
        .inverse();
    for (j, &column) in touched.iter().enumerate() {
        for (i, &row) in touched.iter().enumerate() {
            missing[(row, column)] = inverse[(i, j)] - identity(i, j);
        }
    }
    Ok(missing)
}
