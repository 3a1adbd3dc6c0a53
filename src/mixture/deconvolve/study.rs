//! One start taken to a judged estimate, on the sample or on all the rows.

use std::f64::consts::TAU;
use std::rc::Rc;

use nalgebra::Complex;

use super::across::Across;
use super::equations::{Equations, WorkingNoise};
use super::frequencies;
use super::repair::repaired;
use super::signal::Signal;
use super::solution::Solution;
use super::span::Span;
use super::tuning::*;
use super::verdict::Verdict;
use crate::base::{Matrix, Result, Vector};
use crate::linalg::{multiply, transposed};
use crate::mixture::gaussian::{Rows, Stage};
use crate::moments::CentralSums;
use crate::passes::phases::Phases;
use crate::passes::{CHUNK_SUMS, Pass, SecondProducts, Source, Summary, Task, ThirdProducts};
use crate::tensor::Tensor;

/// The rows of one call, and what is known of them. Signals are in the frame of the sample.
pub struct Study<'a, 's> {
    pub rows: Rows<'a, 's>,
    pub stage: Rc<Stage>,
    /// Known after the first pass over all the rows.
    pub totals: Option<Totals>,
    /// Passes for the phases that may still be made. One is made in any case.
    pub passes_left: usize,
}

pub struct Totals {
    pub covariance: Matrix,
    pub weight: f64,
    pub aside_weight: f64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    /// Enough to tell a good start from a bad one.
    Sample,
    All,
}

pub struct Estimate {
    pub signal: Signal,
    pub span: Span,
    pub across: Across,
    pub verdict: Verdict,
    pub equations: usize,
    pub reach: Reach,
    /// A start that may do better, if this does not fit.
    pub repaired: Option<Signal>,
}

impl Estimate {
    pub fn fits(&self) -> bool {
        self.verdict.test.passes()
    }

    pub fn is_determined(&self) -> bool {
        self.verdict.doubt.is_none()
    }

    pub fn is_sound(&self) -> bool {
        self.fits() && self.is_determined()
    }

    /// The largest distance from a centre of either to the nearest of the other, in noise deviations.
    pub fn distance_to(&self, other: &Signal) -> f64 {
        let one_way = |from: &Matrix, to: &Matrix| {
            let gaps = |j| to.map_with_location(|i, _, x| x - from[(i, j)]);
            let nearest = |j| lengths(&self.span, &gaps(j)).fold(f64::INFINITY, f64::min);
            (0..from.ncols()).map(nearest).fold(0.0, f64::max)
        };
        let own = &self.signal.centres;
        one_way(own, &other.centres).max(one_way(&other.centres, own))
    }
}

/// In noise deviations. Outside the span the rows are only noise, which is white in the frame.
fn lengths(span: &Span, vectors: &Matrix) -> impl Iterator<Item = f64> + use<> {
    let (inside, outside) = (multiply(transposed(&span.onto), vectors), span.across(vectors));
    (0..vectors.ncols()).map(move |j| inside.column(j).norm().hypot(outside.column(j).norm()))
}

/// More equations bring the precision nearer to that of labels, at a cost that grows as their cube.
pub fn equation_count(count: usize, dim: usize, reach: Reach) -> usize {
    let (few, affordable) = match reach {
        Reach::Sample => SAMPLE_EQUATIONS,
        Reach::All => FINAL_EQUATIONS,
    };
    let unknowns = count * (dim + 1);
    (few * unknowns).max(LEAST_EQUATIONS).min(affordable).max(LEAST_PER_UNKNOWN * unknowns)
}

impl<'a, 's> Study<'a, 's> {
    /// Sets glitches aside and draws the sample.
    pub fn new(mut rows: Rows<'a, 's>, count: usize, most_passes: usize) -> Result<Self> {
        rows.set_aside_gross(count)?;
        let columns = rows.source.columns();
        let size = SAMPLE_ROWS.max(ROWS_PER_COLUMN * columns).min(SAMPLE_ELEMENTS / columns);
        let stage = rows.stage(size.min(rows.census.used_rows))?;
        Ok(Self { rows, stage, totals: None, passes_left: most_passes })
    }

    /// The rows that the sample, or all the data, are worth.
    pub fn size(&self, reach: Reach) -> f64 {
        match reach {
            Reach::Sample if !self.stage.complete => self.stage.rows.rows() as f64,
            _ => self.rows.census.size(),
        }
    }

    pub fn must_stop(&self) -> bool {
        self.passes_left == 0 || self.rows.control.out_of_time()
    }

    /// Solves the phase equations, and again with a new span and frequencies while that moves far.
    pub fn refine(&mut self, signal: Signal, reach: Reach) -> Result<Estimate> {
        self.refine_allowing(signal, reach, 0.0)
    }

    /// On the sample, with weights that expect a strong skew.
    pub fn refine_under_skew(&mut self, signal: Signal) -> Result<Estimate> {
        self.refine_allowing(signal, Reach::Sample, self.size(Reach::Sample) / SKEW_OF_ROWS)
    }

