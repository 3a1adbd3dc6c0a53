//! What pulp lacks: moves between the lanes of vectors, which compile to shuffles, and prefetching.

use pulp::Simd;

use super::LANES;

/// The vector whose lane `l` is `value(l)`.
#[inline(always)]
pub fn from_lanes<S: Simd>(simd: S, value: impl Fn(usize) -> f64) -> S::f64s {
    let mut vector = simd.splat_f64s(0.0);
    let lanes: &mut [f64] = bytemuck::cast_slice_mut(std::slice::from_mut(&mut vector));
    for (index, lane) in lanes.iter_mut().enumerate() {
        *lane = value(index);
    }
    vector
}

#[inline(always)]
fn lane<S: Simd>(vector: &S::f64s, index: usize) -> f64 {
    bytemuck::cast_slice(std::slice::from_ref(vector))[index]
}

/// Transposes the square of as many vectors as one has lanes, by perfect shuffles.
#[inline(always)]
pub fn transpose<S: Simd>(simd: S, mut square: [S::f64s; LANES]) -> [S::f64s; LANES] {
    let half = S::F64_LANES / 2;
    for _ in 0..S::F64_LANES.ilog2() {
        let before = square;
        for index in 0..half {
            let pair = [before[index], before[index + half]];
            square[2 * index] = from_lanes(
                simd,
                #[inline(always)]
                |l| lane::<S>(&pair[l % 2], l / 2),
            );
            square[2 * index + 1] = from_lanes(
                simd,
                #[inline(always)]
                |l| lane::<S>(&pair[l % 2], half + l / 2),
            );
        }
    }
    square
}

/// Asks for memory that will be read soon. Any address will do.
#[inline(always)]
pub fn prefetch<T>(address: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 has the instruction, which never faults.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address.cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}
