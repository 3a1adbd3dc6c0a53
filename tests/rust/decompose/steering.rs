//! Warm starts, the time limit, progress, cancelling, and requests that are refused.

use std::sync::{Arc, Mutex};

use tercet::base::{ErrorKind, Method, Start};

use super::*;

fn from(start: Matrix) -> Options {
    Options { start: Some(Start::Components(start)), ..Options::default() }
}

#[test]
fn a_warm_start_keeps_its_order_and_needs_no_search() {
    let mut random = Random::new(1);
    let terms = random.normal_matrix(10, 16);
    let near = &terms + random.normal_matrix(10, 16) * 0.02;
    for (start, rank) in [(near.clone(), 16), (&near * 1e3, 0), (near.remove_columns(14, 2), 16)] {
        let found = decompose(&sum_of(&terms), rank, &from(start)).unwrap();
        assert!((found.components() - &terms).columns(0, 14).amax() < 1e-9);
        assert!(error(&found, &terms) < 1e-9);
        assert_eq!((text(&found, "route"), real(&found, "trials")), ("warm_start", 0.0));
    }
}

#[test]
fn a_useless_warm_start_is_overcome() {
    let terms = Random::new(2).unit_vectors(6, 7);
    for entry in [0.0, 1.0, 1e300, 1e-300] {
        let options = from(Matrix::from_element(6, 7, entry));
        assert!(error(&decompose(&sum_of(&terms), 7, &options).unwrap(), &terms) < 1e-9, "{entry}");
    }
}

#[test]
fn a_time_limit_returns_the_best_so_far_and_says_so() {
    let mut random = Random::new(3);
    let tensor = noisy(&random.unit_vectors(12, 16), 1e-3, &mut random);
    for (rank, method) in [(16, Method::Auto), (0, Method::Auto), (16, Method::Paper)] {
        let options = Options { time_limit: Some(1e-9), method, ..Options::default() };
        let found = decompose(&tensor, rank, &options).unwrap();
        assert_eq!((text(&found, "stop_reason"), found.rank()), ("time_limit", rank.max(1)));
        let residual = residual_of(found.components(), &tensor);
        assert!((real(&found, "residual") / residual - 1.0).abs() < 1e-9);
        assert!(residual < 1.0 || method == Method::Paper);
    }
}

#[test]
fn progress_never_falls_and_can_cancel_a_running_search() {
    let mut random = Random::new(4);
    let tensor = noisy(&random.unit_vectors(20, 1), 1e3, &mut random);
    let shares = Arc::new(Mutex::new(Vec::new()));
    let seen = Arc::clone(&shares);
    let progress = Arc::new(move |share: f64, _: &str| {
        let mut seen = seen.lock().unwrap();
        seen.push(share);
        seen.len() == 3
    });
    let (trials, tolerance) = (Some(1000), Some(1e-6));
    let options = Options { progress: Some(progress), trials, tolerance, ..Options::default() };
    assert_eq!(decompose(&tensor, 30, &options).unwrap_err().kind, ErrorKind::Cancelled);
    let shares = shares.lock().unwrap();
    assert!(shares.len() == 3 && shares.is_sorted() && shares[2] > 0.0);
}

#[test]
fn bad_requests_are_refused() {
    let tensor = sum_of(&Matrix::identity(3, 3));
    let kind = |rank, options: &Options| decompose(&tensor, rank, options).unwrap_err().kind;
    assert_eq!(kind(usize::MAX, &Options::default()), ErrorKind::LimitExceeded);
    assert_eq!(kind(3, &from(Matrix::identity(2, 3))), ErrorKind::InvalidOption);
    assert_eq!(kind(2, &from(Matrix::identity(3, 3))), ErrorKind::InvalidOption);
    assert_eq!(kind(3, &from(Matrix::from_element(3, 3, f64::NAN))), ErrorKind::NotFinite);
    let labels = Options { start: Some(Start::Labels(vec![0])), ..Options::default() };
    assert_eq!(kind(3, &labels), ErrorKind::InvalidOption);
}
