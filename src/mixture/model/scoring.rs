//! The one routine that scores rows, for frames and for threads alike. It does not allocate.
//!
//! With the whitened row y and means m_j, the logit of component j is its log joint density,
//! prior_j − |y − m_j|²/2. The term |y|²/2 is common to all components, and what remains is linear
//! in the row. So labels and posteriors cost dim·count for each row, and only densities need y.

use super::destination::Destination;
use super::whitening::Whitening;
use super::{Background, Parameters};
use crate::base::isa::Isa;
use crate::base::{Matrix, Numbering, Vector};
use crate::kernels::{PlanesMut, add_squares, combine, largest, padded, softmax, vectorised};
use crate::linalg::multiply;
use crate::samples::{Samples, Units};

/// The linear form cancels |m|² against itself. Up to this size that leaves 1e-8 in a logit;
/// beyond it, distances are taken directly.
const MAX_LINEAR_SQUARE: f64 = 1e8;
/// A row beyond this many deviations is drawn in to here, so that no square overflows.
const FARTHEST: f64 = 1e100;
/// Each row's largest logit, and one more number.
const SPARE_PLANES: usize = 2;

#[derive(Clone, Copy)]
pub enum Task<'a> {
    Labels(Numbering),
    Posteriors,
    LogDensities,
    Denoised,
    /// An affine map of the scaled row, with one column and one offset for each output.
    Projection(&'a Matrix, &'a Vector),
}

#[derive(Clone, Debug)]
pub struct Scoring {
    /// The widest instruction set, found here so that a frame need not look.
    pub isa: Isa,
    pub whitening: Whitening,
    /// The whitened means.
    pub centres: Matrix,
    /// The logarithm of each weight times the peak of the noise density.
    priors: Vector,
    /// The logits' slopes and offsets, unless the means are too far apart for them.
    linear: Option<(Matrix, Vector)>,
    /// The means less the whitening's shift, one in each row.
    signals: Matrix,
    background_logit: Option<f64>,
}

impl Scoring {
    pub fn new(parameters: &Parameters, whitening: Whitening) -> Self {
        let centres = whitening.apply(&parameters.means);
        let priors = parameters.weights.map(|weight| weight.ln() + whitening.log_peak);
        let squares = Vector::from_fn(priors.len(), |j, _| centres.column(j).norm_squared());
        let linear = (squares.max() <= MAX_LINEAR_SQUARE)
            .then(|| (multiply(&whitening.axes, &centres), &priors - squares / 2.0));
        let signals =
            parameters.means.map_with_location(|i, _, mean| mean - whitening.units.shift[i]);
        let background_logit = parameters.background.map(Background::logit);
        let (isa, signals) = (Isa::new(), signals.transpose());
        Self { isa, whitening, centres, priors, linear, signals, background_logit }
    }

    /// The planes of scratch that [`Self::score`] needs.
    pub fn planes(&self, task: Task) -> usize {
        self.signals.ncols() + self.whitened_planes(task) + self.logit_planes(task) + SPARE_PLANES
    }

    /// In multiply-adds. Reading, writing or exponentiating a number counts as a few dozen.
    pub fn cost_per_row(&self, task: Task) -> f64 {
        let outputs = self.whitened_planes(task) + self.logit_planes(task);
        (self.signals.ncols() * outputs + 16 * self.planes(task)) as f64
    }

    fn with_background(&self, task: Task) -> Option<f64> {
        self.background_logit.filter(|_| !matches!(task, Task::Denoised | Task::Projection(..)))
    }

    fn needs_density(&self, task: Task) -> bool {
        matches!(task, Task::LogDensities) || self.with_background(task).is_some()
    }

    fn whitened_planes(&self, task: Task) -> usize {
        let needed = self.linear.is_none() || self.needs_density(task);
        if needed { self.whitening.rank() } else { 0 }
    }

    fn logit_planes(&self, task: Task) -> usize {
        self.priors.len() + usize::from(self.with_background(task).is_some())
    }

