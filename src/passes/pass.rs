//! One pass, and how it runs over a block of rows in memory.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::{Screen, TILE_ROWS, Tally, Task, TileReader};
use crate::base::{Control, Result, limits};
use crate::kernels::PlaneBuffer;
use crate::kernels::threads::for_each_chunk;
use crate::samples::{Samples, Units};

/// The multiply-adds that reading one element is worth.
const LOAD_COST: usize = 12;
/// A block is cut into about this many chunks, so that threads finish together,
const CHUNKS: usize = 32;
/// of this many tiles: enough to hide a chunk's own sums, few enough to cancel soon.
const CHUNK_TILES: Range<usize> = 4..64;
/// Tasks with more sums than this go to different chunks, which bounds each thread's memory.
pub const CHUNK_SUMS: usize = 1 << 19;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Pass {
    /// The tasks see the rows in these units.
    pub units: Units,
    pub screen: Option<Screen>,
    pub tasks: Vec<Task>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Summary {
    pub rows: usize,
    /// The rows that have weight after the screen, and that weight.
    pub used_rows: usize,
    pub weight: f64,
    /// Those of each task.
    pub sums: Vec<Vec<f64>>,
    pub tally: Tally,
}

impl Pass {
    pub fn new(units: Units, task: impl Into<Task>) -> Self {
        Self { units, screen: None, tasks: vec![task.into()] }
    }

    pub fn and(mut self, task: impl Into<Task>) -> Self {
        self.tasks.push(task.into());
        self
    }

    pub fn screened(self, screen: Option<Screen>) -> Self {
        Self { screen, ..self }
    }

    /// The summary of no rows, for some of the tasks.
    fn blank_for(&self, tasks: Range<usize>) -> Result<Summary> {
        let blank = |task: &Task| {
            limits::filled(task.sums().count(self.units.columns()), task.sums().neutral())
        };
        let sums = self.tasks[tasks].iter().map(blank).collect::<Result<_>>()?;
        Ok(Summary { rows: 0, used_rows: 0, weight: 0.0, sums, tally: Tally::default() })
    }

    pub(super) fn blank(&self) -> Result<Summary> {
        self.blank_for(0..self.tasks.len())
    }

    /// Adds a summary of the tasks from `first` on. The one that starts at 0 counts the rows.
    pub(super) fn merge(&self, summary: &mut Summary, first: usize, later: Summary) {
        for (index, later) in (first..self.tasks.len()).zip(&later.sums) {
            self.tasks[index].sums().merge(&mut summary.sums[index], later);
        }
        if first == 0 {
            summary.rows += later.rows;
            summary.used_rows += later.used_rows;
            summary.weight += later.weight;
            summary.tally.merge(later.tally);
        }
    }

    /// Runs of tasks that share one reading of the rows.
    fn groups(&self) -> Vec<Range<usize>> {
        let (mut groups, mut first, mut count) = (Vec::new(), 0, 0);
        for (index, task) in self.tasks.iter().enumerate() {
            if count >= CHUNK_SUMS {
                groups.push(first..index);
                (first, count) = (index, 0);
            }
            count += task.sums().count(self.units.columns());
        }
        groups.push(first..self.tasks.len());
        groups
    }

    /// Adds a block of rows that follows those which `summary` has seen.
    pub(super) fn add(
        &self,
        samples: Samples,
        summary: &mut Summary,
        control: &Control,
    ) -> Result<()> {
        let (isa, rows, columns, earlier) =
            (control.isa, samples.rows(), samples.columns(), summary.rows);
        let tasks = || self.tasks.iter().map(Task::sums);
        let planes = tasks().map(|task| task.scratch_planes(columns)).max().unwrap_or(0);
        let cost = LOAD_COST * columns
            + self.screen.as_ref().map_or(0, Screen::cost)
            + tasks().map(|task| task.cost(columns)).sum::<usize>();
        let tiles = (rows / TILE_ROWS / CHUNKS).clamp(CHUNK_TILES.start, CHUNK_TILES.end);
        let (chunk_rows, groups) = (tiles * TILE_ROWS, self.groups());
        let scratch = || {
            let reader = TileReader::new(isa, &self.units, self.screen.as_ref(), rows)?;
            Ok((reader, PlaneBuffer::new(planes, rows.min(TILE_ROWS))?))
        };
        let work = |(reader, scratch): &mut (TileReader, PlaneBuffer), chunk: usize| {
            let (group, start) =
                (groups[chunk % groups.len()].clone(), chunk / groups.len() * chunk_rows);
            let mut part = self.blank_for(group.clone())?;
            for first in (start..rows.min(start + chunk_rows)).step_by(TILE_ROWS) {
                let block = samples.slice(first..rows.min(first + TILE_ROWS));
                let tile = reader.read(block, earlier + first, &mut part.tally)?;
                let (weight, used_rows) = tile.totals();
                (part.rows, part.used_rows) = (part.rows + tile.rows, part.used_rows + used_rows);
                part.weight += weight;
                for (task, sums) in self.tasks[group.clone()].iter().zip(&mut part.sums) {
                    let planes = task.sums().scratch_planes(columns);
                    task.sums().add(
                        isa,
                        &tile,
                        scratch.planes_mut(tile.rows).split(planes).0,
                        sums,
                    );
                }
            }
            Ok((group.start, part))
        };
        let chunks = rows.div_ceil(chunk_rows) * groups.len();
        let merge = |(first, part)| self.merge(summary, first, part);
        for_each_chunk(control, chunks, rows as f64 * cost as f64, scratch, work, merge)
    }
}
