//! Packed tensors against plain sums over their components.

use tercet::base::random::Random;
use tercet::base::{Control, ErrorKind, Matrix, Options, Place, isa};
use tercet::tensor::Tensor;

fn dense_sum(terms: &Matrix) -> Vec<f64> {
    let dim = terms.nrows();
    let entry = |at: usize| {
        terms.column_iter().map(|a| a[at / dim / dim] * a[at / dim % dim] * a[at % dim]).sum()
    };
    (0..dim.pow(3)).map(entry).collect()
}

fn assert_close(found: &[f64], expected: &[f64]) {
    assert_eq!(found.len(), expected.len());
    let size = expected.iter().fold(0.0, |size, x| x.abs().max(size));
    assert!(found.iter().zip(expected).all(|(x, y)| (x - y).abs() <= 1e-12 * size));
}

#[test]
fn dense_packed_and_components_agree() {
    for (dim, count) in [(1, 1), (2, 0), (3, 5), (9, 2), (17, 30)] {
        let terms = Random::new(1).normal_matrix(dim, count);
        let (tensor, dense) = (Tensor::from_components(&terms).unwrap(), dense_sum(&terms));
        assert_close(Tensor::from_dense(&dense, dim, false).unwrap().packed(), tensor.packed());
        assert_eq!(Tensor::from_packed(tensor.packed(), dim).unwrap(), tensor);
        let mut written = vec![f64::NAN; dense.len()];
        tensor.write_dense(&mut written);
        assert_close(&written, &dense);
        assert_eq!(Tensor::from_dense(&written, dim, false).unwrap(), tensor);
        assert_close(&[tensor.norm()], &[dense.iter().map(|x| x * x).sum::<f64>().sqrt()]);
    }
}

#[test]
fn contractions_match_plain_sums_on_every_instruction_set() {
    let mut random = Random::new(2);
    for (dim, count) in [(1, 1), (2, 9), (5, 17), (8, 24), (19, 53), (71, 30)] {
        let (terms, vectors) = (random.normal_matrix(dim, 7), random.normal_matrix(dim, count));
        let (tensor, overlaps) = (Tensor::from_components(&terms).unwrap(), terms.tr_mul(&vectors));
        for (_, isa) in isa::available() {
            let control = Control::new(&Options { isa, ..Options::default() });
            let found = tensor.contract_twice(&vectors, &control).unwrap();
            assert_close(found.as_slice(), (&terms * overlaps.map(|x| x * x)).as_slice());
        }
        let control = Control::new(&Options { threads: Some(3), ..Options::default() });
        let slice = &terms * Matrix::from_diagonal(&overlaps.column(0)) * terms.transpose();
        assert_close(tensor.slices(&vectors, &control).unwrap()[0].as_slice(), slice.as_slice());
        let gram = &terms * terms.tr_mul(&terms).map(|x| x * x) * terms.transpose();
        assert_close(tensor.unfolding_gram(None, &control).unwrap().as_slice(), gram.as_slice());
    }
}

#[test]
fn a_change_of_basis_moves_the_components() {
    let mut random = Random::new(3);
    for (new, old) in [(1, 4), (6, 3), (50, 18), (61, 64)] {
        let (terms, basis) = (random.normal_matrix(old, 5), random.normal_matrix(new, old));
        let control = Control::new(&Options { threads: Some(3), ..Options::default() });
        let changed =
            Tensor::from_components(&terms).unwrap().change_basis(&basis, &control).unwrap();
        assert_close(changed.packed(), Tensor::from_components(&(basis * terms)).unwrap().packed());
    }
}

#[test]
fn the_norm_survives_huge_and_tiny_entries() {
    for size in [1e300, 1e-300, 1e-310] {
        let norm = Tensor::from_packed(&[size, size, 0.0, 0.0], 2).unwrap().norm();
        assert_close(&[norm], &[2.0 * size]);
    }
}

#[test]
fn asymmetry_is_named_unless_it_is_rounding_or_forgiven() {
    let mut dense = dense_sum(&Random::new(4).normal_matrix(3, 4));
    dense[5] = f64::from(dense[5] as f32);
    assert!(Tensor::from_dense(&dense, 3, false).is_ok());
    let original = dense[7];
    dense[7] += 0.6;
    // A huge entry elsewhere excuses nothing.
    dense[0] = 1e9;
    let error = Tensor::from_dense(&dense, 3, false).unwrap_err();
    assert_eq!(error.kind, ErrorKind::NotSymmetric);
    assert_eq!(error.place.as_deref(), Some(&Place::Entries([0, 1, 2], [0, 2, 1])));
    let averaged = Tensor::from_dense(&dense, 3, true).unwrap();
    assert!((averaged.get([2, 0, 1]) - original - 0.1).abs() < 1e-6);
}

#[test]
fn bad_entries_and_sizes_are_refused() {
    let mut dense = [0.0; 8];
    dense[6] = f64::NAN;
    let error = Tensor::from_dense(&dense, 2, true).unwrap_err();
    assert_eq!(
        (error.kind, *error.place.unwrap()),
        (ErrorKind::NotFinite, Place::Entry([1, 1, 0]))
    );
    let error = Tensor::from_packed(&[0.0, f64::INFINITY, 0.0, 0.0], 2).unwrap_err();
    assert_eq!(*error.place.unwrap(), Place::Entry([1, 0, 0]));
    assert_eq!(Tensor::from_packed(&[0.0; 3], 2).unwrap_err().kind, ErrorKind::InvalidArgument);
    assert_eq!(Tensor::from_dense(&[], 0, false).unwrap_err().kind, ErrorKind::InvalidArgument);
    assert_eq!(Tensor::from_dense(&[], 5000, false).unwrap_err().kind, ErrorKind::LimitExceeded);
    let huge = Matrix::from_element(1, 1, 1e200);
    assert_eq!(Tensor::from_components(&huge).unwrap_err().kind, ErrorKind::NotFinite);
}
