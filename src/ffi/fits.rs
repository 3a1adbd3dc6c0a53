//! Fitting mixtures
//!
//! Both fits model each row as one of `count` centres plus noise that does not depend on the centre.
//! Count 0 chooses the count. The means are ordered by rising first coordinate, unless a warm start
//! gave an order. The samples may be rows in memory, a stream or a cluster. NaN or infinity in a row
//! or weight is TERCET_NOT_FINITE, with its place.
//!
//! Every fit has these diagnostics:
//!
//!   "job"                 "gaussian" or "deconvolution".
//!   "method"              "auto" or "paper".
//!   "stop_reason"         "converged", or what ended the work early, such as "time_limit".
//!   "rows"                the total weight of the rows that were used.
//!
//! Algorithms 3 and 4 (method "paper") need a count from 5 to cols + 1. They add "route", and the
//! "residual" of the third cumulant's decomposition.

use super::handles::{tercet_mixture, tercet_options};
use super::pointers::{create, handle, size_at_most};
use super::samples::tercet_samples;
use super::sources::with_source;
use super::status::tercet_status;
use crate::base::limits::MAX_COUNT;
use crate::base::{Options, Result};
use crate::mixture::model::Mixture;
use crate::mixture::{deconvolve, gaussian};
use crate::passes::Source;

unsafe fn fit(
    samples: *const tercet_samples,
    count: i64,
    options: *const tercet_options,
    out: *mut *mut tercet_mixture,
    job: fn(&mut Source, usize, &Options) -> Result<Mixture>,
) -> tercet_status {
    create(out, |caller| {
        let count = size_at_most(count, MAX_COUNT, "count")?;
        with_source(samples, options, caller, |source, options| job(source, count, options))
    })
}

/// Fits Gaussian components with one shared covariance, by searching for the greatest likelihood.
///
/// Constant or dependent columns are allowed: the fit is made inside the span of the rows. Glitches
/// (rows over 50 noise deviations from every centre, together under 0.1% of the rows) are set aside
/// and counted. A fit whose covariance has collapsed is returned only when there is no other.
///
/// Method "auto" adds these diagnostics:
///
///   "log_likelihood", "degrees_of_freedom"
///   "bic", "aic", "icl"   minus twice the log-likelihood, plus a penalty: lower is better.
///   "rank"                the dimension of the span of the rows.
///   "glitches"            the total weight of the rows that were set aside.
///   "collapsed"           whether the covariance has collapsed.
///   "spreads_differ"      whether the clusters clearly do not share one covariance.
///   "passes", "start"     the passes over the rows, and the kind of start that won.
///   "criterion", "counts", "log_likelihoods", "bics", "aics", "icls"
///                         if the count was chosen: the rule, and arrays with an element for each
///                         count that was tried. NaN marks a collapsed fit.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercet_fit_gaussian(
    samples: *const tercet_samples,
    count: i64,
    options: *const tercet_options,
    out: *mut *mut tercet_mixture,
) -> tercet_status {
    fit(samples, count, options, out, gaussian::fit)
}

/// Blind deconvolution: finds the centres and weights under noise of any law that is symmetric
/// about zero, or that has zero third moment if 5 <= count <= cols + 1. This is not channel
/// equalisation: each row is one centre plus noise.
///
/// Where the data cannot determine the answer it fails with TERCET_NOT_IDENTIFIABLE. That is so for
/// a signal with a symmetric summand (QPSK, or two equal weights), which could as well be noise;
/// tercet_fit_gaussian handles those by assuming a noise law. So is a count with a spare centre.
/// It needs at least 100 rows, and 5 count (q + 1), where the centres span q dimensions.
///
/// Method "auto" adds these diagnostics:
///
///   "fits"                whether the model passed its test. Only then has it standard errors.
///   "p_value", "statistic", "degrees_of_freedom"  that chi-square test of the noise's symmetry.
///   "uncertainty"         the largest standard error of a centre, in noise deviations.
///   "route"               "phases", or "third_order" for noise that only lacks a third moment.
///   "rank", "glitches", "passes"      as for a Gaussian fit.
///   "frequencies", "starts", "start"  the size of the search, and the kind of start that won.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercet_deconvolve(
    samples: *const tercet_samples,
    count: i64,
    options: *const tercet_options,
    out: *mut *mut tercet_mixture,
) -> tercet_status {
    fit(samples, count, options, out, deconvolve::deconvolve)
}

/// Makes a copy of a Gaussian fit that holds standard errors, from one more pass over the rows that
/// it was fitted to. They assume that the rows are independent. A deconvolution brings its own.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercet_mixture_estimate_errors(
    mixture: *const tercet_mixture,
    samples: *const tercet_samples,
    options: *const tercet_options,
    out: *mut *mut tercet_mixture,
) -> tercet_status {
    create(out, |caller| {
        let mixture = &handle(mixture)?.0;
        with_source(samples, options, caller, |rows, options| {
            mixture.estimate_errors(rows, options)
        })
    })
}
