//! Drops the terms that are least missed.
//!
//! A term that vanishes, or lies on another, is found by fitting the weights again. But three terms
//! can also share the work of two along a curve of equally good fits, where none is dispensable
//! until the directions move. Such a curve is a null vector of the Jacobian.

use crate::base::{Matrix, Result, Vector};
use crate::decompose::normal::{Normal, regularised_inverse};
use crate::decompose::problem::{self, Fit, Target, Work, column_dots, weighted};
use crate::decompose::refine::{Effort, refine};
use crate::linalg::{multiply, transposed};

/// Keeps the weights finite when two directions coincide.
const JITTER: f64 = 1e-13;
/// A term is a copy when the others can stand in for all but this share of its square.
const COPY: f64 = 1e-3;
/// The damping and the iterations of the solve that magnifies null vectors.
const NULL_DAMPING: f64 = 1e-9;
const NULL_ITERATIONS: usize = 250;
/// The solve goes on until the remainder is this share of what one dimension held.
const NULL_FALL: f64 = 1e-4;
/// The cost of a slide is that of a linear model, so it must win by this factor.
const SLIDE_MARGIN: f64 = 4.0;

/// The terms along `directions` with the best lengths and signs.
pub fn fit_lengths(target: &Target, directions: &Matrix, work: &Work) -> Result<Matrix> {
    Ok(Weights::new(target, directions, work)?.terms())
}

/// The least-squares weights of fixed directions, kept up to date as directions are dropped.
struct Weights {
    directions: Matrix,
    weights: Vector,
    /// The inverse of the Gram matrix of the unit terms.
    inverse: Matrix,
    kept: Vec<usize>,
}

impl Weights {
    fn new(target: &Target, terms: &Matrix, work: &Work) -> Result<Self> {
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

    /// The term that the others can best stand in for, and the loss that dropping it adds.
    fn cheapest(&self) -> (usize, f64) {
        let cost = |&term: &usize| (term, self.weights[term].powi(2) / self.inverse[(term, term)]);
        self.kept.iter().map(cost).min_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or((0, f64::MAX))
    }

    /// Drops terms, down to `least`, that cost less than `allowance`.
    fn drop_cheap(&mut self, least: usize, allowance: f64) {
        while self.kept.len() > least && self.cheapest().1.min(f64::MAX) <= allowance {
            self.drop_cheapest();
        }
    }

    fn drop_cheapest(&mut self) {
        let (term, _) = self.cheapest();
        self.kept.retain(|&other| other != term);
        let column = self.inverse.column(term).into_owned();
        if column[term] > 0.0 {
            self.weights.axpy(-self.weights[term] / column[term], &column, 1.0);
            self.inverse.ger(-column[term].recip(), &column, &column, 1.0);
        }
    }

    fn terms(&self) -> Matrix {
        weighted(self.directions.clone(), self.weights.as_slice()).select_columns(&self.kept)
    }
}

/// The `count` terms that are most missed while the directions stay where they are.
pub fn keep_strongest(
    target: &Target,
    terms: &Matrix,
    count: usize,
    work: &Work,
) -> Result<Matrix> {
    let mut weights = Weights::new(target, terms, work)?;
    weights.drop_cheap(count, f64::MAX);
    Ok(weights.terms())
}

/// Fewer terms, and the loss that dropping the first of them is expected to add.
pub struct Pruned {
    pub terms: Matrix,
    pub cost: f64,
    /// That cost over the squared weight of the term: near 0 if others can stand in for it.
    pub share: f64,
    /// Whether the directions had to move.
    pub slid: bool,
}

/// Drops the least missed term, and down to `least` all others that cost less than `allowance`.
pub fn drop_terms(
    target: &Target,
    terms: &Matrix,
    least: usize,
    allowance: f64,
    work: &mut Work,
) -> Result<Pruned> {
    let mut weights = Weights::new(target, terms, work)?;
    let (term, cost) = weights.cheapest();
    let share = cost / weights.weights[term].powi(2);
    if cost > allowance && share > COPY {
        let sliding = slide(terms, work)?;
        if SLIDE_MARGIN * sliding.cost < cost {
            return Ok(Pruned { terms: fit_lengths(target, &sliding.terms, work)?, ..sliding });
        }
    }
    weights.drop_cheapest();
    weights.drop_cheap(least, allowance);
    Ok(Pruned { terms: weights.terms(), cost, share, slid: false })
}

/// Cuts `fit` down to `count` terms, which are left to be refined.
pub fn prune(target: &Target, mut fit: Fit, count: usize, work: &mut Work) -> Result<Matrix> {
    while fit.rank() > count && !work.must_stop() {
        let pruned = drop_terms(target, &fit.terms, count, fit.loss, work)?;
        if pruned.terms.ncols() == count {
            return Ok(pruned.terms);
        } else if pruned.slid {
            fit = refine(target, pruned.terms, Effort::EXPLORE, work)?;
        } else {
            fit = Fit { terms: pruned.terms, loss: fit.loss + pruned.cost, ..fit };
        }
    }
    keep_strongest(target, &fit.terms, count, work)
}

/// Follows the flattest direction of the loss until a weight reaches zero. The other terms are
/// left as directions, and the cost is that of the linear model.
fn slide(terms: &Matrix, work: &mut Work) -> Result<Pruned> {
    let (directions, weights) = (problem::directions(terms), problem::weights(terms));
    let (dim, count) = terms.shape();
    let gram = multiply(transposed(&directions), &directions);
    let mut normal = Normal::new(&directions, &gram, &vec![NULL_DAMPING; count], work.control);
    let right = work.random.normal_matrix(dim, count);
    let solution = normal.solve(&right, NULL_FALL / (dim * count) as f64, NULL_ITERATIONS)?;
    let flat = solution.value;
    let curvature = 3.0 * (flat.dot(&normal.apply(&flat)?) - NULL_DAMPING * flat.norm_squared());
    // The move changes w·u⊗u⊗u by 3·sym(x⊗u⊗u): the weight by 3·⟨u, x⟩, and u by x⊥ / w.
    let radial = column_dots(&directions, &flat);
    let reach = |term: usize| -weights[term] / (3.0 * radial[term]);
    let first = (0..count).min_by(|&a, &b| reach(a).abs().total_cmp(&reach(b).abs())).unwrap_or(0);
    let length = reach(first);
    let cost = curvature.abs() * length * length;
    let share = cost / weights[first].powi(2);
    Ok(Pruned { terms: directions.remove_column(first), cost, share, slid: true })
}
