//! The least-cost assignment, against trying every one.

use tercet::base::Matrix;
use tercet::base::random::Random;
use tercet::linalg::assign;

fn least_cost(cost: &Matrix, taken: &[usize]) -> f64 {
    if taken.len() == cost.nrows() {
        return 0.0;
    }
    let with =
        |column| cost[(taken.len(), column)] + least_cost(cost, &[taken, &[column]].concat());
    (0..cost.ncols()).filter(|column| !taken.contains(column)).map(with).fold(f64::MAX, f64::min)
}

#[test]
fn no_assignment_is_cheaper() {
    let mut random = Random::new(1);
    for (rows, columns) in [(0, 0), (1, 1), (3, 3), (4, 7), (6, 6)].repeat(20) {
        let cost = random.normal_matrix(rows, columns).map(|cost| (3.0 * cost).round());
        let mut chosen = assign(&cost);
        let total: f64 = chosen.iter().enumerate().map(|(row, &column)| cost[(row, column)]).sum();
        assert_eq!(total, least_cost(&cost, &[]));
        chosen.sort_unstable();
        chosen.dedup();
        assert_eq!(chosen.len(), rows);
    }
}

#[test]
fn costs_that_are_not_finite_are_avoided() {
    let cost = Matrix::from_vec(2, 2, vec![f64::NAN, 1e308, 1e308, f64::INFINITY]);
    assert_eq!(assign(&cost), [1, 0]);
}
