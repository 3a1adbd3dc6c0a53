//! Blind deconvolution: X = Z + η, where Z takes the value μ_j with probability w_j, and all that is
//! known of the noise η is that it is symmetric about zero.
//!
//! The characteristic function of such noise is real, so X and Z have the same phase, up to sign,
//! at every frequency t: Σ_j w_j·E sin(t·(X − μ_j)) = 0. One pass gives these equations at many
//! frequencies (`study`) in the span of the centres (`span`, `across`). Weighted least squares solves
//! them (`equations`). What is left over tests the model (`solution`), and the rows must determine the
//! answer (`verdict`, `summand`). The equations need a good start (`starts`, `repair`, `search`).
//! Noise that has no third moment but is not symmetric is left to Algorithm 3 (`skew`).

mod across;
mod chance;
mod count;
mod equations;
mod frequencies;
mod misfit;
mod reference;
mod repair;
mod report;
mod search;
mod signal;
mod skew;
mod solution;
mod span;
mod starts;
mod study;
mod summand;
mod tuning;
mod verdict;

use super::gaussian::{Rows, Warm};
use super::model::Mixture;
use super::third_order;
use crate::base::{Control, Error, ErrorKind, Method, Options, Result, limits};
use crate::passes::Source;
use study::{Reach, Study, equation_count};
use tuning::{DEFAULT_MAX_COUNT, LEAST_ROWS, MAX_UNKNOWNS, MOST_STARTS, ROWS_PER_UNKNOWN};
use verdict::Doubt;

/// A `count` of 0 takes the least that fits, or that of a warm start.
pub fn deconvolve(source: &mut Source, count: usize, options: &Options) -> Result<Mixture> {
    if options.method == Method::Paper {
        return third_order::from_rows(source, count, options);
    }
    if options.background {
        let cause = "only the Gaussian fit has a background; deconvolution treats clutter as noise";
        return Err(Error::new(ErrorKind::InvalidOption, cause));
    }
    let (control, columns) = (Control::new(options), source.checked_columns()?);
    let warm = options.start.as_ref().map(|start| Warm::new(start, count, columns)).transpose()?;
    let count = warm.as_ref().map_or(count, |&(_, count)| count);
    let least = options.least_count(count)?;
    check_limits(columns, least)?;
    let rows = Rows::new(source, least, options.seed, &control)?;
    let size = rows.census.size();
    check_rows(size, columns, least)?;
    let mut study = Study::new(rows, least, options.max_passes.unwrap_or(usize::MAX))?;
    if study.stage.rows.rank() == 0 {
        return Err(Error::new(
            ErrorKind::TooFewRows,
            "deconvolution needs at least 2 distinct rows",
        ));
    }

    let given = warm.map(|(warm, _)| starts::given(&mut study, &warm, count)).transpose()?;
    let found = if count == 0 {
        let possible = |&count: &usize| {
            check_limits(columns, count).and(check_rows(size, columns, count)).is_ok()
        };
        let most = options.max_count.unwrap_or(DEFAULT_MAX_COUNT.max(least));
        let most = (least..=most).take_while(possible).last().unwrap_or(least);
        count::choose(&mut study, least..=most)?
    } else {
        study.rows.progress = (0.0, 0.5);
        let (first, origin) = match &given {
            Some(given) => (given.clone(), "given"),
            None => (starts::gaussian(&mut study, count)?, "gaussian"),
        };
        control.report(0.4, "matching phases")?;
        search::search(&mut study, first, origin, MOST_STARTS)?
    };
    control.report(0.85, "matching phases")?;
    let found = found.completed(&mut study)?;
    if count > 0 && found.has_needless_centres(&mut study)? {
        return Err(report::refusal(Doubt::SpareCentre, count, true));
    }
    let estimate = &found.estimate;
    let third_order =
        if estimate.fits() { None } else { skew::skew_free_answer(&mut study, estimate)? };
    if let Some(doubt) = estimate.verdict.doubt
        && third_order.is_none()
        && !control.out_of_time()
    {
        return Err(report::refusal(doubt, found.count(), estimate.fits()));
    }
    let mixture = report::mixture(&study, &found, third_order.as_ref())?;
    match given {
        Some(given) => mixture.reordered(&study.stage.rows.frame.restore(&given.centres)),
        None => Ok(mixture.sorted()),
    }
}

fn unknowns(columns: usize, count: usize) -> usize {
    count.saturating_mul(span::dimension(columns, count) + 1)
}

fn check_limits(columns: usize, count: usize) -> Result<()> {
    limits::at_most(count, limits::MAX_COUNT, "the number of components")?;
    let name =
        "the number of unknowns (the centres times one more than the dimension of their span)";
    let unknowns = limits::at_most(unknowns(columns, count), MAX_UNKNOWNS, name)? as f64;
    // One more dimension may be added for the test.
    let equations = equation_count(count, span::dimension(columns, count) + 1, Reach::All) as f64;
    let sample = (tuning::SAMPLE_ROWS * columns.min(count + 8)) as f64;
    let doubles = 4.0 * equations * (equations + 2.0 * unknowns) + 8.0 * sample;
    limits::require_workspace(doubles, "the deconvolution")
}

fn check_rows(rows: f64, columns: usize, count: usize) -> Result<()> {
    let needed = LEAST_ROWS.max(ROWS_PER_UNKNOWN * unknowns(columns, count).max(columns));
    if rows >= needed as f64 {
        return Ok(());
    }
    let cause = format!(
        "deconvolving {count} centres in {columns} columns needs at least {needed} rows, but there \
         are {rows}; the Gaussian fit (tercet_fit_gaussian) needs fewer"
    );
    Err(Error::new(ErrorKind::TooFewRows, cause))
}
