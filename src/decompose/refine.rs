//! Minimises ‖T − Σ a_i⊗a_i⊗a_i‖², with a penalty on the weights, by damped Gauss-Newton steps.
//!
//! With G = AᵀA and Y = [T(a_i, a_i, ·)], the squared residual is 1 − 2⟨Y, A⟩ + Σ G_ij³ and a sixth
//! of its gradient is A·(G∘G) − Y, so a step reads the tensor once. The damping follows Nielsen's
//! rule, and conjugate gradients solve for the step only as well as the residual deserves.

use super::normal::Normal;
use super::problem::{Fit, Route, Stop, Target, Work};
use crate::base::{Matrix, Result};
use crate::linalg::{multiply, multiply_into, transposed};

/// Below this share of Σ G_ii³, the formula for the loss has cancelled and the residual is formed.
const CANCELLED: f64 = 1e-8;
/// The loss that rounding the entries of the tensor leaves.
const ROUNDING_LOSS: f64 = 1e-29;
/// A step that promises less than this share of the loss ends the fit.
const CONVERGED: f64 = 1e-11;
/// Progress is judged over this many steps.
const WINDOW: usize = 4;
/// The first damping, over the residual and the mean of the diagonal of JᵀJ / 3.
const FIRST_DAMPING: f64 = 0.33;

#[derive(Clone, Copy)]
pub struct Effort {
    pub steps: usize,
    /// Conjugate-gradient iterations for each step: at first, and where they hold the steps back.
    pub inner: [usize; 2],
    /// Gives up when the loss falls by less than this share over the window.
    pub stall: f64,
    /// Stops at this loss.
    pub enough: f64,
    /// The penalty on the sum of the squared weights.
    pub ridge: f64,
    /// The penalty on the sum of the weights, over residual / dimension: about the weight of a peak
    /// of noise. It keeps terms from cancelling, starves needless ones, and fades with the residual.
    pub lasso: f64,
}

impl Effort {
    /// With spare terms, which converge slowly and need not.
    pub const EXPLORE: Self =
        Self { steps: 60, inner: [10, 10], stall: 0.1, enough: 1e-12, ridge: 0.0, lasso: 1.3 };
    /// Lets the terms make room for new ones.
    pub const SETTLE: Self = Self { steps: 6, ..Self::EXPLORE };
    /// Converges if the terms are near a well-posed minimum.
    pub const CONVERGE: Self = Self { steps: 60, inner: [40, 200], stall: 3e-3, ..Self::FINISH };
    /// For the one fit that will be returned.
    pub const FINISH: Self =
        Self { steps: 150, inner: [100, 400], stall: 1e-9, enough: 0.0, ridge: 0.0, lasso: 0.0 };
}

struct Point {
    terms: Matrix,
    gram: Matrix,
    /// Minus a sixth of the gradient of the loss.
    descent: Matrix,
    loss: f64,
    /// The rounding error of the loss.
    blur: f64,
}

