//! Moving single rows between classes, for samples with few rows for each dimension.
//!
//! There each row pulls its mean and the covariance so far towards itself that EM never lets it go.
//! Moving it changes the covariance by two terms of rank one, so the exact change in the likelihood
//! of the labels is cheap. Moves that would collapse the covariance are not made.

use super::groups::draw_labels;
use crate::base::isa::Isa;
use crate::base::random::Random;
use crate::base::{Matrix, Result, Vector};
use crate::kernels::vectorised;
use crate::mixture::gaussian::classes::Classes;
use crate::mixture::gaussian::tuning::SHARP;
use crate::moments::Cloud;

const SWEEPS: usize = 12;

/// The classes, and the inner products under their precision among the means and a row.
struct Partition {
    classes: Classes,
    precision: Matrix,
    means: Matrix,
    gram: Matrix,
    /// The precision times the row that is looked at, and the products of the means with that.
    scaled: Vector,
    along: Vector,
}

/// The classes after no single move gains, or `None` if they have collapsed already.
pub fn exchange(
    cloud: &Cloud,
    classes: &Classes,
    isa: Isa,
    random: &mut Random,
) -> Result<Option<Classes>> {
    let mut labels = draw_labels(cloud, classes.natural().logits, isa, random)?;
    let rows =
        Matrix::from_fn(cloud.rank(), cloud.rows(), |i, row| cloud.coordinates().plane(i)[row]);
    let rows = || rows.as_slice().chunks_exact(cloud.rank()).zip(cloud.weights());
    let mut sums = Classes(classes.0.map(|_| 0.0));
    for ((row, &weight), &label) in rows().zip(&labels) {
        add(&mut sums, label as usize, weight, row);
    }
    let precision = sums.covariance().cholesky().map(|cholesky| cholesky.inverse());
    let Some(precision) = precision.filter(|precision| precision.trace() < SHARP) else {
        return Ok(None);
    };
    let means = sums.means();
    let (scaled, along) = (Vector::zeros(cloud.rank()), Vector::zeros(sums.count()));
    let gram = means.tr_mul(&(&precision * &means));
    let mut partition = Partition { classes: sums, precision, means, gram, scaled, along };
    for _ in 0..SWEEPS {
        let mut moved = false;
        vectorised(
            isa,
            #[inline(always)]
            || {
                for ((row, &weight), label) in rows().zip(&mut labels) {
                    if let Some(class) = partition.better_class(row, weight, *label as usize) {
                        partition.change(class, weight, row);
                        partition.change(*label as usize, -weight, row);
                        (*label, moved) = (class as u32, true);
                    }
                }
            },
        );
        if !moved {
            break;
        }
    }
    Ok(Some(partition.classes))
}

#[inline(always)]
fn add_multiple(sum: &mut [f64], factor: f64, term: &[f64]) {
    sum.iter_mut().zip(term).for_each(
        #[inline(always)]
        |(sum, x)| *sum += factor * x,
    );
}

#[inline(always)]
fn add(classes: &mut Classes, class: usize, weight: f64, row: &[f64]) {
    let sums = &mut classes.0.as_mut_slice()[class * (row.len() + 1)..];
    sums[0] += weight;
    add_multiple(&mut sums[1..], weight, row);
}

impl Partition {
    /// The factor of (row − mean)^⊗2 that adding `weight` of a row to a class adds to the covariance.
    fn leverage(&self, class: usize, weight: f64) -> f64 {
        weight * self.classes.weight(class) / (self.classes.weight(class) + weight)
    }

    /// Sets `scaled` and `along` for a vector, and gives its squared length under the precision.
    #[inline(always)]
    fn look_at(&mut self, vector: &[f64]) -> f64 {
        self.scaled.fill(0.0);
        for (column, &factor) in self.precision.as_slice().chunks_exact(vector.len()).zip(vector) {
            add_multiple(self.scaled.as_mut_slice(), factor, column);
        }
        self.means.tr_mul_to(&self.scaled, &mut self.along);
        self.scaled.iter().zip(vector).map(|(a, b)| a * b).sum()
    }

    #[inline(always)]
    fn better_class(&mut self, row: &[f64], weight: f64, own: usize) -> Option<usize> {
        if self.classes.weight(own) < 1.01 * weight {
            return None;
        }
        let length = self.look_at(row);
        let product =
            |a: usize, b: usize| length - self.along[a] - self.along[b] + self.gram[(a, b)];
        let labels = |class: usize, change: f64| {
            let before = self.classes.weight(class);
            (before + change) * (before + change).ln() - before * before.ln()
        };
        let leaving = self.leverage(own, -weight);
        let without = 1.0 + leaving * product(own, own);
        let gain = |class: usize| {
            let joining = self.leverage(class, weight);
            let ratio = without * (1.0 + joining * product(class, class))
                - leaving * joining * product(own, class).powi(2);
            // Two bounds on the logarithms dismiss most moves without taking one.
            let odds = (self.classes.weight(class) + weight) / (self.classes.weight(own) - weight);
            if ratio * SHARP <= 1.0 || weight * (odds - 1.0) < 0.5 * (1.0 - ratio.recip()) {
                return 0.0;
            }
            labels(own, -weight) + labels(class, weight) - 0.5 * ratio.ln()
        };
        let others = (0..self.classes.count())
            .filter(|&class| class != own)
            .map(|class| (gain(class), class));
        others
            .filter(|&(gain, _)| gain > 1e-9)
            .max_by(|a, b| a.0.total_cmp(&b.0))
            .map(|(_, class)| class)
    }

    /// Sherman and Morrison's update for the covariance, then the new mean.
    #[inline(always)]
    fn change(&mut self, class: usize, weight: f64, row: &[f64]) {
        let gap = Vector::from_column_slice(row) - self.means.column(class);
        let (length, leverage) = (self.look_at(gap.as_slice()), self.leverage(class, weight));
        let factor = -leverage / (1.0 + leverage * length);
        let columns = self.precision.as_mut_slice().chunks_exact_mut(row.len());
        for (column, entry) in columns.zip(&self.scaled) {
            add_multiple(column, factor * entry, self.scaled.as_slice());
        }
        self.gram.ger(factor, &self.along, &self.along, 1.0);

        add(&mut self.classes, class, weight, row);
        let (share, shrink) = (weight / self.classes.weight(class), 1.0 + factor * length);
        self.means.column_mut(class).axpy(share, &gap, 1.0);
        for other in 0..self.classes.count() {
            self.gram[(other, class)] += share * shrink * self.along[other];
            self.gram[(class, other)] += share * shrink * self.along[other];
        }
        self.gram[(class, class)] += share * share * shrink * length;
    }
}
