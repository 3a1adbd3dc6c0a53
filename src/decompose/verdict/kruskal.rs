//! Kruskal's condition: n terms are the only ones of their sum if every ⌈(2n + 2) / 3⌉ of their
//! vectors are independent. Independent terms always are.
//!
//! It is checked on the null space, of dimension q: some k vectors are dependent exactly when a
//! null vector has n − k zeros, and the null vectors with the most zeros are fixed by q − 1 of them.

use crate::base::{Matrix, Result};
use crate::linalg::Svd;

/// Anything smaller counts as zero, which can only withhold a proof.
const ZERO: f64 = 1e-7;
/// The multiply-adds that a check may take.
const BUDGET: f64 = 4e6;

/// False where the condition fails, and where checking it is not cheap.
pub fn proves_unique(directions: &Matrix) -> Result<bool> {
    let (dim, count) = directions.shape();
    let needed = (2 * count + 2).div_ceil(3).min(count);
    if needed > dim || !is_cheap(count, count.saturating_sub(dim)) {
        return Ok(false);
    }
    // Rows of zeros make the thin decomposition a full one.
    let svd = Svd::new(&directions.clone().resize_vertically(dim.max(count), 0.0))?;
    let rank = svd.rank(ZERO);
    if rank == count || rank < needed || !is_cheap(count, count - rank) {
        return Ok(rank == count);
    }
    let null_space = svd.right.remove_columns(0, rank);
    Ok(has_few_zeros(&null_space, 0, count - needed))
}

fn is_cheap(count: usize, nullity: usize) -> bool {
    let subsets: f64 = (1..nullity).map(|i| (count + 1 - i) as f64 / i as f64).product();
    subsets * (count * nullity + 100) as f64 <= BUDGET
}

/// Whether every vector in the span of the orthonormal `basis` that is fixed by zeros in rows from
/// `first` on has fewer than `limit` zeros.
fn has_few_zeros(basis: &Matrix, first: usize, limit: usize) -> bool {
    let left = basis.ncols() - 1;
    if left == 0 {
        return basis.iter().filter(|entry| entry.abs() < ZERO).count() < limit;
    }
    (first..=basis.nrows() - left).all(|row| {
        // A reflection turns this row onto the last axis; the other columns are then zero in it.
        let mut mirror = basis.row(row).transpose();
        let length = mirror.norm();
        if length < ZERO * ZERO {
            return true;
        }
        mirror[left] += length.copysign(mirror[left]);
        let mut rest = basis.columns(0, left).into_owned();
        rest.ger(-2.0 / mirror.norm_squared(), &(basis * &mirror), &mirror.rows(0, left), 1.0);
        has_few_zeros(&rest, row + 1, limit)
    })
}
