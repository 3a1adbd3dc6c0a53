//! Building a model from given numbers, and putting its components in order.

use tercet::base::{ErrorKind, Matrix, Vector};
use tercet::mixture::model::{Background, Mixture, Parameters, StandardErrors};

use super::{Scores, blob_model, draw, mapped, random_model};

fn refusal(change: impl FnOnce(&mut Parameters)) -> (ErrorKind, String) {
    let mut parameters = blob_model().parameters().clone();
    change(&mut parameters);
    let error = Mixture::try_from(parameters).unwrap_err();
    (error.kind, error.to_string())
}

#[test]
fn bad_parameters_are_refused_by_name() {
    use ErrorKind::{InvalidArgument, LimitExceeded, NotFinite, NotSymmetric};
    let background = Some(Background { weight: 1.0, log_density: 0.0 });
    let errors =
        StandardErrors { weights: Vector::zeros(2), means: Matrix::zeros(3, 3), covariance: None };
    let cases = [
        (refusal(|p| p.weights[1] = -0.1), InvalidArgument, "weights must be zero or more"),
        (refusal(|p| p.weights.fill(0.0)), InvalidArgument, "all zero"),
        (refusal(|p| p.weights = Vector::zeros(2)), InvalidArgument, "2 weights for 3 means"),
        (refusal(|p| p.means[4] = f64::NAN), NotFinite, "means must be finite"),
        (refusal(|p| p.means = Matrix::zeros(3, 0)), InvalidArgument, "at least one"),
        (refusal(|p| p.means = Matrix::zeros(3, 1025)), LimitExceeded, "components is 1025"),
        (refusal(|p| p.covariance = Matrix::zeros(3, 2)), InvalidArgument, "must be 3 by 3"),
        (refusal(|p| p.covariance[(0, 2)] = 0.1), NotSymmetric, "row 0, column 2"),
        (refusal(|p| p.covariance[(1, 1)] = -1e-3), InvalidArgument, "semidefinite"),
        (refusal(|p| p.covariance.apply(|c| *c = 2.0 - *c)), InvalidArgument, "semidefinite"),
        (refusal(|p| p.background = background), InvalidArgument, "background's weight"),
        (refusal(|p| p.errors = Some(errors)), InvalidArgument, "shapes"),
    ];
    for ((kind, message), expected_kind, cause) in cases {
        assert!(kind == expected_kind && message.contains(cause), "{kind:?}: {message}");
    }
    assert_eq!(blob_model().standard_errors().unwrap_err().kind, ErrorKind::Unavailable);
}

#[test]
fn weights_of_any_size_are_scaled_to_sum_to_one() {
    for weight in [1e-320, 3.0, f64::MAX] {
        let model =
            Mixture::new(Vector::repeat(2, weight), Matrix::zeros(1, 2), Matrix::zeros(1, 1));
        assert_eq!(model.unwrap().weights().as_slice(), [0.5, 0.5]);
    }
}

#[test]
fn deserialising_rebuilds_the_scoring_and_checks_the_numbers() {
    fn shared_between_threads(_: &(impl Send + Sync)) {}
    let model = random_model(4, 3, 3.0, 1).sorted();
    shared_between_threads(&model);
    let copy: Mixture = postcard::from_bytes(&postcard::to_stdvec(&model).unwrap()).unwrap();
    let rows = draw(&model, 50, 2);
    assert_eq!(Scores::of(&copy, &rows), Scores::of(&model, &rows));
    let bad = Parameters { covariance: -model.covariance(), ..model.parameters().clone() };
    assert!(postcard::from_bytes::<Mixture>(&postcard::to_stdvec(&bad).unwrap()).is_err());
}

#[test]
fn sorting_goes_by_the_first_coordinate_and_then_the_next() {
    let sorted = blob_model().sorted();
    assert_eq!(sorted.weights().as_slice(), [0.5, 0.2, 0.3]);
    assert_eq!(Scores::of(&sorted, blob_model().means()).labels, [0, 2, 1]);
}

#[test]
fn reordering_follows_the_reference_in_any_units_and_takes_the_errors_along() {
    let units = Matrix::from_diagonal(&Vector::from_vec(vec![1e-6, 1.0, 1e6]));
    let model = mapped(&blob_model(), &units, 0.0);
    let (weights, means) = (model.weights() / 10.0, model.means().abs());
    let model = model.with_errors(StandardErrors { weights, means, covariance: None });
    // In the raw units the third column, where the reference is off, would decide alone.
    let reference =
        &units * Matrix::from_vec(3, 3, vec![0.0, 4.0, 0.5, 0.0, 0.0, 0.0, 5.0, 0.0, 1.5]);
    let reordered = model.reordered(&reference).unwrap();
    assert_eq!(reordered.weights().as_slice(), [0.2, 0.5, 0.3]);
    assert_eq!(Scores::of(&reordered, &reference).labels, [0, 1, 2]);
    let errors = reordered.standard_errors().unwrap();
    assert_eq!(
        (&errors.weights, &errors.means),
        (&(reordered.weights() / 10.0), reordered.means())
    );

    let partly = model.reordered(&reference.columns(2, 1).into_owned()).unwrap();
    assert_eq!(partly.weights().as_slice(), [0.3, 0.5, 0.2]);
    for bad in [Matrix::zeros(2, 3), Matrix::zeros(3, 4), Matrix::repeat(3, 3, f64::NAN)] {
        assert!(model.reordered(&bad).is_err());
    }
}
