//! The least singular value of the Jacobian at unit terms, without forming it.
//!
//! The condition number is λ^(−1/2), for the least eigenvalue λ of JᵀJ / 3. It is 1 for orthogonal
//! terms, and does not depend on the lengths. A change E of the tensor moves a term of weight w by
//! at most condition · ‖E‖ / (√3 · w) of its length, to first order.

use crate::base::{Matrix, Result};
use crate::decompose::normal::{Normal, blend};
use crate::decompose::problem::{Work, directions, freedom};
use crate::linalg::{Svd, multiply, transposed};

/// A standard normal right side has a part this small along a null vector once in 10⁴ times.
const SOLVED: f64 = 1e-4;
/// The multiply-adds that the solve may spend, and the bounds on its iterations.
const BUDGET: f64 = 2e9;
const ITERATIONS: [usize; 2] = [200, 2000];
/// Directions thinner than this share of the widest are outside the span of the terms.
const OUTSIDE_SPAN: f64 = 1e-12;
const DESCENT_STEPS: usize = 40;
/// The descent ends when a step lowers the eigenvalue by less than this share.
const SETTLED: f64 = 5e-3;

pub struct Conditioning {
    /// From below, and close when `regular`.
    pub condition: f64,
    /// JᵀJ·x = b was solved for a random b, so J has full rank.
    pub regular: bool,
}

/// The terms in a basis of their span in which they spread evenly.
pub fn whitened(terms: &Matrix) -> Result<Matrix> {
    let svd = Svd::new(&directions(&terms.transpose()))?;
    Ok(svd.left.columns(0, svd.rank(OUTSIDE_SPAN).max(1)).transpose())
}

/// Whether J has full rank. That holds in every basis or in none, so the easiest is taken.
pub fn is_regular(terms: &Matrix, work: &mut Work) -> Result<bool> {
    let even = directions(&whitened(terms)?);
    Ok(freedom(even.nrows(), even.ncols()) >= 0.0 && estimate(&even, work)?.regular)
}

/// `directions` has unit columns.
pub fn estimate(directions: &Matrix, work: &mut Work) -> Result<Conditioning> {
    let (dim, count) = directions.shape();
    let gram = multiply(transposed(directions), directions);
    let mut normal = Normal::new(directions, &gram, &[], work.control);
    let right = work.random.normal_matrix(dim, count);
    let most = (BUDGET / (4 * count * count * dim) as f64) as usize;
    // The remainder is measured through the preconditioner, whose inverse is at most `count`.
    let fall = SOLVED * SOLVED / (count as f64 * right.dot(&normal.precondition(&right)?));
    let solution = normal.solve(&right, fall, most.clamp(ITERATIONS[0], ITERATIONS[1]))?;
    let regular = (normal.apply(&solution.value)? - &right).norm() < 2.0 * SOLVED;
    if !solution.converged {
        work.must_stop();
    }
    // The solve has magnified the weakest directions.
    let start = if solution.value.norm() > 0.0 { solution.value } else { right };
    let least = least_eigenvalue(&mut normal, start, work)?;
    let condition =
        if least > f64::EPSILON { least.sqrt().recip().max(1.0) } else { f64::INFINITY };
    Ok(Conditioning { condition, regular })
}

/// Preconditioned conjugate gradients on the Rayleigh quotient, with exact line searches.
fn least_eigenvalue(normal: &mut Normal, start: Matrix, work: &Work) -> Result<f64> {
    let (isa, mut vector) = (work.control.isa, start.normalize());
    let mut image = normal.apply(&vector)?;
    let (mut value, mut direction, mut size) = (vector.dot(&image), &vector * 0.0, f64::INFINITY);
    for step in 0..DESCENT_STEPS {
        work.control.poll()?;
        let gradient = &image - &vector * value;
        let preconditioned = normal.precondition(&gradient)?;
        let previous = std::mem::replace(&mut size, gradient.dot(&preconditioned));
        blend(isa, &mut direction, size / previous, &preconditioned, -1.0);
        let Some(across) = (&direction - &vector * vector.dot(&direction)).try_normalize(0.0)
        else {
            break;
        };
        let across_image = normal.apply(&across)?;
        let (coupling, other) = (across.dot(&image), across.dot(&across_image));
        let (sine, cosine) = (0.5 * (-2.0 * coupling).atan2(other - value)).sin_cos();
        blend(isa, &mut vector, cosine, &across, sine);
        blend(isa, &mut image, cosine, &across_image, sine);
        let before = std::mem::replace(&mut value, vector.dot(&image));
        if step > 2 && before - value < SETTLED * value || work.control.out_of_time() {
            break;
        }
    }
    Ok(value)
}
