//! Covariances that are singular.

use tercet::base::random::Random;
use tercet::base::{Matrix, Vector};
use tercet::mixture::model::Mixture;

use super::{Scores, assert_near, assert_usable, blob_model, draw, mapped, random_model};
use crate::support::{blob_centres, rotation};

#[test]
fn a_constant_column_is_ignored() {
    let model = random_model(3, 4, 3.0, 1);
    let rows = draw(&model, 300, 2);
    for constant in [0.0, 4096.1] {
        let mut means = model.means().clone().insert_row(1, constant);
        let mut covariance = model.covariance().clone().insert_row(1, 0.0).insert_column(1, 0.0);
        // What rounding leaves in a fit.
        means[(1, 2)] *= 1.0 + f64::EPSILON;
        covariance[(1, 1)] = (constant * f64::EPSILON).powi(2);
        let wider = Mixture::new(model.weights().clone(), means, covariance).unwrap();
        assert_eq!(wider.rank(), 3);
        let mut scores = Scores::of(&wider, &rows.clone().insert_row(1, constant));
        assert!(scores.denoised.row(1).iter().all(|value| (value - constant).abs() < 1e-11));
        scores.denoised = scores.denoised.remove_row(1);
        scores.assert_near(&Scores::of(&model, &rows), 1e-11);
    }
}

#[test]
fn collinear_columns_are_scored_in_their_span_with_the_pseudo_determinant() {
    let model = random_model(3, 4, 3.0, 3);
    let rows = draw(&model, 300, 4);
    let expected = Scores::of(&model, &rows);
    let dense = Random::new(5).normal_matrix(7, 3);
    let entries = [1e-6, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1e6, 0.0, 2.0, -3.0];
    let in_mixed_units = Matrix::from_row_slice(4, 3, &entries);
    for (map, shift) in [(dense.clone(), 0.0), (dense, 1e7), (in_mixed_units, 0.0)] {
        let wider = mapped(&model, &map, shift);
        assert_eq!(wider.rank(), 3);
        let scores = Scores::of(&wider, &(&map * &rows).add_scalar(shift));
        assert_eq!(scores.labels, expected.labels);
        assert_near(&scores.posteriors, &expected.posteriors, 1e-7);
        let log_volume = map.tr_mul(&map).determinant().ln() / 2.0;
        assert_near(&scores.log_densities.add_scalar(log_volume), &expected.log_densities, 1e-7);
    }
}

#[test]
fn noise_free_centres_keep_their_rows_in_any_unit() {
    for unit in [1.0, 1e-200, 1e200] {
        let (weights, centres) = (Vector::from_vec(vec![0.98, 0.01, 0.01]), blob_centres() * unit);
        let model = Mixture::new(weights, centres.clone(), Matrix::zeros(3, 3)).unwrap();
        assert_eq!(model.rank(), 2);
        for rows in [centres.clone(), &centres + Random::new(6).normal_matrix(3, 3) * (0.1 * unit)]
        {
            let scores = Scores::of(&model, &rows);
            assert_eq!(scores.posteriors, Matrix::identity(3, 3));
            assert_near(&(scores.denoised / unit), &blob_centres(), 1e-14);
            assert!(scores.log_densities.iter().all(|density| density.is_finite()));
        }
        assert!(draw(&model, 20, 7).column_iter().all(|x| centres.column_iter().any(|c| c == x)));
    }
}

#[test]
fn a_covariance_that_is_all_rounding_counts_as_noise_free() {
    let junk = Random::new(8).normal_matrix(3, 3) * 1e-15;
    let model = Mixture::new(Vector::repeat(3, 1.0), blob_centres(), junk).unwrap();
    let scores = Scores::of(&model, &blob_centres());
    assert_eq!(scores.posteriors, Matrix::identity(3, 3));
    assert!(scores.log_densities.iter().all(|density| density.is_finite()));
}

#[test]
fn one_repeated_point_is_a_model() {
    let point = Matrix::from_vec(2, 1, vec![3.0, 0.0]);
    let model = Mixture::new(Vector::repeat(1, 1.0), point.clone(), Matrix::zeros(2, 2)).unwrap();
    let scores = Scores::of(&model, &point);
    assert_eq!((model.rank(), scores.labels[0], scores.log_densities[0]), (0, 0, 0.0));
    assert_eq!((scores.denoised, draw(&model, 1, 0)), (point.clone(), point));
}

#[test]
fn a_collapsed_direction_decides_first_and_the_noisy_ones_decide_the_rest() {
    // The first two components share the value 0 in a fourth column without noise.
    let blobs = blob_model();
    let mut means = blob_centres().insert_row(3, 0.0);
    means[(3, 2)] = 1.0;
    let noise = Matrix::from_diagonal(&Vector::from_vec(vec![1.0, 1.0, 1.0, 0.0]));
    let model = Mixture::new(blobs.weights().clone(), means, noise).unwrap();
    let first_two = blobs.means().columns(0, 2).into_owned();
    let first_two =
        Mixture::new(blobs.weights().rows(0, 2).into(), first_two, Matrix::identity(3, 3));
    let rows = draw(&blobs, 200, 9);
    let expected = Scores::of(&first_two.unwrap(), &rows).posteriors.insert_row(2, 0.0);
    for map in [Matrix::identity(4, 4), rotation(4, &mut Random::new(10))] {
        let model = mapped(&model, &map, 0.0);
        let with = |value| Scores::of(&model, &(&map * rows.clone().insert_row(3, value)));
        assert_near(&with(0.0).posteriors, &expected, 1e-8);
        assert_eq!(with(1.0).labels, [2; 200]);
    }
}

#[test]
fn any_accepted_mixture_of_extreme_numbers_scores_finitely() {
    let sizes = [0.0, 5e-324, 1e-300, 1e-160, 1e-20, 1e-7, 1.0, 1e9, 1e20, 1e160, 1e300, f64::MAX];
    let (random, mut accepted) = (&mut Random::new(11), 0);
    for _ in 0..5000 {
        let mut pick = |values: &[f64]| values[random.below(values.len())];
        let (dim, count) = (pick(&[1.0, 2.0, 3.0]) as usize, pick(&[1.0, 2.0, 4.0]) as usize);
        let weights = Vector::from_fn(count, |_, _| pick(&sizes));
        let means = Matrix::from_fn(dim, count, |_, _| pick(&sizes) * pick(&[-1.0, 1.0]));
        let deviations = Vector::from_fn(dim, |_, _| pick(&sizes).sqrt());
        let correlation = pick(&[0.0, 0.5, 1.0 - 1e-12, 1.0]);
        let covariance = Matrix::from_fn(dim, dim, |i, j| {
            deviations[i] * deviations[j] * if i == j { 1.0 } else { correlation }
        });
        if let Ok(model) = Mixture::new(weights, means, covariance) {
            accepted += 1;
            assert_usable(&model);
        }
    }
    assert!(accepted > 2500, "{accepted}");
}
