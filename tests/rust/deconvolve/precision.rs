//! How near the default deconvolution comes to known labels, and whether it knows.

use tercet::base::random::Random;
use tercet::base::{Matrix, Options};
use tercet::mixture::gaussian;

use super::cases::{Case, Noise, SYMMETRIC, attempt, fits, memory};
use crate::support::{recording, set_distance, simulate, skewing};

#[test]
fn any_symmetric_noise_leaves_nearly_the_error_of_known_labels() {
    let mut random = Random::new(0);
    for noise in SYMMETRIC {
        for (dim, count) in [(1, 2), (1, 4), (2, 5), (3, 3), (6, 6), (30, 4)] {
            let case = Case::new(dim, count, 5.0, &mut random);
            let fit = attempt(&case.rows(50_000, noise, &mut random).rows, count).unwrap();
            // With few coordinates the labelled error itself varies threefold.
            let ratio = case.error(&fit) / case.labelled_error(50_000);
            assert!(fits(&fit) && ratio < 4.0, "{noise:?}, d = {dim}, k = {count}: {ratio}");
        }
    }
}

#[test]
fn the_error_keeps_falling_where_a_gaussian_fit_is_biased() {
    let mut random = Random::new(1);
    let case = Case::new(4, 4, 3.0, &mut random);
    let rows = case.rows(1_000_000, Noise::Laplace, &mut random).rows;
    for size in [40_000, 1_000_000] {
        let fit = attempt(&rows.columns(0, size).into_owned(), 4).unwrap();
        assert!(case.error(&fit) < 4.0 * case.labelled_error(size), "{size} rows");
    }
    let biased = gaussian::fit(&mut memory(&rows), 4, &Options::default()).unwrap();
    assert!(case.error(&biased) > 10.0 * case.labelled_error(1_000_000));
}

#[test]
fn correlated_noise_has_its_covariance_recovered() {
    let mut random = Random::new(2);
    let (case, mixing) = (Case::new(5, 3, 4.0, &mut random), skewing(5, 1e3, &mut random));
    let fit =
        attempt(&(&mixing * case.rows(100_000, Noise::Uniform, &mut random).rows), 3).unwrap();
    let unmixing = mixing.try_inverse().unwrap();
    assert!(set_distance(&(&unmixing * fit.means()), &case.centres) < 0.06);
    let covariance = &unmixing * fit.covariance() * unmixing.transpose();
    assert!((covariance - Matrix::identity(5, 5)).amax() < 0.03);
}

#[test]
fn a_rare_centre_is_found_in_sorted_rows() {
    let mut random = Random::new(3);
    let case = Case { weights: vec![0.6, 0.395, 0.005], ..Case::new(3, 3, 6.0, &mut random) };
    let data = case.rows(200_000, Noise::Laplace, &mut random);
    let mut order: Vec<usize> = (0..data.labels.len()).collect();
    order.sort_by_key(|&row| data.labels[row]);
    let fit = attempt(&data.rows.select_columns(&order), 3).unwrap();
    assert!(case.error(&fit) < 4.0 * case.labelled_error(200_000));
    assert!((fit.weights().min() - 0.005).abs() < 0.001);
}

#[test]
fn a_rare_centre_is_found_where_a_gaussian_fit_would_rather_model_the_noise() {
    let mut random = Random::new(7);
    for noise in [Noise::Student, Noise::Impulsive, Noise::Bimodal] {
        let case = Case { weights: vec![0.7, 0.298, 0.002], ..Case::new(2, 3, 6.0, &mut random) };
        let fit = attempt(&case.rows(200_000, noise, &mut random).rows, 3).unwrap();
        assert!(fits(&fit) && case.error(&fit) < 0.25, "{noise:?}");
    }
}

