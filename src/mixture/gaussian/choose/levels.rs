//! Fits that split a cluster along a discrete column.
//!
//! Each such split takes the covariance a step towards its collapse, and gains whatever the column
//! means, so a choice of the count must not reward it.

use crate::base::Result;
use crate::mixture::gaussian::classes::{Classes, inverse_lower};
use crate::mixture::gaussian::rows::Rows;
use crate::mixture::gaussian::search::draw_labels;
use crate::mixture::gaussian::stages::Guess;
use crate::passes::Sample;

/// Fewer rows than this may share a value by chance.
const LEAST_ROWS: usize = 8;
/// Centres nearer than two deviations in the other columns are one cluster there.
const SAME_CLUSTER: f64 = 4.0;
/// Multiplies logits so that each row takes its most probable class.
const HARDNESS: f64 = 1e3;

/// The value that all these rows have in a column.
fn shared_value(sample: &Sample, rows: &[usize], column: usize) -> Option<f64> {
    let value = sample.row(*rows.get(LEAST_ROWS - 1)?)[column];
    rows.iter().all(|&row| sample.row(row)[column] == value).then_some(value)
}

impl Rows<'_, '_> {
    /// Whether two classes are each constant in a column, and differ in nothing else.
    pub(super) fn splits_levels(&mut self, guess: &Guess, classes: &Classes) -> Result<bool> {
        let (count, stage) = (classes.count(), self.first_stage(classes.count())?);
        let logits = guess.logits_in(&stage.rows.frame) * HARDNESS;
        let mut members = vec![Vec::new(); count];
        for (row, label) in draw_labels(&stage.rows, logits, self.control.isa, &mut self.random)?
            .into_iter()
            .enumerate()
        {
            members[label as usize].push(row);
        }
        let unmixing = inverse_lower(&classes.covariance_root());
        let centres = &unmixing * classes.means();
        let splits = |column: usize| {
            let level = |class: usize| {
                Some((class, shared_value(&stage.rows.sample, &members[class], column)?))
            };
            let levels: Vec<(usize, f64)> = (0..count).filter_map(level).collect();
            let alike = |a: usize, b: usize| {
                let along = (&unmixing * guess.frame.whitening.row(column).transpose()).normalize();
                let gap = centres.column(a) - centres.column(b);
                let chance = (classes.rank() - 1) as f64
                    * (1.0 / members[a].len() as f64 + 1.0 / members[b].len() as f64);
                (&gap - &along * along.dot(&gap)).norm_squared() < SAME_CLUSTER + 2.0 * chance
            };
            levels
                .iter()
                .any(|&(a, first)| levels.iter().any(|&(b, second)| first < second && alike(a, b)))
        };
        Ok((0..self.source.columns()).any(splits))
    }
}
