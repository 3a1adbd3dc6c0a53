//! The default fit reaches the optimum that EM finds from the true labels.

use tercet::base::random::Random;
use tercet::base::{Matrix, Vector};

use super::*;
use crate::support::{blobs, recording, rotation, set_distance};

fn assert_optimum(data: &Simulated, count: usize) {
    let gap = plain_em(data, count, 5) - real(&fit(&data.rows, count), "log_likelihood");
    assert!(
        gap < 1e-4 * data.labels.len() as f64,
        "{gap} short for {:?}, {count}",
        data.rows.shape()
    );
}

#[test]
fn random_mixtures_of_many_shapes() {
    let shapes = [
        (2000, 10, 8, 6.0),
        (6000, 15, 15, 6.0),
        (8000, 7, 7, 3.0),
        (8000, 30, 3, 6.0),
        (3000, 1, 4, 9.0),
        (5000, 2, 9, 12.0),
        (300, 5, 3, 5.0),
    ];
    for (rows, dim, count, separation) in shapes {
        (0..3).for_each(|seed| assert_optimum(&problem(rows, dim, count, separation, seed), count));
    }
}

#[test]
fn constellations_with_equal_weights() {
    for side in [2, 4, 8] {
        let weights = vec![1.0; side * side];
        assert_optimum(
            &simulate(
                &weights,
                &constellation(side, 5.0),
                12_000,
                &mut Random::new(1),
                Random::normal,
            ),
            side * side,
        );
    }
}

#[test]
fn a_split_hidden_among_wide_directions() {
    for (seed, weights) in [[0.7, 0.3], [0.5, 0.5], [0.5, 0.5]].into_iter().enumerate() {
        let mut random = Random::new(seed as u64);
        let data = simulate(
            &weights,
            &(Matrix::identity(30, 2)
                .map_with_location(|i, _, x| if i == 0 { 6.0 * x } else { 0.0 })),
            20_000,
            &mut random,
            Random::normal,
        );
        let rows = rotation(30, &mut random)
            * data.rows.map_with_location(|i, _, x| if i == 0 { x } else { 40.0 * x });
        let data = Simulated { rows, ..data };
        assert_optimum(&data, 2);
        assert_eq!(fit(&data.rows, 0).count(), 2);
    }
}

#[test]
fn hundreds_of_columns() {
    let mut random = Random::new(3);
    let along_one_column = Matrix::identity(150, 2) * 8.0;
    let mut data = simulate(&[0.5, 0.5], &along_one_column, 1500, &mut random, Random::normal);
    data.rows = data.rows.map_with_location(|i, _, x| x * (1 + i) as f64);
    assert_optimum(&data, 2);
    let centres = random.unit_vectors(200, 3) * 6.0;
    assert_optimum(&simulate(&[0.3, 0.3, 0.4], &centres, 4000, &mut random, Random::normal), 3);
}

#[test]
fn rare_components_near_and_far() {
    // The last is too rare for any sample, and too near to be a glitch.
    for (share, distance, rows) in
        [(0.002, 7.0, 30_000), (0.002, 200.0, 30_000), (3e-5, 25.0, 400_000)]
    {
        let centres = Matrix::from_vec(2, 3, vec![0.0, 0.0, 6.0, 0.0, 0.0, distance]);
        for seed in 0..3 {
            let data = simulate(
                &[0.6, 0.4, share],
                &centres,
                rows,
                &mut Random::new(seed),
                Random::normal,
            );
            let found = fit(&data.rows, 3);
            assert!(set_distance(found.means(), &centres) < 1.5, "{share}: {}", found.means());
        }
    }
}

#[test]
fn the_result_is_a_fixed_point_and_reports_its_own_likelihood() {
    let data = problem(9000, 4, 5, 3.0, 4).rows;
    let found = fit(&data, 5);
    let (total, posteriors) =
        plain_e_step(&data, found.weights(), found.means(), found.covariance());
    let doubt: f64 = posteriors.column_iter().map(|row| -row.max().ln()).sum();
    let bic = -2.0 * total + 34.0 * 9000f64.ln();
    for (name, expected) in [
        ("log_likelihood", total),
        ("bic", bic),
        ("aic", 68.0 - 2.0 * total),
        ("icl", bic + 2.0 * doubt),
    ] {
        assert!((real(&found, name) - expected).abs() < 1e-4, "{name}");
    }
    assert!((posteriors.column_mean() - found.weights()).amax() < 1e-4);
    assert!(found.means().row(0).iter().is_sorted());
    assert_eq!(found.diagnostics().text("stop_reason").unwrap(), "converged");
}

#[test]
fn one_component_is_the_mean_and_covariance() {
    let rows = blobs(0).rows;
    let (found, mean) = (fit(&rows, 1), rows.column_mean());
    assert_eq!(found.weights(), &Vector::repeat(1, 1.0));
    assert!((found.means() - &mean).amax() < 1e-12);
    assert!(
        (found.covariance() - (&rows * rows.transpose() / 2000.0 - &mean * mean.transpose()))
            .amax()
            < 1e-11
    );
}

#[test]
fn every_seed_gives_the_same_fit_of_small_data() {
    let mut random = Random::new(2);
    let stragglers = random
        .normal_matrix(2, 27)
        .map_with_location(|i, row, x| if row < 25 { x } else { [5.0, -4.0][i] + 0.3 * x });
    let narrow =
        simulate(&[0.25, 0.75], &Matrix::from_vec(1, 2, vec![0.1, 0.2]), 400, &mut random, |r| {
            0.01 * r.normal()
        })
        .rows;
    for rows in [stragglers, narrow] {
        let first = fit(&rows, 2);
        for seed in 1..200 {
            assert!(
                (try_fit(&rows, 2, &seeded(seed)).unwrap().means() - first.means()).amax() < 1e-4
            );
        }
    }
}

#[test]
fn spreads_are_said_to_differ_only_when_they_do() {
    let data = blobs(5);
    let first_narrowed = |_, row: usize, x| if data.labels[row] == 0 { 0.5 * x } else { x };
    assert_eq!(real(&fit(&data.rows.map_with_location(first_narrowed), 3), "spreads_differ"), 1.0);
    for rows in [data.rows, problem(3000, 3, 3, 2.0, 1).rows, problem(150, 8, 3, 8.0, 1).rows] {
        assert_eq!(real(&fit(&rows, 3), "spreads_differ"), 0.0);
    }
}

#[test]
fn the_rarest_level_of_a_recorded_current() {
    let Some(rows) = recording("ion_current.f32", 1) else { return };
    for seed in 0..10 {
        assert!(real(&try_fit(&rows, 6, &seeded(seed)).unwrap(), "log_likelihood") > -151_015.95);
    }
}
