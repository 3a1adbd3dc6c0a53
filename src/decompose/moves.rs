//! The moves of the search: take terms from the residual, and drop those that are least missed.

use super::normal::{blend, regularised_inverse};
use super::problem::{self, Target, Work, column_dots, side_by_side, weighted};
use crate::base::{Matrix, Result, Vector};
use crate::kernels::padded;
use crate::linalg::{multiply, multiply_into, transposed};

const POWER_STEPS: usize = 10;
/// The share of the old direction in each power step. Without it the iteration can cycle.
const INERTIA: f64 = 0.3;
/// Directions with a larger cosine have climbed the same peak.
const SAME_PEAK: f64 = 0.8;
/// Keeps the weights finite when two directions coincide.
const JITTER: f64 = 1e-13;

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
        blend(&mut directions, INERTIA, &problem::directions(&pulls), 1.0);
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

/// The terms along `directions` with the best lengths and signs.
pub fn fit_lengths(target: &Target, directions: &Matrix, work: &Work) -> Result<Matrix> {
    Ok(Pruning::new(target, directions, work)?.terms())
}

/// The least-squares weights of fixed directions, kept up to date as directions are dropped.
pub struct Pruning {
    directions: Matrix,
    weights: Vector,
    /// The inverse of the Gram matrix of the unit terms.
    inverse: Matrix,
    kept: Vec<usize>,
}

impl Pruning {
    pub fn new(target: &Target, terms: &Matrix, work: &Work) -> Result<Self> {
        let directions = problem::directions(terms);
        let pulls = target.tensor.contract_twice(&directions, work.control)?;
        let mut gram = multiply(transposed(&directions), &directions).map(|cosine| cosine.powi(3));
        gram.fill_diagonal(1.0);
        let inverse = regularised_inverse(&gram, JITTER);
        let heights = Vector::from_vec(column_dots(&pulls, &directions));
        let mut weights = &inverse * &heights;
        // One step of iterative refinement takes the bias of the jitter out.
        weights += &inverse * (heights - gram * &weights);
        Ok(Self { directions, weights, inverse, kept: (0..terms.ncols()).collect() })
    }

    pub fn rank(&self) -> usize {
        self.kept.len()
    }

    /// The term that the others can best stand in for, and the loss that dropping it adds.
    fn cheapest(&self) -> Option<(usize, f64)> {
        let cost = |&term: &usize| (term, self.weights[term].powi(2) / self.inverse[(term, term)]);
        self.kept.iter().map(cost).min_by(|a, b| a.1.total_cmp(&b.1))
    }

    pub fn least_cost(&self) -> f64 {
        self.cheapest().map_or(f64::INFINITY, |(_, cost)| cost)
    }

    pub fn drop_one(&mut self) {
        let Some((term, _)) = self.cheapest() else { return };
        self.kept.retain(|&other| other != term);
        let column = self.inverse.column(term).into_owned();
        if column[term] > 0.0 {
            self.weights.axpy(-self.weights[term] / column[term], &column, 1.0);
            self.inverse.ger(-column[term].recip(), &column, &column, 1.0);
        }
    }

    pub fn terms(&self) -> Matrix {
        weighted(self.directions.clone(), self.weights.as_slice()).select_columns(&self.kept)
    }
}

/// The `count` terms that are most missed, with their lengths fitted again.
pub fn prune(target: &Target, terms: &Matrix, count: usize, work: &Work) -> Result<Matrix> {
    let mut pruning = Pruning::new(target, terms, work)?;
    while pruning.rank() > count {
        pruning.drop_one();
    }
    Ok(pruning.terms())
}
