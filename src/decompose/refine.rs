//! Minimises ‖T − Σ a_i⊗a_i⊗a_i‖² + ridge · Σ ‖a_i‖⁶ by damped Gauss-Newton steps.
//!
//! With G = AᵀA and Y = [T(a_i, a_i, ·)], the squared residual is 1 − 2⟨Y, A⟩ + Σ G_ij³ and a sixth
//! of its gradient is A·(G∘G) − Y, so a step reads the tensor once. The damping follows Nielsen's
//! rule, and conjugate gradients solve for the step only as well as the residual deserves.

use super::normal::{Normal, blend};
use super::problem::{Fit, Route, Stop, Target, Work, weights};
use crate::base::{Matrix, Result};
use crate::linalg::{multiply, multiply_into, transposed};

/// Below this share of Σ G_ii³, the formula for the loss has cancelled and the residual is formed.
const CANCELLED: f64 = 1e-8;
/// A step that promises less than this share of the loss ends the fit.
const CONVERGED: f64 = 1e-11;
/// Progress is judged over this many steps.
const WINDOW: usize = 4;

#[derive(Clone, Copy)]
pub struct Effort {
    pub steps: usize,
    /// Conjugate-gradient iterations for each step.
    pub inner: usize,
    /// Gives up when the loss falls by less than this share over the window.
    pub stall: f64,
    /// Stops at this loss.
    pub enough: f64,
    pub ridge: f64,
}

impl Effort {
    /// Lets the terms make room for new ones.
    pub const SETTLE: Self = Self { steps: 6, stall: 0.1, ..Self::EXPLORE };
    /// With spare terms, which converge slowly and need not.
    pub const EXPLORE: Self = Self { steps: 60, inner: 12, stall: 0.03, enough: 1e-12, ridge: 0.0 };
    /// Converges if the terms are near a well-posed minimum.
    pub const CONVERGE: Self = Self { steps: 60, inner: 40, stall: 1e-4, enough: 0.0, ridge: 0.0 };
    /// For the one fit that will be returned.
    pub const FINISH: Self = Self { steps: 300, inner: 150, stall: 0.0, enough: 0.0, ridge: 0.0 };
}

struct Point {
    terms: Matrix,
    gram: Matrix,
    /// Minus a sixth of the gradient.
    descent: Matrix,
    loss: f64,
    /// The loss plus the ridge's penalty.
    cost: f64,
    /// The rounding error of the loss.
    blur: f64,
}

impl Point {
    /// `expected` is a guess of the loss, which can save the formula that would cancel.
    fn new(target: &Target, terms: Matrix, ridge: f64, expected: f64, work: &Work) -> Result<Self> {
        let gram = multiply(transposed(&terms), &terms);
        let size: f64 = gram.diagonal().iter().map(|square| square.powi(3)).sum();
        let (cancelled, rounding) = (CANCELLED * (1.0 + size), 4.0 * f64::EPSILON);
        let (mut descent, mut loss, mut blur) = (Matrix::zeros(0, 0), 0.0, rounding * (1.0 + size));
        if expected >= cancelled {
            descent = target.tensor.contract_twice(&terms, work.control)?;
            let overlap = descent.dot(&terms);
            multiply_into(&mut descent, -1.0, &terms, &gram.component_mul(&gram));
            loss = 1.0 - overlap - descent.dot(&terms);
        }
        if loss < cancelled {
            let residual = target.residual(&terms, work.control)?;
            (descent, loss) =
                (residual.contract_twice(&terms, work.control)?, residual.norm_squared());
            blur = rounding * (loss * size).sqrt() / target.dim() as f64;
        }
        if ridge > 0.0 {
            for (i, mut column) in descent.column_iter_mut().enumerate() {
                column.axpy(-ridge * gram[(i, i)].powi(2), &terms.column(i), 1.0);
            }
        }
        let loss = if loss.is_nan() { f64::INFINITY } else { loss };
        Ok(Self { terms, gram, descent, loss, cost: loss + ridge * size, blur })
    }
}

pub fn refine(target: &Target, terms: Matrix, effort: Effort, work: &mut Work) -> Result<Fit> {
    let count = terms.ncols();
    let mut point = Point::new(target, terms, effort.ridge, 1.0, work)?;
    let typical =
        weights(&point.terms).iter().map(|w| w.powf(4.0 / 3.0)).sum::<f64>() / count as f64;
    let (mut damping, mut growth) = (0.33 * typical * point.loss.sqrt().min(1.0), 2.0);
    let (mut history, mut stop) = (vec![point.cost], Stop::Unfinished);
    for _ in 0..effort.steps {
        let earlier = |steps: usize| history.iter().rev().nth(steps).copied().unwrap_or(f64::MAX);
        if point.loss <= target.exact_loss && (point.loss < 1e-29 || earlier(1) < 4.0 * point.cost)
        {
            break;
        }
        let stalled = earlier(WINDOW) < (1.0 + effort.stall) * point.cost;
        if stalled || point.loss <= effort.enough || !point.cost.is_finite() || work.must_stop() {
            break;
        }
        work.iterations += 1;
        let ridged = |i: usize| damping + effort.ridge * point.gram[(i, i)].powi(2);
        let dampings: Vec<f64> = (0..count).map(ridged).collect();
        let normal = Normal::new(&point.terms, &point.gram, &dampings);
        let fall = point.loss.sqrt().clamp(1e-8, 1e-2);
        let solution = normal.solve(&point.descent, fall, effort.inner, work.control)?;
        let mut step = solution.value;
        let promised = 3.0
            * (step.dot(&point.descent)
                + step.dot(&solution.remainder)
                + damping * step.norm_squared());
        let negligible = promised <= CONVERGED * point.cost + point.blur;
        blend(&mut step, 1.0, &point.terms, 1.0);
        let trial = Point::new(target, step, effort.ridge, point.loss, work)?;
        if negligible {
            if trial.cost <= point.cost + 4.0 * point.blur {
                point = trial;
            }
            stop = Stop::Converged;
            break;
        }
        let gain = (point.cost - trial.cost) / promised;
        if gain > 0.0 {
            damping *= (1.0 - (2.0 * gain - 1.0).powi(3)).max(1.0 / 3.0);
            // Near an exact fit the damping must fall with the residual, or it limits the rate.
            damping *= (trial.cost / point.cost * 9.0).sqrt().min(1.0);
            (point, growth) = (trial, 2.0);
            history.push(point.cost);
        } else {
            (damping, growth) = (damping * growth, 2.0 * growth);
        }
    }
    if point.loss <= target.exact_loss {
        stop = Stop::Converged;
    }
    Ok(Fit { terms: point.terms, loss: point.loss, stop, route: Route::Search })
}
