//! A uniform background over the box that holds the rows.
//!
//! Given the probability that each row belongs to a cluster, the clusters are an ordinary weighted
//! fit. So the two alternate: a screen weighs the rows, and the fit climbs under it.

use std::f64::consts::TAU;

use super::choose::Chosen;
use super::climb::{Goal, Summit};
use super::finish::Fitted;
use super::glitches::screen_around;
use super::rows::Rows;
use super::tuning::*;
use crate::base::Result;
use crate::kernels::extent;
use crate::mixture::model::Background;
use crate::passes::{Census, Pass, Rule, Screen};

/// The background of a fit, and the total log-likelihood of both.
#[derive(Clone, Copy)]
pub struct Backdrop {
    pub background: Background,
    pub log_likelihood: f64,
}

/// The screen that weighs rows by their chance of belonging to a cluster, and the log-density that
/// its level 0 stands for. Given a `penalty`, it leaves to the background the classes that explain
/// their rows better than it does by less than that total.
fn membership(fitted: &Fitted, background: Background, penalty: Option<f64>) -> (Screen, f64) {
    let Fitted { frame, summit: Summit { classes, .. }, weight, .. } = fitted;
    let rank = frame.rank() as f64;
    let peak = -0.5 * (rank * TAU.ln() + classes.natural().log_determinant) - frame.log_volume();
    let level = background.weight.ln() + background.log_density - peak;
    let log_weight = |class: usize| ((1.0 - background.weight) * classes.weight(class)).ln();
    let worth =
        |class: usize| weight * classes.weight(class) * (log_weight(class) - 0.5 * rank - level);
    let heaviest = classes.weights().imax();
    let earns =
        |&class: &usize| class == heaviest || penalty.is_none_or(|penalty| worth(class) > penalty);
    let kept: Vec<usize> = (0..classes.count()).filter(earns).collect();
    let mut screen = screen_around(frame, classes, &kept, Rule::Background { level });
    screen.offsets.iter_mut().zip(kept).for_each(|(offset, class)| *offset += log_weight(class));
    (screen, peak)
}

impl Rows<'_, '_> {
    /// The logarithm of the volume of the box. Gross glitches do not stretch it.
    fn log_box_volume(&mut self, count: usize) -> Result<f64> {
        self.set_aside_gross(count)?;
        let stage = self.first_stage(count)?;
        let census = match self.screen().cloned() {
            None => self.census.clone(),
            screen => Census::take_screened(self.source, screen, self.control)?,
        };
        let halves =
            (0..self.source.columns()).map(|j| census.half_range(j)).filter(|&half| half > 0.0);
        if halves.clone().count() == stage.rows.rank() {
            return Ok(halves.map(|half| half.ln() + 2f64.ln()).sum());
        }
        // The rows fill no box of the columns, so it is taken in their span.
        let side = |i| extent(self.control.isa, stage.rows.coordinates().plane(i));
        let sides =
            (0..stage.rows.rank()).map(side).map(|(least, greatest)| (greatest - least).ln());
        Ok(sides.sum::<f64>() + stage.rows.frame.log_volume())
    }

    /// `fit` searches afresh under the screen, helped by the previous fit. It runs while the
    /// background still changes the picture, and `goal` bounds each of the later climbs.
    pub(super) fn fit_with_background(
        &mut self,
        count: usize,
        goal: Goal,
        fit: &mut dyn FnMut(&mut Self, Option<&Fitted>) -> Result<Chosen>,
    ) -> Result<(Chosen, Backdrop)> {
        let log_density = -self.log_box_volume(count)?;
        let (mut result, mut gains) = (fit(self, None)?, [f64::INFINITY; 2]);
        let mut background = Background { weight: FIRST_BACKGROUND_WEIGHT, log_density };
        let mut previous = f64::NEG_INFINITY;
        for round in 1.. {
            let searching = gains[0] > BACKGROUND_SEARCH_GAIN;
            let last = round >= BACKGROUND_ROUNDS.min(goal.passes) || self.control.out_of_time();
            let penalty = (result.fitted.frame.rank() + 1) as f64 * self.census.size().ln();
            let penalty = (self.choosing && searching && !last).then_some(penalty);
            let (screen, peak) = membership(&result.fitted, background, penalty);
            let pass =
                Pass { units: screen.units.clone(), screen: Some(screen), tasks: Vec::new() };
            let (tally, total) = (self.source.run(&pass, self.control)?.tally, self.census.weight);
            let score = tally.log_likelihood / total + peak;
            (gains, previous) = ([(score - previous).abs(), gains[0]], score);
            let converged = gains[0].max(0.1 * gains[1]) < goal.tolerance.max(0.1 * FINAL_GAIN);
            let emptied = tally.aside_weight > (1.0 - GLITCH_SHARE) * total;
            if converged || emptied || last {
                result.fitted.summit.converged = converged;
                break;
            }
            background.weight = (tally.aside_weight / total).max(f64::EPSILON);
            self.set_screen(pass.screen);
            if searching {
                result = fit(self, Some(&result.fitted))?;
            } else {
                result.fitted =
                    self.finish(&result.fitted.guess(), Goal { passes: WIDE_PASSES, ..goal })?;
            }
        }
        Ok((result, Backdrop { background, log_likelihood: previous * self.census.weight }))
    }
}
