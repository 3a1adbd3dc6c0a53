//! Values to bytes and back.

mod refusals;
mod saved;

use std::fmt::Debug;

use tercet::base::random::Random;
use tercet::base::{Diagnostics, Matrix, Options, Value};
use tercet::decompose::{Decomposition, decompose};
use tercet::mixture::model::{Background, Mixture, StandardErrors};
use tercet::moments::Moments;
use tercet::passes::Source;
use tercet::samples::Samples;
use tercet::storage::{Stored, kind, load, save};
use tercet::tensor::Tensor;

use crate::model::{draw, random_model};

/// Debug output shows every field, and every bit of a number.
fn assert_round_trip<T: Stored + Debug>(value: &T) {
    let bytes = save(value).unwrap();
    assert_eq!(kind(&bytes).unwrap(), T::KIND);
    // The caller's bytes need not be aligned.
    let shifted = [&[0], &bytes[..]].concat();
    let loaded: T = load(&shifted[1..]).unwrap();
    assert_eq!(format!("{loaded:?}"), format!("{value:?}"));
    assert_eq!(save(&loaded).unwrap(), bytes);
}

/// With every optional part, and a diagnostic of every type.
fn furnished(model: Mixture) -> Mixture {
    let errors = StandardErrors {
        weights: model.weights() / 16.0,
        means: Matrix::repeat(model.dim(), model.count(), 0.125),
        covariance: Some(model.covariance().abs() / 8.0),
    };
    let background = Background { weight: 0.25, log_density: -7.5 };
    let mut model = model.with_background(background).with_errors(errors);
    let diagnostics = model.diagnostics_mut();
    diagnostics.set("passes", Value::Int(-300));
    diagnostics.set("bic", f64::INFINITY);
    diagnostics.set("stop_reason", "converged");
    diagnostics.set("scores", vec![1.5, -2.0]);
    diagnostics.set("collapsed", true);
    model
}

#[test]
fn every_kind_comes_back_bit_for_bit() {
    for (seed, (dim, count)) in [(1, 1), (2, 7), (9, 3), (23, 23)].into_iter().enumerate() {
        let components = Random::new(seed as u64).normal_matrix(dim, count) * 1e-90;
        assert_round_trip(&Tensor::from_components(&components).unwrap());
        assert_round_trip(&Decomposition::from_parts(components, Diagnostics::default()).unwrap());
        let model = random_model(dim, count, 4.0, seed as u64);
        let (mut moments, rows) = (Moments::new(dim).unwrap(), draw(&model, 40, 0).add_scalar(1e9));
        assert_round_trip(&moments);
        let mut source = Source::memory(Samples::row_major(rows.as_slice(), dim));
        moments.add(&mut source, &Options::default()).unwrap();
        assert_round_trip(&moments);
        assert_round_trip(&model);
        assert_round_trip(&furnished(model.sorted()));
    }
}

#[test]
fn the_decomposition_of_the_zero_tensor_comes_back() {
    assert_round_trip(&decompose(&Tensor::zeros(3).unwrap(), 2, &Options::default()).unwrap());
}
