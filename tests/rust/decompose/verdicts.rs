//! Verdicts, condition numbers and error estimates on cases whose answer is known.

use tercet::base::Control;

use super::*;

fn verdict_on(terms: &Matrix) -> String {
    let found = solve(&sum_of(terms), terms.ncols());
    assert_eq!((found.rank(), real(&found, "exact")), (terms.ncols(), 1.0));
    text(&found, "verdict").into()
}

#[test]
fn uniqueness_is_proved_only_where_it_was_checked() {
    let mut random = Random::new(1);
    assert_eq!(verdict_on(&random.unit_vectors(6, 6)), "unique");
    assert_eq!(verdict_on(&random.unit_vectors(10, 14)), "unique");
    assert_eq!(verdict_on(&random.unit_vectors(30, 32)), "unique");
    // Kruskal's condition holds here but has ten million subsets, and then fails by counting.
    assert_eq!(verdict_on(&random.unit_vectors(20, 29)), "locally_unique");
    assert_eq!(verdict_on(&random.unit_vectors(10, 16)), "locally_unique");
}

#[test]
fn a_dependent_subset_defeats_kruskals_condition() {
    let mut random = Random::new(2);
    let mut terms = random.unit_vectors(10, 12);
    terms.view_range_mut(5.., ..6).fill(0.0);
    assert_eq!(verdict_on(&terms), "locally_unique");
}

#[test]
fn a_generic_tensor_of_dimension_three_has_many_exact_fits() {
    let mut random = Random::new(3);
    for _ in 0..10 {
        let found = solve(&noisy(&random.unit_vectors(3, 1), 100.0, &mut random), 4);
        assert!(found.rank() == 4 && real(&found, "residual") < 1e-12);
        assert_eq!(text(&found, "verdict"), "not_unique");
        assert_eq!(real(&found, "error_estimate"), f64::INFINITY);
    }
}

#[test]
fn three_terms_in_a_plane_are_not_unique_among_others() {
    // Re(x + iy)³ has real rank 3, with a circle of decompositions.
    let mut terms = Matrix::identity(5, 6).select_columns(&[5, 5, 5, 2, 3, 4]);
    for j in 0..3 {
        (terms[(1, j)], terms[(0, j)]) = (j as f64 * std::f64::consts::TAU / 3.0).sin_cos();
    }
    assert_eq!(verdict_on(&terms), "not_unique");
}

#[test]
fn a_limit_of_lower_rank_gives_moderate_terms_and_says_so() {
    let tensor = border_tensor();
    for seed in 0..10 {
        let found = decompose(&tensor, 2, &Options { seed, ..Options::default() }).unwrap();
        assert_eq!(
            (text(&found, "verdict"), text(&found, "stop_reason")),
            ("diverging", "diverging")
        );
        assert!(found.rank() == 2 && found.weights().max() < 5.0 * tensor.norm());
        let residual = residual_of(found.components(), &tensor);
        assert!(residual < 0.05 && (real(&found, "residual") - residual).abs() < 1e-12);
    }
    for asked in [0, 3] {
        let found = solve(&tensor, asked);
        assert_eq!((found.rank(), text(&found, "verdict")), (3, "not_unique"));
        assert!(found.weights().max() < 20.0 * tensor.norm());
    }
}

#[test]
fn a_limit_is_recognised_in_any_basis_and_beside_other_terms() {
    let mut random = Random::new(4);
    for (dim, others) in [(2, 0), (3, 1), (6, 3), (10, 10)] {
        let mut tensor = border_tensor()
            .change_basis(&random.unit_vectors(dim, 2), &Control::default())
            .unwrap();
        let terms = random.unit_vectors(dim, others);
        tensor.add_terms(1.0, &terms, &Default::default()).unwrap();
        let found = solve(&tensor, others + 2);
        assert_eq!(text(&found, "verdict"), "diverging", "{dim}");
        assert!(found.weights().max() < 5.0 * tensor.norm());
    }
}

#[test]
fn a_plane_tensor_of_real_rank_three_never_has_two_best_terms() {
    let mut random = Random::new(7);
    for _ in 0..60 {
        // The product of three linear forms.
        let forms = Tensor::from_packed(&[0.0, 1.0, 1.0, 0.0], 2).unwrap();
        let tensor = forms.change_basis(&random.normal_matrix(2, 2), &Control::default()).unwrap();
        let found = solve(&tensor, 2);
        assert_eq!(text(&found, "verdict"), "diverging");
        assert!(found.weights().max() < 5.0 * tensor.norm());
    }
}

#[test]
fn a_tolerance_buys_a_smaller_residual_with_longer_terms() {
    let options = Options { tolerance: Some(1e-4), ..Options::default() };
    let found = decompose(&border_tensor(), 2, &options).unwrap();
    assert!(real(&found, "residual") <= 1e-4 && found.weights().max() < 1e3);
    assert_eq!(text(&found, "verdict"), "diverging");
}

/// √3 over the least singular value of the dense Jacobian.
fn dense_condition(units: &Matrix) -> f64 {
    let (dim, rank) = units.shape();
    let jacobian = Matrix::from_fn(dim.pow(3), dim * rank, |entry, parameter| {
        let (u, axis) = (units.column(parameter / dim), parameter % dim);
        let [i, j, k] = [entry / dim / dim, entry / dim % dim, entry % dim];
        let part = |i: usize, j: usize, k: usize| if i == axis { u[j] * u[k] } else { 0.0 };
        part(i, j, k) + part(j, i, k) + part(k, i, j)
    });
    3.0_f64.sqrt() / jacobian.singular_values().min()
}

#[test]
fn the_condition_number_is_that_of_the_dense_jacobian() {
    let mut random = Random::new(5);
    for (dim, rank) in [(5, 1), (6, 4), (8, 11)] {
        for family in [Family::Random, Family::Coherent, Family::Skewed] {
            let found = solve(&sum_of(&draw_terms(family, dim, rank, &mut random)), rank);
            let ratio = real(&found, "condition") / dense_condition(&found.directions());
            assert!((0.7..1.001).contains(&ratio), "{family:?} {dim} {rank}: {ratio}");
        }
    }
}

#[test]
fn the_error_estimate_covers_the_error_without_being_idle() {
    let mut random = Random::new(6);
    for family in [Family::Random, Family::Coherent, Family::Spread] {
        let terms = draw_terms(family, 12, 14, &mut random);
        let found = solve(&noisy(&terms, 1e-6, &mut random), 14);
        let ratio = real(&found, "error_estimate") / error(&found, &terms);
        assert!((1.0..200.0).contains(&ratio), "{family:?}: {ratio}");
    }
}
