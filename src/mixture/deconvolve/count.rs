//! Choosing the count: the least that fits.
//!
//! Too few centres fail the test. Too many pass it, and are not determined. So the counts rise,
//! with few starts, until one fits, and fall again, with all starts, until it is determined.

use std::ops::RangeInclusive;

use super::report::refusal;
use super::search::{Found, search};
use super::signal::Signal;
use super::span::Span;
use super::starts::{gaussian, gaussian_score};
use super::study::{Reach, Study};
use super::tuning::*;
use super::verdict::Doubt;
use crate::base::{ErrorKind, Result};

pub fn choose(study: &mut Study, counts: RangeInclusive<usize>) -> Result<Found> {
    let (least, most) = counts.into_inner();
    // Under skewed noise none fits. Every further centre then helps a little, and a true one much.
    let (mut last_useful, mut idle) = (None::<Found>, 0);
    let (mut score, mut best_gain, mut least_excess) = (0.0, 0f64, f64::INFINITY);
    // One centre is tested in few directions, so it waits until two have proved too many.
    for count in least.max(2).min(most)..=most {
        let shares = [count, count + 1].map(|count| 0.8 * count as f64 / (count + 6) as f64);
        study.rows.progress = shares.into();
        let start = match gaussian(study, count) {
            Err(error) if error.kind == ErrorKind::TooFewRows && last_useful.is_some() => break,
            start => start?,
        };
        let gain = gaussian_score(&study.stage.rows, &start, study.rows.control.isa)? - score;
        let found = search(study, start, "gaussian", SURVEY_STARTS)?;
        let estimate = &found.estimate;
        if estimate.is_sound() || estimate.fits() && !found.contested {
            return descend(study, found, least);
        }
        let excess = estimate.verdict.test.excess() / study.size(estimate.reach);
        let useful =
            gain > LITTLE_GAIN * best_gain || !estimate.fits() && 2.0 * excess < least_excess;
        (score, best_gain) = (score + gain, best_gain.max(gain));
        least_excess = if estimate.fits() { least_excess } else { least_excess.min(excess) };
        idle = if useful { 0 } else { idle + 1 };
        if last_useful.is_none() || useful && estimate.is_determined() {
            last_useful = Some(found);
        }
        if idle == PATIENCE || study.must_stop() {
            break;
        }
    }
    let found = last_useful.expect("the first count is always tried");
    match study.must_stop() {
        true => Ok(found),
        false => search(study, found.start, found.origin, MOST_STARTS),
    }
}

fn descend(study: &mut Study, mut found: Found, least: usize) -> Result<Found> {
    while !found.estimate.is_determined() && found.count() > least && !study.must_stop() {
        let start = gaussian(study, found.count() - 1)?;
        let fewer = search(study, start, "gaussian", MOST_STARTS)?;
        if !fewer.estimate.fits() {
            // A slight skew, which only all the rows show, is no reason to refuse.
            let slight = fewer.estimate.reach == Reach::All && fewer.estimate.is_determined();
            return Ok(if slight { fewer } else { found });
        }
        found = fewer;
    }
    if found.count() == 1 && has_plain_clusters(study)? {
        return Err(refusal(Doubt::FreeDirection, 1, true));
    }
    Ok(found)
}

/// Any symmetric signal fits as one centre. That is no answer where it is plainly not noise.
fn has_plain_clusters(study: &mut Study) -> Result<bool> {
    for count in 2..=PLAIN_COUNT.min(study.stage.distinct_rows(PLAIN_COUNT).len()) {
        let signal: Signal = gaussian(study, count)?;
        let isa = study.rows.control.isa;
        let span = Span::new(&study.stage.rows, &signal, isa)?;
        let apart = signal.along(&span.onto).least_distance() > PLAIN_CLUSTERS;
        if apart && signal.weights.min() > PLAIN_WEIGHT {
            return Ok(true);
        }
    }
    Ok(false)
}
