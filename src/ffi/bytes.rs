//! Saving and loading
//!
//! Tensors, accumulators, decompositions and mixtures go to bytes and back without loss. The format
//! has a version and a checksum, and is the same on every platform and in every language. Bytes
//! that are truncated, damaged, of another kind or from a newer version are TERCET_BAD_BYTES.

use std::ffi::c_void;
use std::ptr;

use super::guard::{guard_size, guard_value};
use super::handles::{
    tercet_bytes, tercet_decomposition, tercet_mixture, tercet_moments, tercet_tensor,
};
use super::pointers::{byte_array, create, give, handle};
use super::status::tercet_status;
use crate::decompose::Decomposition;
use crate::mixture::model::Mixture;
use crate::moments::Moments;
use crate::storage::{self, Kind};
use crate::tensor::Tensor;

/// The bytes hold a tensor.
pub const TERCET_KIND_TENSOR: i32 = 1;
/// The bytes hold an accumulator.
pub const TERCET_KIND_MOMENTS: i32 = 2;
/// The bytes hold a decomposition.
pub const TERCET_KIND_DECOMPOSITION: i32 = 3;
/// The bytes hold a mixture.
pub const TERCET_KIND_MIXTURE: i32 = 4;

/// The first byte, valid until the handle is freed. NULL on failure.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercet_bytes_data(bytes: *const tercet_bytes) -> *const c_void {
    guard_value(ptr::null(), || Ok(handle(bytes)?.0.as_ptr().cast()))
}

/// The number of bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercet_bytes_size(bytes: *const tercet_bytes) -> i64 {
    guard_size(|| Ok(handle(bytes)?.0.len()))
}

/// Gives the TERCET_KIND constant that says which function loads these bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercet_saved_kind(
    bytes: *const c_void,
    size: i64,
    out: *mut i32,
) -> tercet_status {
    give(out, |_| {
        Ok(match storage::kind(byte_array(bytes, size, "bytes")?)? {
            Kind::Tensor => TERCET_KIND_TENSOR,
            Kind::Moments => TERCET_KIND_MOMENTS,
            Kind::Decomposition => TERCET_KIND_DECOMPOSITION,
            Kind::Mixture => TERCET_KIND_MIXTURE,
        })
    })
}

/// Saves a tensor.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercet_tensor_save(
    tensor: *const tercet_tensor,
    out: *mut *mut tercet_bytes,
) -> tercet_status {
    create(out, |_| storage::save(&handle(tensor)?.0))
}

/// Loads a tensor from `size` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercet_tensor_load(
    bytes: *const c_void,
    size: i64,
    out: *mut *mut tercet_tensor,
) -> tercet_status {
    create(out, |_| storage::load::<Tensor>(byte_array(bytes, size, "bytes")?))
}

/// Saves an accumulator.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercet_moments_save(
    moments: *const tercet_moments,
    out: *mut *mut tercet_bytes,
) -> tercet_status {
    create(out, |_| storage::save(&handle(moments)?.0))
}

/// Loads an accumulator from `size` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercet_moments_load(
    bytes: *const c_void,
    size: i64,
    out: *mut *mut tercet_moments,
) -> tercet_status {
    create(out, |_| storage::load::<Moments>(byte_array(bytes, size, "bytes")?))
}

/// Saves a decomposition, with its diagnostics.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercet_decomposition_save(
    decomposition: *const tercet_decomposition,
    out: *mut *mut tercet_bytes,
) -> tercet_status {
    create(out, |_| storage::save(&handle(decomposition)?.0))
}

/// Loads a decomposition from `size` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercet_decomposition_load(
    bytes: *const c_void,
    size: i64,
    out: *mut *mut tercet_decomposition,
) -> tercet_status {
    create(out, |_| storage::load::<Decomposition>(byte_array(bytes, size, "bytes")?))
}

/// Saves a mixture, with its standard errors and diagnostics.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercet_mixture_save(
    mixture: *const tercet_mixture,
    out: *mut *mut tercet_bytes,
) -> tercet_status {
    create(out, |_| storage::save(&handle(mixture)?.0))
}

/// Loads a mixture from `size` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercet_mixture_load(
    bytes: *const c_void,
    size: i64,
    out: *mut *mut tercet_mixture,
) -> tercet_status {
    create(out, |_| storage::load::<Mixture>(byte_array(bytes, size, "bytes")?))
}
