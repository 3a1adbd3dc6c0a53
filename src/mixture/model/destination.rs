//! The caller's memory for per-row results, and its division among threads.

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use crate::base::{Control, Error, ErrorKind, Result, limits};
use crate::kernels::threads::for_each_chunk;
use crate::kernels::{LANES, Planes};

/// Every part of a divided destination starts at a multiple of this many rows.
pub const PART_ALIGNMENT: usize = 256;
/// Multiply-adds in a part: enough to hide the hand-over, few enough to cancel promptly.
const WORK_PER_PART: f64 = 2e6;
/// Keeps the list of parts from growing with the rows.
const MAX_PARTS: usize = 1024;

/// How a matrix with one row for each input row lies in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    RowMajor,
    ColumnMajor,
}

/// Room for `width` numbers a row, for a label a row, or for both.
pub struct Destination<'a> {
    rows: usize,
    width: usize,
    numbers: Numbers<'a>,
    /// Empty if no labels are wanted.
    labels: &'a mut [i32],
}

enum Numbers<'a> {
    Rows(&'a mut [f64]),
    Columns(&'a mut [f64]),
    /// Some of the rows of each column.
    Pieces(Vec<&'a mut [f64]>),
}

impl<'a> Destination<'a> {
    pub fn numbers(out: &'a mut [f64], rows: usize, width: usize, order: Order) -> Result<Self> {
        let out = leading(out, rows.saturating_mul(width))?;
        let numbers = match order {
            Order::RowMajor if width > 1 => Numbers::Rows(out),
            _ => Numbers::Columns(out),
        };
        Ok(Self { rows, width, numbers, labels: &mut [] })
    }

    pub fn with_labels(self, labels: &'a mut [i32]) -> Result<Self> {
        Ok(Self { labels: leading(labels, self.rows)?, ..self })
    }

    /// Stores the leading rows of `planes`, one plane for each column, as the rows `rows`.
    pub fn write(&mut self, rows: Range<usize>, planes: Planes) {
        let (width, planes) = (self.width, planes.slice(0..rows.len()));
        match &mut self.numbers {
            Numbers::Rows(out) => {
                interleave(planes, &mut out[rows.start * width..rows.end * width]);
            }
            Numbers::Columns(out) => (0..width).for_each(|column| {
                out[column * self.rows..][rows.clone()].copy_from_slice(planes.plane(column));
            }),
            Numbers::Pieces(pieces) => pieces.iter_mut().enumerate().for_each(|(column, piece)| {
                piece[rows.clone()].copy_from_slice(planes.plane(column));
            }),
        }
    }

    /// Empty if no labels are wanted.
    pub fn labels_of(&mut self, rows: Range<usize>) -> &mut [i32] {
        self.labels.get_mut(rows).unwrap_or_default()
    }

    /// Calls `fill` on threads with parts of this destination and the rows that each stands for.
    /// Within a part, rows count from 0.
    pub fn fill_in_parts<Scratch>(
        self,
        control: &Control,
        cost_per_row: f64,
        scratch: impl Fn() -> Result<Scratch> + Sync,
        fill: impl Fn(&mut Scratch, Range<usize>, &mut Destination) + Sync,
    ) -> Result<()> {
        control.report(0.0, "working through the rows")?;
        let rows = self.rows;
        let part_rows = ((WORK_PER_PART / cost_per_row) as usize).max(rows.div_ceil(MAX_PARTS));
        let part_rows = part_rows.max(1).next_multiple_of(PART_ALIGNMENT);
        let parts = self.divided(part_rows)?;
        let work = |scratch: &mut Scratch, index: usize| {
            let part = &mut *parts[index].lock().unwrap_or_else(PoisonError::into_inner);
            let first = index * part_rows;
            fill(scratch, first..first + part.rows, part);
            Ok(())
        };
        for_each_chunk(control, parts.len(), rows as f64 * cost_per_row, scratch, work, drop)
    }

    /// Each lock is taken once, by the thread that fills the part.
    fn divided(mut self, part_rows: usize) -> Result<Vec<Mutex<Self>>> {
        let mut parts = limits::reserved(self.rows.div_ceil(part_rows).max(1))?;
        while self.rows > part_rows {
            parts.push(Mutex::new(self.split_off(part_rows)?));
        }
        parts.push(Mutex::new(self));
        Ok(parts)
    }

    /// Takes the first `rows` rows away.
    fn split_off(&mut self, rows: usize) -> Result<Self> {
        let numbers = match &mut self.numbers {
            Numbers::Rows(out) => Numbers::Rows(front(out, rows * self.width)),
            Numbers::Columns(out) => {
                self.numbers = Numbers::Pieces(std::mem::take(out).chunks_mut(self.rows).collect());
                return self.split_off(rows);
            }
            Numbers::Pieces(pieces) => {
                let mut fronts = limits::reserved(pieces.len())?;
                fronts.extend(pieces.iter_mut().map(|piece| front(piece, rows)));
                Numbers::Pieces(fronts)
            }
        };
        self.rows -= rows;
        Ok(Self { rows, width: self.width, numbers, labels: front(&mut self.labels, rows) })
    }
}

/// Writes a few rows at a time, so that each cache line of `out` is filled at one visit.
fn interleave(planes: Planes, out: &mut [f64]) {
    let width = planes.count();
    for (block, out) in out.chunks_mut(LANES * width).enumerate() {
        let first = block * LANES;
        for column in 0..width {
            let values = &planes.plane(column)[first..];
            match values.first_chunk::<LANES>() {
                // A length that is known unrolls the loop.
                Some(values) => scatter(values, &mut out[column..], width),
                None => scatter(values, &mut out[column..], width),
            }
        }
    }
}

#[inline(always)]
fn scatter(values: &[f64], out: &mut [f64], stride: usize) {
    values.iter().enumerate().for_each(|(row, &value)| out[row * stride] = value);
}

/// Takes up to `len` elements off the front.
fn front<'a, T>(slice: &mut &'a mut [T], len: usize) -> &'a mut [T] {
    slice.split_off_mut(..len).unwrap_or_else(|| std::mem::take(slice))
}

fn leading<T>(out: &mut [T], needed: usize) -> Result<&mut [T]> {
    let capacity = out.len();
    out.get_mut(..needed).ok_or_else(|| {
        let cause = format!("the output holds {capacity} elements, but {needed} are needed");
        Error::new(ErrorKind::ShortBuffer, cause)
    })
}
