//! Moving single rows between classes, for samples with few rows for each dimension.
//!
//! There each row pulls its mean and the covariance so far towards itself that EM never lets it go.
//! Moving it changes the covariance by two terms of rank one, so the exact change in the likelihood
//! of the labels is cheap. Moves that would collapse the covariance are not made.

use super::groups::draw_labels;
use crate::base::isa::Isa;
use crate::base::random::Random;
use crate::base::{Matrix, Result, Vector};
use crate::mixture::gaussian::classes::Classes;
use crate::mixture::gaussian::tuning::SHARP;
use crate::moments::Cloud;

const SWEEPS: usize = 12;

struct Partition {
    classes: Classes,
    precision: Matrix,
    /// The means, and the precision times them.
    means: Matrix,
    slopes: Matrix,
}

/// The classes after no single move gains, or `None` if they have collapsed already.
pub fn exchange(
    cloud: &Cloud,
    classes: &Classes,
    isa: Isa,
    random: &mut Random,
) -> Result<Option<Classes>> {
    let mut labels = draw_labels(cloud, classes.natural().logits, isa, random)?;
    let rows: Vec<Vector> = (0..cloud.rows()).map(|row| cloud.row(row)).collect();
    let mut sums = Classes(classes.0.map(|_| 0.0));
    for ((row, &weight), &label) in rows.iter().zip(cloud.weights()).zip(&labels) {
        add(&mut sums, label as usize, weight, row);
    }
    let precision = sums.covariance().cholesky().map(|cholesky| cholesky.inverse());
    let Some(precision) = precision.filter(|precision| precision.trace() < SHARP) else {
        return Ok(None);
    };
    let means = sums.means();
    let mut partition = Partition { slopes: &precision * &means, classes: sums, precision, means };
    let mut scaled = Vector::zeros(cloud.rank());
    for _ in 0..SWEEPS {
        let mut moved = false;
        for ((row, &weight), label) in rows.iter().zip(cloud.weights()).zip(&mut labels) {
            partition.precision.mul_to(row, &mut scaled);
            if let Some(class) = partition.better_class(row, &scaled, weight, *label as usize) {
                partition.change(class, weight, row);
                partition.change(*label as usize, -weight, row);
                (*label, moved) = (class as u32, true);
            }
        }
        if !moved {
            break;
        }
    }
    Ok(Some(partition.classes))
}

fn add(classes: &mut Classes, class: usize, weight: f64, row: &Vector) {
    classes.0[(0, class)] += weight;
    classes.0.column_mut(class).rows_mut(1, row.len()).axpy(weight, row, 1.0);
}

impl Partition {
    /// The factor of (row − mean)^⊗2 that adding `weight` of a row to a class adds to the covariance.
    fn leverage(&self, class: usize, weight: f64) -> f64 {
        weight * self.classes.weight(class) / (self.classes.weight(class) + weight)
    }

    /// `scaled` is the precision times the row.
    fn better_class(
        &self,
        row: &Vector,
        scaled: &Vector,
        weight: f64,
        own: usize,
    ) -> Option<usize> {
        if self.classes.weight(own) < 1.01 * weight {
            return None;
        }
        let length = row.dot(scaled);
        let product = |a: usize, b: usize| {
            let (first, second) = (self.means.column(a), self.means.column(b));
            length - first.dot(scaled) - second.dot(scaled) + first.dot(&self.slopes.column(b))
        };
        let labels = |class: usize, change: f64| {
            let before = self.classes.weight(class);
            (before + change) * (before + change).ln() - before * before.ln()
        };
        let leaving = self.leverage(own, -weight);
        let (without, saved) = (1.0 + leaving * product(own, own), labels(own, -weight));
        let gain = |class: usize| {
            let joining = self.leverage(class, weight);
            let ratio = without * (1.0 + joining * product(class, class))
                - leaving * joining * product(own, class).powi(2);
            if ratio * SHARP > 1.0 { saved + labels(class, weight) - 0.5 * ratio.ln() } else { 0.0 }
        };
        let others = (0..self.classes.count())
            .filter(|&class| class != own)
            .map(|class| (gain(class), class));
        others
            .filter(|&(gain, _)| gain > 1e-9)
            .max_by(|a, b| a.0.total_cmp(&b.0))
            .map(|(_, class)| class)
    }

    fn change(&mut self, class: usize, weight: f64, row: &Vector) {
        let (gap, leverage) = (row - self.means.column(class), self.leverage(class, weight));
        let scaled = &self.precision * &gap;
        self.precision.ger(-leverage / (1.0 + leverage * gap.dot(&scaled)), &scaled, &scaled, 1.0);
        add(&mut self.classes, class, weight, row);
        self.means = self.classes.means();
        self.precision.mul_to(&self.means, &mut self.slopes);
    }
}
