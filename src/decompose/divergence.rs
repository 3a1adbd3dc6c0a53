//! Finishes a fit, and tames it if it has no minimum.
//!
//! The tensors of rank n do not form a closed set: x²y has rank 3 and is a limit of rank 2. Near
//! such a limit the loss keeps falling while some terms grow and cancel. A small penalty on the
//! squared weights then gives terms of moderate length, and leaves well-posed terms where they are.

use super::problem::{Fit, Stop, Target, Work, weights};
use super::refine::{Effort, refine};
use crate::base::Result;

/// The penalty, as a share of the loss, and its bounds. The least holds the terms of an exact limit
/// to a few times the norm of the tensor.
const RIDGE_SHARE: f64 = 1e-2;
const RIDGES: [f64; 2] = [1e-4, 1e-3];
/// A term that the penalty shrinks by this factor was growing without a minimum in sight.
const SHRUNK: f64 = 2.0;
/// Further rounds of steps pursue a tolerance, while each leaves at most this share of the loss.
const ROUNDS: usize = 30;
const WORTH_A_ROUND: f64 = 0.9;
/// Terms this many times the norm of the tensor are beyond what rounding lets a fit resolve.
const HUGE: f64 = 1e4;

pub fn finish(
    target: &Target,
    mut fit: Fit,
    tolerance: Option<f64>,
    work: &mut Work,
) -> Result<Fit> {
    let misses = |fit: &Fit| tolerance.is_some_and(|tolerance| fit.loss.sqrt() > tolerance);
    for round in 0..ROUNDS {
        if fit.stop == Stop::Converged || round > 0 && !misses(&fit) {
            break;
        }
        let before = fit.loss;
        fit = refine(target, fit.terms, Effort::FINISH, work)?.by(fit.route);
        if fit.loss > WORTH_A_ROUND * before {
            break;
        }
    }
    let free = weights(&fit.terms);
    let has_minimum = fit.stop == Stop::Converged && free.iter().all(|&weight| weight < HUGE);
    if has_minimum || misses(&fit) || work.must_stop() {
        return Ok(fit);
    }
    let mut ridge = (RIDGE_SHARE * fit.loss).clamp(RIDGES[0], RIDGES[1]);
    let tame = |terms, ridge, work: &mut Work| {
        refine(target, terms, Effort { ridge, stall: 1e-6, ..Effort::FINISH }, work)
    };
    let mut tamed = tame(fit.terms.clone(), ridge, work)?;
    if !free.iter().zip(weights(&tamed.terms)).any(|(&free, tamed)| free > SHRUNK * tamed) {
        return Ok(fit);
    }
    // A tolerance buys its residual with longer terms.
    while misses(&tamed) {
        ridge /= 100.0;
        if ridge < f64::EPSILON.powi(2) {
            tamed = fit.clone();
            break;
        }
        tamed = tame(tamed.terms, ridge, work)?;
    }
    Ok(Fit { stop: Stop::Diverging, route: fit.route, ..tamed })
}
