//! The loops of the decomposition: T(a, a, ·) on packed storage, and steps of conjugate gradients.
//!
//! T(a, a, ·) is a third of the gradient of Σ m·t(i, j, k)·a_i·a_j·a_k over i ≥ j ≥ k, where m
//! counts the orders of the indices. So each stored entry takes two multiply-adds: one into the sum
//! over k that goes to the results i and j, and one into the result k.

// The loops index several register arrays at once, and unroll to straight code.
#![allow(clippy::needless_range_loop)]

use pulp::Simd;

use super::dispatch::dispatch;
use super::{LANES, Planes, PlanesMut};
use crate::base::isa::Isa;

/// The number of vectors a that fills the registers of the widest instruction set.
pub const VECTORS_AT_ONCE: usize = 3 * LANES;

/// Adds T(a, a, ·) to `sums`. Plane i of `vectors` and of `sums` holds coordinate i of each vector.
pub fn contract_twice(isa: Isa, packed: &[f64], vectors: Planes, sums: PlanesMut) {
    dispatch!(isa, contract_with(packed, vectors, sums))
}

#[inline(always)]
fn contract_with<S: Simd>(simd: S, packed: &[f64], vectors: Planes, mut sums: PlanesMut) {
    assert!(vectors.rows() == sums.rows() && vectors.rows().is_multiple_of(S::F64_LANES));
    assert!(vectors.count() == sums.count());
    let mut first = 0;
    while first < vectors.rows() {
        let most = if S::REGISTER_COUNT >= 32 { 3 } else { 1 };
        let wide = ((vectors.rows() - first) / S::F64_LANES).min(most);
        let rows = first..first + wide * S::F64_LANES;
        first = rows.end;
        let (vectors, sums) = (vectors.slice(rows.clone()), sums.as_mut().slice(rows));
        match wide {
            1 => contract_block::<S, 1>(simd, packed, vectors, sums),
            2 => contract_block::<S, 2>(simd, packed, vectors, sums),
            _ => contract_block::<S, 3>(simd, packed, vectors, sums),
        }
    }
}

/// The values of i that share each load and store of coordinate k.
const RUNS: usize = 4;

#[inline(always)]
fn contract_block<S: Simd, const WIDE: usize>(
    simd: S,
    packed: &[f64],
    vectors: Planes,
    mut sums: PlanesMut,
) {
    let zero = simd.splat_f64s(0.0);
    let (input, output) = (vectors.data.as_ptr(), sums.as_mut().data.as_mut_ptr());
    let coordinate = |index: usize, v: usize| {
        // SAFETY: every index below is under the count of planes, which hold WIDE vectors each.
        unsafe { input.add(index * vectors.stride).cast::<S::f64s>().add(v).read_unaligned() }
    };
    // SAFETY: as for the input; `sums` has the same shape and is borrowed for the whole function.
    let sum = |index: usize, v: usize| unsafe {
        output.add(index * sums.stride).cast::<S::f64s>().add(v)
    };
    // SAFETY: see `sum`.
    let get = |index, v| unsafe { sum(index, v).read_unaligned() };
    // SAFETY: see `sum`.
    let put = |index, v, value| unsafe { sum(index, v).write_unaligned(value) };

    for top in (0..vectors.count()).rev().step_by(RUNS) {
        for j in 0..=top {
            // A run with i < j does not exist: it repeats the run (j, j) with no weight.
            let (mut index, mut runs) = ([j; RUNS], [packed; RUNS]);
            let (mut weights, mut last_shares) = ([0.0; RUNS], [1.0 / 3.0; RUNS]);
            let (mut products, mut dots) = ([[zero; WIDE]; RUNS], [[zero; WIDE]; RUNS]);
            for r in 0..RUNS {
                if j + r < top {
                    (index[r], weights[r], last_shares[r]) = (top - r, 2.0, 0.5);
                } else if j + r == top {
                    weights[r] = 1.0;
                }
                let i = index[r];
                runs[r] = &packed[i * (i + 1) * (i + 2) / 6 + j * (j + 1) / 2..][..=j];
                for v in 0..WIDE {
                    let product = simd.mul_f64s(coordinate(i, v), coordinate(j, v));
                    products[r][v] = simd.mul_f64s(product, simd.splat_f64s(weights[r]));
                }
            }
            macro_rules! step {
                ($k:expr, $r:ident => $entry:expr) => {
                    for v in 0..WIDE {
                        let (a, mut total) = (coordinate($k, v), get($k, v));
                        for $r in 0..RUNS {
                            let entry = simd.splat_f64s($entry);
                            dots[$r][v] = simd.mul_add_e_f64s(entry, a, dots[$r][v]);
                            total = simd.mul_add_e_f64s(entry, products[$r][v], total);
                        }
                        put($k, v, total);
                    }
                };
            }
            for k in 0..j {
                step!(k, r => runs[r][k]);
            }
            step!(j, r => runs[r][j] * last_shares[r]);
            for v in 0..WIDE {
                let mut total = zero;
                for r in 0..RUNS {
                    let (i, dot) =
                        (index[r], simd.mul_f64s(dots[r][v], simd.splat_f64s(weights[r])));
                    put(i, v, simd.mul_add_e_f64s(dot, coordinate(j, v), get(i, v)));
                    total = simd.mul_add_e_f64s(dot, coordinate(i, v), total);
                }
                put(j, v, simd.add_f64s(total, get(j, v)));
            }
        }
    }
}

/// Σ left_i · right_i, for slices of any one length.
pub fn dot(isa: Isa, left: &[f64], right: &[f64]) -> f64 {
    dispatch!(isa, dot_with(left, right))
}

#[inline(always)]
fn dot_with<S: Simd>(simd: S, left: &[f64], right: &[f64]) -> f64 {
    const CHAINS: usize = 4;
    let whole = left.len() - left.len() % (CHAINS * S::F64_LANES);
    let [lefts, rights] = [left, right].map(|all| S::as_simd_f64s(&all[..whole]).0);
    let mut sums = [simd.splat_f64s(0.0); CHAINS];
    for (left, right) in lefts.chunks_exact(CHAINS).zip(rights.chunks_exact(CHAINS)) {
        for chain in 0..CHAINS {
            sums[chain] = simd.mul_add_e_f64s(left[chain], right[chain], sums[chain]);
        }
    }
    let sum = simd.add_f64s(simd.add_f64s(sums[0], sums[1]), simd.add_f64s(sums[2], sums[3]));
    let rest: f64 = left[whole..].iter().zip(&right[whole..]).map(|(a, b)| a * b).sum();
    simd.reduce_sum_f64s(sum) + rest
}

/// Sets each of `values` to `rule(value, other)`, for slices of any one length.
#[inline(always)]
pub fn update(isa: Isa, values: &mut [f64], others: &[f64], rule: impl Fn(f64, f64) -> f64) {
    dispatch!(isa, update_with(values, others, rule))
}

#[inline(always)]
fn update_with<S: Simd>(_: S, values: &mut [f64], others: &[f64], rule: impl Fn(f64, f64) -> f64) {
    for (value, &other) in values.iter_mut().zip(others) {
        *value = rule(*value, other);
    }
}
