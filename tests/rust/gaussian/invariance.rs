//! Units, basis, order, weights and threads do not change the answer.

use tercet::base::ErrorKind;

use super::*;
use crate::support::{blobs, set_distance};

#[test]
fn affine_maps_and_reorderings_carry_the_fit_along() {
    for seed in 0..12 {
        let (rows, mut random) =
            (problem(1000 + 600 * seed as usize, 4, 4, 5.0, seed).rows, Random::new(seed));
        let (expected, mut order) = (fit(&rows, 4), (0..rows.ncols()).collect::<Vec<_>>());
        random.shuffle(&mut order);
        let scales = Vector::from_fn(4, |_, _| 10f64.powf(20.0 * random.normal()));
        let basis = skewing(4, 30.0, &mut random);
        let map =
            |points: &Matrix| (&basis * points).map_with_location(|i, _, x| (x + 1e6) * scales[i]);
        let found = fit(&map(&rows.select_columns(&order)), 4);
        let back = basis.clone().try_inverse().unwrap()
            * found.means().map_with_location(|i, _, x| x / scales[i] - 1e6);
        let whiten = |points: &Matrix| {
            expected
                .covariance()
                .clone()
                .cholesky()
                .unwrap()
                .l()
                .solve_lower_triangular(points)
                .unwrap()
        };
        assert!(set_distance(&whiten(&back), &whiten(expected.means())) < 5e-3);
        let stretch = basis.determinant().abs().ln() + scales.map(f64::ln).sum();
        let gap = real(&found, "log_likelihood") + rows.ncols() as f64 * stretch
            - real(&expected, "log_likelihood");
        assert!(gap.abs() < 5e-3, "{gap}");
    }
}

#[test]
fn huge_and_tiny_units_work_as_far_as_a_variance_fits_a_double() {
    let rows = blobs(1).rows;
    let expected = fit(&rows, 3);
    for factor in [1e-150, 1e150] {
        let found = fit(&(&rows * factor), 3);
        assert!((found.means() / factor - expected.means()).amax() < 1e-3);
        assert!((found.covariance() / factor / factor - expected.covariance()).amax() < 1e-3);
        assert_eq!(
            try_fit(&(&rows * factor * factor), 3, &seeded(0)).unwrap_err().kind,
            ErrorKind::LimitExceeded
        );
    }
}

#[test]
fn weights_count_as_repeated_rows() {
    for (seed, size) in [(0, 500), (1, 3000), (2, 40_000)] {
        let mut rows = problem(size, 3, 4, 5.0, seed).rows;
        let weights: Vec<f64> = (0..size).map(|row| (row % 5) as f64).collect();
        let repeated =
            rows.select_columns(&(0..size).flat_map(|row| vec![row; row % 5]).collect::<Vec<_>>());
        rows[(0, 0)] = -1e300;
        let weighted = |weights: &[f64]| {
            gaussian::fit(&mut Source::memory(view(&rows).with_weights(weights)), 4, &seeded(0))
                .unwrap()
        };
        let (found, expected) = (weighted(&weights), fit(&repeated, 4));
        assert!((real(&found, "bic") - real(&expected, "bic")).abs() < 1e-2);
        assert!((found.weights() - expected.weights()).amax() < 1e-3);
        let shares: Vec<f64> =
            weights.iter().map(|weight| weight / repeated.ncols() as f64).collect();
        assert!((weighted(&shares).weights() - expected.weights()).amax() < 1e-3);
    }
}

#[test]
fn any_number_of_threads_gives_the_same_bits() {
    for (rows, count) in
        [(problem(60_000, 6, 7, 3.0, 1).rows, 7), (problem(400, 4, 3, 3.0, 2).rows, 0)]
    {
        let on = |threads| {
            try_fit(&rows, count, &Options { threads: Some(threads), ..seeded(5) }).unwrap()
        };
        assert_eq!(on(1).parameters(), on(3).parameters());
    }
}
