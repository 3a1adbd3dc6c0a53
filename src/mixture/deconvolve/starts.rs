//! Starts of several kinds, made as they are asked for.
//!
//! The Gaussian likelihood is misled in two ways. It spends centres on the far rows of heavy tails,
//! which trimming cures. And it prefers to split noise that has two modes, which the third cumulant
//! does not see.

use super::signal::Signal;
use super::span::upper_quartile;
use super::study::{Reach, Study};
use super::tuning::*;
use crate::base::{Control, Matrix, Result, Vector};
use crate::kernels::add_squares;
use crate::mixture::gaussian::search::{Problem, Start};
use crate::mixture::gaussian::{Classes, Warm, nearest_logits};
use crate::mixture::third_order::{self, LEAST_COUNT};
use crate::moments::{Cloud, Frame, Whitened};
use crate::passes::Sample;
use crate::tensor::Tensor;

pub const TRIMMED: &str = "trimmed";

#[derive(Clone, Copy)]
enum Kind {
    /// A Gaussian fit without the far rows.
    Trimmed,
    /// Algorithm 3.
    ThirdOrder,
    /// A Gaussian fit in the directions in which the rows are skewed.
    SkewSpan,
    /// A Gaussian fit of the whole sample.
    Gaussian,
    /// A few sweeps of k-means.
    Random,
}

/// The kinds are taken in turn.
const KINDS: [Kind; 5] =
    [Kind::Trimmed, Kind::ThirdOrder, Kind::SkewSpan, Kind::Gaussian, Kind::Random];

pub struct Starts {
    waiting: Option<(Signal, &'static str)>,
    count: usize,
    most: usize,
    made: usize,
    repairs: usize,
    turn: usize,
    /// Of the sample.
    cumulant: Option<Tensor>,
    /// The sample without its far rows, if it has any.
    bulk: Option<Whitened>,
}

impl Starts {
    /// `first`, and others with as many centres up to `most` in all.
    pub fn new(first: Signal, origin: &'static str, most: usize) -> Self {
        let (count, waiting) = (first.count(), Some((first, origin)));
        Self {
            waiting,
            repairs: 0,
            count,
            most: if count == 1 { 1 } else { most },
            made: 0,
            turn: 0,
            cumulant: None,
            bulk: None,
        }
    }

    /// Makes this the next start, on top of the others.
    pub fn suggest(&mut self, repaired: Option<Signal>) {
        self.waiting =
            repaired.filter(|_| self.repairs < MOST_REPAIRS).map(|start| (start, "repair"));
        self.repairs += usize::from(self.waiting.is_some());
    }

    pub fn made(&self) -> usize {
        self.made
    }

    pub fn next(&mut self, study: &mut Study) -> Result<Option<(Signal, &'static str)>> {
        if self.made == self.most + self.repairs {
            return Ok(None);
        }
        self.made += 1;
        let mut start = self.waiting.take();
        while start.is_none() {
            start = self.make(KINDS[self.turn % KINDS.len()], study)?;
            self.turn += 1;
        }
        Ok(start)
    }

