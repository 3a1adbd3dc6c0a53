//! The rows of one fit: their source, the screen on them, and the samples drawn so far.

use std::rc::Rc;

use super::search::Columns;
use super::tuning::*;
use crate::base::limits::{self, MAX_COUNT};
use crate::base::random::Random;
use crate::base::{Control, Error, ErrorKind, Result};
use crate::moments::{Frame, Whitened};
use crate::passes::{Census, FarRow, Pass, Screen, Source, Summary, TILE_ROWS};

/// What is alive at once from the drawing of a sample to the result. The sample: as drawn, with room
/// to grow, whitened, and sorted by class. The squares: its frame, that of all rows, and temporaries.
const SAMPLE_COPIES: usize = 4;
const SQUARES_HELD: usize = 20;

pub struct Rows<'a, 's> {
    pub source: &'a mut Source<'s>,
    pub control: &'a Control,
    pub census: Census,
    pub random: Random,
    /// The share of the call's progress that the present piece of work spans.
    pub progress: (f64, f64),
    /// Whether a further component may be added, so that none has to make way for it.
    pub(super) choosing: bool,
    pub(super) held_passes: usize,
    sample_seed: u64,
    screen: Option<Screen>,
    /// Rare rows that every sample must hold.
    far_rows: Vec<FarRow>,
    stages: Vec<(usize, Rc<Stage>)>,
    /// The frame of all the rows under the screen.
    pub(super) whole: Option<Rc<Frame>>,
}

/// A sample to search on.
pub struct Stage {
    pub rows: Whitened,
    /// Whether it holds every row.
    pub complete: bool,
    pub columns: Columns,
}

impl<'a, 's> Rows<'a, 's> {
    /// Checks every row, and refuses too few for `count` components.
    pub fn new(
        source: &'a mut Source<'s>,
        count: usize,
        seed: u64,
        control: &'a Control,
    ) -> Result<Self> {
        limits::at_most(count, MAX_COUNT, "the number of components")?;
        limits::require_workspace((TILE_ROWS * source.checked_columns()?) as f64, "the rows")?;
        control.report(0.0, "checking the rows")?;
        let (census, mut random) = (Census::take(source, control)?, Random::new(seed));
        let rows = Self {
            source,
            control,
            census,
            progress: (0.0, 1.0),
            choosing: false,
            held_passes: 0,
            sample_seed: random.seed(),
            random,
            screen: None,
            far_rows: Vec::new(),
            stages: Vec::new(),
            whole: None,
        };
        rows.require_enough(count).map(|()| rows)
    }

    /// The most components that leave the covariance enough rows.
    pub fn most_components(&self) -> usize {
        (self.census.size() as usize).saturating_sub(self.varying_columns()).min(MAX_COUNT)
    }

    fn varying_columns(&self) -> usize {
        match self.census.used_rows {
            0 | 1 if self.census.weight < 2.0 => self.source.columns(),
            _ => (0..self.source.columns()).filter(|&j| self.census.half_range(j) > 0.0).count(),
        }
    }

    fn require_enough(&self, count: usize) -> Result<()> {
        if count <= self.most_components() {
            return Ok(());
        }
        let (columns, found) = (self.varying_columns(), self.census.size());
        let cause = format!(
            "{count} components in {columns} columns need at least {} rows, but there are {found}",
            count + columns
        );
        Err(Error::new(ErrorKind::TooFewRows, cause))
    }

    pub fn screen(&self) -> Option<&Screen> {
        self.screen.as_ref()
    }

    pub fn set_screen(&mut self, screen: Option<Screen>) {
        (self.screen, self.whole) = (screen, None);
        self.stages.clear();
    }

    pub(super) fn set_far_rows(&mut self, far_rows: Vec<FarRow>) {
        self.far_rows = far_rows;
        self.stages.clear();
    }

    /// A pass under the screen.
    pub fn run(&mut self, pass: Pass) -> Result<Summary> {
        self.source.run(&pass.screened(self.screen.clone()), self.control)
    }

    pub(super) fn report(&self, share: f64, stage: &'static str) -> Result<()> {
        self.control.report(self.progress.0 + share * (self.progress.1 - self.progress.0), stage)
    }

    /// The sizes of the samples on which `count` components are searched for, one after another.
    pub fn stage_sizes(&self, count: usize) -> Vec<usize> {
        let columns = self.source.columns();
        let most = (SAMPLE_ELEMENTS / columns).max(4 * (columns + count));
        let doublings =
            (ROWS_PER_DIMENSION * (columns + count)).div_ceil(FIRST_ROWS).next_power_of_two();
        let first = (FIRST_ROWS * doublings).min(most);
        let last = LAST_ROWS.max(STAGE_GROWTH * first).min(most).min(self.census.used_rows);
        let mut sizes = Vec::new();
        let mut size = first;
        // A sample of more than half the next one would save nothing.
        while 2 * size < last {
            sizes.push(size);
            size *= STAGE_GROWTH;
        }
        sizes.push(last);
        sizes
    }

    /// A sample of about `size` rows under the screen.
    pub fn stage(&mut self, size: usize) -> Result<Rc<Stage>> {
        if let Some((_, stage)) = self.stages.iter().find(|(known, _)| *known == size) {
            return Ok(stage.clone());
        }
        let complete = size >= self.census.used_rows;
        let width = self.source.columns() + 2;
        let doubles = width * (SAMPLE_COPIES * size + SQUARES_HELD * width);
        limits::require_workspace(doubles as f64, "the search")?;
        let mut sample = self.source.draw(&self.census, size, self.sample_seed, self.control)?;
        for row in self.far_rows.iter().filter(|_| !complete) {
            sample.push(row.values.iter().copied(), row.weight)?;
        }
        let rows = Whitened::new(sample, self.screen.as_ref(), &self.census, self.control)?;
        let stage = Rc::new(Stage { columns: Columns::new(&rows.frame), rows, complete });
        self.stages.push((size, stage.clone()));
        Ok(stage)
    }

    pub(super) fn first_stage(&mut self, count: usize) -> Result<Rc<Stage>> {
        self.stage(self.stage_sizes(count)[0])
    }

    /// The rows that a sample is worth.
    pub(super) fn worth(&self, stage: &Stage) -> f64 {
        if stage.complete { self.census.size() } else { stage.rows.rows() as f64 }
    }

    /// How often all the rows have been read, in the source or in a sample that holds them all.
    pub fn passes(&self) -> usize {
        self.source.passes() + self.held_passes
    }

    /// The rows of the largest sample so far.
    pub(super) fn sampled_rows(&self) -> usize {
        self.stages.iter().map(|&(size, _)| size).max().unwrap_or(0)
    }
}

impl Stage {
    /// The numbers of distinct rows, up to `most` of them.
    pub fn distinct_rows(&self, most: usize) -> Vec<usize> {
        let (sample, mut distinct) = (&self.rows.sample, Vec::new());
        for row in 0..sample.rows() {
            if distinct.len() == most {
                break;
            }
            if distinct.iter().all(|&known| sample.row(known) != sample.row(row)) {
                distinct.push(row);
            }
        }
        distinct
    }
}
