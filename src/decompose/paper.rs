//! Algorithm 2 as published, with a budget of trials.
//!
//! If x and y are nearly orthogonal to k of the r + k terms, Algorithm 1 on T_x and T_y finds the
//! other r. They are subtracted, and Algorithm 1 on the rest finds the k. Each trial draws x and y
//! at random and hopes, so the trials needed grow exponentially in k.

use super::diagonalize::eigenvectors;
use super::frame::Span;
use super::problem::{self, EXACT, Fit, Route, Stop, Target, Work};
use crate::base::{Control, Error, ErrorKind, Matrix, Options, Result};
use crate::linalg::{Svd, inverse, multiply};
use crate::tensor::Tensor;

const DEFAULT_TRIALS: usize = 20_000;

/// `length` takes terms of `target` to the caller's units, in which the length bound is given.
pub fn decompose(
    target: &Target,
    length: f64,
    rank: usize,
    options: &Options,
    work: &mut Work,
) -> Result<Fit> {
    let stages = stages(target, rank, options, work.control)?;
    let longest = options.length_bound.map_or(f64::INFINITY, |bound| 2.0 * bound / length);
    let (trials, enough) = (options.trials.unwrap_or(DEFAULT_TRIALS), options.tolerance);
    let mut best: Option<Fit> = None;
    while work.trials < trials && !(best.is_some() && work.must_stop()) {
        work.report(0.9 * work.trials as f64 / trials as f64, "trials")?;
        work.trials += 1;
        let bounded = |fit: &Fit| fit.terms.column_iter().all(|term| term.norm() <= longest);
        let better = |fit: &Fit| fit.loss < best.as_ref().map_or(f64::INFINITY, |best| best.loss);
        match trial(target, stages, work)?.filter(bounded).filter(better) {
            Some(fit) if fit.loss.sqrt() <= enough.unwrap_or(EXACT) => {
                return Ok(Fit { stop: Stop::Converged, ..fit });
            }
            Some(fit) => best = Some(fit),
            None if work.must_stop() => break,
            None => {}
        }
    }
    best.ok_or_else(|| {
        let wanted = if longest.is_finite() { "within twice the length bound" } else { "at all" };
        let cause = format!("none of {} trials of Algorithm 2 gave terms {wanted}", work.trials);
        Error::new(ErrorKind::NotConverged, cause)
    })
}

/// The Kruskal rank r and the overcompleteness k. Unless k is given, r is as large as the span of
/// the slices allows.
fn stages(
    target: &Target,
    rank: usize,
    options: &Options,
    control: &Control,
) -> Result<[usize; 2]> {
    if rank == 0 {
        return Err(Error::invalid(
            "method \"paper\" needs the rank; method \"auto\" can choose it",
        ));
    }
    let extra = match options.overcompleteness {
        Some(extra) => extra,
        None => rank.saturating_sub(Span::new(target, control)?.dim()),
    };
    let dim = target.dim();
    if extra >= rank || rank - extra > dim || extra > dim {
        return Err(Error::invalid(format!(
            "Algorithm 2 cannot find {rank} terms with overcompleteness {extra} in {dim} \
             dimensions: the rank minus the overcompleteness must be from 1 to the dimension, and \
             the overcompleteness at most the dimension"
        )));
    }
    Ok([rank - extra, extra])
}

/// Steps 2 to 9.
fn trial(target: &Target, stages: [usize; 2], work: &mut Work) -> Result<Option<Fit>> {
    let (mut rest, mut terms) = (target.tensor.try_clone()?, Matrix::zeros(target.dim(), 0));
    for count in stages.into_iter().filter(|&count| count > 0) {
        let Some(found) = stage(&rest, count, work)? else { return Ok(None) };
        rest.add_terms(-1.0, &found, work.control)?;
        terms = problem::side_by_side(&[&terms, &found]);
    }
    let loss = rest.norm_squared();
    Ok(loss.is_finite().then_some(Fit { terms, loss, stop: Stop::Unfinished, route: Route::Paper }))
}

/// Steps 2 to 4, or 6 to 8. The weights are those of Lemma 4.5: ξ_i = T(x, b_i, b_i) / ⟨x, a_i⟩,
/// where the b_i are dual to the directions a_i.
fn stage(tensor: &Tensor, count: usize, work: &mut Work) -> Result<Option<Matrix>> {
    let probes = work.random.unit_vectors(tensor.dim(), 2);
    let slices = tensor.slices(&probes, work.control)?;
    let Some(eigen) = eigenvectors(&slices[0], &slices[1], count)? else { return Ok(None) };
    let directions = eigen.vectors;
    let duals = if directions.is_square() {
        inverse(directions.clone())
    } else {
        Svd::new(&directions).ok().map(|svd| svd.pseudo_inverse())
    };
    let Some(duals) = duals.map(|duals| duals.transpose()) else { return Ok(None) };
    let mut weights = problem::column_dots(&duals, &multiply(&slices[0], &duals));
    for (weight, direction) in weights.iter_mut().zip(directions.column_iter()) {
        *weight /= direction.dot(&probes.column(0));
    }
    let finite = weights.iter().all(|weight| weight.is_finite());
    Ok(finite.then(|| problem::weighted(directions, &weights)))
}
