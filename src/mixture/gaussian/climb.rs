//! Climbing to the nearest maximum of the likelihood: EM, accelerated by limited-memory BFGS.
//!
//! In the coordinates of [`Classes`], the change that an EM step makes to the natural parameters is
//! the gradient, to first order, and the step itself is that gradient times the information of
//! labelled rows. So one pass gives both a gradient and its preconditioned form, which is all that
//! the two-loop recursion needs. A step that does not gain falls back to plain EM.

use std::collections::VecDeque;

use super::classes::{Classes, Natural};
use super::tuning::{MEMORY, SUSPECT_SHARP};
use crate::base::{Control, Matrix, Result};
use crate::passes::ClassSums;

/// How far to climb.
#[derive(Clone, Copy)]
pub struct Goal {
    pub passes: usize,
    /// The gain that may be left.
    pub tolerance: f64,
    /// A climb that has no prospect of this score is given up.
    pub rival: f64,
}

impl Goal {
    pub fn new(passes: usize, tolerance: f64) -> Self {
        Self { passes, tolerance, rival: f64::NEG_INFINITY }
    }
}

#[derive(Clone, Debug)]
pub struct Summit {
    pub classes: Classes,
    /// The mean log-likelihood, above that of one component.
    pub score: f64,
    /// The mean of −log(largest posterior).
    pub doubt: f64,
    pub sharpness: f64,
    pub converged: bool,
}

struct Point {
    summit: Summit,
    /// Where EM goes from here.
    next: (Classes, Natural),
    em_step: Matrix,
    gradient: Matrix,
}

/// One step, with the fall of the gradient along it and the same preconditioned.
struct Secant {
    step: Matrix,
    fall: Matrix,
    em_fall: Matrix,
    curvature: f64,
}

/// A step that leaves more of its slope than this has met no curvature: a saddle or a long ridge.
const FLAT_SLOPE: f64 = 0.98;
/// There each step repeats the last one this many times over.
const MOMENTUM: f64 = 1.5;
/// A climb is hopeless when this many of its latest gains would not close the gap.
const PROSPECT_STEPS: f64 = 30.0;

/// `expect` makes one pass: the weighted means of an E step with the given logits.
pub fn climb(
    expect: &mut dyn FnMut(Matrix) -> Result<ClassSums>,
    start: Classes,
    goal: Goal,
    control: &Control,
) -> Result<Summit> {
    let mut evaluate = |(classes, natural): (Classes, Natural)| -> Result<Point> {
        control.poll()?;
        let sums = expect(natural.logits.clone())?;
        let (score, next) = (sums.log_partition + natural.constant, Classes(sums.classes));
        let (next_natural, sharpness) = (next.natural(), natural.sharpness);
        Ok(Point {
            em_step: &next.0 - &classes.0,
            gradient: &next_natural.logits - natural.logits,
            next: (next, next_natural),
            summit: Summit { classes, score, doubt: sums.doubt, sharpness, converged: false },
        })
    };
    let natural = start.natural();
    let (mut point, mut passes) = (evaluate((start, natural))?, 1);
    let (mut secants, mut momentum) = (VecDeque::new(), None::<Matrix>);
    let mut gains = [f64::INFINITY; 2];
    loop {
        let mut extra = direction(&point, &secants) - &point.em_step;
        momentum.take().inspect(|last| extra += last * MOMENTUM);
        let promise =
            0.5 * (point.gradient.dot(&point.em_step) + point.gradient.dot(&extra).max(0.0));
        // The score is a difference of terms as large as the sharpness.
        let tolerance = goal.tolerance.max(1e-14 * (1.0 + point.summit.sharpness));
        let recent = promise.max(gains[0]).max(0.1 * gains[1]);
        let settled = point.summit.sharpness > SUSPECT_SHARP && point.em_step.amax() < 1e-12;
        point.summit.converged = recent < tolerance || promise < 1e-3 * tolerance || settled;
        let hopeless = point.summit.score + PROSPECT_STEPS * recent.max(gains[1]) < goal.rival;
        if point.summit.converged || hopeless || passes >= goal.passes || control.out_of_time() {
            return Ok(point.summit);
        }
        let mut moved = None;
        let bold = extra.amax() > 0.0 && point.summit.sharpness < SUSPECT_SHARP;
        let mut reach = if bold { 1.0 } else { 0.0 };
        for _ in 0..2 {
            let Some(trial) =
                feasible(&point, &extra, &mut reach).filter(|_| passes + 1 < goal.passes)
            else {
                break;
            };
            let trial = evaluate(trial)?;
            passes += 1;
            if trial.summit.score >= point.summit.score {
                moved = Some(trial);
                break;
            }
            reach *= 0.25;
        }
        let Point { summit, next, em_step, gradient } = point;
        point = match moved {
            Some(moved) => moved,
            None => {
                secants.truncate(if bold { 0 } else { MEMORY });
                passes += 1;
                evaluate(next)?
            }
        };
        gains = [point.summit.score - summit.score, gains[0]];
        let step = &point.summit.classes.0 - summit.classes.0;
        let (slope, fall) = (gradient.dot(&step), gradient - &point.gradient);
        let curvature = fall.dot(&step);
        if curvature > (1.0 - FLAT_SLOPE) * slope.abs() {
            secants.truncate(MEMORY - 1);
            secants.push_front(Secant { step, fall, em_fall: em_step - &point.em_step, curvature });
        } else {
            momentum = Some(step);
        }
    }
}

/// The two-loop recursion; the newest secant comes first.
fn direction(point: &Point, secants: &VecDeque<Secant>) -> Matrix {
    let (mut gradient, mut direction) = (point.gradient.clone(), point.em_step.clone());
    let add = |sum: &mut Matrix, factor: f64, term: &Matrix| {
        sum.zip_apply(term, |sum, x| *sum += factor * x)
    };
    let mut shares = [0.0; MEMORY];
    for (secant, share) in secants.iter().zip(&mut shares) {
        *share = secant.step.dot(&gradient) / secant.curvature;
        add(&mut gradient, -*share, &secant.fall);
        add(&mut direction, -*share, &secant.em_fall);
    }
    for (secant, share) in secants.iter().zip(shares).rev() {
        let factor = share - secant.fall.dot(&direction) / secant.curvature;
        add(&mut direction, factor, &secant.step);
    }
    direction
}

/// The EM step plus `reach` times `extra`, with `reach` cut until that is a mixture in which no
/// weight has fallen steeply.
fn feasible(point: &Point, extra: &Matrix, reach: &mut f64) -> Option<(Classes, Natural)> {
    let next = &point.next.0;
    while *reach > 0.02 {
        let trial = Classes(next.0.zip_map(extra, |em, extra| em + *reach * extra));
        let gentle = (0..next.count()).all(|j| trial.weight(j) > 0.3 * next.weight(j));
        if let Some(natural) = gentle.then(|| trial.natural_if_feasible()).flatten() {
            return Some((trial, natural));
        }
        *reach *= 0.5;
    }
    None
}
