//! The files in tests/saved were written by format version 1. Every release must open them, so
//! they are never written again.

use tercet::base::{Matrix, Options, Vector};
use tercet::decompose::Decomposition;
use tercet::mixture::model::Mixture;
use tercet::moments::Moments;
use tercet::passes::Source;
use tercet::samples::Samples;
use tercet::storage::load;
use tercet::tensor::Tensor;

use super::furnished;
use super::refusals::assert_survives_edits;

const TENSOR: &[u8] = include_bytes!("../../saved/tensor-v1.tercet");
const MOMENTS: &[u8] = include_bytes!("../../saved/moments-v1.tercet");
const DECOMPOSITION: &[u8] = include_bytes!("../../saved/decomposition-v1.tercet");
const MIXTURE: &[u8] = include_bytes!("../../saved/mixture-v1.tercet");

#[test]
fn the_saved_tensor_opens() {
    let tensor: Tensor = load(TENSOR).unwrap();
    assert_eq!((tensor.dim(), tensor.packed()), (2, &[1.0, -2.0, 0.5, 8.0][..]));
}

#[test]
fn the_saved_moments_open_and_take_more_rows() {
    // It has seen the rows (0, 1000), (0, 1002) and (3, 1007).
    let mut moments: Moments = load(MOMENTS).unwrap();
    assert!((moments.mean().unwrap() - Vector::from_vec(vec![1.0, 1003.0])).amax() < 1e-12);
    let covariance = Matrix::from_vec(2, 2, vec![3.0, 6.0, 6.0, 13.0]);
    assert!((moments.covariance().unwrap() - covariance).amax() < 1e-12);
    let cumulant = moments.third_cumulant().unwrap();
    assert!(
        cumulant.packed().iter().zip([9.0, 18.0, 33.0, 54.0]).all(|(a, b)| (a - b).abs() < 1e-12)
    );
    let mut source = Source::memory(Samples::row_major(&[5.0, 1003.0], 2));
    moments.add(&mut source, &Options::default()).unwrap();
    assert!(moments.rows() == 4.0 && (moments.mean().unwrap()[0] - 2.0).abs() < 1e-12);
}

#[test]
fn the_saved_decomposition_opens() {
    let decomposition: Decomposition = load(DECOMPOSITION).unwrap();
    let components = Matrix::from_vec(3, 2, vec![1.0, 2.0, 3.0, -1.0, 0.5, 0.0]);
    assert!((decomposition.components() - components).amax() < 1e-12);
    assert_eq!(decomposition.diagnostics().text("stop_reason").unwrap(), "converged");
}

#[test]
fn the_saved_mixture_opens() {
    let means = Matrix::from_vec(2, 3, vec![0.0, 1.0, 2.0, -3.0, 4.0, 5.0]);
    let covariance = Matrix::from_vec(2, 2, vec![2.0, -0.5, -0.5, 1.0]);
    let expected = Mixture::new(Vector::from_vec(vec![0.5, 0.25, 0.25]), means, covariance);
    let mixture: Mixture = load(MIXTURE).unwrap();
    assert_eq!(mixture.parameters(), furnished(expected.unwrap()).parameters());
}

#[test]
fn edited_files_are_refused_cheaply_or_usable() {
    assert_survives_edits(TENSOR, |tensor: &Tensor| tensor.validate().unwrap());
    assert_survives_edits(MIXTURE, crate::model::assert_usable);
    assert_survives_edits(DECOMPOSITION, |found: &Decomposition| {
        assert!(found.components().iter().all(|entry| entry.is_finite()));
    });
    assert_survives_edits(MOMENTS, |moments: &Moments| {
        moments.third_cumulant().iter().for_each(|cumulant| cumulant.validate().unwrap());
    });
}
