//! Sines and cosines on vectors, to about 1e-12.
//!
//! Angles are counted in turns, so that reducing one to a single period rounds nothing.

use pulp::Simd;

use super::dispatch::dispatch;
use super::elementary::{ROUNDER, polynomial};
use super::{Planes, PlanesMut};
use crate::base::isa::Isa;

/// sin(2πu)/u in powers of u², the highest first, interpolated at the Chebyshev points of |u| ≤ ½.
const SINE: [f64; 9] = [
    0.09149822311044228,
    -0.7122770755828742,
    3.818490147792684,
    -15.094428427553714,
    42.05867548477898,
    -76.70585885802194,
    81.60524925431554,
    -41.341702240195815,
    6.28318530717927,
];

/// cos(2πu) likewise.
const COSINE: [f64; 9] = [
    0.24375017302077207,
    -1.6968624948774198,
    7.8991549496032425,
    -26.425615468881073,
    60.24458609784492,
    -85.45681452674837,
    64.93939395751502,
    -19.73920880156839,
    0.9999999999990579,
];

/// The distance from the nearest whole turn. The bounds matter only where a number is too large
/// to have a fraction.
#[inline(always)]
fn reduce<S: Simd>(simd: S, turns: S::f64s) -> S::f64s {
    let rounder = simd.splat_f64s(ROUNDER);
    let rest = simd.sub_f64s(turns, simd.sub_f64s(simd.add_f64s(turns, rounder), rounder));
    simd.max_f64s(simd.min_f64s(rest, simd.splat_f64s(0.5)), simd.splat_f64s(-0.5))
}

/// Replaces each angle by its sine. A quarter turn more gives the cosine.
pub fn sines(isa: Isa, turns: PlanesMut) {
    dispatch!(isa, sines_with(turns))
}

#[inline(always)]
fn sines_with<S: Simd>(simd: S, mut turns: PlanesMut) {
    assert!(turns.rows().is_multiple_of(S::F64_LANES));
    for index in 0..turns.count() {
        for angle in S::as_mut_simd_f64s(turns.plane(index)).0 {
            let rest = reduce(simd, *angle);
            *angle = simd.mul_f64s(rest, polynomial(simd, &SINE, simd.mul_f64s(rest, rest)));
        }
    }
}

/// Adds the weighted sums of the cosines and of the sines of plane `f` to `sums[f]`.
pub fn add_waves(isa: Isa, turns: Planes, weights: &[f64], sums: &mut [[f64; 2]]) {
    dispatch!(isa, add_waves_with(turns, weights, sums))
}

#[inline(always)]
fn add_waves_with<S: Simd>(simd: S, turns: Planes, weights: &[f64], sums: &mut [[f64; 2]]) {
    assert!(turns.rows() == weights.len() && weights.len().is_multiple_of(S::F64_LANES));
    assert!(turns.count() == sums.len());
    let weights = S::as_simd_f64s(weights).0;
    for (index, sums) in sums.iter_mut().enumerate() {
        let [mut cosines, mut sines] = [simd.splat_f64s(0.0); 2];
        for (&angle, &weight) in S::as_simd_f64s(turns.plane(index)).0.iter().zip(weights) {
            let rest = reduce(simd, angle);
            let (square, scaled) = (simd.mul_f64s(rest, rest), simd.mul_f64s(rest, weight));
            cosines = simd.mul_add_e_f64s(polynomial(simd, &COSINE, square), weight, cosines);
            sines = simd.mul_add_e_f64s(polynomial(simd, &SINE, square), scaled, sines);
        }
        sums[0] += simd.reduce_sum_f64s(cosines);
        sums[1] += simd.reduce_sum_f64s(sines);
    }
}
