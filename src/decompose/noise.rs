//! Tells terms from noise.
//!
//! Let the noise have variance σ² in each of the P distinct entries, in an orthonormal basis. The
//! highest value of R(u, u, u)² on the sphere is then about 2.75·d·σ² (the ground state of the
//! spherical 3-spin glass), and that is what one more term takes from the loss by fitting noise.

use super::moves::peaks;
use super::problem::{Fit, Target, Work, freedom};
use crate::base::Result;
use crate::tensor::packed_len;

/// The gain, in units of σ², that noise rarely reaches: a share for each dimension and a margin.
pub fn chance_gain(dim: usize) -> f64 {
    3.5 * dim as f64 + 10.0
}

/// An information criterion, lower for a better fit and 0 for no terms: the logarithm of the loss,
/// plus for each term what it could take from that by chance.
pub fn score(target: &Target, fit: &Fit) -> f64 {
    let dim = target.dim();
    let penalty = |rank: usize| chance_gain(dim) / freedom(dim, rank).max(1.0);
    fit.loss.max(target.exact_loss).ln() + (1..=fit.rank()).map(penalty).sum::<f64>()
}

/// Whether a missing term would leave a peak well above those of noise. Its part that the other
/// terms cannot absorb is smaller as fewer equations are left over.
pub fn is_testable(dim: usize, rank: usize) -> bool {
    freedom(dim, rank) > 2.0 * chance_gain(dim)
}

/// Whether the residual holds a term that noise of its size would not.
pub fn term_stands_out(target: &Target, fit: &Fit, work: &mut Work) -> Result<bool> {
    let (_, heights) = peaks(target, &fit.terms, 8, work)?;
    let variance = fit.loss / packed_len(target.dim()) as f64;
    Ok(heights.iter().any(|height| height * height > chance_gain(target.dim()) * variance))
}
