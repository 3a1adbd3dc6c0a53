//! Calls the C entry points with small problems of any shape, values and options.
#![no_main]
// Every pointer below comes from an array of the stated size or from a live handle.
#![allow(unsafe_op_in_unsafe_fn)]

use std::ffi::{CStr, c_void};
use std::ptr::null;

use libfuzzer_sys::arbitrary::{Result, Unstructured};
use tercet::base::random::Random;
use tercet::ffi::bytes::*;
use tercet::ffi::decompositions::*;
use tercet::ffi::fits::*;
use tercet::ffi::handles::*;
use tercet::ffi::mixtures::*;
use tercet::ffi::moments::*;
use tercet::ffi::options::*;
use tercet::ffi::samples::*;
use tercet::ffi::sources::*;
use tercet::ffi::tensors::*;
use tercet_fuzz::*;

const SCALES: &[f64] = &[1.0, 1.0, 0.0, -1.0, 1e-3, 1e6, 1e-100, 1e100, 1e-300, 1e300, 5e-324];
const SPECIAL: &[f64] = &[0.0, 1.0, -1.0, 60.0, 1e9, 1e200, f64::MAX, f64::INFINITY, f64::NAN];
const COUNTS: &[&CStr] =
    &[c"seed", c"overcompleteness", c"max_rank", c"min_count", c"background", c"max_passes"];
const REALS: &[&CStr] = &[c"tolerance", c"length_bound", c"time_limit"];
const WORDS: &[(&CStr, &CStr)] = &[
    (c"method", c"paper"),
    (c"criterion", c"bic"),
    (c"criterion", c"icl"),
    (c"instruction_set", c"scalar"),
    (c"instruction_set", c"avx2"),
];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    keep_panics_loud();
    let options = made(|out| unsafe { tercet_options_new(out) }).unwrap();
    unsafe {
        let _ = run(&mut Unstructured::new(bytes), options);
        tercet_options_free(options);
    }
});

/// `count` vectors in clusters, with units, offsets, ties, dependent columns and stray values.
fn vectors(input: &mut Unstructured, dim: i64, count: i64) -> Result<Vec<f64>> {
    let (dim, count) = (dim as usize, count as usize);
    let mut random = Random::new(input.arbitrary::<u8>()?.into());
    let (clusters, noise) = (input.int_in_range(1..=6)?, *input.choose(&[1.0, 0.1, 1e-9, 0.0])?);
    let centres = random.normal_matrix(dim, clusters) * 3.0;
    let mut values = random.normal_matrix(dim, count) * noise;
    for mut vector in values.column_iter_mut() {
        vector += centres.column(random.below(clusters).min(random.below(clusters)));
    }
    for _ in 0..if values.is_empty() { 0 } else { input.int_in_range(0..=4)? } {
        let (i, j) = (input.choose_index(dim)?, input.choose_index(count)?);
        let (scale, special) = (*input.choose(SCALES)?, *input.choose(SPECIAL)?);
        match input.int_in_range(0..=6)? {
            0 => values *= scale,
            1 => values.row_mut(i).scale_mut(scale),
            2 => values.row_mut(i).add_scalar_mut(special),
            3 => values.row_mut(i).apply(|value| *value = value.round()),
            4 => values.set_row(i, &(values.row(0) * scale)),
            5 => values[(i, j)] = special,
            _ => values[(i, j)] = input.arbitrary()?,
        }
    }
    Ok(values.as_slice().to_vec())
}

unsafe fn run(input: &mut Unstructured, options: *mut tercet_options) -> Result<()> {
    let (job, dim, count) =
        (input.int_in_range(0..=7)?, input.int_in_range(1..=6)?, input.int_in_range(0..=7)?);
    // These keep a run short.
    tercet_options_set_int(options, c"trials".as_ptr(), 3);
    tercet_options_set_int(options, c"max_count".as_ptr(), 6);
    tercet_options_set_real(options, c"time_limit".as_ptr(), 0.5);
    for _ in 0..input.int_in_range(0..=3)? {
        set_option(input, options, dim, count)?;
    }
    match job {
        0 | 1 => on_tensors(input, options, dim, count),
        2 => on_matrices(input, dim, count),
        _ => on_rows(input, options, dim, count),
    }
}

