//! Scoring and simulating rows
//!
//! These take rows in memory with the mixture's number of columns, and ignore their weights. They
//! treat the noise as Gaussian with the mixture's covariance, also after a deconvolution. A row that
//! holds NaN or infinity gets the label -1 and NaN elsewhere, and the call still succeeds.
//!
//! The tercet_frame functions give the same results, for any number of rows, on the calling thread.
//! When they succeed they allocate nothing, take no lock and make no system call, so they may run
//! in an audio or radio callback, on any thread.

use super::guard::guard;
use super::handles::{tercet_mixture, tercet_options};
use super::options::settings;
use super::pointers::{buffer, handle, size};
use super::samples::{in_memory, tercet_samples};
use super::status::tercet_status;
use crate::base::{Error, Result};
use crate::mixture::model::{Mixture, Order, Output};

/// An output matrix has element (i, j) at out[i * columns + j].
pub const TERCET_ROW_MAJOR: i32 = 1;
/// An output matrix has element (i, j) at out[i + j * rows].
pub const TERCET_COLUMN_MAJOR: i32 = 2;

/// Where an export's results go, before that has been checked.
enum Target {
    Labels(*mut i32),
    Posteriors(*mut f64, i32),
    LogDensities(*mut f64),
    Denoised(*mut f64, i32),
}

impl Target {
    unsafe fn output<'a>(
        self,
        capacity: i64,
        mixture: &Mixture,
        rows: usize,
    ) -> Result<Output<'a>> {
        let table = |out, columns| buffer(out, capacity, rows.saturating_mul(columns), "out");
        Ok(match self {
            Self::Labels(out) => Output::Labels(buffer(out, capacity, rows, "out")?),
            Self::Posteriors(out, code) => {
                Output::Posteriors(table(out, mixture.classes())?, order_of(code)?)
            }
            Self::LogDensities(out) => Output::LogDensities(table(out, 1)?),
            Self::Denoised(out, code) => {
                Output::Denoised(table(out, mixture.dim())?, order_of(code)?)
            }
        })
    }
}

fn order_of(code: i32) -> Result<Order> {
    match code {
        TERCET_ROW_MAJOR => Ok(Order::RowMajor),
        TERCET_COLUMN_MAJOR => Ok(Order::ColumnMajor),
        _ => Err(Error::invalid(format!(
            "`order` must be TERCET_ROW_MAJOR or TERCET_COLUMN_MAJOR, not {code}"
        ))),
    }
}

unsafe fn predict(
    mixture: *const tercet_mixture,
    samples: *const tercet_samples,
    options: *const tercet_options,
    target: Target,
    capacity: i64,
) -> tercet_status {
    guard(|caller| {
        let (mixture, samples) = (&handle(mixture)?.0, in_memory(samples)?);
        let output = target.output(capacity, mixture, samples.rows())?;
        mixture.predict(&samples, output, &*settings(options, caller)?)
    })
}

unsafe fn frame(
    mixture: *const tercet_mixture,
    samples: *const tercet_samples,
    target: Target,
    capacity: i64,
) -> tercet_status {
    guard(|_| {
        let (mixture, samples) = (&handle(mixture)?.0, in_memory(samples)?);
        mixture.frame(&samples, target.output(capacity, mixture, samples.rows())?)
    })
}

/// Writes each row's most probable component. The label `count` means the background.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercet_mixture_labels(
    mixture: *const tercet_mixture,
    samples: *const tercet_samples,
    options: *const tercet_options,
    out: *mut i32,
    capacity: i64,
) -> tercet_status {
    predict(mixture, samples, options, Target::Labels(out), capacity)
}

/// Writes a matrix of rows x tercet_mixture_classes probabilities, in the given order. Each row sums
/// to 1. The background, if there is one, has the last column.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercet_mixture_posteriors(
    mixture: *const tercet_mixture,
    samples: *const tercet_samples,
    options: *const tercet_options,
    order: i32,
    out: *mut f64,
    capacity: i64,
) -> tercet_status {
    predict(mixture, samples, options, Target::Posteriors(out, order), capacity)
}

/// Writes the natural logarithm of the mixture's density at each row.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercet_mixture_log_densities(
    mixture: *const tercet_mixture,
    samples: *const tercet_samples,
    options: *const tercet_options,
    out: *mut f64,
    capacity: i64,
) -> tercet_status {
    predict(mixture, samples, options, Target::LogDensities(out), capacity)
}

/// Writes a matrix of rows x dim: each row's expected centre, E[Z | X], ignoring the background.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercet_mixture_denoise(
    mixture: *const tercet_mixture,
    samples: *const tercet_samples,
    options: *const tercet_options,
    order: i32,
    out: *mut f64,
    capacity: i64,
) -> tercet_status {
    predict(mixture, samples, options, Target::Denoised(out, order), capacity)
}

/// Writes a matrix of rows x tercet_mixture_discriminant_dim: the rows on the discriminant axes. The
/// first two are the plane to plot.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercet_mixture_project(
    mixture: *const tercet_mixture,
    samples: *const tercet_samples,
    options: *const tercet_options,
    order: i32,
    out: *mut f64,
    capacity: i64,
) -> tercet_status {
    guard(|caller| {
        let (mixture, samples) = (&handle(mixture)?.0, in_memory(samples)?);
        let needed = samples.rows().saturating_mul(mixture.discriminant_dim());
        let out = buffer(out, capacity, needed, "out")?;
        mixture.project(&samples, out, order_of(order)?, &*settings(options, caller)?)
    })
}

/// Writes a matrix of rows x dim, drawn from the components with Gaussian noise and the options'
/// seed. Unless `labels` is NULL, it gets the component of each row.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercet_mixture_simulate(
    mixture: *const tercet_mixture,
    rows: i64,
    options: *const tercet_options,
    order: i32,
    out: *mut f64,
    capacity: i64,
    labels: *mut i32,
    label_capacity: i64,
) -> tercet_status {
    guard(|caller| {
        let (mixture, rows) = (&handle(mixture)?.0, size(rows, "rows")?);
        let out = buffer(out, capacity, rows.saturating_mul(mixture.dim()), "out")?;
        let labels = (!labels.is_null()).then(|| buffer(labels, label_capacity, rows, "labels"));
        let options = settings(options, caller)?;
        mixture.simulate(rows, out, order_of(order)?, labels.transpose()?, &options)
    })
}

/// tercet_mixture_labels for a real-time thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercet_frame_labels(
    mixture: *const tercet_mixture,
    samples: *const tercet_samples,
    out: *mut i32,
    capacity: i64,
) -> tercet_status {
    frame(mixture, samples, Target::Labels(out), capacity)
}

/// tercet_mixture_posteriors for a real-time thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercet_frame_posteriors(
    mixture: *const tercet_mixture,
    samples: *const tercet_samples,
    order: i32,
    out: *mut f64,
    capacity: i64,
) -> tercet_status {
    frame(mixture, samples, Target::Posteriors(out, order), capacity)
}

/// tercet_mixture_log_densities for a real-time thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercet_frame_log_densities(
    mixture: *const tercet_mixture,
    samples: *const tercet_samples,
    out: *mut f64,
    capacity: i64,
) -> tercet_status {
    frame(mixture, samples, Target::LogDensities(out), capacity)
}

/// tercet_mixture_denoise for a real-time thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercet_frame_denoise(
    mixture: *const tercet_mixture,
    samples: *const tercet_samples,
    order: i32,
    out: *mut f64,
    capacity: i64,
) -> tercet_status {
    frame(mixture, samples, Target::Denoised(out, order), capacity)
}
