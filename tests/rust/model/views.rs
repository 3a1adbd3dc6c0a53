//! Simulation, and the discriminant projection.

use tercet::base::{Matrix, Options, Vector};
use tercet::mixture::model::{Mixture, Order};

use super::{Scores, assert_near, draw, draw_labelled, random_model, samples};

#[test]
fn simulated_rows_have_the_models_weights_and_noise() {
    const ROWS: usize = 100_000;
    let model = random_model(4, 3, 5.0, 1);
    let (rows, labels) = draw_labelled(&model, ROWS, &Options::default());
    let five_errors = 5.0 / (ROWS as f64).sqrt();
    for (j, weight) in model.weights().iter().enumerate() {
        let share = labels.iter().filter(|&&label| label == j as i32).count() as f64 / ROWS as f64;
        assert!((share - weight).abs() < five_errors / 2.0);
    }
    let noise = rows.map_with_location(|i, row, x| x - model.means()[(i, labels[row] as usize)]);
    let white = model.covariance().clone().cholesky().unwrap().l().try_inverse().unwrap() * noise;
    assert!(white.column_mean().amax() < five_errors);
    let covariance = &white * white.transpose() / ROWS as f64;
    assert_near(&covariance, &Matrix::identity(4, 4), five_errors * 2f64.sqrt());
}

#[test]
fn a_seed_fixes_the_rows_whatever_the_threads_order_or_length() {
    let model = random_model(3, 4, 5.0, 2);
    let on = |threads| Options { seed: 9, threads: Some(threads), ..Options::default() };
    let (rows, labels) = draw_labelled(&model, 30_001, &on(1));
    assert!(draw_labelled(&model, 30_001, &on(2)) == (rows.clone(), labels));
    let mut columns = Matrix::zeros(30_001, 3);
    model.simulate(30_001, columns.as_mut_slice(), Order::ColumnMajor, None, &on(2)).unwrap();
    assert!(columns.transpose() == rows);
    assert_eq!(draw(&model, 300, 9), rows.columns(0, 300));
    assert_ne!(draw(&model, 300, 10), rows.columns(0, 300));
}

#[test]
fn the_discriminant_whitens_the_noise_and_diagonalises_the_means() {
    for (dim, count, axes) in [(6, 4, 3), (2, 7, 2), (3, 1, 0)] {
        let model = random_model(dim, count, 4.0, 3);
        let found = model.discriminant().unwrap();
        assert_eq!((model.discriminant_dim(), found.directions.ncols()), (axes, axes));
        let noise = found.directions.tr_mul(model.covariance()) * &found.directions;
        assert_near(&noise, &Matrix::identity(axes, axes), 1e-11);
        let offsets = model.means().map_with_location(|i, _, mean| mean - found.centre[i]);
        let means = found.directions.tr_mul(&offsets);
        let between = &means * Matrix::from_diagonal(model.weights()) * means.transpose();
        assert_near(&between, &Matrix::from_diagonal(&found.separations.map(|s| s * s)), 1e-11);
        assert!(found.separations.iter().is_sorted_by(|a, b| a >= b));
    }
}

#[test]
fn projected_rows_keep_their_posteriors() {
    let model = random_model(9, 3, 3.0, 4);
    let project = |rows: &Matrix| {
        let (mut out, options) = (Matrix::zeros(2, rows.ncols()), Options::default());
        model.project(&samples(rows), out.as_mut_slice(), Order::RowMajor, &options).unwrap();
        out
    };
    let (rows, found) = (draw(&model, 400, 5), model.discriminant().unwrap());
    let centred = rows.map_with_location(|i, _, x| x - found.centre[i]);
    assert_near(&project(&rows), &found.directions.tr_mul(&centred), 1e-11);
    let weights: Vector = model.weights().clone();
    let flat = Mixture::new(weights, project(model.means()), Matrix::identity(2, 2)).unwrap();
    let posteriors = Scores::of(&flat, &project(&rows)).posteriors;
    assert_near(&posteriors, &Scores::of(&model, &rows).posteriors, 1e-11);
}
