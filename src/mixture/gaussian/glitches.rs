//! Rows that are far from every centre.
//!
//! Glitches are over 50 noise deviations from every centre and together under 0.1% of the rows. They
//! inflate the covariance that would show them, or take a component of their own. So suspects are
//! set aside first, and judged by the fit of the others. Far rows that are no glitches may be a
//! cluster which the sample missed, and are put into it.

use super::choose::Chosen;
use super::classes::{Classes, inverse_lower};
use super::finish::Fitted;
use super::rows::Rows;
use super::search::{Merger, least_worth};
use super::tuning::*;
use crate::base::Result;
use crate::kernels::add_squares;
use crate::linalg::{multiply, transposed};
use crate::moments::Frame;
use crate::passes::{FarRow, Pass, Rule, Screen, Tally};

/// A screen that measures distances from some of the classes, inside the span of the rows.
pub fn screen_around(frame: &Frame, classes: &Classes, kept: &[usize], rule: Rule) -> Screen {
    let unmixing = inverse_lower(&classes.covariance_root());
    let whitening = frame.with_intercepts(multiply(&frame.whitening, transposed(&unmixing)));
    let centres = unmixing * classes.means().select_columns(kept);
    let offsets = centres.column_iter().map(|centre| -0.5 * centre.norm_squared()).collect();
    Screen { units: frame.units.clone(), whitening, centres, offsets, rule }
}

/// Who is far from the established centres of a fit.
struct Audit {
    screen: Screen,
    tally: Tally,
    /// The distance from which rows are suspects.
    suspect: f64,
    glitch: f64,
    /// The most weight that may be set aside.
    allowance: f64,
}

/// A radius and the weight beyond it.
#[derive(Clone, Copy)]
struct Cut {
    distance: f64,
    weight: f64,
}

const NO_CUT: Cut = Cut { distance: f64::INFINITY, weight: 0.0 };

fn power_of_two_below(value: f64) -> f64 {
    value.log2().floor().exp2()
}

/// Noise alone has the squared length `dim`, and reaches this about once in 100,000 rows.
fn unusual_distance(dim: usize) -> f64 {
    dim as f64 + 4.5 * (2.0 * dim as f64).sqrt() + 14.0
}

fn suspect_distance(dim: usize) -> f64 {
    SUSPECT_DISTANCE.max(2.0 * power_of_two_below(unusual_distance(dim)))
}

impl Audit {
    /// The smallest radius from `least` on that sets aside little enough, and cuts through no group.
    fn cut_from(&self, least: f64) -> Cut {
        let cuts = std::iter::successors(Some(least), |distance| Some(2.0 * distance));
        let cuts = cuts.take_while(|distance| distance.is_finite());
        let mut nearer = self.tally.weight_from(least);
        cuts.map(|distance| Cut { distance, weight: self.tally.weight_from(distance) })
            .find(|cut| {
                std::mem::replace(&mut nearer, cut.weight) == cut.weight
                    && cut.weight < self.allowance
            })
            .unwrap_or(NO_CUT)
    }

    fn suspects(&self) -> Cut {
        self.cut_from(self.suspect)
    }

    fn glitches(&self) -> Cut {
        match self.tally.aside_weight {
            weight if weight < self.allowance => Cut { distance: self.glitch, weight },
            _ => self.cut_from(2.0 * power_of_two_below(self.glitch)),
        }
    }

    fn screen_at(&self, cut: Cut) -> Option<Screen> {
        let rule = Rule::Radius { aside: cut.distance, watch: cut.distance };
        (cut.weight > 0.0).then(|| Screen { rule, ..self.screen.clone() })
    }
}

impl Rows<'_, '_> {
    fn audit(&mut self, frame: &Frame, classes: &Classes) -> Result<Audit> {
        let dim = frame.centre.len();
        let (tiny, mut kept): (Vec<usize>, Vec<usize>) =
            (0..classes.count()).partition(|&j| classes.weight(j) < GLITCH_SHARE);
        let mut suspect = suspect_distance(dim);
        if !tiny.is_empty() {
            let (merger, established) = (Merger::new(classes.clone()), kept.clone());
            for class in tiny {
                let nearest =
                    established.iter().map(|&j| merger.distance(class, j)).reduce(f64::min);
                match nearest
                    .filter(|&nearest| nearest > STRAY_DISTANCE.max(4.0 * unusual_distance(dim)))
                {
                    Some(nearest) => suspect = suspect.min(power_of_two_below(0.5 * nearest)),
                    None => kept.push(class),
                }
            }
        }
        let glitch = GLITCH_DISTANCE.max(2.0 * suspect_distance(dim));
        let rule = Rule::Radius { aside: glitch, watch: unusual_distance(dim) };
        let mut screen = screen_around(frame, classes, &kept, rule);
        // A row that leaves the span of all the others is far too.
        let (rank, null) = (frame.rank(), frame.with_intercepts(frame.null.clone()));
        screen.whitening.resize_horizontally_mut(dim, 0.0);
        screen.whitening.columns_mut(rank, dim - rank).copy_from(&null);
        screen.centres.resize_vertically_mut(dim, 0.0);
        let pass =
            Pass { units: frame.units.clone(), screen: Some(screen.clone()), tasks: Vec::new() };
        let tally = self.source.run(&pass, self.control)?.tally;
        Ok(Audit { screen, tally, suspect, glitch, allowance: GLITCH_SHARE * self.census.weight })
    }