unsafe fn set_option(
    input: &mut Unstructured,
    options: *mut tercet_options,
    dim: i64,
    count: i64,
) -> Result<()> {
    succeeded(match input.int_in_range(0..=4)? {
        0 => {
            let name = input.choose(COUNTS)?.as_ptr();
            tercet_options_set_int(options, name, input.int_in_range(-1..=7)?)
        }
        1 => {
            tercet_options_set_real(options, input.choose(REALS)?.as_ptr(), *input.choose(SCALES)?)
        }
        2 => {
            let (name, word) = input.choose(WORDS)?;
            tercet_options_set_text(options, name.as_ptr(), word.as_ptr())
        }
        3 => {
            let start = vectors(input, dim, count)?;
            tercet_options_set_start_components(options, start.as_ptr(), dim, count)
        }
        _ => {
            let Some(start) = mixture(input, dim, count)? else { return Ok(()) };
            let status = tercet_options_set_start_mixture(options, start);
            tercet_mixture_free(start);
            status
        }
    });
    Ok(())
}

fn magnitudes(input: &mut Unstructured, count: i64) -> Result<Vec<f64>> {
    Ok(vectors(input, 1, count)?.iter().map(|value| value.abs()).collect())
}

/// A positive semidefinite matrix, unless its factor holds a stray value.
fn gram(input: &mut Unstructured, dim: i64) -> Result<Vec<f64>> {
    let rank = input.int_in_range(0..=dim + 1)?;
    let (factor, dim) = (vectors(input, dim, rank)?, dim as usize);
    let entry = |index| factor.chunks(dim).map(|a| a[index / dim] * a[index % dim]).sum();
    Ok((0..dim * dim).map(entry).collect())
}

unsafe fn mixture(
    input: &mut Unstructured,
    dim: i64,
    count: i64,
) -> Result<Option<*mut tercet_mixture>> {
    let (weights, means) = (magnitudes(input, count)?, vectors(input, dim, count)?);
    let covariance = gram(input, dim)?;
    Ok(made(|out| {
        tercet_mixture_new(weights.as_ptr(), means.as_ptr(), covariance.as_ptr(), dim, count, out)
    }))
}

unsafe fn on_tensors(
    input: &mut Unstructured,
    options: *const tercet_options,
    dim: i64,
    rank: i64,
) -> Result<()> {
    let (form, terms) = (input.int_in_range(0..=4)?, input.int_in_range(0..=8)?);
    let values = vectors(input, dim, if form < 3 { dim * dim } else { terms })?;
    let Some(tensor) = made(|out| match form {
        0 => tercet_tensor_from_dense(values.as_ptr(), dim, out),
        1 => tercet_tensor_from_dense_averaged(values.as_ptr(), dim, out),
        2 => tercet_tensor_from_packed(values.as_ptr(), dim, out),
        _ => tercet_tensor_from_components(values.as_ptr(), dim, terms, out),
    }) else {
        return Ok(());
    };
    made(|out| tercet_decompose(tensor, rank, options, out)).map(|it| use_decomposition(it));
    use_tensor(tensor);
    Ok(())
}

unsafe fn on_matrices(input: &mut Unstructured, dim: i64, count: i64) -> Result<()> {
    let (first, second) = (gram(input, dim)?, gram(input, dim)?);
    finite(dim * dim, |out, len| {
        tercet_diagonalize(first.as_ptr(), second.as_ptr(), dim, count, out, len, &mut 0)
    });
    let (first, second) = (vectors(input, dim, count)?, vectors(input, dim, count)?);
    let (a, b, mut order) = (first.as_ptr(), second.as_ptr(), vec![0; count as usize]);
    succeeded(tercet_match_components(a, b, dim, count, order.as_mut_ptr(), count, &mut 0.0));
    if let Some(mixture) = mixture(input, dim, count)? {
        score(mixture, &tercet_samples_row_major(a.cast(), TERCET_F64, count, dim));
        use_mixture(mixture);
    }
    Ok(())
}

