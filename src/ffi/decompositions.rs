//! Decomposition
//!
//! A decomposition writes a tensor as the sum of the cubes of `rank` components. They are ordered
//! by falling length, unless a warm start gave an order. A negative term has its sign in its
//! component. The diagnostics are:
//!
//!   "residual"          the norm of the tensor minus the terms, relative to that of the tensor.
//!   "exact"             whether that is only rounding.
//!   "rank_is_clear"     if the rank was chosen: whether nothing but noise is left.
//!   "verdict"           on the sum of the terms: "unique" (proved), "locally_unique", "not_unique",
//!                       "diverging" (no best fit of this rank exists) or "undetermined".
//!   "condition"         by how much a change of the tensor can be magnified in the terms.
//!   "component_errors"  for each component, the relative error that follows from the residual.
//!   "error_estimate"    the largest of them.
//!   "stop_reason"       "converged", "diverging", "time_limit", "iteration_limit", "trial_limit".
//!   "method", "route", "iterations", "trials"  how the terms were found, and with how much work.

use super::guard::{guard, guard_size};
use super::handles::{tercet_decomposition, tercet_options, tercet_tensor};
use super::options::settings;
use super::pointers::{
    buffer, copy_out, create, dimension, handle, representable, size_at_most, slot, vectors,
};
use super::status::tercet_status;
use crate::base::limits::{self, MAX_RANK};
use crate::decompose::{decompose, diagonalize, match_components};

/// Decomposes a tensor into `rank` terms, which may be more than its dimension. Rank 0 chooses the
/// rank, but not under method "paper". An exact tensor of lower rank gives only its true terms, so
/// read the rank of the result.
///
/// With the option "tolerance", a larger relative residual is TERCET_NOT_CONVERGED. Without it,
/// the best fit that was found is returned, and its diagnostics say how far to trust it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercet_decompose(
    tensor: *const tercet_tensor,
    rank: i64,
    options: *const tercet_options,
    out: *mut *mut tercet_decomposition,
) -> tercet_status {
    create(out, |caller| {
        let rank = size_at_most(rank, MAX_RANK, "rank")?;
        decompose(&handle(tensor)?.0, rank, &*settings(options, caller)?)
    })
}

/// The length of each component.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercet_decomposition_dim(
    decomposition: *const tercet_decomposition,
) -> i64 {
    guard_size(|| Ok(handle(decomposition)?.0.dim()))
}

/// The number of components; 0 for the zero tensor.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercet_decomposition_rank(
    decomposition: *const tercet_decomposition,
) -> i64 {
    guard_size(|| Ok(handle(decomposition)?.0.rank()))
}

/// Writes the components: rank * dim numbers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercet_decomposition_components(
    decomposition: *const tercet_decomposition,
    out: *mut f64,
    capacity: i64,
) -> tercet_status {
    guard(|_| copy_out(handle(decomposition)?.0.components().as_slice(), out, capacity))
}

/// Writes the components scaled to length 1: rank * dim numbers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercet_decomposition_directions(
    decomposition: *const tercet_decomposition,
    out: *mut f64,
    capacity: i64,
) -> tercet_status {
    guard(|_| {
        let decomposition = &handle(decomposition)?.0;
        limits::require_workspace(decomposition.components().len() as f64, "the directions")?;
        copy_out(decomposition.directions().as_slice(), out, capacity)
    })
}

/// Writes the weights of the directions, which are the cubed lengths: rank numbers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercet_decomposition_weights(
    decomposition: *const tercet_decomposition,
    out: *mut f64,
    capacity: i64,
) -> tercet_status {
    guard(|_| {
        let weights = handle(decomposition)?.0.weights();
        copy_out(representable(weights.as_slice(), "a weight")?, out, capacity)
    })
}

/// Makes the tensor that the components add up to.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercet_decomposition_tensor(
    decomposition: *const tercet_decomposition,
    out: *mut *mut tercet_tensor,
) -> tercet_status {
    create(out, |_| handle(decomposition)?.0.tensor())
}

/// Algorithm 1 (Jennrich's). `first` and `second` are dim x dim matrices A C A' and A D A' with C
/// and D diagonal, such as two contractions of a tensor with at most `dim` independent terms.
/// Writes the columns of A, of length 1 and with their largest entry positive, and gives
/// their number in `found`. Rank 0 chooses the rank; a capacity of dim * dim is always enough.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercet_diagonalize(
    first: *const f64,
    second: *const f64,
    dim: i64,
    rank: i64,
    out: *mut f64,
    capacity: i64,
    found: *mut i64,
) -> tercet_status {
    guard(|_| {
        let (dim, rank) = (dimension(dim)?, size_at_most(rank, MAX_RANK, "rank")?);
        let found = slot(found, "found")?;
        let first = vectors(first, dim, dim, "first")?;
        let columns = diagonalize(&first, &vectors(second, dim, dim, "second")?, rank)?;
        copy_out(columns.as_slice(), out, capacity)?;
        found.write(columns.ncols() as i64);
        Ok(())
    })
}

/// Pairs two sets of `rank` vectors of length `dim`, one to one and as closely as possible.
/// order[j] is the component that is paired with reference vector j; `capacity` is that of `order`.
/// `distance` is the largest distance within a pair.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercet_match_components(
    components: *const f64,
    reference: *const f64,
    dim: i64,
    rank: i64,
    order: *mut i64,
    capacity: i64,
    distance: *mut f64,
) -> tercet_status {
    guard(|_| {
        let (dim, rank) = (dimension(dim)?, size_at_most(rank, MAX_RANK, "rank")?);
        let (order, distance) =
            (buffer(order, capacity, rank, "order")?, slot(distance, "distance")?);
        let components = vectors(components, dim, rank, "components")?;
        let matching = match_components(&components, &vectors(reference, dim, rank, "reference")?)?;
        order.iter_mut().zip(matching.order).for_each(|(out, index)| *out = index as i64);
        distance.write(matching.distance);
        Ok(())
    })
}
