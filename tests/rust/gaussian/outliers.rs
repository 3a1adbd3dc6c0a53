//! Glitches, and the uniform background.

use tercet::mixture::model::Output;

use super::*;
use crate::support::{BLOB_WEIGHTS, blob_centres, recording, set_distance};

fn clean(size: usize, seed: u64) -> Matrix {
    simulate(&BLOB_WEIGHTS, &blob_centres(), size, &mut Random::new(seed), Random::normal).rows
}

#[test]
fn glitches_of_any_size_are_set_aside_and_counted() {
    let nested = [[1e300, 0.0, -1e300], [1e30, 1e30, 1e30], [0.0, 1e4, 0.0], [0.0, 0.0, -70.0]];
    for size in [2000, 6000, 60_000] {
        let rows = clean(size, 1);
        let expected = fit(&rows, 3);
        let singles =
            [[70.0, 0.0, 0.0], [0.0, 0.0, -55.0], [9.9e37; 3], [f64::MAX, 0.0, -f64::MAX]];
        let mut cases: Vec<&[[f64; 3]]> = singles.iter().map(std::slice::from_ref).collect();
        cases.extend((size > 5000).then_some(&nested[..]));
        for (glitches, count) in cases
            .into_iter()
            .flat_map(|case| [(case, 3), (case, 0)])
            .filter(|&(_, count)| count > 0 || size < 10_000)
        {
            let values = glitches.as_flattened().iter().chain(rows.iter()).copied();
            let found = fit(&Matrix::from_iterator(3, size + glitches.len(), values), count);
            assert_eq!(
                (found.count(), real(&found, "glitches")),
                (3, glitches.len() as f64),
                "{size} {glitches:?}"
            );
            assert!((found.means() - expected.means()).amax() < 1e-3);
            assert!((real(&found, "bic") - real(&expected, "bic")).abs() < 1e-2);
        }
    }
}

#[test]
fn nearer_or_more_numerous_rows_are_kept() {
    for (distance, strays) in [(35.0, 3), (300.0, 12)] {
        let rows = clean(6000, 2)
            .map_with_location(|i, row, x| if row < strays && i == 2 { x - distance } else { x });
        let found = fit(&rows, 4);
        assert_eq!(real(&found, "glitches"), 0.0);
        assert!((found.weights().min() * 6000.0 - strays as f64).abs() < 1e-3);
    }
}

#[test]
fn a_glitch_does_not_take_a_far_cluster_with_it() {
    let mut rows = clean(20_000, 3)
        .map_with_location(|i, row, x| if row % 400 == 1 && i == 2 { x - 500.0 } else { x });
    rows[(0, 0)] = 1e7;
    let found = fit(&rows, 4);
    assert_eq!((real(&found, "glitches"), (found.weights().min() * 20_000.0).round()), (1.0, 50.0));
}

#[test]
fn one_bad_shot_does_not_hide_the_states_of_a_qubit() {
    let Some(mut rows) = recording("qubit_iq.f32", 2) else { return };
    let expected = fit(&rows, 3);
    rows.column_mut(777).fill(60.0);
    let found = fit(&rows, 3);
    assert!((found.means() - expected.means()).amax() < 1e-4 && real(&found, "glitches") == 1.0);
}

#[test]
fn the_background_absorbs_scattered_outliers() {
    for (seed, size, every, reach, count) in [
        (0, 3000, 10, 20.0, 3),
        (1, 20_000, 20, 100.0, 3),
        (2, 3000, 4, 30.0, 3),
        (3, 3000, 10, 20.0, 0),
    ] {
        let mut random = Random::new(seed + 100);
        let rows = clean(size, seed).map_with_location(|_, row, x| {
            if row % every == 0 { reach * (2.0 * random.uniform() - 1.0) } else { x }
        });
        let found = try_fit(&rows, count, &Options { background: true, ..seeded(0) }).unwrap();
        assert!(set_distance(found.means(), &blob_centres()) < 0.25, "{seed}: {}", found.means());
        assert!((found.covariance() - Matrix::identity(3, 3)).amax() < 0.12);
        assert!((found.background().unwrap().weight * every as f64 - 1.0).abs() < 0.05);
        let mut densities = vec![0.0; size];
        found.predict(&view(&rows), Output::LogDensities(&mut densities), &seeded(0)).unwrap();
        assert!((densities.iter().sum::<f64>() - real(&found, "log_likelihood")).abs() < 1e-3);
    }
}

#[test]
fn the_background_vanishes_without_outliers() {
    let rows = clean(3000, 4);
    let found = try_fit(&rows, 3, &Options { background: true, ..seeded(0) }).unwrap();
    assert!(
        found.background().unwrap().weight < 5e-3
            && (found.means() - fit(&rows, 3).means()).amax() < 0.02
    );
}
