//! The search for the best optimum, on a sample that fits in the cache.
//!
//! One start is repaired until no exchange of components gains. If its least component is then worth
//! far more than any further one would be, the fit is decisive and the search ends. Otherwise more
//! starts and random moves follow, until several starts agree or a budget of work is spent.

mod collapse;
mod columns;
mod exchange;
mod groups;
mod merge;
mod pursuit;
mod split;
mod walker;

pub use columns::Columns;
pub use groups::{Groups, draw_labels};
pub use merge::{Merger, least_worth};

use super::classes::Classes;
use super::climb::Summit;
use super::tuning::*;
use crate::base::random::Random;
use crate::base::{Control, Matrix, Result, limits};
use crate::kernels::threads::for_each_chunk;
use crate::moments::Cloud;
use walker::Walker;

/// Below this score, several components have found nothing that one would not.
const TRIVIAL_SCORE: f64 = 1e-6;
/// Each discrete column can cause its own collapse; this many are projected out in turn.
const MAX_PROJECTIONS: usize = 64;

#[derive(Clone, Copy, PartialEq)]
pub enum Start {
    /// From one class, by splitting.
    Divided,
    /// k-means on whitened rows.
    Spread,
    /// k-means on standardised columns, which sees more when their noise is independent.
    SpreadByColumns,
}

impl Start {
    fn name(self) -> &'static str {
        match self {
            Self::Divided => "divided",
            Self::Spread => "spread",
            Self::SpreadByColumns => "spread_by_columns",
        }
    }
}

#[derive(Clone)]
pub struct Candidate {
    pub summit: Summit,
    /// If the covariance has collapsed, the directions that still have noise.
    pub remaining: Option<Matrix>,
    /// The kind of start that it descends from.
    pub origin: &'static str,
}

impl Candidate {
    /// A collapsed fit loses to any other that has found something.
    fn standing(&self) -> u8 {
        match self.remaining {
            Some(_) => 1,
            None if self.summit.score < TRIVIAL_SCORE => 0,
            None => 2,
        }
    }

    pub fn beats(&self, other: &Self, margin: f64) -> bool {
        (self.standing(), self.summit.score) > (other.standing(), other.summit.score + margin)
    }
}

pub struct Problem<'a> {
    cloud: &'a Cloud,
    count: usize,
    columns: Option<&'a Columns>,
    /// The rows that the sample is worth.
    size: f64,
    /// The running total of its weights.
    cumulative: Vec<f64>,
    /// The share of the full budget that a doubtful fit may spend.
    effort: f64,
    /// Whether no larger sample will follow.
    polish: bool,
}

pub struct Found {
    pub best: Candidate,
    pub decisive: bool,
}

impl<'a> Problem<'a> {
    /// With no effort, the search is one start and its repair.
    pub fn new(cloud: &'a Cloud, count: usize) -> Result<Self> {
        let mut cumulative = limits::copied(cloud.weights())?;
        (1..cumulative.len()).for_each(|row| cumulative[row] += cumulative[row - 1]);
        let size = cloud.rows() as f64;
        Ok(Self { cloud, count, columns: None, size, cumulative, effort: 0.0, polish: false })
    }

    pub fn with_columns(self, columns: &'a Columns) -> Self {
        Self { columns: Some(columns), ..self }
    }

    /// For a sample whose weights count repeated rows.
    pub fn with_size(self, size: f64) -> Self {
        Self { size, ..self }
    }

    /// For the last sample of a search.
    pub fn with_effort(self, effort: f64) -> Self {
        Self { effort, polish: true, ..self }
    }

    /// The work of one sweep of exchanges, if the rows are scarce enough to need them.
    fn exchange_work(&self) -> Option<f64> {
        let rank = self.cloud.rank();
        let sweep = (self.cloud.rows() * rank * (rank + self.count)) as f64;
        (self.count > 1 && self.size <= (SCARCE_ROWS * rank) as f64 && sweep <= EXCHANGE_WORK)
            .then_some(sweep)
    }

    /// Scores that differ by less are the same optimum.
    fn margin(&self) -> f64 {
        5.0 * SEARCH_TOTAL_GAIN / self.size
    }

    /// Climbs from the classes that `logits`, functions of (1, z), give. They may be any number.
    pub fn climb_from(
        &self,
        logits: Matrix,
        origin: &'static str,
        random: &mut Random,
        control: &Control,
    ) -> Result<Candidate> {
        let mut walker = Walker::new(self, random.fork(), control);
        let classes = Classes(walker.expect(logits)?.classes);
        let classes = walker.resize(classes, self.count, 0.0)?;
        walker.candidate(classes, origin, None)
    }

    /// One fresh start, without repair.
    pub fn start(&self, kind: Start, random: &mut Random, control: &Control) -> Result<Candidate> {
        Walker::new(self, random.fork(), control).start(kind, self.count, None)
    }

    pub fn search(
        &self,
        incumbent: Option<Candidate>,
        random: &mut Random,
        control: &Control,
    ) -> Result<Found> {
        self.search_within(MAX_PROJECTIONS, incumbent, random, control)
    }

