//! New terms: at random, or from the peaks of the residual.

use crate::base::{Matrix, Result};
use crate::decompose::normal::blend;
use crate::decompose::problem::{self, Target, Work, column_dots, side_by_side, weighted};
use crate::kernels::padded;
use crate::linalg::{multiply, multiply_into, transposed};

const POWER_STEPS: usize = 10;
/// The share of the old direction in each power step. Without it the iteration can cycle.
const INERTIA: f64 = 0.3;
/// Directions with a larger cosine have climbed the same peak.
const SAME_PEAK: f64 = 0.8;

/// Climbs from `count` random directions u towards peaks of R(u, u, u), where R is the residual of
/// `terms`. Gives the directions and those heights.
pub fn peaks(
    target: &Target,
    terms: &Matrix,
    count: usize,
    work: &mut Work,
) -> Result<(Matrix, Vec<f64>)> {
    let mut directions = work.random.unit_vectors(target.dim(), padded(count));
    let mut steps = 0;
    loop {
        let mut pulls = target.tensor.contract_twice(&directions, work.control)?;
        let overlaps = multiply(transposed(terms), &directions).map(|overlap| overlap * overlap);
        multiply_into(&mut pulls, -1.0, terms, &overlaps);
        let heights = column_dots(&pulls, &directions);
        // R is odd, so the opposite direction has the same pull and the opposite height.
        for (mut direction, height) in directions.column_iter_mut().zip(&heights) {
            direction *= height.signum();
        }
        steps += 1;
        if steps > POWER_STEPS || work.must_stop() {
            return Ok((directions, heights.into_iter().map(f64::abs).collect()));
        }
        blend(work.control.isa, &mut directions, INERTIA, &problem::directions(&pulls), 1.0);
        directions = problem::directions(&directions);
    }
}

/// Appends `count` terms: the highest distinct peaks of the residual, then short random ones.
pub fn add_terms(target: &Target, terms: &Matrix, count: usize, work: &mut Work) -> Result<Matrix> {
    let (directions, heights) = peaks(target, terms, count + count / 2 + 4, work)?;
    let cosines = multiply(transposed(&directions), &directions);
    let mut order: Vec<usize> = (0..heights.len()).collect();
    order.sort_by(|&a, &b| heights[b].total_cmp(&heights[a]));
    let mut chosen: Vec<usize> = Vec::new();
    for peak in order {
        if chosen.len() < count && chosen.iter().all(|&other| cosines[(peak, other)] < SAME_PEAK) {
            chosen.push(peak);
        }
    }
    let mut weights: Vec<f64> = chosen.iter().map(|&peak| heights[peak]).collect();
    weights.resize(count, 0.05 * weights.last().unwrap_or(&0.0));
    let filling = work.random.unit_vectors(target.dim(), count - chosen.len());
    let new = weighted(side_by_side(&[&directions.select_columns(&chosen), &filling]), &weights);
    Ok(side_by_side(&[terms, &new]))
}

/// `count` random terms that lean towards the tensor, together well short of it.
pub fn random_terms(target: &Target, count: usize, work: &mut Work) -> Result<Matrix> {
    let directions = work.random.unit_vectors(target.dim(), count);
    let heights =
        column_dots(&target.tensor.contract_twice(&directions, work.control)?, &directions);
    let weight = |height: &f64| height.signum() * 0.125 / (count as f64).sqrt();
    Ok(weighted(directions, &heights.iter().map(weight).collect::<Vec<_>>()))
}
