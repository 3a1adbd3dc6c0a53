//! The default route finds the terms, given their number.

use tercet::base::Control;
use tercet::decompose::quick_terms;

use super::*;
use crate::support::rotation;

#[test]
fn exact_tensors_in_the_papers_range_need_no_search() {
    let mut random = Random::new(1);
    for (dim, rank) in [(4, 5), (9, 4), (7, 7), (12, 14), (13, 18), (16, 23), (24, 35)] {
        for family in FAMILIES {
            let terms = draw_terms(family, dim, rank, &mut random);
            let found = solve(&sum_of(&terms), rank);
            assert!(error(&found, &terms) < 1e-8, "{family:?} {dim} {rank}");
            let route = if rank <= dim { "diagonalization" } else { "commuting_extension" };
            assert_eq!((text(&found, "route"), real(&found, "trials")), (route, 0.0));
        }
    }
}

#[test]
fn exact_tensors_far_past_that_range_are_found_by_search() {
    let mut random = Random::new(2);
    for (dim, rank) in [(8, 13), (12, 22), (18, 42)] {
        for family in FAMILIES {
            let terms = draw_terms(family, dim, rank, &mut random);
            let found = solve(&sum_of(&terms), rank);
            assert!(error(&found, &terms) < 1e-7, "{family:?} {dim} {rank}");
            assert_eq!((text(&found, "route"), real(&found, "exact")), ("search", 1.0));
        }
    }
}

#[test]
fn noisy_tensors_are_fitted_better_than_by_their_true_terms() {
    let mut random = Random::new(3);
    for (dim, rank) in [(9, 5), (10, 14), (16, 28)] {
        for (family, level) in FAMILIES.into_iter().zip([1e-2, 1e-5, 1e-5, 1e-7]) {
            let terms = draw_terms(family, dim, rank, &mut random);
            let tensor = noisy(&terms, level, &mut random);
            let found = solve(&tensor, rank);
            let residual = residual_of(found.components(), &tensor);
            assert!(residual < residual_of(&terms, &tensor), "{family:?} {dim} {rank}");
            assert!((real(&found, "residual") / residual - 1.0).abs() < 1e-6);
        }
    }
}

#[test]
fn noisy_terms_in_a_skewed_basis_are_not_mistaken_for_diverging() {
    let mut random = Random::new(8);
    for _ in 0..6 {
        let terms = draw_terms(Family::Skewed, 14, 25, &mut random);
        let found = solve(&noisy(&terms, 1e-8, &mut random), 25);
        assert!(real(&found, "residual") < 1e-8 && text(&found, "stop_reason") == "converged");
    }
}

#[test]
fn a_small_stack_is_enough() {
    let terms = Random::new(9).unit_vectors(60, 80);
    let work = move || error(&solve(&sum_of(&terms), 0), &terms);
    let thread = std::thread::Builder::new().stack_size(256 << 10).spawn(work).unwrap();
    assert!(thread.join().unwrap() < 1e-9);
}

#[test]
fn terms_may_be_overcomplete_inside_a_subspace() {
    let mut random = Random::new(4);
    for (span, rank) in [(4, 5), (8, 11), (10, 18)] {
        let terms = rotation(20, &mut random).columns(0, span) * random.unit_vectors(span, rank);
        assert!(error(&solve(&sum_of(&terms), rank), &terms) < 1e-8);
        let tensor = noisy(&terms, 1e-4, &mut random);
        assert!(real(&solve(&tensor, rank), "residual") < residual_of(&terms, &tensor));
    }
}

#[test]
fn weights_over_nine_decades_and_close_opposed_terms_are_resolved() {
    let mut random = Random::new(5);
    let fading = random.unit_vectors(6, 4).map_with_location(|_, j, x| x * 0.1_f64.powi(j as i32));
    assert!(error(&solve(&sum_of(&fading), 4), &fading) < 1e-5);
    let opposed = Matrix::from_vec(3, 2, vec![1.0, 0.0, 1.0, -1.0, 0.01, -1.0]);
    let found = solve(&sum_of(&opposed), 2);
    assert!(error(&found, &opposed) < 1e-8);
    assert_eq!(text(&found, "verdict"), "unique");
}

#[test]
fn signs_go_into_the_components_which_fall_in_length() {
    let found = solve(&Tensor::from_packed(&[-3.0, 0.0, 0.0, -1.0], 2).unwrap(), 2);
    assert!((found.directions() + Matrix::identity(2, 2)).amax() < 1e-14);
    assert!((found.weights()[0] - 3.0).abs() < 1e-14 && (found.weights()[1] - 1.0).abs() < 1e-14);
    assert!((found.tensor().unwrap().get([0, 0, 0]) + 3.0).abs() < 1e-14);
    let cube = solve(&Tensor::from_packed(&[-8.0], 1).unwrap(), 0);
    assert!((cube.components()[0] + 2.0).abs() < 1e-14);
}

#[test]
fn quick_terms_are_near_the_terms_of_a_noisy_tensor() {
    let mut random = Random::new(6);
    let terms = random.unit_vectors(8, 7);
    let tensor = noisy(&terms, 1e-2, &mut random);
    let quick = quick_terms(&tensor, 7, &mut random, &Control::default()).unwrap();
    assert!(match_components(&quick, &terms).unwrap().distance < 0.05);
}

#[test]
fn matching_undoes_a_shuffle_at_any_scale() {
    for unit in [1.0, 1e200, 1e-200] {
        let reference = Random::new(7).normal_matrix(3, 4);
        let mut shuffled = reference.select_columns(&[2, 0, 3, 1]);
        shuffled[(1, 2)] += 0.01;
        let matching = match_components(&(shuffled * unit), &(reference * unit)).unwrap();
        assert_eq!(matching.order, [1, 3, 0, 2]);
        assert!((matching.distance / unit - 0.01).abs() < 1e-12);
    }
    assert!(match_components(&Matrix::zeros(3, 1), &Matrix::zeros(3, 2)).is_err());
}
