use std::sync::Arc;

use tercet::base::{ErrorKind, Matrix, Options, Vector, isa};
use tercet::mixture::model::{Background, Mixture, Order, Output};

use super::{Scores, assert_near, blob_model, draw, mapped, random_model, samples};

const BACKGROUND: Background = Background { weight: 0.1, log_density: -11.0 };

#[test]
fn every_instruction_set_and_order_follows_the_definitions() {
    for (dim, count, rows) in [(1, 1, 5), (1, 4, 300), (2, 16, 777), (7, 3, 1), (33, 11, 130)] {
        let plain = random_model(dim, count, 4.0, 1);
        let rows = draw(&plain, rows, 2) * 1.5;
        for model in [plain.clone(), plain.with_background(BACKGROUND)] {
            let expected = Scores::by_definition(&model, &rows);
            for (_, isa) in isa::available() {
                for order in [Order::RowMajor, Order::ColumnMajor] {
                    let options = Options { isa, ..Options::default() };
                    Scores::with(&model, &rows, order, &options).assert_near(&expected, 1e-11);
                }
            }
        }
    }
}

#[test]
fn threads_change_no_bit_in_either_order() {
    let model = random_model(5, 7, 3.0, 3);
    let rows = draw(&model, 50_001, 4);
    let on = |threads| Options { threads: Some(threads), ..Options::default() };
    let expected = Scores::with(&model, &rows, Order::RowMajor, &on(1));
    expected.assert_near(&Scores::by_definition(&model, &rows), 1e-11);
    for order in [Order::RowMajor, Order::ColumnMajor] {
        assert!(Scores::with(&model, &rows, order, &on(3)) == expected);
    }
}

#[test]
fn an_outlier_goes_to_the_background() {
    let model = blob_model().with_background(BACKGROUND);
    assert!((model.weights().sum() - 0.9).abs() < 1e-15);
    let scores = Scores::of(&model, &Matrix::from_vec(3, 2, vec![5.0, 0.0, 0.0, 1e7, 0.0, 0.0]));
    assert_eq!(scores.labels, [1, 3]);
    assert_eq!(scores.posteriors.column(1).as_slice(), [0.0, 0.0, 0.0, 1.0]);
    assert!((scores.log_densities[1] - (0.1f64.ln() - 11.0)).abs() < 1e-12);
}

#[test]
fn only_the_row_with_a_missing_value_gets_no_result() {
    let model = random_model(4, 3, 3.0, 5);
    let mut rows = draw(&model, 600, 6);
    let clean = Scores::of(&model, &rows);
    let faults = [(0, f64::NAN), (300, f64::INFINITY), (599, f64::NEG_INFINITY)];
    faults.iter().for_each(|&(row, value)| rows[(row % 4, row)] = value);
    let scores = Scores::of(&model, &rows);
    for row in 0..rows.ncols() {
        let numbers = |scores: &Scores| -> Vec<f64> {
            let tables = [&scores.posteriors, &scores.log_densities, &scores.denoised];
            tables.iter().flat_map(|table| table.column(row).as_slice().to_vec()).collect()
        };
        if faults.iter().any(|fault| fault.0 == row) {
            assert!(scores.labels[row] == -1 && numbers(&scores).iter().all(|x| x.is_nan()));
        } else {
            assert_eq!(
                (scores.labels[row], numbers(&scores)),
                (clean.labels[row], numbers(&clean))
            );
        }
    }
}

#[test]
fn units_and_offsets_change_nothing() {
    let model = random_model(3, 4, 3.0, 7);
    let rows = draw(&model, 500, 8);
    let expected = Scores::of(&model, &rows);
    let cases = [([1e-6, 1.0, 1e6], 0.0), ([1e150; 3], 0.0), ([1e-150; 3], 0.0), ([1.0; 3], 1e9)];
    for (units, shift) in cases {
        let map = Matrix::from_diagonal(&Vector::from_row_slice(&units));
        let mut scores =
            Scores::of(&mapped(&model, &map, shift), &(&map * &rows).add_scalar(shift));
        scores.log_densities.add_scalar_mut(units.iter().map(|unit| unit.ln()).sum());
        scores.denoised = scores.denoised.map_with_location(|i, _, x| (x - shift) / units[i]);
        scores.assert_near(&expected, if shift == 0.0 { 1e-11 } else { 1e-5 });
    }
}

#[test]
fn a_row_far_from_a_narrow_wide_model_has_a_finite_density() {
    let means = random_model(300, 5, 3.0, 9).means().clone();
    let model = Mixture::new(Vector::repeat(5, 1.0), means, Matrix::identity(300, 300) * 1e-6);
    let model = model.unwrap();
    let mut rows = draw(&model, 3, 10);
    rows[(17, 1)] += 1e4 * 1e-3;
    Scores::of(&model, &rows).assert_near(&Scores::by_definition(&model, &rows), 1e-7);
}

#[test]
fn the_largest_finite_row_is_still_scored() {
    let rows = Matrix::from_vec(3, 2, vec![f64::MAX, 0.0, 0.0, 0.0, 1e200, 0.0]);
    let scores = Scores::of(&blob_model(), &rows);
    assert_eq!(scores.labels, [1, 2]);
    assert_near(&scores.denoised, &blob_model().means().columns(1, 2).into_owned(), 1e-15);
    assert!(scores.log_densities.iter().all(|density| (f64::MIN..-1e199).contains(density)));
}

#[test]
fn a_distant_component_does_not_blur_two_close_ones() {
    let means = Matrix::from_vec(2, 3, vec![0.0, 0.0, 2.0, 1.0, 1e8, -1e8]);
    let model = Mixture::new(Vector::repeat(3, 1.0), means, Matrix::identity(2, 2)).unwrap();
    let rows = draw(&model, 200, 11);
    Scores::of(&model, &rows).assert_near(&Scores::by_definition(&model, &rows), 1e-6);
}

#[test]
fn a_component_without_weight_gets_no_row() {
    let (weights, blobs) = (Vector::from_vec(vec![0.0, 1.0, 1.0]), blob_model());
    let model = Mixture::new(weights, blobs.means().clone(), blobs.covariance().clone()).unwrap();
    let rows = draw(&blobs, 100, 12);
    Scores::of(&model, &rows).assert_near(&Scores::by_definition(&model, &rows), 1e-12);
}

#[test]
fn wrong_columns_and_short_outputs_are_refused_untouched() {
    let (model, options, mut out) = (blob_model(), Options::default(), [7.0; 11]);
    let mut refusal = |columns| {
        let output = Output::Posteriors(&mut out, Order::RowMajor);
        model.predict(&samples(&Matrix::zeros(columns, 4)), output, &options).unwrap_err()
    };
    assert_eq!(refusal(2).to_string(), "the samples have 2 columns, but the mixture has 3");
    assert_eq!(refusal(3).kind, ErrorKind::ShortBuffer);
    assert_eq!(out, [7.0; 11]);
    assert!(Scores::of(&model, &Matrix::zeros(3, 0)).labels.is_empty());
}

#[test]
fn a_prediction_can_be_cancelled() {
    let options = Options { progress: Some(Arc::new(|_, _| true)), ..Options::default() };
    let rows = Matrix::zeros(3, 4);
    let refusal = blob_model().predict(&samples(&rows), Output::Labels(&mut [0; 4]), &options);
    assert_eq!(refusal.unwrap_err().kind, ErrorKind::Cancelled);
}
