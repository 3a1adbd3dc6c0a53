//! Choosing the number of components.
//!
//! Each count is searched from the fit of the one before, and finished on all the rows. When more
//! components have stopped helping, one fit with many more looks for structure beyond the plateau:
//! the points of a lattice gain nothing until whole rows of them are resolved.

mod levels;
mod rule;

use std::ops::RangeInclusive;

use super::climb::Goal;
use super::finish::Fitted;
use super::rows::Rows;
use super::scores::Scores;
use super::search::{Problem, Start, least_worth};
use super::stages::{Guess, Rough};
use super::tuning::*;
use crate::base::{Criterion, Diagnostics, ErrorKind, Result};

pub struct Entry {
    pub fitted: Fitted,
    pub scores: Scores,
}

impl Entry {
    /// Takes the other fit of the same count if it is better, and says so.
    fn improve(&mut self, other: Entry) -> bool {
        let standing = |entry: &Entry| (!entry.scores.collapsed, entry.scores.log_likelihood);
        (standing(&other) > standing(self)).then(|| *self = other).is_some()
    }
}

/// A fit with many more components than the table has, and the score that it leads one to expect.
struct Promise {
    guess: Guess,
    score: f64,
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

impl Rows<'_, '_> {
    fn entry(
        &mut self,
        count: usize,
        from: Option<Guess>,
        effort: f64,
        goal: Goal,
    ) -> Result<Entry> {
        // A small sample would lose the weak components of the neighbouring fit.
        let sizes = self.stage_sizes(count);
        let guess = self.search_on(&sizes[sizes.len() - 1..], count, from, effort)?.guess();
        let fitted = self.finish(&guess, goal)?;
        let mut scores = self.score(&fitted)?.0;
        scores.collapsed =
            scores.collapsed || self.splits_levels(&fitted.guess(), &fitted.summit.classes)?;
        Ok(Entry { scores, fitted })
    }

    /// The count, up to `most`, that the default rule chooses.
    pub fn chosen_count(mut self, most: usize) -> Result<usize> {
        let (range, goal) = (1..=most.min(self.most_components()), self.final_goal());
        Ok(self.choose(range, false, Criterion::Auto, goal)?.fitted.count())
    }

    /// Tries every count in `range` if `exhaustive`, and otherwise as many as seem to help.
    pub(super) fn choose(
        &mut self,
        range: RangeInclusive<usize>,
        exhaustive: bool,
        criterion: Criterion,
        goal: Goal,
    ) -> Result<Chosen> {
        let survey =
            Goal::new(SURVEY_PASSES.min(goal.passes), SURVEY_TOTAL_GAIN / self.census.size());
        let (mut table, mut promised) = (Vec::<Entry>::new(), None::<Promise>);
        self.choosing = true;
        for count in range.clone() {
            let expected =
                if exhaustive { range.clone().count() } else { table.len() + 2 * PATIENCE };
            let share = |done: usize| 0.9 * done as f64 / expected as f64;
            self.progress = (share(table.len()), share(table.len() + 1));
            match self.entry(
                count,
                table
                    .last()
                    .map(|entry| Guess { origin: "previous_count", ..entry.fitted.guess() }),
                SURVEY_EFFORT,
                survey,
            ) {
                Err(error) if error.kind == ErrorKind::TooFewRows && !table.is_empty() => break,
                entry => table.push(entry?),
            }
            let newest = table.len() - 1;
            if let Some(promise) = &promised {
                let other = self.entry(count, Some(promise.guess.clone()), 0.0, survey)?;
                table[newest].improve(other);
            }
            self.mend_earlier(&mut table, survey)?;
            promised = promised.filter(|promise| {
                count < promise.guess.logits.ncols()
                    && table[newest].fitted.summit.score < promise.score
            });
            if self.control.out_of_time() {
                break;
            }
            if !exhaustive && promised.is_none() && has_levelled(&table, criterion) {
                promised = self.probe(&table, criterion, *range.end())?;
                if promised.is_none() {
                    break;
                }
            }
        }
        self.progress = (0.9, 1.0);
        let best = rule::choice(&table, criterion);
        let finished =
            self.entry(table[best].fitted.count(), Some(table[best].fitted.guess()), 1.0, goal)?;
        if !finished.scores.collapsed || table[best].scores.collapsed {
            table[best] = finished;
        }
        Ok(Chosen { fitted: table[best].fitted.clone(), table })
    }

    /// Fits earlier counts again for as long as the next one, less a component, would beat them.
    fn mend_earlier(&mut self, table: &mut [Entry], goal: Goal) -> Result<()> {
        for index in (1..table.len()).rev() {
            let (earlier, later) = (&table[index - 1], &table[index]);
            let (summit, rows) = (&later.fitted.summit, later.scores.rows);
            let prospect =
                summit.score - least_worth(&summit.classes) - earlier.fitted.summit.score;
            if later.scores.collapsed || prospect * rows < MENDING_TOTAL_GAIN {
                break;
            }
            let again =
                self.entry(earlier.fitted.count(), Some(later.fitted.guess()), 0.0, goal)?;
            if !table[index - 1].improve(again) {
                break;
            }
        }
        Ok(())
    }

    /// A fit far beyond the table, if it promises to change the choice.
    fn probe(
        &mut self,
        table: &[Entry],
        criterion: Criterion,
        most: usize,
    ) -> Result<Option<Promise>> {
        let (chosen, last) = (rule::choice(table, criterion), &table[table.len() - 1]);
        let stage = self.first_stage(last.fitted.count())?;
        let (size, rank) = (self.worth(&stage), stage.rows.rank());
        // Each of many centres in few dimensions may stand for a whole row of a square lattice.
        let found = table[chosen].fitted.count();
        let lattice = if rank > 1 && found > rank + 1 { found * (found + 1) } else { 0 };
        let count = (PROBE_FACTOR * found)
            .max(lattice)
            .clamp(*PROBE_COUNTS.start(), *PROBE_COUNTS.end())
            .min(most);
        let count = count
            .min(stage.distinct_rows(2 * count).len() / 2)
            .min(size as usize / (4 * (rank + 1)));
        if count <= last.fitted.count() {
            return Ok(None);
        }
        let wide = Problem::new(&stage.rows, count)?.start(
            Start::Spread,
            &mut self.random,
            self.control,
        )?;
        let own = Problem::new(&stage.rows, last.fitted.count())?;
        let own = own.climb_from(
            last.fitted.guess().logits_in(&stage.rows.frame),
            "",
            &mut self.random,
            self.control,
        )?;
        let chance = ((count - last.fitted.count()) * (rank + 1)) as f64
            * (1.0 / size + 0.5 * last.scores.rows.ln() / last.scores.rows);
        let shape = match chosen < rule::least(table, criterion) {
            true => rule::gains(table)[chosen] / last.scores.rows / 2.0,
            false => 0.0,
        };
        let gain = wide.summit.score - own.summit.score - chance;
        let (sound, score) = (wide.remaining.is_none(), last.fitted.summit.score + gain);
        let wide = Rough { stage, best: wide, decisive: false };
        let promising = sound
            && gain > shape
            && !self.splits_levels(&wide.guess(), &wide.best.summit.classes)?;
        Ok(promising.then(|| Promise { guess: wide.guess(), score }))
    }
}

/// Whether the last counts of the table have added nothing, or nothing but shape.
fn has_levelled(table: &[Entry], criterion: Criterion) -> bool {
    let (best, chosen) = (rule::least(table, criterion), rule::choice(table, criterion));
    table.len() > best + PATIENCE
        || chosen < best && table.len() > chosen + SHAPE_PATIENCE.max(chosen)
}
