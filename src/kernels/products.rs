//! The two matrix products that every pass is made of, blocked for the vector registers.

// The loops index several register arrays at once, and unroll to straight code.
#![allow(clippy::needless_range_loop)]

use pulp::Simd;

use super::dispatch::{dispatch, vectorised};
use super::{Planes, PlanesMut};
use crate::base::isa::Isa;

/// Calls `$block::<S, A, B>` with the constants that equal `$a` (1 to 6) and `$b` (1 to 4).
macro_rules! sized {
    ($block:ident, $a:expr, $b:expr, $arguments:tt) => {
        match $a {
            1 => sized!(@ $block, 1, $b, $arguments),
            2 => sized!(@ $block, 2, $b, $arguments),
            3 => sized!(@ $block, 3, $b, $arguments),
            4 => sized!(@ $block, 4, $b, $arguments),
            5 => sized!(@ $block, 5, $b, $arguments),
            _ => sized!(@ $block, 6, $b, $arguments),
        }
    };
    (@ $block:ident, $a:literal, $b:expr, $arguments:tt) => {
        match $b {
            1 => $block::<S, $a, 1> $arguments,
            2 => $block::<S, $a, 2> $arguments,
            3 => $block::<S, $a, 3> $arguments,
            _ => $block::<S, $a, 4> $arguments,
        }
    };
}

/// The size of the next block, so that `left` splits into blocks of nearly equal size.
#[inline(always)]
fn next_block(left: usize, most: usize) -> usize {
    if left <= most || left >= 2 * most { left.min(most) } else { left.div_ceil(2) }
}

/// # Safety
/// A whole vector must be readable at `pointer`.
#[inline(always)]
unsafe fn load<S: Simd>(pointer: *const f64) -> S::f64s {
    // SAFETY: the caller's promise; a vector of doubles has no invalid bit pattern.
    unsafe { pointer.cast::<S::f64s>().read_unaligned() }
}

/// Adds the dot product of plane `a` of `left` and plane `b` of `right` to `sums[a * stride + b]`.
///
/// A few planes of `right` stay in the nearest cache while all of `left` streams past them.
pub fn add_dots(isa: Isa, left: Planes, right: Planes, sums: &mut [f64], stride: usize) {
    dispatch!(isa, add_dots_with(left, right, sums, stride))
}

#[inline(always)]
fn add_dots_with<S: Simd>(simd: S, left: Planes, right: Planes, sums: &mut [f64], stride: usize) {
    assert!(left.rows() == right.rows() && left.rows().is_multiple_of(S::F64_LANES));
    let (most_left, most_right) = if S::REGISTER_COUNT >= 32 { (6, 4) } else { (4, 3) };
    let mut b = 0;
    while b < right.count() {
        let wide = next_block(right.count() - b, most_right);
        let right = right.select(b..b + wide);
        let mut a = 0;
        while a < left.count() {
            let high = next_block(left.count() - a, most_left);
            let (left, sums) = (left.select(a..a + high), &mut sums[a * stride + b..]);
            sized!(dot_block, high, wide, (simd, left, right, sums, stride));
            a += high;
        }
        b += wide;
    }
}

/// [`add_dots`] into a square, for the pairs a ≥ b and a few others near the diagonal.
pub fn add_lower_dots(isa: Isa, left: Planes, right: Planes, sums: &mut [f64]) {
    let size = left.count();
    for first in (0..size).step_by(4) {
        let (left, right) = (left.select(first..size), right.select(first..size.min(first + 4)));
        add_dots(isa, left, right, &mut sums[first * size + first..], size);
    }
}

#[inline(always)]
fn dot_block<S: Simd, const A: usize, const B: usize>(
    simd: S,
    left: Planes,
    right: Planes,
    sums: &mut [f64],
    stride: usize,
) {
    let mut block = [[simd.splat_f64s(0.0); B]; A];
    let mut held = [simd.splat_f64s(0.0); B];
    for vector in 0..left.rows() / S::F64_LANES {
        let row = vector * S::F64_LANES;
        for b in 0..B {
            // SAFETY: `right` has B planes as long as those of `left`, in whole vectors.
            held[b] = unsafe { load::<S>(right.data.as_ptr().add(b * right.stride + row)) };
        }
        for a in 0..A {
            // SAFETY: `left` has A planes.
            let streamed = unsafe { load::<S>(left.data.as_ptr().add(a * left.stride + row)) };
            for b in 0..B {
                block[a][b] = simd.mul_add_e_f64s(streamed, held[b], block[a][b]);
            }
        }
    }
    let mut totals = [[0.0; B]; A];
    for a in 0..A {
        for b in 0..B {
            totals[a][b] = simd.reduce_sum_f64s(block[a][b]);
        }
    }
    for a in 0..A {
        let sums = &mut sums[a * stride..][..B];
        for b in 0..B {
            sums[b] += totals[a][b];
        }
    }
}

