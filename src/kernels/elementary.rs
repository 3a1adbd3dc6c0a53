//! The exponential and the logarithm on vectors, to about 1e-14.

use std::f64::consts::{FRAC_1_SQRT_2, LN_2, LOG2_E};

use pulp::Simd;

/// Below this the exponential is given as 0, so that later products are not subnormal and slow.
const LEAST_EXPONENT: f64 = -600.0;
/// Adding this rounds to an integer, which then lies in the lowest bits.
pub(super) const ROUNDER: f64 = (3u64 << 51) as f64;
const FRACTION_BITS: u32 = 52;

/// Taylor coefficients of the exponential, the highest first.
const EXP_SERIES: [f64; 12] = {
    let (mut series, mut power) = ([1.0; 12], 1);
    while power < 12 {
        series[11 - power] = series[12 - power] / power as f64;
        power += 1;
    }
    series
};

/// Coefficients of 2·atanh(s)/s in s², the highest first.
const LOG_SERIES: [f64; 9] = {
    let (mut series, mut power) = ([0.0; 9], 0);
    while power < 9 {
        series[8 - power] = 2.0 / (2 * power + 1) as f64;
        power += 1;
    }
    series
};

/// The coefficients come with the highest first.
#[inline(always)]
pub(super) fn polynomial<S: Simd>(simd: S, coefficients: &[f64], x: S::f64s) -> S::f64s {
    // Pairs of terms are independent, which halves the chain that the processor must wait for.
    let (odd, pairs) = coefficients.as_rchunks();
    let (square, mut value) = (simd.mul_f64s(x, x), simd.splat_f64s(coefficients[0]));
    for (index, &[high, low]) in pairs.iter().enumerate() {
        let pair = simd.mul_add_e_f64s(simd.splat_f64s(high), x, simd.splat_f64s(low));
        value = if index == 0 && odd.is_empty() {
            pair
        } else {
            simd.mul_add_e_f64s(value, square, pair)
        };
    }
    value
}

/// pulp has no shifts of 64-bit lanes; the compiler turns this loop into one.
#[inline(always)]
pub(super) fn map_bits<S: Simd>(mut vector: S::f64s, change: impl Fn(u64) -> u64) -> S::f64s {
    for lane in bytemuck::cast_slice_mut::<_, u64>(std::slice::from_mut(&mut vector)) {
        *lane = change(*lane);
    }
    vector
}

/// For x up to 700.
#[inline(always)]
pub(super) fn exp<S: Simd>(simd: S, x: S::f64s) -> S::f64s {
    let biased = simd.splat_f64s(ROUNDER + 1023.0);
    let rounded = simd.mul_add_e_f64s(x, simd.splat_f64s(LOG2_E), biased);
    let rest = simd.mul_add_e_f64s(simd.sub_f64s(rounded, biased), simd.splat_f64s(-LN_2), x);
    let power = map_bits::<S>(rounded, |bits| bits << FRACTION_BITS);
    let value = simd.mul_f64s(polynomial(simd, &EXP_SERIES, rest), power);
    let vanishes = simd.less_than_f64s(x, simd.splat_f64s(LEAST_EXPONENT));
    simd.select_f64s(vanishes, simd.splat_f64s(0.0), value)
}

/// For positive, normal x.
#[inline(always)]
pub(super) fn log<S: Simd>(simd: S, x: S::f64s) -> S::f64s {
    // x = 2^exponent · fraction, with the fraction between 1/√2 and √2.
    let (one, least) = (simd.splat_f64s(1.0), FRAC_1_SQRT_2.to_bits());
    let moved = map_bits::<S>(x, |bits| bits.wrapping_add(1f64.to_bits() - least));
    let fraction = map_bits::<S>(moved, |bits| (bits & ((1 << FRACTION_BITS) - 1)) + least);
    let biased = map_bits::<S>(moved, |bits| (bits >> FRACTION_BITS) | ROUNDER.to_bits());
    let exponent = simd.sub_f64s(biased, simd.splat_f64s(ROUNDER + 1023.0));
    let s = simd.div_f64s(simd.sub_f64s(fraction, one), simd.add_f64s(fraction, one));
    let series = simd.mul_f64s(s, polynomial(simd, &LOG_SERIES, simd.mul_f64s(s, s)));
    simd.mul_add_e_f64s(exponent, simd.splat_f64s(LN_2), series)
}
