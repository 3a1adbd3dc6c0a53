//! Choosing the rank, and ranks that are asked too high or too low.

use tercet::base::ErrorKind;

use super::*;

#[test]
fn the_rank_of_exact_and_noisy_tensors_is_found() {
    let mut random = Random::new(1);
    for (dim, rank) in [(4, 2), (10, 5), (10, 10), (10, 14), (10, 18), (16, 32)] {
        for level in [0.0, 1e-3] {
            let terms = random.unit_vectors(dim, rank);
            let found = solve(&noisy(&terms, level, &mut random), 0);
            assert!(error(&found, &terms) < 1e-8 + 100.0 * level, "{dim} {rank} {level}");
            assert_eq!(real(&found, "rank_is_clear"), 1.0);
        }
    }
}

#[test]
fn small_exact_tensors_keep_their_weak_terms() {
    let mut random = Random::new(9);
    for (dim, rank) in [(2, 2), (3, 2), (3, 3), (4, 3), (4, 4), (5, 6)].repeat(30) {
        let mut terms = random.normal_matrix(dim, rank);
        terms.column_mut(0).scale_mut(0.1);
        assert!(error(&solve(&sum_of(&terms), 0), &terms) < 1e-6, "{dim} {rank}");
    }
}

#[test]
fn the_rank_of_hard_families_is_found() {
    let mut random = Random::new(2);
    for family in FAMILIES {
        for (rank, level) in [(7, 0.0), (7, 1e-8), (20, 0.0), (20, 1e-8)] {
            let tensor = noisy(&draw_terms(family, 12, rank, &mut random), level, &mut random);
            assert_eq!(solve(&tensor, 0).rank(), rank, "{family:?} {level}");
        }
    }
}

#[test]
fn a_rank_too_high_gives_the_true_terms() {
    let single = Matrix::from_vec(3, 1, vec![1.0, 2.0, 3.0]);
    assert!(error(&solve(&sum_of(&single), 3), &single) < 1e-14);
    let mut random = Random::new(3);
    for (dim, rank, asked) in [(10, 6, 9), (10, 12, 14), (10, 17, 19), (10, 16, 40), (5, 3, 4096)] {
        let terms = random.unit_vectors(dim, rank);
        assert!(error(&solve(&sum_of(&terms), asked), &terms) < 1e-8, "{dim} {rank} {asked}");
    }
}

#[test]
fn an_axis_of_rounding_error_gets_no_term() {
    let terms = Random::new(4).unit_vectors(4, 3).insert_row(4, 0.0);
    let tensor = noisy(&terms, 1e-16, &mut Random::new(5));
    for asked in [0, 3, 5] {
        assert!(error(&solve(&tensor, asked), &terms) < 1e-10);
    }
}

#[test]
fn nearly_dependent_terms_gain_no_term_from_rounding() {
    let mut random = Random::new(9);
    for draw in 0..200 {
        let mut terms = random.unit_vectors(20, 20);
        let others = (terms.columns(1, 19) * random.normal_matrix(19, 1)).normalize();
        terms.column_mut(0).axpy(1.0, &others.column(0), 0.1_f64.powi(draw % 5));
        assert!(error(&solve(&sum_of(&terms), 0), &terms) < 1e-6, "{draw}");
    }
}

#[test]
fn an_exact_fit_with_spare_terms_is_not_the_last_word() {
    let mut random = Random::new(10);
    for draw in 0..20 {
        let terms = random.unit_vectors(40, 60);
        assert!(error(&solve(&sum_of(&terms), 0), &terms) < 1e-6, "{draw}");
    }
}

#[test]
fn the_zero_tensor_has_no_terms() {
    for asked in [0, 2] {
        let found = solve(&Tensor::zeros(3).unwrap(), asked);
        assert_eq!((found.dim(), found.rank(), real(&found, "residual")), (3, 0, 0.0));
        assert_eq!(found.tensor().unwrap(), Tensor::zeros(3).unwrap());
    }
}

#[test]
fn a_tolerance_chooses_the_fewest_terms_that_meet_it() {
    let mut terms = Random::new(6).unit_vectors(10, 13);
    terms.columns_mut(6, 7).scale_mut(0.05);
    let options = Options { tolerance: Some(1e-2), ..Options::default() };
    assert_eq!(decompose(&sum_of(&terms), 0, &options).unwrap().rank(), 6);
}

#[test]
fn a_tolerance_that_is_not_met_fails_with_the_best_residual() {
    let tensor = sum_of(&Matrix::from_diagonal(&vec![2.0, 1.5, 1.0].into()));
    let options = Options { tolerance: Some(1e-3), max_rank: Some(2), ..Options::default() };
    for rank in [0, 2] {
        let failure = decompose(&tensor, rank, &options).unwrap_err();
        assert_eq!(failure.kind, ErrorKind::NotConverged);
        assert!((failure.residual.unwrap() - 1.0 / tensor.norm()).abs() < 1e-9);
    }
}

#[test]
fn noise_alone_has_no_clear_rank() {
    let mut random = Random::new(7);
    let tensor = noisy(&random.unit_vectors(14, 1), 1e6, &mut random);
    let found = solve(&tensor, 0);
    assert_eq!((found.rank(), real(&found, "rank_is_clear")), (1, 0.0));
}

#[test]
fn a_sweep_over_ranks_gives_usable_terms_and_falling_residuals() {
    let mut random = Random::new(8);
    let tensor = noisy(&random.unit_vectors(5, 2), 2.0, &mut random);
    let mut previous = 1.0;
    for rank in 1..=8 {
        let found = solve(&tensor, rank);
        let residual = residual_of(found.components(), &tensor);
        assert!(residual < previous && (real(&found, "residual") - residual).abs() < 1e-9);
        assert!(found.weights().max() < 20.0 * tensor.norm(), "{rank}");
        previous = residual;
    }
}
