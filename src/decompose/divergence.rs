//! Finishes a fit, and tames it if it has no minimum.
//!
//! The tensors of rank n do not form a closed set: x²y has rank 3 and is a limit of rank 2. Near
//! such a limit the loss keeps falling while some terms grow and cancel. A small penalty on the
//! squared weights then gives terms of moderate length.

use super::frame::{Frame, Span};
use super::problem::{Fit, HUGE, Stop, Target, Work, weights};
use super::refine::{Effort, refine};
use super::search::fit_lengths;
use crate::base::{Matrix, Result};
use crate::linalg::{multiply, transposed};

/// Rounds of steps: those that every unfinished fit gets, and those that pursue a tolerance while
/// each leaves at most the given share of the loss.
const ROUNDS: [usize; 2] = [2, 60];
const WORTH_A_ROUND: f64 = 0.9;
/// Terms diverge when they still grow by this factor in the last round, and the square of their sum
/// is below this share of the sum of their squares.
const GROWING: f64 = 1.02;
const CANCELLING: f64 = 0.1;
/// Terms of weight w that cancel to a sum of norm 1 are about 0.1 / w² from a limit. Long ones count
/// as diverging, even where the steps have ceased, unless the residual is far below that distance.
const LONG: f64 = 10.0;
const RESOLVED: f64 = 1e-4;
/// The penalty starts at this share of the loss, and rises until it reaches its bound or no weight
/// is above a few times the norm of the tensor.
const RIDGE_SHARE: f64 = 1e-2;
const RIDGE_STEP: f64 = 10.0;
const MOST_RIDGE: f64 = 1e-2;
const MODERATE: f64 = 3.0;

pub fn finish(
    target: &Target,
    mut fit: Fit,
    tolerance: Option<f64>,
    work: &mut Work,
) -> Result<Fit> {
    let misses = |fit: &Fit| tolerance.is_some_and(|tolerance| fit.loss.sqrt() > tolerance);
    let mut earlier = fit.clone();
    for round in 0..ROUNDS[1] {
        let pursues = misses(&fit) && fit.loss < WORTH_A_ROUND * earlier.loss;
        if fit.stop == Stop::Converged || round >= ROUNDS[0] && !pursues {
            break;
        }
        let further = refine(target, fit.terms.clone(), Effort::FINISH, work)?.by(fit.route);
        earlier = std::mem::replace(&mut fit, further);
        if fit.stop == Stop::Stalled {
            fit.stop = Stop::Converged;
        }
    }
    if work.timed_out {
        // The clock may have stopped the search between two fits.
        let rescaled = fit_lengths(target, &fit.terms, work)?;
        let rescaled = refine(target, rescaled, Effort::FINISH, work)?.by(fit.route);
        return Ok(if rescaled.loss < 0.5 * fit.loss || fit.loss > 1.0 { rescaled } else { fit });
    }
    if misses(&fit) || !diverges(target, &earlier, &fit, work)? {
        return Ok(fit);
    }
    let mut ridge = RIDGE_SHARE * fit.loss.max(target.exact_loss);
    while ridge <= MOST_RIDGE {
        let tamed = refine(target, fit.terms.clone(), Effort { ridge, ..Effort::FINISH }, work)?;
        if misses(&tamed) {
            break;
        }
        fit = tamed.by(fit.route);
        if fit.largest_weight() <= MODERATE {
            break;
        }
        ridge *= RIDGE_STEP;
    }
    Ok(Fit { stop: Stop::Diverging, ..fit })
}

fn diverges(target: &Target, earlier: &Fit, fit: &Fit, work: &mut Work) -> Result<bool> {
    let growing = fit.stop != Stop::Converged && grow_and_cancel(&earlier.terms, &fit.terms);
    if growing || is_at_a_limit(target, fit) {
        return Ok(true);
    } else if target.is_exact(fit) || !fit.has_opposed_terms() {
        return Ok(false);
    }
    // Terms that cancel along a weak direction are long only in the balanced basis.
    let span = Span::new(target, work.control)?;
    let Some(frame) = Frame::new(target, &span, span.dim().min(fit.rank()), work)? else {
        return Ok(false);
    };
    let terms = frame.bring(&fit.terms);
    let loss = frame.target.residual(&terms, work.control)?.norm_squared();
    Ok(is_at_a_limit(&frame.target, &Fit { terms, loss, ..*fit }))
}

fn is_at_a_limit(target: &Target, fit: &Fit) -> bool {
    let weight = fit.largest_weight();
    let unresolved = !target.is_exact(fit) && fit.loss.sqrt() * weight * weight > RESOLVED;
    let long = if fit.stop == Stop::Converged { LONG } else { MODERATE };
    weight > HUGE || weight > long && unresolved
}

fn grow_and_cancel(earlier: &Matrix, terms: &Matrix) -> bool {
    let (before, after) = (weights(earlier), weights(terms));
    let growing: Vec<usize> =
        (0..after.len()).filter(|&i| after[i] > GROWING * before[i]).collect();
    let growing = terms.select_columns(&growing);
    let products = multiply(transposed(&growing), &growing).map(|product| product.powi(3));
    products.sum() < CANCELLING * products.trace()
}
