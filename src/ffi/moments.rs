//! The accumulator
//!
//! An accumulator takes rows block by block and keeps their first three moments, in the memory of
//! one packed tensor. Its results equal those for all the rows at once, to rounding, and may be read
//! at any time. Adding and merging change it, so no other call may use it meanwhile; when they fail
//! it is as it was.

use super::guard::{guard, guard_size};
use super::handles::{tercet_mixture, tercet_moments, tercet_options, tercet_tensor};
use super::options::settings;
use super::pointers::{copy_out, create, give, handle, handle_mut, size, size_at_most};
use super::samples::tercet_samples;
use super::sources::with_source;
use super::status::tercet_status;
use crate::base::limits::MAX_COUNT;
use crate::base::{Error, Options, Result};
use crate::mixture::model::Mixture;
use crate::mixture::third_order::{deconvolve_moments, fit_gaussian_moments};
use crate::moments::Moments;

unsafe fn fit(
    moments: *const tercet_moments,
    count: i64,
    options: *const tercet_options,
    out: *mut *mut tercet_mixture,
    job: fn(&Moments, usize, &Options) -> Result<Mixture>,
) -> tercet_status {
    create(out, |caller| {
        let count = size_at_most(count, MAX_COUNT, "count")?;
        job(&handle(moments)?.0, count, &*settings(options, caller)?)
    })
}

/// Makes an empty accumulator for rows of `dim` columns.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercet_moments_new(
    dim: i64,
    out: *mut *mut tercet_moments,
) -> tercet_status {
    create(out, |_| Moments::new(size(dim, "dim")?))
}

/// Adds rows in memory (there may be none), or all those of a stream or cluster.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercet_moments_add(
    moments: *mut tercet_moments,
    samples: *const tercet_samples,
    options: *const tercet_options,
) -> tercet_status {
    guard(|caller| {
        let moments = &mut handle_mut(moments)?.0;
        with_source(samples, options, caller, |source, options| moments.add(source, options))
    })
}

/// Adds the rows that another accumulator of the same dimension has taken. `other` is unchanged.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercet_moments_merge(
    moments: *mut tercet_moments,
    other: *const tercet_moments,
) -> tercet_status {
    guard(|_| {
        let other_moments = &handle(other)?.0;
        if other == moments {
            return Err(Error::invalid("an accumulator cannot be merged with itself"));
        }
        handle_mut(moments)?.0.merge(other_moments)
    })
}

/// The number of columns.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercet_moments_dim(moments: *const tercet_moments) -> i64 {
    guard_size(|| Ok(handle(moments)?.0.dim()))
}

/// Gives the number of rows so far, each counted by its weight.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercet_moments_rows(
    moments: *const tercet_moments,
    out: *mut f64,
) -> tercet_status {
    give(out, |_| Ok(handle(moments)?.0.rows()))
}

/// Writes the mean: dim numbers. Fails with TERCET_TOO_FEW_ROWS if there are no rows.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercet_moments_mean(
    moments: *const tercet_moments,
    out: *mut f64,
    capacity: i64,
) -> tercet_status {
    guard(|_| copy_out(handle(moments)?.0.mean()?.as_slice(), out, capacity))
}

/// Writes the unbiased covariance, with the divisor N - 1: dim * dim numbers. Fails with
/// TERCET_TOO_FEW_ROWS unless N is above 1.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercet_moments_covariance(
    moments: *const tercet_moments,
    out: *mut f64,
    capacity: i64,
) -> tercet_status {
    guard(|_| copy_out(handle(moments)?.0.covariance()?.as_slice(), out, capacity))
}

/// Makes the tensor that tercet_third_cumulant would.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercet_moments_third_cumulant(
    moments: *const tercet_moments,
    out: *mut *mut tercet_tensor,
) -> tercet_status {
    create(out, |_| handle(moments)?.0.third_cumulant())
}

/// Algorithm 3: blind deconvolution from the moments alone, for noise with zero third moment. Three
/// moments determine a mixture only if it has 5 to dim + 1 affinely independent centres; otherwise
/// this fails with TERCET_NOT_IDENTIFIABLE. It is less precise than tercet_deconvolve.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercet_moments_deconvolve(
    moments: *const tercet_moments,
    count: i64,
    options: *const tercet_options,
    out: *mut *mut tercet_mixture,
) -> tercet_status {
    fit(moments, count, options, out, deconvolve_moments)
}

/// Algorithm 4: a Gaussian mixture from the moments alone, under the same conditions. It is less
/// precise than tercet_fit_gaussian.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercet_moments_fit_gaussian(
    moments: *const tercet_moments,
    count: i64,
    options: *const tercet_options,
    out: *mut *mut tercet_mixture,
) -> tercet_status {
    fit(moments, count, options, out, fit_gaussian_moments)
}
