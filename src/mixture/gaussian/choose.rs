//! Choosing the number of components.

use std::ops::RangeInclusive;

use super::climb::Goal;
use super::finish::Fitted;
use super::rows::Rows;
use super::scores::Scores;
use crate::base::{Criterion, Diagnostics, ErrorKind, Result};

/// The share of the usual search that each count gets; the chosen one then gets all of it.
const SURVEY_EFFORT: f64 = 0.25;
/// The total gain that may be left in a score: little beside the penalty of one parameter.
const SURVEY_TOTAL_GAIN: f64 = 0.05;
const SURVEY_PASSES: usize = 40;
/// Counts that are tried beyond the best.
const PATIENCE: usize = 3;

pub struct Entry {
    pub fitted: Fitted,
    pub scores: Scores,
}

/// A fit, and the scores of all counts if its own was chosen.
pub struct Chosen {
    pub fitted: Fitted,
    pub table: Vec<Entry>,
}

impl From<Fitted> for Chosen {
    fn from(fitted: Fitted) -> Self {
        Self { fitted, table: Vec::new() }
    }
}

impl Chosen {
    pub fn describe(&self, criterion: Criterion, diagnostics: &mut Diagnostics) {
        if self.table.is_empty() {
            return;
        }
        let column = |value: &dyn Fn(&Scores) -> f64| -> Vec<f64> {
            let shown = |entry: &Entry| {
                if entry.scores.collapsed { f64::NAN } else { value(&entry.scores) }
            };
            self.table.iter().map(shown).collect()
        };
        diagnostics.set("criterion", criterion.name());
        diagnostics.set(
            "counts",
            self.table.iter().map(|entry| entry.fitted.count() as f64).collect::<Vec<_>>(),
        );
        diagnostics.set("log_likelihoods", column(&|scores| scores.log_likelihood));
        for (name, criterion) in
            [("bics", Criterion::Bic), ("aics", Criterion::Aic), ("icls", Criterion::Icl)]
        {
            diagnostics.set(name, column(&|scores| scores.by(criterion)));
        }
    }
}

fn least(table: &[Entry], criterion: Criterion) -> usize {
    let rank = |index: &usize| (table[*index].scores.collapsed, table[*index].scores.by(criterion));
    (0..table.len())
        .min_by(|a, b| rank(a).partial_cmp(&rank(b)).unwrap_or(std::cmp::Ordering::Equal))
        .unwrap_or(0)
}

impl Rows<'_, '_> {
    fn entry(
        &mut self,
        count: usize,
        from: Option<&Entry>,
        effort: f64,
        goal: Goal,
    ) -> Result<Entry> {
        let guess = self.search(count, from.map(|entry| entry.fitted.guess()), effort)?.guess();
        let fitted = self.finish(&guess, goal)?;
        Ok(Entry { scores: self.score(&fitted)?.0, fitted })
    }

    /// Tries every count from the start of `range` to its end if `exhaustive`, and otherwise until
    /// more have stopped helping.
    pub(super) fn choose(
        &mut self,
        range: RangeInclusive<usize>,
        exhaustive: bool,
        criterion: Criterion,
        goal: Goal,
    ) -> Result<Chosen> {
        let survey =
            Goal::new(SURVEY_PASSES.min(goal.passes), SURVEY_TOTAL_GAIN / self.census.size());
        let (mut table, mut best): (Vec<Entry>, usize) = (Vec::new(), 0);
        self.choosing = true;
        for count in range.clone() {
            let horizon = if exhaustive { range.clone().count() } else { best + PATIENCE + 1 }
                .max(table.len() + 1) as f64;
            self.progress = (
                0.9 * table.len() as f64 / (horizon + 1.0),
                0.9 * (table.len() + 1) as f64 / (horizon + 1.0),
            );
            match self.entry(count, table.last(), SURVEY_EFFORT, survey) {
                Err(error) if error.kind == ErrorKind::TooFewRows && !table.is_empty() => break,
                entry => table.push(entry?),
            }
            best = least(&table, criterion);
            if self.control.out_of_time() || !exhaustive && table.len() > best + PATIENCE {
                break;
            }
        }
        self.progress = (0.9, 1.0);
        table[best] = self.entry(table[best].fitted.count(), Some(&table[best]), 1.0, goal)?;
        Ok(Chosen { fitted: table[best].fitted.clone(), table })
    }
}
