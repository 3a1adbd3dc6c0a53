//! Loops that combine the planes of each row: its largest entry, its softmax, its squared length.

use pulp::Simd;

use super::dispatch::dispatch;
use super::elementary::{exp, log};
use super::{Planes, PlanesMut};
use crate::base::isa::Isa;

#[inline(always)]
fn vectors<S: Simd>(values: &[f64]) -> &[S::f64s] {
    S::as_simd_f64s(values).0
}

#[inline(always)]
fn vectors_mut<S: Simd>(values: &mut [f64]) -> &mut [S::f64s] {
    S::as_mut_simd_f64s(values).0
}

/// Turns logits into posteriors times `factor` (empty for 1), in place.
///
/// `top` receives each row's largest logit and `log_mass` minus the logarithm of its largest
/// posterior, so their sum is log Σ exp(logit). A logit may be −∞, but not all of a row's.
pub fn softmax(isa: Isa, logits: PlanesMut, factor: &[f64], top: &mut [f64], log_mass: &mut [f64]) {
    dispatch!(isa, softmax_with(logits, factor, top, log_mass))
}

#[inline(always)]
fn softmax_with<S: Simd>(
    simd: S,
    mut logits: PlanesMut,
    factor: &[f64],
    top: &mut [f64],
    log_mass: &mut [f64],
) {
    let rows = logits.rows();
    assert!(rows.is_multiple_of(S::F64_LANES) && (factor.is_empty() || factor.len() >= rows));
    let (top, mass) = (vectors_mut::<S>(&mut top[..rows]), vectors_mut::<S>(&mut log_mass[..rows]));
    top.copy_from_slice(vectors::<S>(logits.plane(0)));
    for j in 1..logits.count() {
        for (top, &logit) in top.iter_mut().zip(vectors::<S>(logits.plane(j))) {
            *top = simd.max_f64s(*top, logit);
        }
    }
    mass.fill(simd.splat_f64s(0.0));
    for j in 0..logits.count() {
        for ((logit, &top), mass) in
            vectors_mut::<S>(logits.plane(j)).iter_mut().zip(&*top).zip(&mut *mass)
        {
            *logit = exp(simd, simd.sub_f64s(*logit, top));
            *mass = simd.add_f64s(*mass, *logit);
        }
    }
    for (index, mass) in mass.iter_mut().enumerate() {
        let factor = vectors::<S>(factor).get(index).copied().unwrap_or(simd.splat_f64s(1.0));
        let share = simd.div_f64s(factor, *mass);
        for j in 0..logits.count() {
            let posterior = &mut vectors_mut::<S>(logits.plane(j))[index];
            *posterior = simd.mul_f64s(*posterior, share);
        }
        *mass = log(simd, *mass);
    }
}

/// Gives each row's largest entry, and the number of the first plane that holds it.
pub fn largest(isa: Isa, input: Planes, top: &mut [f64], index: &mut [f64]) {
    dispatch!(isa, largest_with(input, top, index))
}

#[inline(always)]
fn largest_with<S: Simd>(simd: S, input: Planes, top: &mut [f64], index: &mut [f64]) {
    let rows = input.rows();
    assert!(rows.is_multiple_of(S::F64_LANES));
    let (top, index) = (vectors_mut::<S>(&mut top[..rows]), vectors_mut::<S>(&mut index[..rows]));
    // In registers: a selection in memory becomes a masked store, which stalls the next load.
    for (at, (top, index)) in top.iter_mut().zip(index).enumerate() {
        let (mut best, mut chosen) = (vectors::<S>(input.plane(0))[at], simd.splat_f64s(0.0));
        let mut number = chosen;
        for j in 1..input.count() {
            let value = vectors::<S>(input.plane(j))[at];
            number = simd.add_f64s(number, simd.splat_f64s(1.0));
            chosen = simd.select_f64s(simd.greater_than_f64s(value, best), number, chosen);
            best = simd.max_f64s(value, best);
        }
        (*top, *index) = (best, chosen);
    }
}

/// Adds the squares of each row's entries to `sums`.
pub fn add_squares(isa: Isa, input: Planes, sums: &mut [f64]) {
    dispatch!(isa, add_squares_with(input, sums))
}

#[inline(always)]
fn add_squares_with<S: Simd>(simd: S, input: Planes, sums: &mut [f64]) {
    assert!(input.rows().is_multiple_of(S::F64_LANES));
    let sums = vectors_mut::<S>(&mut sums[..input.rows()]);
    for j in 0..input.count() {
        for (sum, &value) in sums.iter_mut().zip(vectors::<S>(input.plane(j))) {
            *sum = simd.mul_add_e_f64s(value, value, *sum);
        }
    }
}

/// The least and the greatest of `values`, which hold no NaN.
pub fn extent(isa: Isa, values: &[f64]) -> (f64, f64) {
    dispatch!(isa, extent_with(values))
}

#[inline(always)]
fn extent_with<S: Simd>(simd: S, values: &[f64]) -> (f64, f64) {
    let (whole, rest) = S::as_simd_f64s(values);
    let (mut least, mut most) = (simd.splat_f64s(f64::INFINITY), simd.splat_f64s(-f64::INFINITY));
    for &vector in whole {
        (least, most) = (simd.min_f64s(least, vector), simd.max_f64s(most, vector));
    }
    let ends = (simd.reduce_min_f64s(least), simd.reduce_max_f64s(most));
    rest.iter().fold(ends, |(least, most), &value| (least.min(value), most.max(value)))
}

/// Adds Σ weight·valueᵖ to `sums[p]`.
pub fn power_sums(isa: Isa, values: &[f64], weights: &[f64], sums: &mut [f64; 5]) {
    dispatch!(isa, power_sums_with(values, weights, sums))
}

#[inline(always)]
fn power_sums_with<S: Simd>(simd: S, values: &[f64], weights: &[f64], sums: &mut [f64; 5]) {
    assert!(values.len().is_multiple_of(S::F64_LANES));
    let mut totals = [simd.splat_f64s(0.0); 5];
    for (&value, &weight) in vectors::<S>(values).iter().zip(vectors::<S>(weights)) {
        let mut term = weight;
        for total in &mut totals {
            *total = simd.add_f64s(*total, term);
            term = simd.mul_f64s(term, value);
        }
    }
    for (sum, total) in sums.iter_mut().zip(totals) {
        *sum += simd.reduce_sum_f64s(total);
    }
}