    /// Sets aside the rows that are suspects even by the spread of all the rows, which could ruin
    /// the frame. This costs no pass unless the extent of the columns or the sample shows one.
    /// Returns their weight.
    pub fn set_aside_gross(&mut self, count: usize) -> Result<f64> {
        let mut aside = 0.0;
        for _ in 0..GLITCH_ROUNDS {
            let stage = self.first_stage(count)?;
            let (frame, census) = (&stage.rows.frame, &self.census);
            let (deviations, limit) = (frame.deviations(), suspect_distance(frame.centre.len()));
            let stretched = |j: usize| {
                census.half_range(j) * frame.units.scale[j] > 0.5 * limit.sqrt() * deviations[j]
                    && deviations[j] + census.half_range(j) > 0.0
            };
            let mut lengths = vec![0.0; stage.rows.weights().len()];
            add_squares(self.control.isa, stage.rows.coordinates(), &mut lengths);
            if !(0..deviations.len()).any(stretched) && lengths.iter().all(|&length| length < limit)
            {
                break;
            }
            let audit = self.audit(frame, &Classes::single(frame.rank()))?;
            let cut = audit.suspects();
            if cut.weight <= aside {
                break;
            }
            aside = cut.weight;
            self.set_screen(audit.screen_at(cut));
        }
        Ok(aside)
    }

    /// Runs `fit` until the rows that the screen sets aside are its glitches. `count` sizes the
    /// samples.
    pub(super) fn fit_without_glitches(
        &mut self,
        count: usize,
        fit: &mut dyn FnMut(&mut Self) -> Result<Chosen>,
    ) -> Result<Chosen> {
        let mut aside = self.set_aside_gross(count)?;
        let same = |a: f64, b: f64| (a - b).abs() <= 1e-9 * a.max(b);
        let (mut unscreened, mut judged, mut enriched) = (None, 0, false);
        for _ in 0..GLITCH_ROUNDS {
            let result = fit(self)?;
            let Fitted { frame, summit, .. } = &result.fitted;
            self.report(0.95, "looking for glitches")?;
            let audit = self.audit(frame, &summit.classes)?;
            let (suspects, mut cut) = (audit.suspects(), audit.glitches());
            // Suspects that add little to the covariance hide nothing.
            let masking = audit.tally.far_distance > 0.05 * self.census.weight
                || audit.suspect < SUSPECT_DISTANCE;
            let more = suspects.weight > aside && !same(suspects.weight, aside);
            if judged == 0 && more && (masking || cut.weight > aside) {
                cut = suspects;
            } else if !same(cut.weight, aside) && judged < 2 {
                judged += 1;
            } else if let Some(far) = self.overlooked(&audit, &summit.classes).filter(|_| !enriched)
            {
                enriched = true;
                self.set_far_rows(far);
                continue;
            } else {
                return Ok(result);
            }
            unscreened = if aside == 0.0 { Some(result) } else { unscreened };
            aside = cut.weight;
            self.set_screen(audit.screen_at(cut));
            if aside == 0.0
                && let Some(result) = unscreened
            {
                return Ok(result);
            }
        }
        fit(self)
    }

    /// The farthest rows, if a cluster of them could have escaped the sample and yet be worth more
    /// than the least class. They stand for all that are as far.
    fn overlooked(&self, audit: &Audit, classes: &Classes) -> Option<Vec<FarRow>> {
        let sampled = self.sampled_rows();
        let mut far = audit.tally.far_rows.clone();
        let nearest = far
            .last()
            .filter(|_| sampled < self.census.used_rows && !self.control.out_of_time())?;
        let (kept, unseen) = (
            far.iter().map(|row| row.weight).sum::<f64>(),
            SEEN_ROWS * self.census.weight / sampled as f64,
        );
        let as_far = audit.tally.weight_from(power_of_two_below(nearest.distance))
            - audit.tally.aside_weight;
        let factor = (as_far.min(unseen) / kept).max(1.0);
        far.iter_mut().for_each(|row| row.weight *= factor);
        let excess = |row: &FarRow| {
            row.weight * (row.distance - 2.0 * unusual_distance(classes.rank())).max(0.0)
        };
        let gain = 0.5 * far.iter().map(excess).sum::<f64>() / self.census.weight;
        let worth = if self.choosing { 0.0 } else { least_worth(classes) };
        (gain > (0.25 * worth).max(GLITCH_DISTANCE.sqrt() / self.census.weight)).then_some(far)
    }
}
