//! The moves of one line of search over a sample: starting, repairing and perturbing a fit.

use super::collapse::remaining_directions;
use super::exchange::exchange;
use super::merge::{Merger, least_worth};
use super::split::{Widening, pursuit_effort, widen};
use super::{Candidate, Problem, Start};
use crate::base::random::Random;
use crate::base::{Control, Matrix, Result};
use crate::mixture::gaussian::classes::{Classes, nearest_logits};
use crate::mixture::gaussian::climb::{Goal, Summit, climb};
use crate::mixture::gaussian::tuning::*;
use crate::passes::{ClassSums, Expectation, Sums};

const KMEANS_SWEEPS: usize = 3;

pub struct Walker<'a> {
    problem: &'a Problem<'a>,
    control: &'a Control,
    pub random: Random,
    /// The multiply-adds so far. Budgets count these, not time, so that results can be repeated.
    pub work: f64,
}

impl<'a> Walker<'a> {
    pub fn new(problem: &'a Problem<'a>, random: Random, control: &'a Control) -> Self {
        Self { problem, control, random, work: 0.0 }
    }

    pub fn expect(&mut self, logits: Matrix) -> Result<ClassSums> {
        let (cloud, task) = (self.problem.cloud, Expectation { logits });
        self.work += STEP_WORK + (cloud.rows() * task.cost(cloud.rank())) as f64;
        cloud.expect(task.logits, self.control)
    }

    pub fn climb(&mut self, start: Classes, passes: usize, rival: f64) -> Result<Summit> {
        let (control, tolerance) = (self.control, SEARCH_TOTAL_GAIN / self.problem.size);
        climb(&mut |logits| self.expect(logits), start, Goal { passes, tolerance, rival }, control)
    }

    /// Climbs from `start`, to the end if it then beats `rival`.
    pub fn candidate(
        &mut self,
        start: Classes,
        origin: &'static str,
        rival: Option<&Candidate>,
    ) -> Result<Candidate> {
        let bar = rival
            .filter(|rival| rival.remaining.is_none())
            .map_or(f64::NEG_INFINITY, |rival| rival.summit.score);
        let start = self.exchange_rows(start)?;
        let mut summit = self.climb(start, SEARCH_PASSES, bar)?;
        if !summit.converged && summit.score > bar && self.problem.polish {
            summit = self.climb(summit.classes, POLISH_PASSES, bar)?;
        }
        let remaining =
            remaining_directions(self.problem.cloud, &summit, self.control.isa, &mut self.random)?;
        Ok(Candidate { summit, remaining, origin })
    }

    fn exchange_rows(&mut self, classes: Classes) -> Result<Classes> {
        let (cloud, Some(sweep)) = (self.problem.cloud, self.problem.exchange_work()) else {
            return Ok(classes);
        };
        self.work += 20.0 * sweep;
        Ok(exchange(cloud, &classes, self.control.isa, &mut self.random)?.unwrap_or(classes))
    }

    fn widen(&mut self, classes: &Classes, widening: Widening) -> Result<Classes> {
        let (cloud, rank) = (self.problem.cloud, self.problem.cloud.rank());
        let (tries, steps) = pursuit_effort(rank);
        let each_row = 2 * rank * (rank + tries * (steps + 1) + 2 * classes.count() + 20);
        self.work += (cloud.rows() * each_row) as f64 + STEP_WORK * (4 + classes.count()) as f64;
        widen(cloud, classes, widening, self.control, &mut self.random)
    }

    /// Splits or joins until there are `count` classes.
    pub fn resize(&mut self, mut classes: Classes, count: usize, whim: f64) -> Result<Classes> {
        while classes.count() < count {
            let widening = Widening { splits: count - classes.count(), seeds: 0, whim };
            // Rows that span nothing have no direction to cut along.
            let wider =
                if classes.rank() == 0 { classes.clone() } else { self.widen(&classes, widening)? };
            classes = match wider.count() {
                grown if grown >= count => wider,
                grown if grown > classes.count() => {
                    self.climb(wider, WIDE_PASSES / 2, f64::NEG_INFINITY)?.classes
                }
                _ => halve_heaviest(classes),
            };
        }
        Ok(if classes.count() > count { Merger::new(classes).down_to(count) } else { classes })
    }

