//! The terms follow scalings, reorderings and changes of basis.

use tercet::base::Control;

use super::*;
use crate::support::rotation;

const SIZES: [(usize, usize); 3] = [(6, 4), (8, 10), (10, 16)];

#[test]
fn huge_and_tiny_tensors_give_the_same_terms_in_their_units() {
    let mut random = Random::new(1);
    for ((dim, rank), level) in SIZES.into_iter().flat_map(|size| [(size, 0.0), (size, 1e-3)]) {
        let tensor = noisy(&random.unit_vectors(dim, rank), level, &mut random);
        let plain = solve(&tensor, rank);
        for factor in [1e-300, -1e-20, 1e20, 1e307_f64] {
            let entries: Vec<f64> = tensor.packed().iter().map(|entry| entry * factor).collect();
            let found = solve(&Tensor::from_packed(&entries, dim).unwrap(), rank);
            assert!(error(&found, &(plain.components() * factor.cbrt())) < 1e-6);
            assert_eq!(text(&found, "verdict"), text(&plain, "verdict"));
        }
    }
}

#[test]
fn noisy_terms_follow_rotations_and_reorderings() {
    let mut random = Random::new(2);
    for (dim, rank) in SIZES {
        let tensor = noisy(&random.unit_vectors(dim, rank), 1e-3, &mut random);
        let (plain, mut order) = (solve(&tensor, rank), (0..dim).collect::<Vec<_>>());
        random.shuffle(&mut order);
        for basis in [rotation(dim, &mut random), Matrix::identity(dim, dim).select_rows(&order)] {
            let found = solve(&tensor.change_basis(&basis, &Control::default()).unwrap(), 0);
            assert!(error(&found, &(basis * plain.components())) < 1e-6);
        }
    }
}

#[test]
fn exact_terms_follow_any_basis() {
    let mut random = Random::new(3);
    for (dim, rank) in SIZES {
        let terms = random.unit_vectors(dim, rank);
        for basis in [skewing(dim, 300.0, &mut random), random.normal_matrix(dim + 3, dim)] {
            let found =
                solve(&sum_of(&terms).change_basis(&basis, &Control::default()).unwrap(), rank);
            assert!(error(&found, &(basis * &terms)) < 1e-6, "{dim} {rank}");
        }
    }
}

#[test]
fn axes_in_very_different_units_all_keep_their_digits() {
    let mut random = Random::new(4);
    for (dim, rank) in SIZES.into_iter().chain([(3, 3)]) {
        let terms = random.unit_vectors(dim, rank);
        let unit = |axis: usize| [1e-6, 1.0, 1e6][axis % 3];
        for asked in [rank, 0] {
            let found = solve(&sum_of(&terms.map_with_location(|i, _, x| x * unit(i))), asked);
            let undone = found.components().map_with_location(|i, _, x| x / unit(i));
            assert_eq!(found.rank(), rank);
            assert!(match_components(&undone, &terms).unwrap().distance < 1e-9);
            assert!(text(&found, "verdict") == "unique" || rank == 16);
        }
    }
}

#[test]
fn a_seed_gives_the_same_bits_on_any_number_of_threads() {
    let mut random = Random::new(5);
    let tensor = noisy(&random.unit_vectors(72, 60), 1e-6, &mut random);
    let on = |threads| decompose(&tensor, 60, &Options { threads, ..Options::default() }).unwrap();
    assert_eq!(on(Some(1)), on(Some(2)));
}
