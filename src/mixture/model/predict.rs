//! Per-row results: on threads for many rows, or as a frame inside a real-time callback.

use std::ops::Range;

use super::Mixture;
use super::destination::{Destination, Order};
use super::scoring::Task;
use crate::base::isa::Isa;
use crate::base::limits::{MAX_COLUMNS, MAX_COUNT};
use crate::base::{Control, Numbering, Options, Result};
use crate::kernels::{LANES, PlaneBuffer, PlanesMut, padded};
use crate::linalg::multiply;
use crate::samples::Samples;

/// A tile of this many numbers stays in the nearest cache.
const TILE_NUMBERS: usize = 3072;
/// The rows of one block of the product kernel.
const MIN_TILE_ROWS: usize = 32;
const MAX_TILE_ROWS: usize = 256;
/// A frame clears its scratch, so it takes the smallest of three sizes that will do. The largest,
/// 40 KiB, holds one row of the largest mixture.
const SMALL_FRAME: usize = 256;
const MIDDLE_FRAME: usize = 1536;
const LARGE_FRAME: usize = 2 * MAX_COLUMNS + MAX_COUNT + LANES;

/// What to compute for each row, and where to put it. A slice may be longer than is needed.
///
/// A row that holds NaN or infinity gets the missing label, and NaN for any other result.
pub enum Output<'a> {
    /// The most probable class: a component, from 0 unless the options say 1, or the background,
    /// which comes last.
    Labels(&'a mut [i32]),
    /// `classes()` columns.
    Posteriors(&'a mut [f64], Order),
    LogDensities(&'a mut [f64]),
    /// E[Z | X], given that the row is not from the background: `dim()` columns.
    Denoised(&'a mut [f64], Order),
}

#[repr(align(64))]
struct Aligned<T>(T);

impl Mixture {
    /// Row weights play no part.
    pub fn predict(&self, samples: &Samples, output: Output, options: &Options) -> Result<()> {
        let (task, destination) = self.prepare(samples, output, options.numbering)?;
        self.score_on_threads(task, samples, destination, options)
    }

    /// As [`Self::predict`], without allocations, locks or threads. Only a refusal allocates, for
    /// its message.
    pub fn frame(&self, samples: &Samples, output: Output) -> Result<()> {
        let (task, mut destination) = self.prepare(samples, output, Numbering::default())?;
        let planes = self.scoring.planes(task);
        let rows = tile_rows(planes, samples.rows());
        let score = match planes * rows {
            size if size <= SMALL_FRAME => Self::score_on_stack::<SMALL_FRAME>,
            size if size <= MIDDLE_FRAME => Self::score_on_stack::<MIDDLE_FRAME>,
            _ => Self::score_on_stack::<LARGE_FRAME>,
        };
        score(self, task, samples, rows, &mut destination);
        Ok(())
    }

    /// The rows' coordinates along the [`discriminant`](Self::discriminant) axes:
    /// `discriminant_dim()` columns.
    pub fn project(
        &self,
        samples: &Samples,
        out: &mut [f64],
        order: Order,
        options: &Options,
    ) -> Result<()> {
        self.check_columns(samples.columns(), "the samples")?;
        let destination =
            Destination::numbers(out, samples.rows(), self.discriminant_dim(), order)?;
        let (rotation, _) = self.discriminant_rotation()?;
        let slopes = multiply(&self.whitening().axes, &rotation);
        let offsets = -rotation.tr_mul(&(&self.scoring.centres * self.shares()));
        self.score_on_threads(Task::Projection(&slopes, &offsets), samples, destination, options)
    }

    fn prepare<'a>(
        &self,
        samples: &Samples,
        output: Output<'a>,
        numbering: Numbering,
    ) -> Result<(Task<'static>, Destination<'a>)> {
        self.check_columns(samples.columns(), "the samples")?;
        let numbers = |out, width, order| Destination::numbers(out, samples.rows(), width, order);
        Ok(match output {
            Output::Labels(out) => {
                (Task::Labels(numbering), numbers(&mut [], 0, Order::RowMajor)?.with_labels(out)?)
            }
            Output::Posteriors(out, order) => {
                (Task::Posteriors, numbers(out, self.classes(), order)?)
            }
            Output::LogDensities(out) => (Task::LogDensities, numbers(out, 1, Order::RowMajor)?),
            Output::Denoised(out, order) => (Task::Denoised, numbers(out, self.dim(), order)?),
        })
    }

    fn score_on_threads(
        &self,
        task: Task,
        samples: &Samples,
        destination: Destination,
        options: &Options,
    ) -> Result<()> {
        let (isa, planes) = (options.isa, self.scoring.planes(task));
        let rows = tile_rows(planes, samples.rows());
        let fill = |buffer: &mut PlaneBuffer, part: Range<usize>, out: &mut Destination| {
            self.scoring.score(isa, task, samples.slice(part), buffer.planes_mut(rows), out);
        };
        let (cost, scratch) = (self.scoring.cost_per_row(task), || PlaneBuffer::new(planes, rows));
        destination.fill_in_parts(&Control::new(options), cost, scratch, fill)
    }

    /// Not inlined, so that a small frame does not pay for the stack of a large one.
    #[inline(never)]
    fn score_on_stack<const NUMBERS: usize>(
        &self,
        task: Task,
        samples: &Samples,
        wanted_rows: usize,
        out: &mut Destination,
    ) {
        let mut scratch = Aligned([0.0; NUMBERS]);
        let planes = self.scoring.planes(task);
        let (isa, rows) = match wanted_rows.min(NUMBERS / planes) {
            few @ ..LANES => (Isa::Scalar, few),
            rows => (self.scoring.isa, rows / LANES * LANES),
        };
        let scratch = PlanesMut::new(&mut scratch.0, rows, planes, rows);
        self.scoring.score(isa, task, *samples, scratch, out);
    }
}

fn tile_rows(planes: usize, rows: usize) -> usize {
    let fitting = TILE_NUMBERS / planes / MIN_TILE_ROWS * MIN_TILE_ROWS;
    padded(rows.clamp(1, fitting.clamp(MIN_TILE_ROWS, MAX_TILE_ROWS)))
}
