//! A new start from a solution that does not fit: its least useful centre goes to where the phases
//! miss one most. This finds rare centres, which a Gaussian start spends on the shape of the noise.

use super::equations::{Equations, inverse_with_ridge};
use super::signal::Signal;
use super::span::Span;
use super::tuning::{LEAST_START_WEIGHT, MOST_SEED_WEIGHT, SAME_CLUSTER, SEED_PLACES};
use crate::base::{Control, Matrix, Result};
use crate::linalg::{multiply, transposed};

/// `inside` is the solution of `equations` in the `span`, and `signal` the same in the frame.
pub fn repaired(
    equations: &Equations,
    span: &Span,
    inside: &Signal,
    signal: &Signal,
    control: &Control,
) -> Result<Signal> {
    let (place, weight) = missing_centre(equations, span, inside, control)?;
    let Signal { weights, centres } = one_fewer(inside, signal);
    let weights = weights.insert_row(0, weight.clamp(LEAST_START_WEIGHT, MOST_SEED_WEIGHT));
    let mut centres = centres.insert_column(0, 0.0);
    centres.set_column(0, &(&span.back * place).column(0));
    Ok(Signal { weights: &weights / weights.sum(), centres })
}

/// `signal` without its least useful centre. `inside` is the same signal in noise deviations.
pub fn one_fewer(inside: &Signal, signal: &Signal) -> Signal {
    let (spare, heir) = least_useful(inside);
    let Signal { mut weights, mut centres } = signal.clone();
    if inside.distance(spare, heir) < SAME_CLUSTER {
        let share = weights[spare] / (weights[spare] + weights[heir]);
        centres.set_column(heir, &centres.column(heir).lerp(&centres.column(spare), share));
    }
    weights[heir] += weights[spare];
    Signal { weights: weights.remove_row(spare), centres: centres.remove_column(spare) }
}

/// The reference row at which a further centre would gain most, and its weight, to first order.
fn missing_centre(
    equations: &Equations,
    span: &Span,
    signal: &Signal,
    control: &Control,
) -> Result<(Matrix, f64)> {
    let (points, factor) = (&span.reference.points, &equations.factor);
    let rows: Vec<_> = (0..points.nrows()).step_by(points.nrows().div_ceil(SEED_PLACES)).collect();
    let places = points.select_rows(&rows).transpose();
    let angles = multiply(transposed(&equations.frequencies), &places);
    let turn = |f: usize, _, angle: f64| {
        let (sine, cosine) = angle.sin_cos();
        equations.observed[f].im * cosine - equations.observed[f].re * sine
    };
    let (residuals, waves) = equations.misfit(signal);
    let (known, normal) = equations.linearised(signal, &waves, &equations.observed, control)?;
    let inverse = inverse_with_ridge(&normal, 0.0)?;
    let turns = factor.solve_lower(angles.map_with_location(turn));
    let news =
        &turns - multiply(&known, &multiply(&inverse, &multiply(transposed(&known), &turns)));
    let pulls = -news.tr_mul(&residuals);
    let score = |place: usize| pulls[place] / news.column(place).norm().max(f64::MIN_POSITIVE);
    let best = (0..rows.len()).max_by(|&a, &b| score(a).total_cmp(&score(b))).unwrap_or(0);
    let weight = pulls[best] / news.column(best).norm_squared().max(f64::MIN_POSITIVE);
    Ok((places.columns(best, 1).into_owned(), weight))
}

/// The centre whose loss would widen the noise least, and the neighbour that takes its weight.
fn least_useful(signal: &Signal) -> (usize, usize) {
    let cost = |&(spare, heir): &(usize, usize)| {
        signal.weights[spare] * signal.distance(spare, heir).min(SAME_CLUSTER).powi(2)
    };
    let pairs = (0..signal.count()).map(|j| (j, signal.neighbours(j)[0]));
    pairs.min_by(|a, b| cost(a).total_cmp(&cost(b))).unwrap_or((0, 0))
}
