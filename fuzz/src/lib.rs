//! What the fuzz targets demand of every call, and of every handle that a call makes.

// Each function here takes a live handle, and frees it.
#![allow(unsafe_op_in_unsafe_fn, clippy::missing_safety_doc)]

use std::ffi::CStr;
use std::ptr::{null, null_mut};

use tercet::ffi::bytes::*;
use tercet::ffi::decompositions::*;
use tercet::ffi::diagnostics::*;
use tercet::ffi::fits::*;
use tercet::ffi::handles::*;
use tercet::ffi::mixtures::*;
use tercet::ffi::moments::*;
use tercet::ffi::samples::*;
use tercet::ffi::scores::*;
use tercet::ffi::status::*;
use tercet::ffi::tensors::*;
use tercet::ffi::version::*;

/// Handles of more dimensions are only saved and loaded, which keeps each run short.
const SMALL: i64 = 8;

/// The library's first call takes over the panic hook. This gives it back to the fuzzer.
pub fn keep_panics_loud() {
    let fuzzers_hook = std::panic::take_hook();
    tercet_check_version(TERCET_VERSION_NUMBER);
    std::panic::set_hook(fuzzers_hook);
}

#[track_caller]
pub fn demand(condition: bool, what: &str) {
    let message = unsafe { CStr::from_ptr(tercet_last_error()) };
    assert!(condition, "expected {what}; last error {message:?}");
}

/// A call may be refused, but may not fail by a fault of the library.
#[track_caller]
pub fn succeeded(status: tercet_status) -> bool {
    demand(status != TERCET_INTERNAL, "no internal fault");
    status == TERCET_OK
}

#[track_caller]
pub fn made<H>(call: impl FnOnce(*mut *mut H) -> tercet_status) -> Option<*mut H> {
    let mut handle = null_mut();
    let success = succeeded(call(&mut handle));
    demand(success != handle.is_null(), "a handle on success only");
    success.then_some(handle)
}

/// The `len` numbers that a call writes, or none if it is refused.
#[track_caller]
pub fn written(len: i64, call: impl FnOnce(*mut f64, i64) -> tercet_status) -> Vec<f64> {
    let mut values = vec![0.0; len as usize];
    if succeeded(call(values.as_mut_ptr(), len)) { values } else { Vec::new() }
}

#[track_caller]
pub fn finite(len: i64, call: impl FnOnce(*mut f64, i64) -> tercet_status) -> Vec<f64> {
    let values = written(len, call);
    demand(values.iter().all(|value| value.is_finite()), "finite numbers");
    values
}

macro_rules! round_trip {
    ($handle:expr, $save:ident, $load:ident, $free:ident) => {
        if let Some(bytes) = made(|out| $save($handle, out)) {
            let loaded = made(|out| $load(tercet_bytes_data(bytes), tercet_bytes_size(bytes), out));
            demand(loaded.is_some(), "what was saved to load");
            $free(loaded.unwrap());
            tercet_bytes_free(bytes);
        }
        $free($handle);
    };
}

pub unsafe fn use_tensor(tensor: *mut tercet_tensor) {
    let dim = tercet_tensor_dim(tensor);
    if dim <= SMALL {
        let ones = vec![1.0; dim as usize];
        finite(dim.pow(3), |out, len| tercet_tensor_to_dense(tensor, out, len));
        finite(dim * dim, |out, len| tercet_tensor_contract(tensor, ones.as_ptr(), dim, out, len));
        finite(1, |out, _| tercet_tensor_norm(tensor, out));
    }
    round_trip!(tensor, tercet_tensor_save, tercet_tensor_load, tercet_tensor_free);
}