impl Point {
    /// `expected` is a guess of the loss, which can save the formula that would cancel.
    fn new(target: &Target, terms: Matrix, expected: f64, work: &Work) -> Result<Self> {
        let gram = multiply(transposed(&terms), &terms);
        let size: f64 = (0..terms.ncols()).map(|i| gram[(i, i)].powi(3)).sum();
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
            descent = residual.contract_twice(&terms, work.control)?;
            loss = residual.norm_squared();
            blur = rounding * (loss * size).sqrt() / target.dim() as f64;
        }
        let loss = if loss.is_finite() { loss.max(0.0) } else { f64::INFINITY };
        Ok(Self { terms, gram, descent, loss, blur })
    }

    fn squared_lengths(&self) -> impl Iterator<Item = f64> {
        (0..self.terms.ncols()).map(|i| self.gram[(i, i)])
    }

    /// The loss plus the penalties.
    fn cost(&self, ridge: f64, lasso: f64) -> f64 {
        let weights = self.squared_lengths().map(|square| square * square.sqrt());
        self.loss + weights.map(|weight| weight * (lasso + ridge * weight)).sum::<f64>()
    }

    fn step(&self, model: Model, inner: usize, work: &Work) -> Result<Step> {
        let typical = self.squared_lengths().map(|square| square * square).sum::<f64>();
        let damping = model.damping * typical / self.terms.ncols() as f64;
        let (mut descent, mut diagonal) = (self.descent.clone(), Vec::new());
        for (i, square) in self.squared_lengths().enumerate() {
            let pull = model.ridge * square * square + 0.5 * model.lasso * square.sqrt();
            descent.column_mut(i).axpy(-pull, &self.terms.column(i), 1.0);
            diagonal.push(damping + pull);
        }
        let mut normal = Normal::new(&self.terms, &self.gram, &diagonal, work.control);
        let fall = self.loss.sqrt().clamp(1e-8, 1e-2);
        let solution = normal.solve(&descent, fall, inner)?;
        let mut terms = solution.value;
        descent += solution.remainder;
        let promised = 3.0 * (terms.dot(&descent) + damping * terms.norm_squared());
        terms += &self.terms;
        Ok(Step { terms, promised, solved: solution.converged })
    }
}

#[derive(Clone, Copy)]
struct Model {
    damping: f64,
    ridge: f64,
    lasso: f64,
}

struct Step {
    terms: Matrix,
    /// The fall of the cost in the linear model.
    promised: f64,
    solved: bool,
}

pub fn refine(target: &Target, terms: Matrix, effort: Effort, work: &mut Work) -> Result<Fit> {
    let mut point = Point::new(target, terms, 1.0, work)?;
    let (mut damping, mut growth) = (FIRST_DAMPING * point.loss.sqrt().min(1.0), 2.0);
    let (Effort { ridge, inner: [mut inner, most_inner], .. }, mut stop) =
        (effort, Stop::Unfinished);
    let mut history = vec![point.cost(ridge, 0.0)];
    for _ in 0..effort.steps {
        let earlier = |steps: usize| history.iter().rev().nth(steps).copied().unwrap_or(f64::MAX);
        let at_rounding = point.loss < ROUNDING_LOSS || earlier(1) < 4.0 * earlier(0);
        if point.loss <= target.exact_loss && at_rounding || point.loss <= effort.enough {
            break;
        }
        if earlier(WINDOW) < (1.0 + effort.stall) * earlier(0) {
            stop = Stop::Stalled;
            break;
        }
        if point.loss.is_infinite() || work.must_stop() {
            break;
        }
        work.iterations += 1;
        let lasso = effort.lasso * point.loss.sqrt() / target.dim() as f64;
        let step = point.step(Model { damping, ridge, lasso }, inner, work)?;
        let trial = Point::new(target, step.terms, point.loss, work)?;
        let (before, after) = (point.cost(ridge, lasso), trial.cost(ridge, lasso));
        if step.promised <= CONVERGED * before + point.blur {
            if work.must_stop() {
                break;
            }
            if after <= before + 4.0 * point.blur {
                point = trial;
            }
            stop = if lasso > 0.0 { Stop::Stalled } else { Stop::Converged };
            break;
        }
        let gain = (before - after) / step.promised;
        if gain > 0.9 && !step.solved {
            inner = (inner + inner / 2).min(most_inner);
        }
        if gain > 0.0 {
            damping *= (1.0 - (2.0 * gain - 1.0).powi(3)).max(1.0 / 3.0);
            // Near an exact fit the damping must fall with the residual, or it limits the rate.
            damping *= (3.0 * (trial.loss / point.loss).sqrt()).min(1.0);
            (point, damping, growth) = (trial, damping.max(ROUNDING_LOSS), 2.0);
            history.push(point.cost(ridge, 0.0));
        } else {
            (damping, growth) = (damping * growth, 2.0 * growth);
        }
    }
    if point.loss <= target.exact_loss {
        stop = Stop::Converged;
    }
    Ok(Fit { terms: point.terms, loss: point.loss, stop, route: Route::Search })
}
