//! Sums over the classes of a mixture.
//!
//! With one shared covariance the logits are linear in the row, so a whole pass of EM is two
//! products of size d·k for each row, with the softmax between them and all in the cache.

use serde::{Deserialize, Serialize};

use super::{Sums, Tile};
use crate::base::Matrix;
use crate::base::isa::Isa;
use crate::kernels::{
    Planes, PlanesMut, add_dots, add_lower_dots, combine, multiply_each, softmax,
};

/// The multiply-adds that one exponential is worth.
const EXP_COST: usize = 24;

/// The E step: the weight and the sum of the rows of each class, by its posteriors.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Expectation {
    /// The logit of class j is column j times (1, y).
    pub logits: Matrix,
}

/// The sums of [`Expectation`].
#[derive(Clone, Debug)]
pub struct ClassSums {
    /// Column j is Σ w·posterior_j·(1, y).
    pub classes: Matrix,
    /// Σ w·log Σ_j exp(logit_j).
    pub log_partition: f64,
    /// −Σ w·log(largest posterior).
    pub doubt: f64,
}

impl ClassSums {
    pub fn new(columns: usize, mut sums: Vec<f64>) -> Self {
        let [top, doubt] = [sums[sums.len() - 2], sums[sums.len() - 1]];
        sums.truncate(sums.len() - 2);
        let classes = Matrix::from_vec(columns + 1, sums.len() / (columns + 1), sums);
        Self { classes, log_partition: top + doubt, doubt }
    }
}

impl Expectation {
    /// Leaves the posteriors, times `factor`, and then the two planes that `softmax` gives.
    pub fn posteriors(&self, isa: Isa, tile: &Tile, factor: &[f64], out: PlanesMut) {
        let (mut posteriors, rest) = out.split(self.logits.ncols());
        let ([top, log_mass], _) = rest.take();
        combine(isa, tile.with_ones, self.logits.as_slice(), &[], posteriors.as_mut());
        softmax(isa, posteriors, factor, top, log_mass);
    }
}

impl Sums for Expectation {
    fn count(&self, _: usize) -> usize {
        self.logits.len() + 2
    }

    fn scratch_planes(&self, _: usize) -> usize {
        self.logits.ncols() + 2
    }

    fn cost(&self, _: usize) -> usize {
        2 * self.logits.len() + EXP_COST * (self.logits.ncols() + 1)
    }

    fn add(&self, isa: Isa, tile: &Tile, mut scratch: PlanesMut, sums: &mut [f64]) {
        self.posteriors(isa, tile, tile.weights, scratch.as_mut());
        let (count, scratch) = (self.logits.ncols(), scratch.as_ref());
        let (classes, totals) = sums.split_at_mut(self.logits.len());
        add_dots(isa, scratch.select(0..count), tile.with_ones, classes, self.logits.nrows());
        add_dots(isa, scratch.select(count..count + 2), Planes::single(tile.weights), totals, 1);
    }
}

/// Σ w·(1, y) over the rows of each class, by given labels.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Labelled {
    /// One for each row of the source. Those outside `0..classes` count for no class.
    pub labels: Vec<i32>,
    pub classes: usize,
}

impl Sums for Labelled {
    fn count(&self, columns: usize) -> usize {
        (columns + 1) * self.classes
    }

    fn scratch_planes(&self, _: usize) -> usize {
        0
    }

    fn add(&self, _: Isa, tile: &Tile, _: PlanesMut, sums: &mut [f64]) {
        let size = tile.with_ones.count();
        for (row, &label) in self.labels.iter().skip(tile.first_row).take(tile.rows).enumerate() {
            let class = usize::try_from(label).ok().and_then(|j| sums.chunks_mut(size).nth(j));
            for (index, sum) in class.into_iter().flatten().enumerate() {
                *sum += tile.weights[row] * tile.with_ones.plane(index)[row];
            }
        }
    }
}

/// The scatter of the rows about their centres, without the cancellation that loses it in the total
/// scatter when the centres are very far apart.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Residuals {
    pub expectation: Expectation,
    /// Row j is the centre of class j.
    pub centres: Matrix,
}

impl Residuals {
    /// The weighted sum of the entropies of the posteriors.
    pub fn entropy(sums: &[f64]) -> f64 {
        sums[0]
    }

    /// Σ w·Σ_j posterior_j·(y − centre_j)(y − centre_j)ᵀ.
    pub fn scatter(&self, sums: &[f64]) -> Matrix {
        let (count, dim) = self.centres.shape();
        let (about_mean, shared) = sums[1..].split_at(dim * dim);
        let mut scatter = Matrix::from_fn(dim, dim, |i, j| about_mean[i.max(j) * dim + i.min(j)]);
        for (a, b) in (0..count).flat_map(|a| (0..a).map(move |b| (a, b))) {
            if shared[a * count + b] > 0.0 {
                let gap = (self.centres.row(a) - self.centres.row(b)).transpose();
                scatter.ger(shared[a * count + b], &gap, &gap, 1.0);
            }
        }
        scatter
    }
}

impl Sums for Residuals {
    fn count(&self, columns: usize) -> usize {
        1 + columns * columns + self.centres.nrows() * self.centres.nrows()
    }

    fn scratch_planes(&self, columns: usize) -> usize {
        self.centres.nrows() + 2 + columns + columns.max(self.centres.nrows())
    }

    fn add(&self, isa: Isa, tile: &Tile, scratch: PlanesMut, sums: &mut [f64]) {
        let (count, dim) = self.centres.shape();
        let (mut posteriors, scratch) = scratch.split(count + 2);
        let (mut residuals, mut weighted) = scratch.split(dim);
        self.expectation.posteriors(isa, tile, &[], posteriors.as_mut());
        let posteriors = posteriors.as_ref().select(0..count);
        combine(isa, posteriors, self.centres.as_slice(), &[], residuals.as_mut());
        for j in 0..dim {
            let pairs = residuals.plane(j).iter_mut().zip(tile.columns().plane(j));
            pairs.for_each(|(expected, y)| *expected = y - *expected);
        }
        for j in 0..count {
            let doubtful = posteriors.plane(j).iter().zip(tile.weights).filter(|(p, _)| **p > 0.0);
            sums[0] -= doubtful.map(|(p, weight)| weight * p * p.ln()).sum::<f64>();
        }
        let (about_mean, shared) = sums[1..].split_at_mut(dim * dim);
        for (planes, sums) in [(residuals.as_ref(), about_mean), (posteriors, shared)] {
            multiply_each(isa, planes, tile.weights, weighted.as_mut());
            add_lower_dots(isa, planes, weighted.as_ref().select(0..planes.count()), sums);
        }
    }
}
