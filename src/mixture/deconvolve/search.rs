//! The search among starts, judged by the phases alone.
//!
//! A solution that fits all the rows and is determined by them ends it. Starts are tried on the
//! sample, and only those that fit it are taken to all the rows.

use std::cmp::Ordering;

use super::repair::one_fewer;
use super::signal::Signal;
use super::span::dimension;
use super::starts::{Starts, TRIMMED, gaussian_score};
use super::study::{Estimate, Reach, Study, equation_count};
use super::tuning::*;
use crate::base::Result;

pub struct Found {
    pub estimate: Estimate,
    /// Where it came from, and the kind of that start.
    pub start: Signal,
    pub origin: &'static str,
    pub starts: usize,
    /// Whether the test has rejected as many distinct centres in some other span.
    pub contested: bool,
}

impl Found {
    pub fn count(&self) -> usize {
        self.estimate.signal.count()
    }

    /// Whether fewer centres would fit too: with a close pair as one, or without a summand of two
    /// points, which is what noise with light tails or two modes looks like.
    pub fn has_needless_centres(&self, study: &mut Study) -> Result<bool> {
        let (Estimate { signal, span, verdict, .. }, count) = (&self.estimate, self.count());
        if !self.estimate.is_sound() || study.must_stop() {
            return Ok(false);
        }
        let inside = signal.along(&span.onto);
        if verdict.narrow && study.refine(one_fewer(&inside, signal), Reach::All)?.fits() {
            return Ok(true);
        }
        if !verdict.paired || count < 4 || count % 2 == 1 {
            return Ok(false);
        }
        let half = (count / 2..count)
            .fold(signal.clone(), |fewer, _| one_fewer(&fewer.along(&span.onto), &fewer));
        Ok(search(study, half, self.origin, SURVEY_STARTS)?.estimate.is_sound())
    }

    /// A solution that does not fit is solved again on all the rows, with weights that expect its
    /// misfit.
    pub fn completed(self, study: &mut Study) -> Result<Self> {
        let Estimate { reach, signal, verdict, .. } = &self.estimate;
        if *reach == Reach::All && (self.estimate.fits() || study.must_stop()) {
            return Ok(self);
        }
        let excess = (verdict.test.excess() - 1.0) * study.size(Reach::All) / study.size(*reach);
        let asymmetry = ASYMMETRY_ALLOWANCE * excess.max(0.0);
        let mut estimate = study.refine_allowing(signal.clone(), Reach::All, asymmetry)?;
        if *reach == Reach::All {
            estimate.verdict.test = verdict.test;
        }
        Ok(Self { estimate, ..self })
    }
}

/// Weights that expect no skew move the centres to imitate it, so that one solution would seem many.
fn with_skew(study: &mut Study, start: &Signal, strict: Estimate) -> Result<Estimate> {
    let score = |signal| gaussian_score(&study.stage.rows, signal, study.rows.control);
    let from = if score(&strict.signal)? > score(start)? { &strict.signal } else { start };
    let mut estimate = study.refine_under_skew(from.clone())?;
    estimate.verdict.test = strict.verdict.test;
    Ok(Estimate { repaired: strict.repaired, ..estimate })
}

fn beats(study: &Study, later: &Found, earlier: &Found) -> Result<bool> {
    let (new, old) = (&later.estimate, &earlier.estimate);
    let score = |found: &Found| gaussian_score(&study.stage.rows, &found.start, study.rows.control);
    let likelier = score(later)? > score(earlier)?;
    // Tests in different spans see different things, and one that misses the signal has little to
    // misfit. The likelihood shows that, unless far rows rule it.
    let credible = new.is_sound() || new.span.is_whole() || later.origin == TRIMMED || likelier;
    let standing = |e: &Estimate| (e.fits(), e.is_determined(), e.reach == Reach::All);
    let ratio = new.verdict.test.excess() / old.verdict.test.excess();
    Ok(match standing(new).cmp(&standing(old)) {
        Ordering::Greater => credible,
        Ordering::Less => false,
        // Under a strong skew every solution fails the test by about as much.
        Ordering::Equal => {
            credible && CLEARLY_BETTER * ratio < 1.0 || likelier && ratio * ratio < CLEARLY_BETTER
        }
    })
}

/// Tries `first` and other starts, `most` in all or fewer if they are costly.
pub fn search(
    study: &mut Study,
    first: Signal,
    origin: &'static str,
    most: usize,
) -> Result<Found> {
    let most = most.min(affordable_starts(study, first.count()));
    let mut starts = Starts::new(first, origin, most);
    let (mut best, mut finalists, mut agreeing, mut contested) = (None::<Found>, 0, 1, false);
    while let Some((start, origin)) = starts.next(study)? {
        let mut estimate = study.refine(start.clone(), Reach::Sample)?;
        if !estimate.fits() && !study.must_stop() {
            estimate = with_skew(study, &start, estimate)?;
        }
        let known = best.as_ref().map(|best| &best.estimate).is_some_and(|best| {
            best.distance_to(&estimate.signal) < SAME_DISTANCE
                && (best.reach == Reach::All || !estimate.fits())
        });
        agreeing += usize::from(known);
        if estimate.fits() && !known {
            // The sample lets a weakly determined solution drift where all the rows would not.
            let drifted = !estimate.is_determined()
                && estimate.distance_to(&start) < DRIFT_ERRORS * estimate.verdict.uncertainty;
            estimate =
                study.refine(if drifted { start.clone() } else { estimate.signal }, Reach::All)?;
            finalists += 1;
        }
        let done = estimate.is_sound() && !known;
        contested |= estimate.is_determined() && !estimate.fits() && !estimate.span.is_whole();
        let repaired = estimate.repaired.take();
        let found = Found { estimate, start, origin, starts: 0, contested };
        if !known && best.as_ref().map_or(Ok(true), |best| beats(study, &found, best))? {
            (best, agreeing) = (Some(found), 1);
            starts.suggest(repaired);
        }
        if done || finalists == MOST_FINALISTS || agreeing == AGREEMENT || study.must_stop() {
            break;
        }
    }
    Ok(Found { starts: starts.made(), contested, ..best.expect("there is always a first start") })
}

/// Counts work and not time, so that a result can be repeated.
fn affordable_starts(study: &Study, count: usize) -> usize {
    let dim = dimension(study.stage.rows.rank(), count);
    let (equations, unknowns) = (equation_count(count, dim, Reach::Sample), count * (dim + 1));
    let work =
        equations * (8 * equations * unknowns + REFERENCE_ROWS * (unknowns + MOST_CONTRASTS));
    (SEARCH_WORK / work as f64).max(LEAST_STARTS as f64) as usize
}
