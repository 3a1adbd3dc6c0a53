//! Choosing the count: the least that fits.
//!
//! Too few centres fail the test. Too many pass it, and are not determined. So the counts rise,
//! with few starts, until one fits, and fall again, with all starts, until it is determined. A
//! larger count that is determined too shows that the test has missed a centre.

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
use crate::mixture::gaussian::Rows;
use crate::passes::{Sample, Source};

pub fn choose(study: &mut Study, counts: RangeInclusive<usize>) -> Result<Found> {
    let (least, most) = counts.into_inner();
    let mut found = climb(study, least, most)?;
    if !found.estimate.fits()
        && !study.must_stop()
        && let Some(beyond) = beyond_plateau(study, found.count() + 1..=most)?
    {
        found = beyond;
    }
    let mut count = found.count();
    while found.estimate.fits() && count < most.min(found.count() + LOOK_AHEAD) {
        count += 1;
        let Some(start) = start(study, count)?.filter(|_| !study.must_stop()) else { break };
        let larger = search(study, start, "gaussian", LOOK_AHEAD_STARTS)?;
        let verdict = &larger.estimate.verdict;
        if larger.estimate.is_sound() && !verdict.narrow && !verdict.paired {
            found = larger;
        }
    }
    if found.count() == 1 && found.estimate.fits() && has_plain_clusters(study)? {
        return Err(refusal(Doubt::FreeDirection, 1, true));
    }
    Ok(found)
}

/// The Gaussian start, if the rows are enough for it.
fn start(study: &mut Study, count: usize) -> Result<Option<Signal>> {
    match gaussian(study, count) {
        Err(error) if error.kind == ErrorKind::TooFewRows => Ok(None),
        start => start.map(Some),
    }
}

/// The first count that fits. Under skewed noise none does: every further centre then helps a
/// little, and a true one much, so the last that helped much is taken.
fn climb(study: &mut Study, least: usize, most: usize) -> Result<Found> {
    let (mut last_useful, mut useful_score, mut idle) = (None::<Found>, 0.0, 0);
    let (mut score, mut best_gain, mut least_excess) = (0.0, 0f64, f64::INFINITY);
    // One centre is tested in few directions, so it waits until two have proved too many.
    for count in least.max(2).min(most)..=most {
        let shares = [count, count + 1].map(|count| 0.8 * count as f64 / (count + 6) as f64);
        study.rows.progress = shares.into();
        let start = match last_useful {
            None => Some(gaussian(study, count)?),
            Some(_) => start(study, count)?,
        };
        let Some(start) = start else { break };
        let gain = gaussian_score(&study.stage.rows, &start, study.rows.control)? - score;
        (score, best_gain) = (score + gain, best_gain.max(gain));
        let found = search(study, start, "gaussian", SURVEY_STARTS)?;
        let estimate = &found.estimate;
        if estimate.is_sound() || estimate.fits() && !found.contested {
            let found = descend(study, found, least)?;
            // Enough spare centres can imitate any skew.
            let imitation = !found.estimate.is_determined()
                && score - useful_score < LITTLE_GAIN * best_gain
                && last_useful.as_ref().is_some_and(|useful| useful.estimate.is_determined());
            if !imitation {
                return Ok(found);
            }
            break;
        }
        let excess = estimate.verdict.test.excess() / study.size(estimate.reach);
        let useful =
            gain > LITTLE_GAIN * best_gain || !estimate.fits() && 2.0 * excess < least_excess;
        least_excess = if estimate.fits() { least_excess } else { least_excess.min(excess) };
        idle = if useful { 0 } else { idle + 1 };
        if last_useful.is_none() || useful && estimate.is_determined() {
            (last_useful, useful_score) = (Some(found), score);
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

/// The points of a lattice gain little until nearly all are there. The Gaussian choice looks that far.
fn beyond_plateau(study: &mut Study, counts: RangeInclusive<usize>) -> Result<Option<Found>> {
    let (cloud, columns) = (&study.stage.rows, study.rows.source.columns());
    let mut few = Sample::empty(columns);
    for row in (0..cloud.rows()).step_by(cloud.rows().div_ceil(GAUSSIAN_COUNT_ROWS)) {
        let weight = cloud.weights()[row] * cloud.rows() as f64;
        few.push(cloud.sample.row(row).iter().copied(), weight)?;
    }
    let (mut source, seed) = (Source::memory(few.view()), study.rows.random.seed());
    let count = match Rows::new(&mut source, 1, seed, study.rows.control) {
        Err(error) if error.kind == ErrorKind::TooFewRows => return Ok(None),
        rows => rows?.chosen_count(*counts.end())?,
    };
    if !counts.contains(&count) {
        return Ok(None);
    }
    let start = gaussian(study, count)?;
    let mut found = search(study, start, "gaussian", MOST_STARTS)?;
    if found.estimate.fits() {
        found = descend(study, found, *counts.start())?;
    }
    Ok(Some(found).filter(|found| found.estimate.is_determined()))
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
