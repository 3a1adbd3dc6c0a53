//! The sine kernels against the standard library, on every instruction set.

use std::f64::consts::TAU;

use tercet::base::isa;
use tercet::base::random::Random;
use tercet::kernels::waves::{add_waves, sines};
use tercet::kernels::{Planes, PlanesMut};

const ROWS: usize = 104;
/// One plane of angles of each size, in turns.
const SIZES: [f64; 5] = [1e-6, 0.3, 5.0, 1e4, 1e12];

fn angles(random: &mut Random) -> Vec<f64> {
    let mut turns: Vec<f64> =
        (0..SIZES.len() * ROWS).map(|i| SIZES[i / ROWS] * random.normal()).collect();
    turns[..6].copy_from_slice(&[0.0, 0.25, 0.5, -0.5, 1.0, 2.5]);
    turns
}

#[test]
fn sines_match_the_standard_library() {
    let turns = angles(&mut Random::new(1));
    for (name, isa) in isa::available() {
        let mut found = turns.clone();
        sines(isa, PlanesMut::new(&mut found, ROWS, SIZES.len(), ROWS));
        for (angle, sine) in turns.iter().zip(found) {
            assert!((sine - (TAU * angle.fract()).sin()).abs() < 1e-12, "{name} at {angle}");
        }
    }
}

#[test]
fn weighted_sums_of_waves_match_a_plain_loop() {
    let mut random = Random::new(2);
    let turns = angles(&mut random);
    let weights: Vec<f64> = (0..ROWS).map(|_| random.uniform()).collect();
    for (name, isa) in isa::available() {
        let mut sums = [[1.0, -1.0]; SIZES.len()];
        add_waves(isa, Planes::new(&turns, ROWS, SIZES.len(), ROWS), &weights, &mut sums);
        for (plane, [cosines, sines]) in turns.chunks(ROWS).zip(sums) {
            let plain = |wave: fn(f64) -> f64| -> f64 {
                plane.iter().zip(&weights).map(|(angle, w)| w * wave(TAU * angle.fract())).sum()
            };
            assert!((cosines - 1.0 - plain(f64::cos)).abs() < 1e-10, "{name}");
            assert!((sines + 1.0 - plain(f64::sin)).abs() < 1e-10, "{name}");
        }
    }
}

#[test]
fn huge_angles_give_bounded_sines() {
    for (name, isa) in isa::available() {
        let mut turns: Vec<f64> = (0..512).map(|i| (-1.37f64).powi(100 + i)).collect();
        sines(isa, PlanesMut::single(&mut turns));
        assert!(turns.iter().all(|sine| sine.abs() <= 1.0 + 1e-12), "{name}");
    }
}
