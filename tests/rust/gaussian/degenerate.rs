//! Constant, dependent and discrete columns, rows without noise, and too few rows.

use tercet::base::ErrorKind;

use super::*;
use crate::support::{BLOB_WEIGHTS, blob_centres, blobs, rotation, set_distance};

fn with_column(rows: &Matrix, mut value: impl FnMut(usize) -> f64) -> Matrix {
    Matrix::from_fn(rows.nrows() + 1, rows.ncols(), |i, row| {
        if i < rows.nrows() { rows[(i, row)] } else { value(row) }
    })
}

#[test]
fn constant_and_dependent_columns_leave_the_fit_inside_the_span() {
    for size in [2000, 20_000] {
        let rows =
            simulate(&BLOB_WEIGHTS, &blob_centres(), size, &mut Random::new(1), Random::normal)
                .rows;
        let expected = fit(&rows, 3);
        let constant = with_column(&rows, |row| if row % 2 == 0 { 0.3 } else { 0.1 + 0.2 });
        let both = with_column(&constant, |row| 2.0 * rows[(0, row)] - rows[(2, row)]);
        for (wider, volume) in [(constant, 1.0), (both, 6f64.sqrt())] {
            let found = fit(&wider, 3);
            assert!((found.means().rows(0, 3) - expected.means()).amax() < 1e-3);
            assert_eq!(
                (real(&found, "rank"), found.rank(), real(&found, "collapsed")),
                (3.0, 3, 0.0)
            );
            let gap = real(&found, "log_likelihood") + size as f64 * volume.ln()
                - real(&expected, "log_likelihood");
            assert!(gap.abs() < 1e-2, "{gap}");
        }
    }
}

#[test]
fn columns_of_zeros_and_ones_do_not_capture_the_fit() {
    for seed in 0..12 {
        let mut random = Random::new(seed);
        let mut rows = simulate(
            &BLOB_WEIGHTS,
            &blob_centres(),
            [2000, 9000][seed as usize % 2],
            &mut random,
            Random::normal,
        )
        .rows;
        for _ in 0..=seed % 3 {
            rows = with_column(&rows, |_| random.below(2) as f64);
        }
        let turn = rotation(rows.nrows(), &mut random);
        let found = try_fit(&(&turn * rows), 3, &seeded(seed)).unwrap();
        assert_eq!(real(&found, "collapsed"), 0.0);
        let means = (turn.transpose() * found.means()).rows(0, 3).into_owned();
        assert!(set_distance(&means, &blob_centres()) < 0.3, "{seed}: {means}");
    }
}

#[test]
fn centres_without_noise_are_returned_and_flagged() {
    for size in [30, 2000, 50_000] {
        let rows =
            simulate(&BLOB_WEIGHTS, &blob_centres(), size, &mut Random::new(2), |_| 0.0).rows;
        let found = fit(&rows, 3);
        assert!(
            set_distance(found.means(), &blob_centres()) < 1e-9
                && found.covariance().amax() < 1e-18
        );
        assert!((found.means() * found.weights() - rows.column_mean()).amax() < 1e-9);
        assert!(real(&found, "collapsed") == 1.0 && real(&found, "bic").is_finite());
        assert_eq!(real(&fit(&rows, 0), "collapsed"), 0.0);
    }
}

#[test]
fn centres_very_far_apart_are_no_collapse() {
    for (size, deviation) in [(2000, 1e-3), (2000, 1e-5), (9000, 1e-5), (2000, 1e-8), (9000, 1e-8)]
    {
        let centres = Matrix::from_vec(2, 3, vec![0.0, 0.0, 5.0, 0.0, 0.0, 4.0]);
        let data = simulate(&BLOB_WEIGHTS, &centres, size, &mut Random::new(3), |r| {
            deviation * r.normal()
        });
        let found = fit(&data.rows, 3);
        assert!(
            set_distance(found.means(), &centres) < 0.3 * deviation
                && real(&found, "collapsed") == 0.0
        );
        assert!((found.covariance() / deviation.powi(2) - Matrix::identity(2, 2)).amax() < 0.15);
        let (total, _) =
            plain_e_step(&data.rows, found.weights(), found.means(), found.covariance());
        assert!((real(&found, "log_likelihood") - total).abs() < 1e-2);
    }
}

#[test]
fn repeated_values_can_be_a_centre() {
    let rows = Random::new(4)
        .normal_matrix(1, 170)
        .map_with_location(|_, row, x| if row < 150 { x } else { 8.0 });
    let found = fit(&rows, 2);
    assert!((found.means()[1] - 8.0).abs() < 1e-6 && found.covariance()[0] > 0.5);
}

#[test]
fn identical_rows_are_one_component() {
    for count in [0, 1] {
        let found = fit(&Matrix::repeat(2, 50, 7.5), count);
        assert_eq!((found.means().as_slice(), found.covariance().amax()), (&[7.5; 2][..], 0.0));
    }
}

#[test]
fn too_few_rows_are_refused_with_the_number_needed() {
    let few_distinct = blobs(0)
        .rows
        .columns(0, 4)
        .into_owned()
        .select_columns(&(0..400).map(|row| row % 4).collect::<Vec<_>>());
    let cases = [
        (Random::new(0).normal_matrix(20, 12), 3, "at least 23 rows"),
        (Matrix::zeros(3, 0), 2, "at least 5 rows"),
        (few_distinct, 5, "at least 5 distinct rows"),
    ];
    for (rows, count, expected) in cases {
        let error = try_fit(&rows, count, &seeded(0)).unwrap_err();
        assert!(
            error.kind == ErrorKind::TooFewRows && error.to_string().contains(expected),
            "{error}"
        );
    }
}

#[test]
fn any_small_table_of_few_values_gives_finite_numbers_or_a_refusal() {
    let mut random = Random::new(6);
    for case in 0..400 {
        let (dim, size, levels) = (1 + random.below(4), 1 + random.below(14), 1 + random.below(4));
        let rows = Matrix::from_fn(dim, size, |_, _| random.below(levels) as f64);
        match try_fit(
            &rows,
            random.below(5),
            &Options { background: case % 5 == 0, ..seeded(case) },
        ) {
            Ok(found) => assert!(real(&found, "bic").is_finite(), "{rows}"),
            Err(error) => assert_eq!(error.kind, ErrorKind::TooFewRows, "{case}: {error} {rows}"),
        }
    }
}
