//! What the routes share: the request, the tensor at unit norm, a fit, and the running work.

use crate::base::limits::MAX_RANK;
use crate::base::random::Random;
use crate::base::{Control, Error, Matrix, Options, Result, Start};
use crate::tensor::{Tensor, packed_len};

/// A relative residual below this is rounding error, with room for sums that cancel a little.
pub const EXACT: f64 = 1e-12;
/// The rank is chosen up to this many terms for each dimension, unless "max_rank" says otherwise.
const TERMS_PER_DIMENSION: usize = 4;
/// Above this dimension it also leaves a quarter of the equations over: the last ranks before every
/// tensor fits are the slowest, and the least likely.
const SMALL_DIM: usize = 12;

fn default_max_rank(dim: usize) -> usize {
    let most = MAX_RANK.min(TERMS_PER_DIMENSION * dim);
    if dim > SMALL_DIM { most.min(3 * packed_len(dim) / (4 * dim)) } else { most }
}

/// The options of the default route, checked against the tensor.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    /// `None` chooses.
    pub rank: Option<usize>,
    /// The most terms that the answer may have.
    pub most: usize,
    pub tolerance: Option<f64>,
    pub attempts: Option<usize>,
    pub start: Option<&'a Matrix>,
}

impl<'a> Request<'a> {
    pub fn new(dim: usize, rank: usize, options: &'a Options) -> Result<Self> {
        let start = match &options.start {
            Some(Start::Components(start)) => Some(start),
            _ => None,
        };
        let rank = if rank == 0 { start.map_or(0, Matrix::ncols) } else { rank };
        if let Some(start) = start {
            let (rows, count) = start.shape();
            if rows != dim || count > rank {
                return Err(Error::invalid(format!(
                    "the start has {count} components of dimension {rows}, but at most {rank} of \
                     dimension {dim} are needed"
                )));
            }
            Error::check_finite(start.as_slice(), "the start")?;
        }
        let rank = Some(rank).filter(|&rank| rank > 0);
        let most = rank.or(options.max_rank).unwrap_or_else(|| default_max_rank(dim));
        let start = start.filter(|start| start.ncols() > 0);
        Ok(Self { rank, most, tolerance: options.tolerance, attempts: options.trials, start })
    }
}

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
        fit.loss <= self.exact_loss
    }
}

/// The equations that are left over when `rank` terms are fitted. With none, a fit proves nothing.
pub fn freedom(dim: usize, rank: usize) -> f64 {
    packed_len(dim) as f64 - (dim * rank) as f64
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
