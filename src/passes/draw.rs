//! A bounded sample that stands for all the rows.
//!
//! The rows are laid end to end, each as long as its weight, and one point is drawn in each stretch
//! of a given length. So sorted rows are covered evenly, and a weight acts as a repeated row does.

use serde::{Deserialize, Serialize};

use crate::base::random::Random;
use crate::base::{Result, limits};
use crate::samples::{Samples, Units};

/// Enough rows for a median that lies in the bulk of the data.
const PILOT_ROWS: f64 = 31.0;
/// Weighted rows are passed over this many at a time, where no point falls among them.
const WEIGHED_ROWS: usize = 64;

/// Rows in the caller's units and order, each with the weight that it stands for.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Sample {
    columns: usize,
    values: Vec<f64>,
    weights: Vec<f64>,
}

impl Sample {
    pub fn empty(columns: usize) -> Self {
        Self { columns, values: Vec::new(), weights: Vec::new() }
    }

    pub fn rows(&self) -> usize {
        self.weights.len()
    }

    pub fn row(&self, row: usize) -> &[f64] {
        &self.values[row * self.columns..][..self.columns]
    }

    pub fn weights(&self) -> &[f64] {
        &self.weights
    }

    pub fn view(&self) -> Samples<'_> {
        Samples::row_major(&self.values, self.columns).with_weights(&self.weights)
    }

    pub fn push(&mut self, values: impl IntoIterator<Item = f64>, weight: f64) -> Result<()> {
        limits::grow(&mut self.values, self.columns)?;
        limits::grow(&mut self.weights, 1)?;
        self.values.extend(values);
        self.weights.push(weight);
        Ok(())
    }

    pub(super) fn append(&mut self, other: &Sample) -> Result<()> {
        (0..other.rows())
            .try_for_each(|i| self.push(other.row(i).iter().copied(), other.weights[i]))
    }

    /// Units in which the sample lies within about 1 of the origin, its bulk even if a few rows are
    /// far out. `fallback` gives the spread of a column that the sample shows as constant.
    pub fn units(&self, fallback: impl Fn(usize) -> f64) -> Units {
        let step = (self.rows() / PILOT_ROWS as usize).max(1);
        let median = |column: usize| {
            let mut values: Vec<f64> =
                (0..self.rows()).step_by(step).map(|row| self.row(row)[column]).collect();
            let middle = values.len() / 2;
            *values.select_nth_unstable_by(middle, f64::total_cmp).1
        };
        let shift: Vec<f64> = (0..self.columns).map(median).collect();
        let mut spread = vec![0.0; self.columns];
        for row in self.values.chunks_exact(self.columns) {
            for ((spread, x), shift) in spread.iter_mut().zip(row).zip(&shift) {
                let deviation = (0.5 * x - 0.5 * shift).abs();
                *spread = if deviation > *spread { deviation } else { *spread };
            }
        }
        for (column, spread) in spread.iter_mut().enumerate().filter(|(_, spread)| **spread == 0.0)
        {
            *spread = fallback(column);
        }
        Units::new(shift, &spread)
    }
}

/// Units from a few rows of `samples`, or `None` if no row has weight.
pub(super) fn pilot_units(samples: Samples) -> Result<Option<Units>> {
    let mut drawing = Drawing::new(samples.columns(), samples.checked_weight()? / PILOT_ROWS, 0);
    drawing.add(samples)?;
    Ok((drawing.sample.rows() > 0).then(|| drawing.sample.units(|_| 0.0)))
}

/// Draws from blocks of rows as they come.
pub(super) struct Drawing {
    pub sample: Sample,
    pub rows: usize,
    /// The weight of one stretch; 0 takes every row.
    spacing: f64,
    random: Random,
    /// The weight of the rows so far, and the next point, both in stretches.
    passed: f64,
    next: f64,
}

impl Drawing {
    pub fn new(columns: usize, spacing: f64, seed: u64) -> Self {
        let mut random = Random::new(seed);
        let next = random.uniform();
        Self { sample: Sample::empty(columns), rows: 0, spacing, random, passed: 0.0, next }
    }

    pub fn add(&mut self, samples: Samples) -> Result<()> {
        self.rows += samples.rows();
        let mut first = 0;
        while first < samples.rows() {
            let mut run = WEIGHED_ROWS;
            if !samples.is_weighted() && self.spacing > 1.0 {
                let skipped = (((self.next - self.passed) * self.spacing) as usize)
                    .min(samples.rows() - 1 - first);
                self.passed += skipped as f64 / self.spacing;
                (first, run) = (first + skipped, 1);
            }
            let end = samples.rows().min(first + run);
            self.add_run(samples.slice(first..end)).map_err(|e| e.after_rows(first))?;
            first = end;
        }
        Ok(())
    }

    fn add_run(&mut self, run: Samples) -> Result<()> {
        let stretches = run.checked_weight()? / self.spacing;
        if stretches < (self.next - self.passed).min(1.0) {
            self.passed += stretches;
            return Ok(());
        }
        for row in 0..run.rows() {
            let weight = self.share(run.weight(row));
            if weight > 0.0 {
                self.sample.push((0..run.columns()).map(|j| run.value(row, j)), weight)?;
            }
        }
        Ok(())
    }

    /// Passes a row, and gives the weight that it stands for.
    fn share(&mut self, weight: f64) -> f64 {
        // A row as long as a stretch is sure to be drawn, and stands for itself.
        if weight >= self.spacing {
            return weight;
        }
        self.passed += weight / self.spacing;
        let mut points = 0.0;
        while self.next < self.passed {
            self.next = self.next.floor() + 1.0 + self.random.uniform();
            points += 1.0;
        }
        points * self.spacing
    }
}
