//! Where the rows come from.

use super::cluster::{Reply, Request, Workers};
use super::draw::{Drawing, pilot_units};
use super::{Census, Pass, Sample, Summary, Task};
use crate::base::limits::{self, MAX_COLUMNS};
use crate::base::{Control, Error, ErrorKind, Result};
use crate::samples::{Samples, Units};

/// A stream that gives this many empty blocks in a row is taken to be stuck.
const MAX_EMPTY_BLOCKS: usize = 1 << 20;

type NextBlock<'a> = Box<dyn FnMut(usize) -> Result<Option<Samples<'a>>> + 'a>;

enum Rows<'a> {
    Memory(Samples<'a>),
    Stream(NextBlock<'a>),
    Cluster(Workers<'a>),
}

pub struct Source<'a> {
    columns: usize,
    rows: Rows<'a>,
    /// The rows that the first pass saw.
    length: Option<usize>,
    passes: usize,
}

impl<'a> Source<'a> {
    pub fn memory(samples: Samples<'a>) -> Self {
        Self::new(samples.columns(), Rows::Memory(samples))
    }

    /// `next` is asked for block 0, 1, 2, … until it gives `None`, and from 0 again in each pass.
    /// A block is read only until the next call.
    pub fn stream(
        columns: usize,
        next: impl FnMut(usize) -> Result<Option<Samples<'a>>> + 'a,
    ) -> Self {
        Self::new(columns, Rows::Stream(Box::new(next)))
    }

    /// `ask` has every worker [`answer`](super::answer) a request, and returns the replies in a
    /// fixed order.
    pub fn cluster(columns: usize, ask: impl FnMut(&[u8]) -> Result<Vec<Vec<u8>>> + 'a) -> Self {
        Self::new(columns, Rows::Cluster(Workers::new(columns, ask)))
    }

    fn new(columns: usize, rows: Rows<'a>) -> Self {
        Self { columns, rows, length: None, passes: 0 }
    }

    pub fn columns(&self) -> usize {
        self.columns
    }

    /// The columns, refused outside the limits.
    pub fn checked_columns(&self) -> Result<usize> {
        if self.columns == 0 {
            return Err(Error::invalid("the samples need at least one column"));
        }
        limits::at_most(self.columns, MAX_COLUMNS, "the number of columns")
    }

    pub fn is_cluster(&self) -> bool {
        matches!(self.rows, Rows::Cluster(_))
    }

    /// How often all the rows have been read.
    pub fn passes(&self) -> usize {
        self.passes
    }

    pub fn run(&mut self, pass: &Pass, control: &Control) -> Result<Summary> {
        let mut summary = pass.blank()?;
        if let Rows::Cluster(workers) = &mut self.rows {
            for reply in workers.ask(Request::Run(Box::new(pass.clone())), control)? {
                let Reply::Summary(part) = reply else { return Err(Workers::mismatch()) };
                pass.merge(&mut summary, 0, part);
            }
        } else {
            self.for_each_block(control, |block, _| pass.add(block, &mut summary, control))?;
        }
        self.close_pass(&summary)?;
        Ok(summary)
    }

    /// Runs `tasks` in one pass, when nothing is known of the rows: each process picks units from
    /// its first rows. There is one summary for each process whose rows have weight.
    pub fn run_in_own_units(
        &mut self,
        tasks: &[Task],
        control: &Control,
    ) -> Result<Vec<(Units, Summary)>> {
        let mut parts = Vec::new();
        if let Rows::Cluster(workers) = &mut self.rows {
            for reply in workers.ask(Request::RunInOwnUnits(tasks.to_vec()), control)? {
                let Reply::Parts(more) = reply else { return Err(Workers::mismatch()) };
                parts.extend(more);
            }
            return Ok(parts);
        }
        let mut begun: Option<(Pass, Summary)> = None;
        self.for_each_block(control, |block, earlier| {
            if begun.is_none() {
                let Some(units) = pilot_units(block).map_err(|e| e.after_rows(earlier))? else {
                    return block.check_finite().map_err(|e| e.after_rows(earlier));
                };
                let pass = Pass { units, screen: None, tasks: tasks.to_vec() };
                let summary = Summary { rows: earlier, ..pass.blank()? };
                begun = Some((pass, summary));
            }
            begun.iter_mut().try_for_each(|(pass, summary)| pass.add(block, summary, control))
        })?;
        if let Some((pass, summary)) = begun {
            self.close_pass(&summary)?;
            parts.push((pass.units, summary));
        }
        Ok(parts)
    }

    /// About `rows` rows that stand for all, or all that have weight if they are no more.
    pub fn draw(
        &mut self,
        census: &Census,
        rows: usize,
        seed: u64,
        control: &Control,
    ) -> Result<Sample> {
        let spacing = if census.used_rows <= rows { 0.0 } else { census.weight / rows as f64 };
        Ok(self.draw_spaced(spacing, seed, control)?.0)
    }

    /// The sample, and the rows that it was drawn from.
    pub(super) fn draw_spaced(
        &mut self,
        spacing: f64,
        seed: u64,
        control: &Control,
    ) -> Result<(Sample, usize)> {
        let mut drawing = Drawing::new(self.columns, spacing, seed);
        if let Rows::Cluster(workers) = &mut self.rows {
            for reply in workers.ask(Request::Draw { spacing, seed }, control)? {
                let Reply::Sample(part, rows) = reply else { return Err(Workers::mismatch()) };
                drawing.sample.append(&part)?;
                drawing.rows += rows;
            }
        } else {
            self.for_each_block(control, |block, _| drawing.add(block))?;
        }
        self.passes += usize::from(!matches!(self.rows, Rows::Memory(_)));
        self.check_length(drawing.rows).map(|()| (drawing.sample, drawing.rows))
    }

    /// Visits the blocks of this process, each with the number of rows before it.
    fn for_each_block(
        &mut self,
        control: &Control,
        mut visit: impl FnMut(Samples, usize) -> Result<()>,
    ) -> Result<()> {
        let next = match &mut self.rows {
            Rows::Memory(samples) => return visit(*samples, 0),
            Rows::Stream(next) => next,
            Rows::Cluster(_) => unreachable!("a cluster's workers visit their own blocks"),
        };
        let (mut index, mut earlier, mut empty) = (0, 0, 0);
        while let Some(block) = next(index)? {
            if block.columns() != self.columns {
                let (found, wanted) = (block.columns(), self.columns);
                let cause = format!("a block has {found} columns, but the stream has {wanted}");
                return Err(Error::invalid(cause));
            }
            empty = if block.rows() == 0 { empty + 1 } else { 0 };
            if empty > MAX_EMPTY_BLOCKS {
                let cause = format!("the stream gave {MAX_EMPTY_BLOCKS} empty blocks in a row");
                return Err(Error::new(ErrorKind::SourceFailed, cause));
            }
            control.poll()?;
            visit(block, earlier)?;
            (index, earlier) = (index + 1, earlier + block.rows());
        }
        Ok(())
    }

    fn check_length(&mut self, now: usize) -> Result<()> {
        let first = *self.length.get_or_insert(now);
        if first != now {
            let cause = format!(
                "every pass needs the same rows, but the first had {first} and a later one {now}"
            );
            return Err(Error::new(ErrorKind::SourceFailed, cause));
        }
        Ok(())
    }

    fn close_pass(&mut self, summary: &Summary) -> Result<()> {
        self.passes += 1;
        self.check_length(summary.rows)?;
        if !summary.weight.is_finite() {
            return Err(Error::new(ErrorKind::NotFinite, "the sum of the weights overflows"));
        }
        Ok(())
    }
}