#[test]
fn few_rows_and_many_columns_are_enough_for_separate_centres() {
    let mut random = Random::new(8);
    for (rows, dim, count, gap) in [(500, 3, 3, 6.0), (3000, 300, 2, 17.0), (3000, 300, 2, 1e4)] {
        let case = Case::new(dim, count, gap, &mut random);
        let fit = attempt(&case.rows(rows, Noise::Laplace, &mut random).rows, count).unwrap();
        assert!(fits(&fit) && case.error(&fit) < 2.0 * case.labelled_error(rows), "d = {dim}");
    }
}

#[test]
fn intervals_cover_the_truth_and_the_test_keeps_its_level() {
    let mut random = Random::new(4);
    for (dim, count) in [(2, 3), (14, 3)] {
        let (mut covered, mut total, mut small) = ([0; 2], [0; 2], 0);
        for noise in SYMMETRIC.into_iter().cycle().take(120) {
            let case = Case::new(dim, count, 4.5, &mut random);
            let fit = attempt(&case.rows(10_000, noise, &mut random).rows, count).unwrap();
            small += usize::from(fit.diagnostics().real("p_value").unwrap() < 0.05);
            let fit = fit.reordered(&case.centres).unwrap();
            let Ok(errors) = fit.standard_errors() else { continue };
            let parts = [
                (fit.means().as_slice(), case.centres.as_slice(), errors.means.as_slice()),
                (fit.weights().as_slice(), &case.weights, errors.weights.as_slice()),
            ];
            for (part, (found, truth, errors)) in parts.into_iter().enumerate() {
                let inside = |&i: &usize| (found[i] - truth[i]).abs() <= 1.96 * errors[i];
                covered[part] += (0..found.len()).filter(inside).count();
                total[part] += found.len();
            }
        }
        let shares = [0, 1].map(|part| covered[part] as f64 / total[part] as f64);
        assert!(shares.iter().all(|share| (0.91..0.99).contains(share)), "d = {dim}: {shares:?}");
        assert!(total[1] >= 118 * count && small <= 15, "d = {dim}: {total:?}, {small}");
    }
}

#[test]
fn skew_is_reported_and_withholds_the_errors() {
    let mut random = Random::new(5);
    let case = Case::new(6, 5, 6.0, &mut random);
    let fit = attempt(&case.rows(100_000, Noise::Skewed, &mut random).rows, 5).unwrap();
    assert!(!fits(&fit) && fit.standard_errors().is_err() && case.error(&fit) < 0.2);
    assert_eq!(fit.diagnostics().text("route").unwrap(), "phases");
}

#[test]
fn noise_that_only_lacks_a_third_moment_is_solved() {
    let mut random = Random::new(6);
    for (dim, count) in [(5, 5), (5, 6), (9, 6)] {
        let case = Case::new(dim, count, 3.5, &mut random);
        let rows =
            simulate(&case.weights, &case.centres, 400_000, &mut random, Noise::SkewFree.draw());
        let fit = attempt(&rows.rows, count).unwrap();
        assert!(!fits(&fit) && case.error(&fit) < 0.1, "d = {dim}: {}", case.error(&fit));
    }
}

#[test]
fn the_qubit_states_are_found_and_the_misfit_is_reported() {
    let Some(rows) = recording("qubit_iq.f32", 2) else { return };
    let states = Matrix::from_vec(2, 3, vec![-0.075, 0.031, 0.548, -0.192, 0.050, -0.711]);
    for count in [3, 0] {
        let fit = attempt(&rows, count).unwrap();
        assert!(set_distance(fit.means(), &states) < 0.02 && fit.count() == 3 && !fits(&fit));
    }
}

#[test]
fn the_six_levels_of_the_ion_current_are_found() {
    let Some(rows) = recording("ion_current.f32", 1) else { return };
    let levels = Matrix::from_vec(1, 6, vec![-2.781, -1.521, -0.286, 0.950, 2.187, 3.427]);
    assert!(set_distance(attempt(&rows, 6).unwrap().means(), &levels) < 0.1);
}
