//! Writes a symmetric tensor as T = Σ a_i⊗a_i⊗a_i, or fits such a sum by least squares.
//!
//! The default route balances the tensor (`frame`), tries linear algebra (`algebra`), searches
//! where that fails (`search`) with damped Gauss-Newton steps (`refine`), and judges the
//! terms (`verdict`). Method "paper" is Algorithm 2 as published (`paper`).

mod algebra;
mod diagonalize;
mod divergence;
mod frame;
mod matching;
mod normal;
mod paper;
mod problem;
mod refine;
mod request;
mod result;
mod route;
mod search;
mod verdict;

pub use diagonalize::diagonalize;
pub use matching::{Matching, match_components};
pub use result::Decomposition;

use crate::base::limits::{self, MAX_RANK};
use crate::base::random::Random;
use crate::base::{Control, Error, ErrorKind, Matrix, Method, Options, Result, Start};
use crate::tensor::Tensor;
use problem::{Fit, Route, Target, Work};
use request::Request;

/// A `rank` of 0 chooses the rank. An exact tensor of lower rank gives its true terms.
pub fn decompose(tensor: &Tensor, rank: usize, options: &Options) -> Result<Decomposition> {
    if matches!(options.start, Some(Start::Mixture { .. } | Start::Labels(_))) {
        let cause = "a decomposition can start from components, but not from a mixture or labels";
        return Err(Error::new(ErrorKind::InvalidOption, cause));
    }
    let control = Control::new(options);
    control.report(0.0, "balancing")?;
    let mut work = Work::new(&control, Random::new(options.seed));
    work.reports_progress = true;
    run(tensor, rank, options, &mut work)
}

/// [`decompose`] as one step of another call, whose progress it leaves where it is.
pub fn decompose_within(
    tensor: &Tensor,
    rank: usize,
    options: &Options,
    control: &Control,
) -> Result<Decomposition> {
    run(tensor, rank, options, &mut Work::new(control, Random::new(options.seed)))
}

/// Exactly `rank` rough terms of a noisy tensor, cheaply and without a verdict: a start for
/// something else. Terms that the tensor has no use for are short or zero.
pub fn quick_terms(
    tensor: &Tensor,
    rank: usize,
    random: &mut Random,
    control: &Control,
) -> Result<Matrix> {
    check_size(tensor, rank)?;
    let (target, length) = Target::new(tensor.try_clone()?);
    if length == 0.0 || rank == 0 {
        return Ok(Matrix::zeros(tensor.dim(), rank));
    }
    Ok(search::quickly(&target, rank, &mut Work::new(control, random.fork()))?.terms * length)
}

fn check_size(tensor: &Tensor, rank: usize) -> Result<()> {
    tensor.validate()?;
    limits::at_most(rank, MAX_RANK, "the rank")?;
    // The scaled, equilibrated and balanced tensors and a residual; spare terms in the solver.
    let (dim, terms) = (tensor.dim() as f64, 1.25 * rank as f64 + 8.0);
    let matrices = 8.0 * terms * terms + 20.0 * terms * dim + 64.0 * dim * dim;
    limits::require_workspace(4.0 * tensor.packed().len() as f64 + matrices, "the decomposition")
}

fn run(tensor: &Tensor, rank: usize, options: &Options, work: &mut Work) -> Result<Decomposition> {
    let request = Request::new(tensor.dim(), rank, options)?;
    check_size(tensor, request.most)?;
    let (target, length) = Target::new(tensor.try_clone()?);
    let mut fit = match options.method {
        _ if length == 0.0 => Fit::of_zero(tensor.dim()),
        Method::Paper => paper::decompose(&target, length, rank, options, work)?,
        Method::Auto => route::solve(&target, length, &request, work)?,
    };
    let residual = fit.loss.sqrt();
    if let Some(tolerance) = options.tolerance.filter(|&tolerance| residual > tolerance) {
        let when = if work.timed_out { " before the time limit" } else { "" };
        let cause = format!(
            "no decomposition met the tolerance {tolerance:e}{when}: the best, with {} terms, \
             leaves a relative residual of {residual:.3e}",
            fit.rank()
        );
        return Err(Error::new(ErrorKind::NotConverged, cause).with_residual(residual));
    }
    work.rank_is_clear = request.rank.is_none().then_some(work.rank_is_clear.unwrap_or(true));
    work.report(0.9, "judging")?;
    fit.terms = match request.start.filter(|_| fit.route != Route::Paper) {
        Some(start) => matching::in_order_of(&fit.terms, &(start / length.max(f64::MIN_POSITIVE))),
        None => matching::by_falling_length(&fit.terms),
    };
    let judgement = verdict::judge(&fit, work)?;
    Ok(Decomposition::new(fit, length, &judgement, options.method, work))
}