/// Sets plane `j` of `out` to `offsets[j] + Σ_a coefficients[j * n + a] · input[a]`, where `input`
/// has n planes. So a matrix with one column for each output gives its storage as it is. Empty
/// `offsets` count as zeros.
pub fn combine(isa: Isa, input: Planes, coefficients: &[f64], offsets: &[f64], out: PlanesMut) {
    dispatch!(isa, combine_with(input, coefficients, offsets, out))
}

#[inline(always)]
fn combine_with<S: Simd>(
    simd: S,
    input: Planes,
    coefficients: &[f64],
    offsets: &[f64],
    mut out: PlanesMut,
) {
    assert!(input.rows() == out.rows() && input.rows().is_multiple_of(S::F64_LANES));
    assert!(coefficients.len() == input.count() * out.count());
    assert!(offsets.is_empty() || offsets.len() == out.count());
    let most_vectors = if S::REGISTER_COUNT >= 32 { 4 } else { 2 };
    let mut row = 0;
    while row < input.rows() {
        let vectors = ((input.rows() - row) / S::F64_LANES).min(most_vectors);
        let mut first = 0;
        while first < out.count() {
            let outputs = next_block(out.count() - first, 6);
            let at = (first, row);
            sized!(
                combine_block,
                outputs,
                vectors,
                (simd, input, coefficients, offsets, &mut out, at)
            );
            first += outputs;
        }
        row += vectors * S::F64_LANES;
    }
}

#[inline(always)]
fn combine_block<S: Simd, const OUTPUTS: usize, const VECTORS: usize>(
    simd: S,
    input: Planes,
    coefficients: &[f64],
    offsets: &[f64],
    out: &mut PlanesMut,
    (first, row): (usize, usize),
) {
    let mut block = [[simd.splat_f64s(0.0); VECTORS]; OUTPUTS];
    let mut held = [simd.splat_f64s(0.0); VECTORS];
    for j in 0..OUTPUTS {
        block[j] = [simd.splat_f64s(offsets.get(first + j).copied().unwrap_or(0.0)); VECTORS];
    }
    for a in 0..input.count() {
        for v in 0..VECTORS {
            let at = a * input.stride + row + v * S::F64_LANES;
            // SAFETY: VECTORS vectors remain from `row` on in each plane.
            held[v] = unsafe { load::<S>(input.data.as_ptr().add(at)) };
        }
        for j in 0..OUTPUTS {
            // SAFETY: the caller checked that there is one for each input and output.
            let factor = unsafe { *coefficients.get_unchecked((first + j) * input.count() + a) };
            for v in 0..VECTORS {
                block[j][v] = simd.mul_add_e_f64s(simd.splat_f64s(factor), held[v], block[j][v]);
            }
        }
    }
    for j in 0..OUTPUTS {
        for v in 0..VECTORS {
            let at = (first + j) * out.stride + row + v * S::F64_LANES;
            // SAFETY: OUTPUTS planes remain from `first` on, as long as those of the input.
            unsafe { out.data.as_mut_ptr().add(at).cast::<S::f64s>().write_unaligned(block[j][v]) };
        }
    }
}

/// Sets each plane of `out` to the same plane of `input` times `factor`, row by row.
pub fn multiply_each(isa: Isa, input: Planes, factor: &[f64], mut out: PlanesMut) {
    vectorised(
        isa,
        #[inline(always)]
        || {
            for index in 0..input.count() {
                for ((out, x), y) in out.plane(index).iter_mut().zip(input.plane(index)).zip(factor)
                {
                    *out = x * y;
                }
            }
        },
    );
}