    fn search_within(
        &self,
        projections: usize,
        incumbent: Option<Candidate>,
        random: &mut Random,
        control: &Control,
    ) -> Result<Found> {
        let mut walker = Walker::new(self, random.fork(), control);
        if self.count == 1 || self.cloud.rank() == 0 {
            let classes = (1..self.count).fold(Classes::single(self.cloud.rank()), |classes, _| {
                walker::halve_heaviest(classes)
            });
            return Ok(Found { best: walker.candidate(classes, "single", None)?, decisive: true });
        }
        let mut best = match incumbent {
            Some(incumbent) => incumbent,
            None if 3 * self.count <= self.cloud.rank() => walker.start(Start::Divided, 0, None)?,
            None => walker.start(Start::Spread, self.count, None)?,
        };
        let (rank, mut collapsed) = (self.cloud.rank(), best.remaining.clone());
        let mut decisive = walker.repair(&mut best, 0.0)?;
        let hinted =
            rank >= HINTED_RANK_RATIO * self.count && (!decisive || rank >= ALWAYS_HINTED_RANK);
        if let Some(columns) = self.columns.filter(|_| hinted) {
            let basis = columns.prominent(self.cloud, self.count, control, random)?;
            let trial = Candidate {
                origin: "prominent_axes",
                ..self.search_in(&basis, None, 0, random, control)?
            };
            collapsed = collapsed.or_else(|| trial.remaining.clone());
            if trial.beats(&best, self.margin()) {
                best = trial;
                decisive = walker.repair(&mut best, 0.0)?;
            }
        }
        let pass = (self.cloud.rows() * self.count * (2 * rank + 26)) as f64;
        let budget = self.effort
            * (BASE_WORK * (self.size / BASE_ROWS).min(1.0).powi(2) + BUDGET_PASSES * pass);
        let (mut work, mut batch, mut agreeing) = (walker.work, 0, 0);
        // Scarce rows have so many optima that agreement on one proves less.
        let agreement = AGREEMENT * if self.exchange_work().is_some() { 2 } else { 1 };
        while !decisive && work < budget && agreeing < agreement && !control.out_of_time() {
            let before = best.clone();
            for (fresh, trial, cost) in
                self.attempts(&before, batch, work / (batch + 1) as f64, random, control)?
            {
                work += cost;
                collapsed = collapsed.or_else(|| trial.remaining.clone());
                if trial.beats(&best, self.margin()) {
                    agreeing = 0;
                }
                agreeing += usize::from(
                    fresh && trial.remaining.is_none() && !best.beats(&trial, self.margin()),
                );
                if trial.beats(&best, 0.0) {
                    best = trial;
                }
            }
            if best.beats(&before, self.margin()) {
                walker.work = 0.0;
                decisive = walker.repair(&mut best, 0.0)?;
                work += walker.work;
            }
            batch += 1;
        }
        // The directions of a collapse attract every start, so the search goes on without them.
        let collapsed = collapsed.or_else(|| best.remaining.clone());
        if let Some(basis) =
            collapsed.filter(|basis| !decisive && basis.ncols() > 0 && projections > 0)
        {
            let columns = self.columns.map(|columns| columns.projected(&basis));
            let trial =
                self.search_in(&basis, columns.as_ref(), projections - 1, random, control)?;
            if trial.beats(&best, 0.0) {
                best = trial;
            }
        }
        Ok(Found { best, decisive })
    }

    /// A batch of fresh starts and of moves from `best`: whether each is fresh, and its work.
    fn attempts(
        &self,
        best: &Candidate,
        batch: usize,
        cost: f64,
        random: &mut Random,
        control: &Control,
    ) -> Result<Vec<(bool, Candidate, f64)>> {
        let (seed, subordinate, mut done) = (random.seed(), control.subordinate(), Vec::new());
        let attempt = |control: &mut Control, index: usize| {
            let mut walker =
                Walker::new(self, Random::new(seed.wrapping_add(index as u64)), control);
            let (fresh, turn) = (index.is_multiple_of(2), (batch * BATCH + index) / 2);
            let trial = if fresh {
                let kind = [Start::SpreadByColumns, Start::Spread, Start::Divided][turn % 3];
                let spare = [self.count, 0, 1, 0][turn / 3 % 4];
                walker.start(kind, spare, Some(best))?
            } else {
                walker.perturb(best)?
            };
            Ok((fresh, trial, walker.work))
        };
        for_each_chunk(control, BATCH, cost, || Ok(subordinate()), attempt, |one| done.push(one))?;
        Ok(done)
    }

    /// Searches in the span of `basis`, and climbs from there in all directions.
    fn search_in(
        &self,
        basis: &Matrix,
        columns: Option<&Columns>,
        projections: usize,
        random: &mut Random,
        control: &Control,
    ) -> Result<Candidate> {
        let cloud = self.cloud.projected(control.isa, basis)?;
        let reduced = Problem {
            size: self.size,
            effort: if projections > 0 { 0.3 * self.effort } else { 0.0 },
            columns,
            ..Problem::new(&cloud, self.count)?
        };
        let found = reduced.search_within(projections, None, random, control)?.best;

        let mut lift = basis.clone().insert_row(0, 0.0).insert_column(0, 0.0);
        lift[(0, 0)] = 1.0;
        self.climb_from(lift * found.summit.classes.natural().logits, found.origin, random, control)
    }
}
