//! Mixtures
//!
//! A mixture has `count` means of length `dim`, their weights, the covariance of the noise, and
//! perhaps a background of constant density.

use super::guard::{guard, guard_size};
use super::handles::tercet_mixture;
use super::pointers::{copy_out, create, dimension, handle, size_at_most, slot, vectors};
use super::status::tercet_status;
use crate::base::limits::{self, MAX_COUNT};
use crate::base::{Error, ErrorKind, Result};
use crate::mixture::model::{Background, Mixture, Parameters};

pub(super) unsafe fn from_parameters(
    weights: *const f64,
    means: *const f64,
    covariance: *const f64,
    dim: i64,
    count: i64,
) -> Result<Mixture> {
    let (dim, count) = (dimension(dim)?, size_at_most(count, MAX_COUNT, "count")?);
    let weights = vectors(weights, count, 1, "weights")?.column(0).into_owned();
    let means = vectors(means, dim, count, "means")?;
    Mixture::new(weights, means, vectors(covariance, dim, dim, "covariance")?)
}

/// Makes a mixture from `count` non-negative weights, which are scaled to sum to 1, `count` means of
/// length `dim`, and a dim x dim covariance. That may be singular, but must be symmetric
/// (TERCET_NOT_SYMMETRIC) and positive semidefinite, up to rounding.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercet_mixture_new(
    weights: *const f64,
    means: *const f64,
    covariance: *const f64,
    dim: i64,
    count: i64,
    out: *mut *mut tercet_mixture,
) -> tercet_status {
    create(out, |_| from_parameters(weights, means, covariance, dim, count))
}

/// Makes a copy with a background of the given weight, from 0 to below 1, and log-density (for a
/// uniform one, minus the logarithm of its volume). The components share the weight that is left.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercet_mixture_with_background(
    mixture: *const tercet_mixture,
    weight: f64,
    log_density: f64,
    out: *mut *mut tercet_mixture,
) -> tercet_status {
    create(out, |_| {
        let parameters = handle(mixture)?.0.parameters();
        let doubles = parameters.means.len() + parameters.covariance.len();
        limits::require_workspace(2.0 * doubles as f64, "the mixture")?;
        let background = Some(Background { weight, log_density });
        Mixture::try_from(Parameters { background, ..parameters.clone() })
    })
}

/// Makes a copy whose component j is the one that is paired with reference centre j, one to one and
/// as closely as possible. The reference has `count` centres of the mixture's `dim`. If it has
/// fewer than the mixture, the other components follow in their present order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercet_mixture_reorder(
    mixture: *const tercet_mixture,
    reference: *const f64,
    dim: i64,
    count: i64,
    out: *mut *mut tercet_mixture,
) -> tercet_status {
    create(out, |_| {
        let (dim, count) = (dimension(dim)?, size_at_most(count, MAX_COUNT, "count")?);
        handle(mixture)?.0.reordered(&vectors(reference, dim, count, "reference")?)
    })
}

/// The number of components, without the background.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercet_mixture_count(mixture: *const tercet_mixture) -> i64 {
    guard_size(|| Ok(handle(mixture)?.0.count()))
}

/// The number of posteriors that a row gets: the count, plus 1 if there is a background.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercet_mixture_classes(mixture: *const tercet_mixture) -> i64 {
    guard_size(|| Ok(handle(mixture)?.0.classes()))
}

/// The number of columns.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercet_mixture_dim(mixture: *const tercet_mixture) -> i64 {
    guard_size(|| Ok(handle(mixture)?.0.dim()))
}

/// Writes the weights: count numbers. With the background's they sum to 1.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercet_mixture_weights(
    mixture: *const tercet_mixture,
    out: *mut f64,
    capacity: i64,
) -> tercet_status {
    guard(|_| copy_out(handle(mixture)?.0.weights().as_slice(), out, capacity))
}

