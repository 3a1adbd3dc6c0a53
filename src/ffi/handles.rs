//! Handles
//!
//! A function with an argument `T **out` makes a handle, which owns all its data. Free it once,
//! when no call is using it. Each `free` accepts NULL and takes no lock of its own.

use super::diagnostics::Table;
use super::options::Callback;
use super::pointers::{Handle, free};
use crate::base::{Options, Result};
use crate::decompose::Decomposition;
use crate::mixture::model::Mixture;
use crate::moments::Moments;
use crate::tensor::Tensor;

/// Settings for calls. Any number of calls may share them, while none changes them.
#[derive(Default)]
pub struct tercet_options {
    pub settings: Options,
    pub progress: Option<Callback>,
}

/// A symmetric tensor of order 3. It never changes.
pub struct tercet_tensor(pub Tensor);

/// An accumulator of the first three moments of rows.
pub struct tercet_moments(pub Moments);

/// A tensor as a sum of cubes of vectors. It never changes.
pub struct tercet_decomposition(pub Decomposition, pub Table);

/// Centres with their weights and one noise covariance. It never changes.
pub struct tercet_mixture(pub Mixture, pub Table);

/// Bytes that the library made. They never change.
pub struct tercet_bytes(pub Vec<u8>);

/// The replies of a cluster's workers to one request. The library makes and frees it.
pub struct tercet_replies(pub Result<Vec<Vec<u8>>>);

macro_rules! handles {
    ($($handle:ty, $name:literal, $tag:literal $(, $value:ty => $wrap:expr)?;)*) => {$(
        impl Handle for $handle {
            const NAME: &str = $name;
            const TAG: u64 = u64::from_le_bytes(*$tag);
        }
        $(impl From<$value> for $handle {
            fn from(value: $value) -> Self {
                $wrap(value)
            }
        })?
    )*};
}

handles! {
    tercet_options, "options", b"tercet.o";
    tercet_tensor, "tensor", b"tercet.t", Tensor => Self;
    tercet_moments, "moments", b"tercet.a", Moments => Self;
    tercet_decomposition, "decomposition", b"tercet.d", Decomposition => |value: Decomposition| {
        let table = Table::new(value.diagnostics());
        Self(value, table)
    };
    tercet_mixture, "mixture", b"tercet.m", Mixture => |value: Mixture| {
        let table = Table::new(value.diagnostics());
        Self(value, table)
    };
    tercet_bytes, "bytes", b"tercet.b", Vec<u8> => Self;
    tercet_replies, "replies", b"tercet.r";
}

/// Frees options.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercet_options_free(options: *mut tercet_options) {
    free(options)
}

/// Frees a tensor.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercet_tensor_free(tensor: *mut tercet_tensor) {
    free(tensor)
}

/// Frees an accumulator.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercet_moments_free(moments: *mut tercet_moments) {
    free(moments)
}

/// Frees a decomposition, and the diagnostics that were read from it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercet_decomposition_free(decomposition: *mut tercet_decomposition) {
    free(decomposition)
}

/// Frees a mixture, and the diagnostics that were read from it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercet_mixture_free(mixture: *mut tercet_mixture) {
    free(mixture)
}

/// Frees bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercet_bytes_free(bytes: *mut tercet_bytes) {
    free(bytes)
}