unsafe fn on_rows(
    input: &mut Unstructured,
    options: *mut tercet_options,
    dim: i64,
    count: i64,
) -> Result<()> {
    let (job, source) = (input.int_in_range(0..=6)?, input.int_in_range(0..=4)?);
    let rows = input.int_in_range(0..=40)? * *input.choose(&[1, 1, 1, 30])?;
    let (values, weights) = (vectors(input, dim, rows)?, magnitudes(input, rows)?);
    // The narrower types read the bytes of the doubles, which gives wild values.
    let element = *input.choose(&[1, 1, 1, 1, 1, TERCET_F32, TERCET_I16, TERCET_I32])?;
    let mut whole = tercet_samples_row_major(values.as_ptr().cast(), element, rows, dim);
    whole.weights = if input.ratio(3, 4)? { null() } else { weights.as_ptr() };
    if !input.ratio(7, 8)? {
        let labels: Vec<i32> = weights.iter().map(|&weight| weight as i32 % 4 - 1).collect();
        succeeded(tercet_options_set_start_labels(options, labels.as_ptr(), rows));
    }
    let context = (&raw mut whole).cast();
    let stream = tercet_stream { context, next: Some(next_half) };
    let cluster = tercet_cluster { context, ask: Some(ask_halves) };
    let samples = &match source {
        3 => tercet_samples_stream(&stream, dim),
        4 => tercet_samples_cluster(&cluster, dim),
        _ => whole,
    };
    let fit = match job {
        0..=2 => made(|out| tercet_fit_gaussian(samples, count, options, out)),
        3..=4 => made(|out| tercet_deconvolve(samples, count, options, out)),
        5 => {
            made(|out| tercet_third_cumulant(samples, options, out)).map(|it| use_tensor(it));
            None
        }
        _ => {
            let moments = made(|out| tercet_moments_new(dim, out)).unwrap();
            succeeded(tercet_moments_add(moments, samples, options));
            let fit = made(|out| tercet_moments_fit_gaussian(moments, count, options, out));
            use_moments(moments);
            fit
        }
    };
    if let Some(fit) = fit {
        score(fit, &whole);
        use_mixture(fit);
    }
    Ok(())
}

/// The second half runs backwards from the last row.
unsafe fn half(whole: *mut c_void, second: bool) -> tercet_samples {
    let whole = *whole.cast::<tercet_samples>();
    if !second || whole.rows == 0 {
        return tercet_samples { rows: whole.rows / 2, ..whole };
    }
    let bytes = [8, 4, 2, 4][whole.r#type as usize - 1];
    let data = whole.data.byte_add(((whole.rows - 1) * whole.cols * bytes) as usize);
    tercet_samples { data, rows: whole.rows - whole.rows / 2, row_stride: -whole.cols, ..whole }
}

unsafe extern "C" fn next_half(whole: *mut c_void, block: i64, out: *mut tercet_samples) -> i32 {
    *out = half(whole, block > 0);
    if block < 2 { TERCET_STREAM_BLOCK } else { TERCET_STREAM_END }
}

unsafe extern "C" fn ask_halves(
    whole: *mut c_void,
    request: *const c_void,
    size: i64,
    replies: *mut tercet_replies,
) -> i32 {
    for second in [false, true] {
        let reply = made(|out| tercet_answer(&half(whole, second), request, size, null(), out));
        let Some(reply) = reply else { return 1 };
        succeeded(tercet_replies_add(replies, tercet_bytes_data(reply), tercet_bytes_size(reply)));
        tercet_bytes_free(reply);
    }
    0
}