/// Writes the means: count * dim numbers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercet_mixture_means(
    mixture: *const tercet_mixture,
    out: *mut f64,
    capacity: i64,
) -> tercet_status {
    guard(|_| copy_out(handle(mixture)?.0.means().as_slice(), out, capacity))
}

/// Writes the covariance of the noise: dim * dim numbers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercet_mixture_covariance(
    mixture: *const tercet_mixture,
    out: *mut f64,
    capacity: i64,
) -> tercet_status {
    guard(|_| copy_out(handle(mixture)?.0.covariance().as_slice(), out, capacity))
}

/// Gives the weight and log-density of the background: 0 and minus infinity if there is none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercet_mixture_background(
    mixture: *const tercet_mixture,
    weight: *mut f64,
    log_density: *mut f64,
) -> tercet_status {
    guard(|_| {
        let none = Background { weight: 0.0, log_density: f64::NEG_INFINITY };
        let background = handle(mixture)?.0.background().unwrap_or(none);
        let (weight, log_density) = (slot(weight, "weight")?, slot(log_density, "log_density")?);
        weight.write(background.weight);
        log_density.write(background.log_density);
        Ok(())
    })
}

/// Writes the standard errors of the weights: count numbers. Infinity marks a parameter that the
/// rows do not determine. Fails with TERCET_UNAVAILABLE if the mixture holds no errors: a Gaussian
/// fit before tercet_mixture_estimate_errors, or a deconvolution whose model does not fit.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercet_mixture_weight_errors(
    mixture: *const tercet_mixture,
    out: *mut f64,
    capacity: i64,
) -> tercet_status {
    guard(|_| copy_out(handle(mixture)?.0.standard_errors()?.weights.as_slice(), out, capacity))
}

/// Likewise for the means: count * dim numbers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercet_mixture_mean_errors(
    mixture: *const tercet_mixture,
    out: *mut f64,
    capacity: i64,
) -> tercet_status {
    guard(|_| copy_out(handle(mixture)?.0.standard_errors()?.means.as_slice(), out, capacity))
}

/// Likewise for the covariance: dim * dim numbers. Only Gaussian fits have them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercet_mixture_covariance_errors(
    mixture: *const tercet_mixture,
    out: *mut f64,
    capacity: i64,
) -> tercet_status {
    guard(|_| {
        let cause = "this mixture holds no standard errors for its covariance";
        let errors = handle(mixture)?.0.standard_errors()?.covariance.as_ref();
        let errors = errors.ok_or_else(|| Error::new(ErrorKind::Unavailable, cause))?;
        copy_out(errors.as_slice(), out, capacity)
    })
}

/// The number of discriminant axes: the directions that best separate the means, in units of the
/// noise. It is at most count - 1 and at most dim, and may be 0. See tercet_mixture_project.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercet_mixture_discriminant_dim(mixture: *const tercet_mixture) -> i64 {
    guard_size(|| Ok(handle(mixture)?.0.discriminant_dim()))
}

/// Writes the origin of the discriminant axes: dim numbers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercet_mixture_discriminant_centre(
    mixture: *const tercet_mixture,
    out: *mut f64,
    capacity: i64,
) -> tercet_status {
    guard(|_| copy_out(handle(mixture)?.0.discriminant()?.centre.as_slice(), out, capacity))
}

/// Writes one vector of length dim for each axis, the best first. A row's coordinate on an axis is
/// the product of that vector with the row minus the centre. The noise has variance 1 on each.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercet_mixture_discriminant_directions(
    mixture: *const tercet_mixture,
    out: *mut f64,
    capacity: i64,
) -> tercet_status {
    guard(|_| copy_out(handle(mixture)?.0.discriminant()?.directions.as_slice(), out, capacity))
}

/// Writes, for each axis, the deviation of the means along it, in noise deviations.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercet_mixture_discriminant_separations(
    mixture: *const tercet_mixture,
    out: *mut f64,
    capacity: i64,
) -> tercet_status {
    guard(|_| copy_out(handle(mixture)?.0.discriminant()?.separations.as_slice(), out, capacity))
}
