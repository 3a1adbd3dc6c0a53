//! Tensors
//!
//! A dense tensor has dim * dim * dim entries; being symmetric, it has no order of storage.
//! A packed one has each distinct entry once, dim (dim + 1) (dim + 2) / 6 in all: the entry
//! (i, j, k) with i >= j >= k lies at i (i + 1) (i + 2) / 6 + j (j + 1) / 2 + k.
//! NaN or infinity in any input is TERCET_NOT_FINITE, with its place.

use super::guard::{guard, guard_size};
use super::handles::{tercet_options, tercet_tensor};
use super::pointers::{
    array, buffer, copy_out, create, give, handle, representable, size, size_at_most, vectors,
};
use super::samples::tercet_samples;
use super::sources::with_source;
use super::status::tercet_status;
use crate::base::limits::{self, MAX_RANK};
use crate::base::{Control, Error, Result};
use crate::moments::third_cumulant;
use crate::tensor::{Tensor, packed_len};

fn tensor_dim(dim: i64) -> Result<usize> {
    let dim = size(dim, "dim")?;
    Tensor::check_dim(dim).map(|()| dim)
}

unsafe fn from_dense(entries: *const f64, dim: i64, average_any: bool) -> Result<Tensor> {
    let dim = tensor_dim(dim)?;
    Tensor::from_dense(array(entries, dim.pow(3), "entries")?, dim, average_any)
}

/// Makes a tensor from dense entries. Differences from symmetry that rounding explains, even
/// rounding to `float`, are averaged. Larger ones are TERCET_NOT_SYMMETRIC, naming the entries.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercet_tensor_from_dense(
    entries: *const f64,
    dim: i64,
    out: *mut *mut tercet_tensor,
) -> tercet_status {
    create(out, |_| from_dense(entries, dim, false))
}

/// Makes the symmetric part of any dense tensor, by averaging over the orders of the indices.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercet_tensor_from_dense_averaged(
    entries: *const f64,
    dim: i64,
    out: *mut *mut tercet_tensor,
) -> tercet_status {
    create(out, |_| from_dense(entries, dim, true))
}

/// Makes a tensor from packed entries.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercet_tensor_from_packed(
    entries: *const f64,
    dim: i64,
    out: *mut *mut tercet_tensor,
) -> tercet_status {
    create(out, |_| {
        let dim = tensor_dim(dim)?;
        Tensor::from_packed(array(entries, packed_len(dim), "entries")?, dim)
    })
}

/// Makes the sum of the cubes of `rank` components a of length `dim`: T(i, j, k) is the sum of
/// a[i] a[j] a[k]. With rank 0 it is the zero tensor.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercet_tensor_from_components(
    components: *const f64,
    dim: i64,
    rank: i64,
    out: *mut *mut tercet_tensor,
) -> tercet_status {
    create(out, |_| {
        let (dim, rank) = (tensor_dim(dim)?, size_at_most(rank, MAX_RANK, "rank")?);
        Tensor::from_components(&vectors(components, dim, rank, "components")?)
    })
}

/// The third k-statistic of the rows, an unbiased estimate of their third cumulant: the sum of the
/// cubes of the centred rows, times N / ((N - 1) (N - 2)), where N is the total weight. It uses
/// every row, and fails with TERCET_TOO_FEW_ROWS unless N is above 2.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercet_third_cumulant(
    samples: *const tercet_samples,
    options: *const tercet_options,
    out: *mut *mut tercet_tensor,
) -> tercet_status {
    create(out, |caller| with_source(samples, options, caller, third_cumulant))
}

/// The range of each index.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercet_tensor_dim(tensor: *const tercet_tensor) -> i64 {
    guard_size(|| Ok(handle(tensor)?.0.dim()))
}

/// The number of packed entries.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercet_tensor_packed_length(tensor: *const tercet_tensor) -> i64 {
    guard_size(|| Ok(handle(tensor)?.0.packed().len()))
}

/// Writes all dim * dim * dim entries.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercet_tensor_to_dense(
    tensor: *const tercet_tensor,
    out: *mut f64,
    capacity: i64,
) -> tercet_status {
    guard(|_| {
        let tensor = &handle(tensor)?.0;
        buffer(out, capacity, tensor.dim().pow(3), "out").map(|out| tensor.write_dense(out))
    })
}

/// Writes the packed entries.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercet_tensor_to_packed(
    tensor: *const tercet_tensor,
    out: *mut f64,
    capacity: i64,
) -> tercet_status {
    guard(|_| copy_out(handle(tensor)?.0.packed(), out, capacity))
}

/// Gives one entry. The indices may come in any order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercet_tensor_get(
    tensor: *const tercet_tensor,
    i: i64,
    j: i64,
    k: i64,
    out: *mut f64,
) -> tercet_status {
    give(out, |_| {
        let tensor = &handle(tensor)?.0;
        let dim = tensor.dim();
        if [i, j, k].iter().any(|index| !(0..dim as i64).contains(index)) {
            let cause = format!("({i}, {j}, {k}) lies outside a tensor of dimension {dim}");
            return Err(Error::invalid(cause));
        }
        Ok(tensor.get([i, j, k].map(|index| index as usize)))
    })
}

/// Writes the dim x dim matrix whose entry (i, j) is the sum over k of T(i, j, k) vector[k].
/// `length` must be the tensor's dimension.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercet_tensor_contract(
    tensor: *const tercet_tensor,
    vector: *const f64,
    length: i64,
    out: *mut f64,
    capacity: i64,
) -> tercet_status {
    guard(|_| {
        let tensor = &handle(tensor)?.0;
        let dim = tensor.dim();
        if length != dim as i64 {
            let cause = format!("the vector has {length} elements, but the dimension is {dim}");
            return Err(Error::invalid(cause));
        }
        limits::require_workspace(2.0 * (dim * dim) as f64, "the contraction")?;
        let vector = vectors(vector, dim, 1, "vector")?;
        let matrix = &tensor.slices(&vector, &Control::default())?[0];
        copy_out(representable(matrix.as_slice(), "the contraction")?, out, capacity)
    })
}

/// Gives the Frobenius norm: the root of the sum of the squares of all the dense entries.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercet_tensor_norm(
    tensor: *const tercet_tensor,
    out: *mut f64,
) -> tercet_status {
    give(out, |_| Ok(representable(&[handle(tensor)?.0.norm()], "the norm")?[0]))
}