    /// A fresh fit. It begins with `spare` components too many, which makes each of them pure
    /// sooner, and joins those that are not needed.
    pub fn start(
        &mut self,
        kind: Start,
        spare: usize,
        rival: Option<&Candidate>,
    ) -> Result<Candidate> {
        let (cloud, count) = (self.problem.cloud, self.problem.count);
        let wide = (count + spare).min(cloud.rows().saturating_sub(cloud.rank()) / 2).max(count);
        let mut classes = match kind {
            Start::Divided => self.resize(Classes::single(cloud.rank()), wide, 0.3)?,
            Start::Spread => self.spread(wide, None)?,
            Start::SpreadByColumns => {
                self.spread(wide, self.problem.columns.map(|columns| &columns.metric))?
            }
        };
        if wide > count {
            classes = self.climb(classes, WIDE_PASSES, f64::NEG_INFINITY)?.classes;
        }
        let classes = self.resize(classes, count, 0.0)?;
        self.candidate(classes, kind.name(), rival)
    }

    /// k-means from random rows, in a metric.
    fn spread(&mut self, count: usize, metric: Option<&Matrix>) -> Result<Classes> {
        let cloud = self.problem.cloud;
        let pick = |_| {
            cloud.row(self.random.weighted_index(&self.problem.cumulative).min(cloud.rows() - 1))
        };
        let mut means = Matrix::from_columns(&(0..count).map(pick).collect::<Vec<_>>());
        let mut classes = Classes::single(cloud.rank());
        for _ in 0..KMEANS_SWEEPS {
            classes = Classes(self.expect(nearest_logits(&means, metric))?.classes);
            means = classes.means();
        }
        Ok(classes)
    }

    /// Adds components where they promise most and removes those that are missed least, for as long
    /// as that gains. Says whether the fit is then plainly the best.
    pub fn repair(&mut self, best: &mut Candidate, whim: f64) -> Result<bool> {
        let (cloud, count) = (self.problem.cloud, self.problem.count);
        let widening = Widening { splits: 2 + count / 4, seeds: 1 + count / 16, whim };
        let chance = (cloud.rank() + 2) as f64 / self.problem.size;
        for _ in 0..2 * count + 4 {
            let worth = least_worth(&best.summit.classes);
            let wide = self.widen(&best.summit.classes, widening)?;
            let wide = self.climb(wide, WIDE_PASSES, best.summit.score + worth / DECISIVE_RATIO)?;
            let gain = wide.score - best.summit.score;
            if worth > DECISIVE_RATIO * gain.max(chance) && best.remaining.is_none() {
                return Ok(true);
            }
            let narrow = self.resize(wide.classes, count, whim)?;
            let trial = self.candidate(narrow, best.origin, Some(best))?;
            let clear = trial.beats(best, self.problem.margin());
            if trial.beats(best, 0.0) {
                *best = trial;
            }
            if !clear || self.control.out_of_time() {
                break;
            }
        }
        Ok(false)
    }

    /// Moves one component: it leaves a random place, cheap ones more often, for another.
    pub fn perturb(&mut self, best: &Candidate) -> Result<Candidate> {
        if self.problem.exchange_work().is_some() && self.random.uniform() < 0.7 {
            // Means drawn together leave the labels in doubt, so the exchange starts from new ones.
            let (mut blurred, factor) = (best.summit.classes.clone(), 0.9 * self.random.uniform());
            blurred.0.rows_mut(1, self.problem.cloud.rank()).scale_mut(factor);
            return self.candidate(blurred, best.origin, Some(best));
        }
        let merger = Merger::new(best.summit.classes.clone());
        let priced = merger
            .pairs()
            .map(|pair| (pair.cost.max(1e-12) * (1.5 * self.random.normal()).exp(), pair));
        let narrow = match priced.min_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((_, pair)) => merger.join(pair).down_to(usize::MAX),
            None => best.summit.classes.clone(),
        };
        let seeds = usize::from(self.random.uniform() < 0.3);
        let moved = self.widen(&narrow, Widening { splits: 1 - seeds, seeds, whim: 1.5 })?;
        let moved = self.resize(moved, self.problem.count, 1.5)?;
        self.candidate(moved, best.origin, Some(best))
    }
}

/// For classes that no plane divides: two copies of one are the same mixture.
pub fn halve_heaviest(mut classes: Classes) -> Classes {
    let (heaviest, last) = (classes.weights().imax(), classes.count());
    let half = classes.0.column(heaviest) * 0.5;
    classes.0 = classes.0.insert_column(last, 0.0);
    [heaviest, last].into_iter().for_each(|class| classes.0.set_column(class, &half));
    classes
}
