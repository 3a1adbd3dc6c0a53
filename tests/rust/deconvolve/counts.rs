//! The choice of the count, and the signals that no rows can determine.

use tercet::base::random::Random;
use tercet::base::{ErrorKind, Matrix};

use super::cases::{Case, Noise, SYMMETRIC, attempt};

fn refusal(rows: &Matrix, count: usize) -> (ErrorKind, String) {
    let error = attempt(rows, count).map(|fit| fit.means().clone()).unwrap_err();
    (error.kind, error.to_string())
}

#[test]
fn count_zero_gives_the_least_that_fits() {
    let mut random = Random::new(0);
    for noise in SYMMETRIC {
        for (dim, count) in [(1, 3), (2, 4), (5, 2), (12, 5)] {
            let case = Case::new(dim, count, 5.0, &mut random);
            let fit = attempt(&case.rows(30_000, noise, &mut random).rows, 0).unwrap();
            assert!(fit.count() == count && case.error(&fit) < 0.2, "{noise:?}, d = {dim}");
        }
    }
}

#[test]
fn count_zero_sees_a_close_pair_beside_a_distant_centre_and_a_whole_lattice() {
    let mut random = Random::new(5);
    let far =
        Case { weights: vec![0.5, 0.3, 0.2], centres: Matrix::from_vec(1, 3, vec![0.0, 5.0, 1e4]) };
    let lattice = Case {
        weights: (0..16).map(|_| 0.2 + random.uniform()).collect(),
        centres: Matrix::from_fn(2, 16, |i, j| 6.0 * [j % 4, j / 4][i] as f64),
    };
    for case in [far, lattice] {
        let fit = attempt(&case.rows(50_000, Noise::Laplace, &mut random).rows, 0).unwrap();
        assert!(fit.count() == case.weights.len() && case.error(&fit) < 0.2, "{}", fit.count());
    }
}

#[test]
fn the_modes_of_wide_noise_are_not_taken_for_centres() {
    let mut random = Random::new(6);
    for (dim, rows) in [(15, 3000), (50, 20_000), (100, 3000)] {
        for noise in [Noise::Bimodal, Noise::Uniform] {
            let rows = Case::new(dim, 2, 8.0, &mut random).rows(rows, noise, &mut random).rows;
            assert_eq!(refusal(&rows, 4).0, ErrorKind::NotIdentifiable, "{noise:?}, d = {dim}");
        }
    }
}

#[test]
fn noise_alone_is_one_centre() {
    let mut random = Random::new(1);
    for noise in [Noise::Gaussian, Noise::Uniform, Noise::Student] {
        let rows = Case::new(3, 1, 1.0, &mut random).rows(20_000, noise, &mut random).rows;
        assert_eq!(attempt(&rows, 0).unwrap().count(), 1, "{noise:?}");
    }
}

#[test]
fn a_symmetric_summand_is_refused_and_the_gaussian_fit_is_named() {
    let mut random = Random::new(2);
    let qpsk = Matrix::from_fn(2, 4, |i, j| 6.0 * (j >> i & 1) as f64);
    let pair = Matrix::from_vec(1, 2, vec![0.0, 6.0]);
    // The sum of an uneven pair and an even one.
    let sum = (vec![0.35, 0.35, 0.15, 0.15], qpsk.clone());
    for (weights, centres) in [(vec![0.25; 4], qpsk), (vec![0.5; 2], pair), sum] {
        let (count, case) = (weights.len(), Case { weights, centres });
        for noise in [Noise::Gaussian, Noise::Laplace, Noise::Uniform] {
            let (kind, cause) = refusal(&case.rows(50_000, noise, &mut random).rows, count);
            assert_eq!(kind, ErrorKind::NotIdentifiable, "{noise:?}, k = {count}");
            assert!(cause.contains("symmetric") && cause.contains("tercet_fit_gaussian"));
        }
    }
}

#[test]
fn a_spare_centre_is_refused() {
    let mut random = Random::new(3);
    for noise in SYMMETRIC {
        for (dim, count) in [(1, 2), (4, 3)] {
            let rows =
                Case::new(dim, count, 5.0, &mut random).rows(30_000, noise, &mut random).rows;
            assert_eq!(refusal(&rows, count + 1).0, ErrorKind::NotIdentifiable, "{noise:?}");
        }
    }
}

#[test]
fn too_few_rows_are_refused_with_the_number_needed() {
    let mut random = Random::new(4);
    let rows = Case::new(3, 3, 6.0, &mut random).rows(60, Noise::Gaussian, &mut random).rows;
    let (kind, cause) = refusal(&rows, 3);
    assert!(kind == ErrorKind::TooFewRows && cause.contains("at least 100 rows"), "{cause}");
}