    /// Works through `samples` in tiles as long as the planes of `scratch`.
    pub fn score(
        &self,
        isa: Isa,
        task: Task,
        samples: Samples,
        mut scratch: PlanesMut,
        out: &mut Destination,
    ) {
        let tile_rows = scratch.rows();
        for start in (0..samples.rows()).step_by(tile_rows) {
            let rows = start..samples.rows().min(start + tile_rows);
            let tile = samples.slice(rows.clone());
            let scratch = scratch.as_mut().slice(0..padded(rows.len()).min(tile_rows));
            let (mut input, rest) = scratch.split(samples.columns());
            let (white, rest) = rest.split(self.whitened_planes(task));
            let (mut logits, spare) = rest.split(self.logit_planes(task));
            let ([top, spare], _) = spare.take();

            let finite = self.load(isa, tile, input.as_mut(), spare);
            if !matches!(task, Task::Projection(..)) {
                self.logits(isa, task, input.as_mut(), white, logits.as_mut(), spare);
            }
            let mut result = match task {
                Task::Labels(numbering) => {
                    largest(isa, logits.as_ref(), top, spare);
                    write_labels(isa, spare, numbering.first, out.labels_of(rows.clone()));
                    logits.split(0).0
                }
                Task::Posteriors => {
                    softmax(isa, logits.as_mut(), &[], top, spare);
                    logits
                }
                Task::LogDensities => {
                    softmax(isa, logits, &[], top, spare);
                    top.iter_mut().zip(spare).for_each(|(top, log_mass)| *top += *log_mass);
                    PlanesMut::single(top)
                }
                Task::Denoised => {
                    softmax(isa, logits.as_mut(), &[], top, spare);
                    let (signals, shift) =
                        (self.signals.as_slice(), self.whitening.units.shift.as_slice());
                    combine(isa, logits.as_ref(), signals, shift, input.as_mut());
                    input
                }
                Task::Projection(slopes, offsets) => {
                    let mut projected = logits.split(offsets.len()).0;
                    let (slopes, offsets) = (slopes.as_slice(), offsets.as_slice());
                    combine(isa, input.as_ref(), slopes, offsets, projected.as_mut());
                    projected
                }
            };
            if !finite {
                mark_missing(task, tile, result.as_mut(), out.labels_of(rows.clone()));
            }
            out.write(rows, result.as_ref());
        }
    }

    /// Leaves finite numbers of a safe size in `input`, and says whether all the rows were finite.
    fn load(&self, isa: Isa, tile: Samples, mut input: PlanesMut, squares: &mut [f64]) -> bool {
        let Units { shift, scale } = &self.whitening.units;
        let finite = tile.load(isa, shift, scale, input.as_mut());
        squares.fill(0.0);
        add_squares(isa, input.as_ref(), squares);
        let is_safe = |square: f64| square <= FARTHEST * FARTHEST;
        if !squares.iter().fold(true, |safe, &square| safe & is_safe(square)) {
            let unsafe_rows = (0..tile.rows()).filter(|&row| !is_safe(squares[row]));
            unsafe_rows.for_each(|row| draw_in(&mut input, row));
        }
        finite
    }

    /// The log joint densities, or only their differences if `task` needs no more.
    fn logits(
        &self,
        isa: Isa,
        task: Task,
        input: PlanesMut,
        mut white: PlanesMut,
        logits: PlanesMut,
        squares: &mut [f64],
    ) {
        let (mut logits, mut background) = logits.split(self.priors.len());
        if let Some(logit) = self.with_background(task) {
            background.plane(0).fill(logit);
        }
        if white.count() > 0 {
            combine(isa, input.as_ref(), self.whitening.axes.as_slice(), &[], white.as_mut());
        }
        let Some((slopes, offsets)) = &self.linear else {
            return vectorised(
                isa,
                #[inline(always)]
                || self.logits_by_distance(white, logits),
            );
        };
        combine(isa, input.as_ref(), slopes.as_slice(), offsets.as_slice(), logits.as_mut());
        if self.needs_density(task) {
            squares.fill(0.0);
            add_squares(isa, white.as_ref(), squares);
            for j in 0..logits.count() {
                logits.plane(j).iter_mut().zip(&*squares).for_each(|(logit, y)| *logit -= y / 2.0);
            }
        }
    }

    #[inline(always)]
    fn logits_by_distance(&self, mut white: PlanesMut, mut logits: PlanesMut) {
        for (j, &prior) in self.priors.iter().enumerate() {
            let logits = logits.plane(j);
            logits.fill(prior);
            for (axis, &mean) in self.centres.column(j).iter().enumerate() {
                for (logit, y) in logits.iter_mut().zip(&*white.plane(axis)) {
                    *logit -= (y - mean) * (y - mean) / 2.0;
                }
            }
        }
    }
}

/// Keeps the row's direction. NaN becomes 0; the results of such a row are replaced later.
#[cold]
fn draw_in(input: &mut PlanesMut, row: usize) {
    let mut size = FARTHEST;
    for column in 0..input.count() {
        let value = &mut input.plane(column)[row];
        *value = if value.is_nan() { 0.0 } else { value.clamp(f64::MIN, f64::MAX) };
        size = size.max(value.abs());
    }
    (0..input.count()).for_each(|column| input.plane(column)[row] *= FARTHEST / size);
}

#[cold]
fn mark_missing(task: Task, tile: Samples, mut result: PlanesMut, labels: &mut [i32]) {
    for row in (0..tile.rows()).filter(|&row| !tile.row_is_finite(row)) {
        (0..result.count()).for_each(|column| result.plane(column)[row] = f64::NAN);
        if let Task::Labels(numbering) = task {
            labels[row] = numbering.missing;
        }
    }
}

fn write_labels(isa: Isa, indices: &[f64], first: i32, labels: &mut [i32]) {
    // Adding this leaves an integer in the lowest bits. A cast saturates, and is not vectorised.
    const ROUNDER: f64 = (1u64 << 52) as f64;
    vectorised(
        isa,
        #[inline(always)]
        || {
            for (label, index) in labels.iter_mut().zip(indices) {
                *label = (index + ROUNDER).to_bits() as i32 + first;
            }
        },
    );
}
