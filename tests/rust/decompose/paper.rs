//! Algorithms 1 and 2 as published.

use tercet::base::{ErrorKind, Method};
use tercet::decompose::diagonalize;

use super::*;
use crate::support::rotation;

fn paper(trials: usize) -> Options {
    Options { method: Method::Paper, trials: Some(trials), ..Options::default() }
}

/// The five unit vertices of a regular simplex, inside `dim` dimensions.
fn simplex(dim: usize, random: &mut Random) -> Matrix {
    let centred = Matrix::identity(5, 5).add_scalar(-0.2);
    let vertices = centred.clone().qr().q().columns(0, 4).transpose() * centred / 0.8_f64.sqrt();
    rotation(dim, random).columns(0, 4) * vertices
}

#[test]
fn the_vertices_of_a_simplex_are_recovered_also_below_full_kruskal_rank() {
    let mut random = Random::new(1);
    for dim in [4, 7] {
        let vertices = simplex(dim, &mut random);
        let found = decompose(&sum_of(&vertices), 5, &paper(20_000)).unwrap();
        assert!(match_components(found.components(), &vertices).unwrap().distance < 0.06);
        assert_eq!(
            (text(&found, "stop_reason"), real(&found, "trials")),
            ("trial_limit", 20_000.0)
        );
        assert_eq!((text(&found, "method"), real(&found, "iterations")), ("paper", 0.0));
    }
}

#[test]
fn independent_terms_need_few_trials() {
    let terms = Random::new(2).normal_matrix(7, 5);
    let found = decompose(&sum_of(&terms), 5, &paper(100)).unwrap();
    assert!(error(&found, &terms) < 1e-9 && real(&found, "trials") < 10.0);
}

#[test]
fn the_tolerance_and_the_length_bound_end_the_trials() {
    let tensor = sum_of(&(simplex(4, &mut Random::new(3)) * 10.0));
    let loose = Options { tolerance: Some(0.3), length_bound: Some(10.0), ..paper(5000) };
    let found = decompose(&tensor, 5, &loose).unwrap();
    assert!(real(&found, "residual") <= 0.3 && real(&found, "trials") < 5000.0);
    assert!(found.weights().max() <= 20.0_f64.powi(3));
    let failure =
        decompose(&tensor, 5, &Options { tolerance: Some(1e-9), ..paper(100) }).unwrap_err();
    assert!(failure.kind == ErrorKind::NotConverged && failure.residual.unwrap() > 1e-9);
    let short = Options { length_bound: Some(0.1), ..paper(100) };
    assert_eq!(decompose(&tensor, 5, &short).unwrap_err().kind, ErrorKind::NotConverged);
}

#[test]
fn impossible_ranks_are_refused() {
    let tensor = sum_of(&simplex(4, &mut Random::new(4)));
    for (rank, overcompleteness) in [(0, None), (9, None), (5, Some(0)), (3, Some(3))] {
        let failure =
            decompose(&tensor, rank, &Options { overcompleteness, ..paper(1) }).unwrap_err();
        assert_eq!(failure.kind, ErrorKind::InvalidArgument);
    }
}

#[test]
fn two_matrices_give_their_common_vectors() {
    let vectors = Random::new(5).unit_vectors(6, 3);
    let with = |values: [f64; 3]| {
        &vectors * Matrix::from_diagonal(&values.to_vec().into()) * vectors.transpose()
    };
    for rank in [0, 3] {
        let found =
            diagonalize(&with([3e200, 1e200, 2e200]), &with([1.0, 1.0, -1.0]), rank).unwrap();
        assert!(found.tr_mul(&vectors).diagonal().iter().all(|cosine| cosine.abs() > 1.0 - 1e-12));
    }
    let kind =
        |first: &Matrix, second: &Matrix, rank| diagonalize(first, second, rank).unwrap_err().kind;
    let (first, equal) = (with([1.0, 2.0, 3.0]), with([1.0, 2.0, 1.0]));
    assert_eq!(kind(&first, &equal, 3), ErrorKind::NotIdentifiable);
    assert_eq!(kind(&first, &with([1.0; 3]), 4), ErrorKind::NotIdentifiable);
    assert_eq!(kind(&first, &Matrix::identity(2, 2), 2), ErrorKind::InvalidArgument);
    let [split, swap] =
        [[1.0, 0.0, 0.0, -1.0], [0.0, 1.0, 1.0, 0.0]].map(|m| Matrix::from_vec(2, 2, m.into()));
    assert_eq!(kind(&split, &swap, 2), ErrorKind::NotIdentifiable);
}
