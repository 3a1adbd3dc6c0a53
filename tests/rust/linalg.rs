//! Products and solves that threads share, against plain ones.

use tercet::base::random::Random;
use tercet::base::{Control, Matrix, Options};
use tercet::linalg::{Cholesky, multiply_shared};

/// The result, which must have the same bits on one thread and on several.
fn on_any_threads(job: impl Fn(&Control) -> Matrix) -> Matrix {
    let on =
        |threads| job(&Control::new(&Options { threads: Some(threads), ..Options::default() }));
    assert_eq!(on(1), on(3));
    on(2)
}

#[test]
fn shared_products_match_plain_ones() {
    let mut random = Random::new(0);
    for (rows, depth, columns) in [(3, 2, 0), (5, 1, 7), (201, 403, 97), (90, 150, 1001)] {
        let (left, right) =
            (random.normal_matrix(rows, depth), random.normal_matrix(depth, columns));
        let product = on_any_threads(|control| multiply_shared(&left, &right, control).unwrap());
        assert!((product - &left * &right).norm() < 1e-10);
    }
}

#[test]
fn shared_solves_invert_their_matrices() {
    let mut random = Random::new(1);
    let (root, right) = (random.normal_matrix(250, 500), random.normal_matrix(250, 403));
    let matrix = &root * root.transpose();
    let factor = Cholesky::new(matrix.clone()).unwrap();
    let half = on_any_threads(|control| factor.solve_lower_shared(right.clone(), control).unwrap());
    assert!((factor.lower() * half - &right).norm() < 1e-10);
    let whole = on_any_threads(|control| factor.solve_shared(right.clone(), control).unwrap());
    assert!((matrix * whole - right).norm() < 1e-10);
}