    /// `None` for a kind that does not apply.
    fn make(&mut self, kind: Kind, study: &mut Study) -> Result<Option<(Signal, &'static str)>> {
        let (count, stage, control) = (self.count, study.stage.clone(), study.rows.control);
        let (cloud, rank) = (&stage.rows, stage.rows.rank());
        let first_round = self.turn < KINDS.len();
        let possible = count <= rank + 1 && study.rows.source.columns() <= MOST_CUMULANT_COLUMNS;
        match kind {
            Kind::Trimmed if first_round => self.bulk = bulk(study)?,
            Kind::ThirdOrder if first_round && possible => {
                self.cumulant = Some(study.cumulant(Reach::Sample)?.1)
            }
            _ => {}
        }
        let random = &mut study.rows.random;
        Ok(Some(match (kind, &self.cumulant) {
            (Kind::Trimmed, _) => {
                let Some(bulk) = &self.bulk else { return Ok(None) };
                let found = Problem::new(bulk, count)?.search(None, random, control)?;
                (moved(signal_of(&found.best.summit.classes), &bulk.frame, &cloud.frame), TRIMMED)
            }
            (Kind::ThirdOrder, Some(cumulant)) if count >= LEAST_COUNT && first_round => {
                let (weights, centres) = third_order::centres(cumulant, count, random, control)?;
                (Signal { weights, centres }, "third_order")
            }
            (Kind::SkewSpan, Some(cumulant)) if count <= rank => {
                let basis = third_order::skew_span(cumulant, count - 1, control)?;
                let inside = cloud.projected(control.isa, &basis)?;
                let found = Problem::new(&inside, count)?.search(None, random, control)?;
                let mut lift = basis.insert_row(0, 0.0).insert_column(0, 0.0);
                lift[(0, 0)] = 1.0;
                let logits = lift * found.best.summit.classes.natural().logits;
                (signal_of(&Classes(cloud.expect(logits, control)?.classes)), "skew_span")
            }
            (Kind::Gaussian, _) => {
                let problem = Problem::new(cloud, count)?.with_columns(&stage.columns);
                let best = match first_round {
                    true => problem.with_effort(SECOND_EFFORT).search(None, random, control)?.best,
                    false => problem.start(Start::Spread, random, control)?,
                };
                (signal_of(&best.summit.classes), "gaussian")
            }
            (Kind::Random, _) => {
                let rows: Vec<_> =
                    (0..count).map(|_| cloud.row(random.below(cloud.rows()))).collect();
                let mut signal =
                    Signal { weights: Vector::zeros(count), centres: Matrix::from_columns(&rows) };
                for _ in 0..RANDOM_SWEEPS {
                    let logits = nearest_logits(&signal.centres, None);
                    signal = signal_of(&Classes(cloud.expect(logits, control)?.classes));
                }
                (signal, "random")
            }
            _ => return Ok(None),
        }))
    }
}

/// The Gaussian fit of a small sample, which is the first start.
pub fn gaussian(study: &mut Study, count: usize) -> Result<Signal> {
    let (guess, cloud) =
        (study.rows.search(count, None, GAUSSIAN_EFFORT)?.guess(), &study.stage.rows);
    let logits = cloud.frame.functions_from(&guess.frame, &guess.logits);
    let Signal { weights, centres } =
        signal_of(&Classes(cloud.expect(logits, study.rows.control)?.classes));
    // Rounding decides the order in which the search leaves them, and the frequencies follow it.
    let mut order: Vec<usize> = (0..weights.len()).collect();
    order.sort_by(|&a, &b| weights[b].total_cmp(&weights[a]));
    Ok(Signal { weights: weights.select_rows(&order), centres: centres.select_columns(&order) })
}

/// The caller's own start. Labels, and centres that coincide or lie far from the rows, go
/// through the Gaussian fit.
pub fn given(study: &mut Study, warm: &Warm, count: usize) -> Result<Signal> {
    let frame = &study.stage.rows.frame;
    if let Warm::Model(model) = warm {
        let signal =
            Signal { weights: floored(model.weights()), centres: frame.whiten(model.means()) };
        let size = (&signal.centres * &signal.weights).norm() + signal.spread().norm();
        if signal.least_distance() > LEAST_VARIANCE
            && size < PLAUSIBLE_SPREAD * (count as f64).sqrt()
        {
            return Ok(signal);
        }
    }
    let goal = study.rows.final_goal();
    let fitted = study.rows.fit_from(warm, count, goal)?;
    Ok(moved(signal_of(&fitted.summit.classes), &fitted.frame, frame))
}

fn moved(signal: Signal, from: &Frame, to: &Frame) -> Signal {
    Signal { centres: to.whiten(&from.restore(&signal.centres)), ..signal }
}

fn bulk(study: &Study) -> Result<Option<Whitened>> {
    let (mut trimmed, control) = (None, study.rows.control);
    for _ in 0..TRIMMING_ROUNDS {
        let rows: &Whitened = trimmed.as_ref().unwrap_or(&study.stage.rows);
        let mut lengths = vec![0.0; rows.weights().len()];
        add_squares(control.isa, rows.coordinates(), &mut lengths);
        let limit = TRIMMED_LENGTH * upper_quartile(&lengths, rows.weights());
        let mut kept = Sample::empty(study.rows.source.columns());
        for row in (0..rows.rows()).filter(|&row| lengths[row] <= limit) {
            kept.push(rows.sample.row(row).iter().copied(), rows.sample.weights()[row])?;
        }
        if kept.rows() as f64 > (1.0 - LEAST_TRIMMED) * rows.rows() as f64 {
            break;
        }
        trimmed = Some(Whitened::new(kept, None, &study.rows.census, control)?);
    }
    Ok(trimmed.filter(|rows| rows.rank() == study.stage.rows.rank()))
}

fn floored(weights: &Vector) -> Vector {
    let weights = weights.map(|weight| weight.max(LEAST_START_WEIGHT));
    &weights / weights.sum()
}

fn signal_of(classes: &Classes) -> Signal {
    Signal { weights: floored(&classes.weights()), centres: classes.means() }
}

/// The mean Gaussian log-likelihood of the sample, up to a constant.
pub fn gaussian_score(cloud: &Cloud, signal: &Signal, control: &Control) -> Result<f64> {
    let sums = signal.centres.clone().insert_row(0, 1.0) * Matrix::from_diagonal(&signal.weights);
    let Some(natural) = Classes(sums).natural_if_feasible() else { return Ok(f64::NEG_INFINITY) };
    Ok(cloud.expect(natural.logits, control)?.log_partition + natural.constant)
}