pub unsafe fn use_moments(moments: *mut tercet_moments) {
    let dim = tercet_moments_dim(moments);
    if dim <= SMALL {
        finite(dim, |out, len| tercet_moments_mean(moments, out, len));
        finite(dim * dim, |out, len| tercet_moments_covariance(moments, out, len));
        if let Some(tensor) = made(|out| tercet_moments_third_cumulant(moments, out)) {
            use_tensor(tensor);
        }
        let rows: Vec<f64> = (0..3 * dim).map(|index| (index * index % 7) as f64).collect();
        let rows = tercet_samples_row_major(rows.as_ptr().cast(), TERCET_F64, 3, dim);
        succeeded(tercet_moments_add(moments, &rows, null()));
    }
    round_trip!(moments, tercet_moments_save, tercet_moments_load, tercet_moments_free);
}

pub unsafe fn use_decomposition(terms: *mut tercet_decomposition) {
    let (dim, rank) = (tercet_decomposition_dim(terms), tercet_decomposition_rank(terms));
    if dim <= SMALL {
        finite(dim * rank, |out, len| tercet_decomposition_components(terms, out, len));
        finite(dim * rank, |out, len| tercet_decomposition_directions(terms, out, len));
        finite(rank, |out, len| tercet_decomposition_weights(terms, out, len));
        if let Some(tensor) = made(|out| tercet_decomposition_tensor(terms, out)) {
            use_tensor(tensor);
        }
    }
    round_trip!(
        terms,
        tercet_decomposition_save,
        tercet_decomposition_load,
        tercet_decomposition_free
    );
}

pub unsafe fn use_mixture(mixture: *mut tercet_mixture) {
    let (dim, count) = (tercet_mixture_dim(mixture), tercet_mixture_count(mixture));
    let (mut list, mut len) = (null(), 0);
    succeeded(tercet_mixture_diagnostics(mixture, &mut list, &mut len));
    for diagnostic in std::slice::from_raw_parts(list, len as usize) {
        succeeded(tercet_mixture_get_text(mixture, diagnostic.name, &mut null()));
    }
    if dim <= SMALL && count <= SMALL {
        finite(count, |out, len| tercet_mixture_weights(mixture, out, len));
        finite(dim * dim, |out, len| tercet_mixture_covariance(mixture, out, len));
        let means = finite(dim * count, |out, len| tercet_mixture_means(mixture, out, len));
        score(mixture, &tercet_samples_row_major(means.as_ptr().cast(), TERCET_F64, count, dim));
        written(dim * dim, |out, len| tercet_mixture_discriminant_directions(mixture, out, len));
        finite(3 * dim, |out, len| {
            tercet_mixture_simulate(mixture, 3, null(), TERCET_ROW_MAJOR, out, len, null_mut(), 0)
        });
        let reordered =
            made(|out| tercet_mixture_reorder(mixture, means.as_ptr(), dim, count, out));
        tercet_mixture_free(reordered.unwrap_or(null_mut()));
    }
    round_trip!(mixture, tercet_mixture_save, tercet_mixture_load, tercet_mixture_free);
}

/// Leaves the mixture alive.
pub unsafe fn score(mixture: *const tercet_mixture, samples: &tercet_samples) {
    let (rows, classes) = (samples.rows, tercet_mixture_classes(mixture));
    let mut labels = vec![0; rows as usize];
    succeeded(tercet_frame_labels(mixture, samples, labels.as_mut_ptr(), rows));
    demand(labels.iter().all(|&label| (-1..classes).contains(&label.into())), "labels in range");
    let posteriors = written(rows * classes, |out, len| {
        tercet_mixture_posteriors(mixture, samples, null(), TERCET_ROW_MAJOR, out, len)
    });
    for (row, label) in posteriors.chunks(classes as usize).zip(labels) {
        let total: f64 = row.iter().sum();
        demand(label < 0 || (total - 1.0).abs() < 1e-9, "posteriors that sum to 1");
    }
    written(rows, |out, len| tercet_frame_log_densities(mixture, samples, out, len));
    written(rows * samples.cols, |out, len| {
        tercet_frame_denoise(mixture, samples, TERCET_COLUMN_MAJOR, out, len)
    });
    let judged = made(|out| tercet_mixture_estimate_errors(mixture, samples, null(), out));
    tercet_mixture_free(judged.unwrap_or(null_mut()));
}
