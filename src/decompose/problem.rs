//! What the routes share: the tensor at unit norm, a fit, and the running work.

use crate::base::random::Random;
use crate::base::{Control, Matrix, Result};
use crate::linalg::{multiply, transposed};
use crate::tensor::{Tensor, packed_len};

/// A relative residual below this is rounding error, with room for sums that cancel a little.
pub const EXACT: f64 = 1e-12;
/// Terms this many times the norm of the tensor fit a limit of their rank to rounding error too.
pub const HUGE: f64 = 1e4;
/// The cosine below which two terms mostly cancel.
const OPPOSED: f64 = -0.9;

/// A tensor of norm 1, so that every threshold is a relative one.
pub struct Target {
    pub tensor: Tensor,
    /// The squared residual below which a fit is exact.
    pub exact_loss: f64,
}

impl Target {
    /// Also gives the factor that takes terms back to the units of `tensor`: 0 if that is zero.
    pub fn new(mut tensor: Tensor) -> (Self, f64) {
        let (largest, mut length) = (tensor.largest(), 0.0);
        if largest > 0.0 {
            // In two steps, as the norm itself may overflow.
            tensor.packed_mut().iter_mut().for_each(|entry| *entry /= largest);
            let norm = tensor.norm_squared().sqrt();
            tensor.packed_mut().iter_mut().for_each(|entry| *entry /= norm);
            length = largest.cbrt() * norm.cbrt();
        }
        (Self { tensor, exact_loss: EXACT * EXACT }, length)
    }

    pub fn dim(&self) -> usize {
        self.tensor.dim()
    }

    /// The tensor minus the `terms`.
    pub fn residual(&self, terms: &Matrix, control: &Control) -> Result<Tensor> {
        let mut residual = self.tensor.try_clone()?;
        residual.add_terms(-1.0, terms, control)?;
        Ok(residual)
    }

    pub fn is_exact(&self, fit: &Fit) -> bool {
        fit.loss <= self.exact_loss && fit.largest_weight() < HUGE
    }
}

/// The equations that are left over when `rank` terms are fitted. With none, a fit proves nothing.
pub fn freedom(dim: usize, rank: usize) -> f64 {
    packed_len(dim) as f64 - (dim * rank) as f64
}

/// The terms that weigh more than the rounding error of a tensor of norm 1.
pub fn above_rounding(terms: &Matrix) -> Matrix {
    let weights = weights(terms);
    let kept: Vec<_> = (0..terms.ncols()).filter(|&term| weights[term] > 1e-2 * EXACT).collect();
    terms.select_columns(&kept)
}

/// Where the terms came from, before they were refined.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Route {
    Zero,
    Diagonalization,
    CommutingExtension,
    Search,
    WarmStart,
    Paper,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    Converged,
    /// The steps had stopped paying.
    Stalled,
    /// The steps or trials ran out.
    Unfinished,
    Diverging,
}

#[derive(Clone)]
pub struct Fit {
    pub terms: Matrix,
    /// The square of the relative residual.
    pub loss: f64,
    pub stop: Stop,
    pub route: Route,
}

impl Fit {
    pub fn empty(dim: usize) -> Self {
        let terms = Matrix::zeros(dim, 0);
        Self { terms, loss: 1.0, stop: Stop::Converged, route: Route::Search }
    }

    pub fn of_zero(dim: usize) -> Self {
        Self { loss: 0.0, route: Route::Zero, ..Self::empty(dim) }
    }

    pub fn rank(&self) -> usize {
        self.terms.ncols()
    }

    pub fn largest_weight(&self) -> f64 {
        weights(&self.terms).into_iter().fold(0.0, f64::max)
    }

    pub fn has_opposed_terms(&self) -> bool {
        let units = directions(&self.terms);
        multiply(transposed(&units), &units).iter().any(|&cosine| cosine < OPPOSED)
    }

    pub fn by(self, route: Route) -> Self {
        Self { route, ..self }
    }
}

pub struct Work<'a> {
    pub control: &'a Control,
    pub random: Random,
    pub reports_progress: bool,
    /// Whether the time limit cut anything short.
    pub timed_out: bool,
    /// Whether the search for the rank ended because it had met its goal.
    pub rank_is_clear: Option<bool>,
    /// Gauss-Newton steps.
    pub iterations: usize,
    /// Fresh starts, or trials of Algorithm 2.
    pub trials: usize,
}

impl<'a> Work<'a> {
    pub fn new(control: &'a Control, random: Random) -> Self {
        Self {
            control,
            random,
            reports_progress: false,
            timed_out: false,
            rank_is_clear: None,
            iterations: 0,
            trials: 0,
        }
    }

    pub fn report(&self, share: f64, stage: &'static str) -> Result<()> {
        if self.reports_progress { self.control.report(share, stage) } else { self.control.poll() }
    }

    /// To be asked only where a yes leaves work undone.
    pub fn must_stop(&mut self) -> bool {
        self.timed_out = self.timed_out || self.control.out_of_time();
        self.timed_out
    }
}

/// The norms ‖a‖³ of the terms a⊗a⊗a.
pub fn weights(terms: &Matrix) -> Vec<f64> {
    terms.column_iter().map(|term| term.norm().powi(3)).collect()
}

/// The columns at unit length, at any scale. A zero column stays zero.
pub fn directions(terms: &Matrix) -> Matrix {
    let mut directions = terms.clone();
    for mut direction in directions.column_iter_mut() {
        let largest = direction.amax();
        if largest > 0.0 {
            direction /= largest;
            direction.normalize_mut();
        }
    }
    directions
}

/// The terms weight · u⊗u⊗u for the columns u of `directions`. A weight may be negative.
pub fn weighted(mut directions: Matrix, weights: &[f64]) -> Matrix {
    for (mut direction, weight) in directions.column_iter_mut().zip(weights) {
        direction *= weight.cbrt();
    }
    directions
}

/// The dot products of the columns of `left` with the same columns of `right`.
pub fn column_dots(left: &Matrix, right: &Matrix) -> Vec<f64> {
    left.column_iter().zip(right.column_iter()).map(|(a, b)| a.dot(&b)).collect()
}

/// The columns of all `parts`, of which there is at least one.
pub fn side_by_side(parts: &[&Matrix]) -> Matrix {
    let entries: Vec<f64> = parts.iter().flat_map(|part| part.as_slice()).copied().collect();
    Matrix::from_vec(parts[0].nrows(), entries.len() / parts[0].nrows(), entries)
}