    /// With weights that allow for noise of some [`WorkingNoise::asymmetry`].
    pub fn refine_allowing(
        &mut self,
        mut signal: Signal,
        reach: Reach,
        asymmetry: f64,
    ) -> Result<Estimate> {
        let (control, rows, sampled) =
            (self.rows.control, self.size(reach), self.size(Reach::Sample));
        let mut rounds = if reach == Reach::All { FINAL_ROUNDS } else { SAMPLE_ROUNDS };
        loop {
            let span = Span::new(&self.stage.rows, &signal, control.isa)?;
            let inside = signal.along(&span.onto);
            let count = equation_count(inside.count(), inside.dim(), reach);
            let frequencies = frequencies::choose(&inside, count, &mut self.rows.random);
            let crossed =
                if span.is_whole() { 0 } else { CROSSED_PER_CENTRE * (inside.count() + 1) };
            let (observed, crossed) =
                self.measure(&span, &frequencies, crossed.min(count), reach)?;
            let equations = Equations::new(
                frequencies,
                observed,
                &inside,
                WorkingNoise { strays: span.strays, asymmetry, ridge: RIDGE + RIDGE_ROWS / rows },
                control,
            )?;
            let inside = equations.solve(inside, rows, control)?;
            let across = Across::new(&span, &equations, &inside, &crossed, control)?;
            let centres = multiply(&span.back, &inside.centres) + &across.offsets;
            let moved = lengths(&span, &(&centres - &signal.centres)).fold(0.0, f64::max);
            signal = Signal { weights: inside.weights.clone(), centres };
            rounds -= 1;
            if moved < SETTLED_MOVE || rounds == 0 || self.must_stop() {
                let solution = Solution::new(&equations, &inside, &span, (rows, sampled), control)?;
                let verdict = Verdict::new(&solution, &across, control)?;
                let lacks = !verdict.test.passes() && asymmetry == 0.0 && signal.count() > 1;
                let repaired = lacks
                    .then(|| repaired(&equations, &span, &inside, &signal, control))
                    .transpose()?;
                let equations = count;
                return Ok(Estimate { signal, span, across, verdict, equations, reach, repaired });
            }
        }
    }

    /// The mean and the third cumulant, in the frame.
    pub fn cumulant(&mut self, reach: Reach) -> Result<(Vector, Tensor)> {
        let (frame, control) = (&self.stage.rows.frame, self.rows.control);
        let parts = ThirdProducts::parts(frame.units.columns(), CHUNK_SUMS);
        let tasks = parts.iter().cloned().map(Task::from).collect();
        let summary = self.run(Pass { units: frame.units.clone(), screen: None, tasks }, reach)?;
        let frame = &self.stage.rows.frame;
        let sums = CentralSums::from_products(frame.units.clone(), &parts, summary)?;
        let basis = frame.whitening.transpose();
        let mean = &basis * (&sums.mean - &frame.centre);
        Ok((mean, sums.third.change_basis(&(basis / sums.weight.cbrt()), control)?))
    }

    fn run(&mut self, pass: Pass, reach: Reach) -> Result<Summary> {
        match reach {
            Reach::Sample => {
                Source::memory(self.stage.rows.sample.view()).run(&pass, self.rows.control)
            }
            Reach::All => {
                self.passes_left = self.passes_left.saturating_sub(1);
                self.rows.run(pass)
            }
        }
    }

    /// One pass: φ_X at the `frequencies`, and the means that [`Across`] needs at the first few.
    fn measure(
        &mut self,
        span: &Span,
        frequencies: &Matrix,
        crossed: usize,
        reach: Reach,
    ) -> Result<(Vec<Complex<f64>>, Matrix)> {
        let frame = &self.stage.rows.frame;
        let axes = frame.with_intercepts(multiply(&frame.whitening, &span.onto));
        let pass =
            Pass::new(frame.units.clone(), Phases { axes, turns: frequencies / TAU, crossed });
        let first = reach == Reach::All && self.totals.is_none();
        let summary = self.run(if first { pass.and(SecondProducts) } else { pass }, reach)?;
        let frame = &self.stage.rows.frame;
        if let Some(products) = summary.sums.get(1) {
            let half = multiply(&SecondProducts::centred(products).1, &frame.whitening);
            let covariance = multiply(transposed(&frame.whitening), &half);
            self.totals = Some(Totals {
                covariance,
                weight: summary.weight,
                aside_weight: summary.tally.aside_weight,
            });
        }
        let (waves, products) = summary.sums[0].split_at(2 * frequencies.ncols());
        let mean = |&[cosine, sine]: &[f64; 2]| Complex::new(cosine, sine) / summary.weight;
        let products = Matrix::from_column_slice(frame.units.columns() + 1, 2 * crossed, products);
        let to_frame = frame.with_intercepts(frame.whitening.clone()) / summary.weight;
        Ok((
            waves.as_chunks().0.iter().map(mean).collect(),
            multiply(transposed(&to_frame), &products),
        ))
    }
}
