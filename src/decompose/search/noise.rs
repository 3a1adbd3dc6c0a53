//! Tells terms from noise.
//!
//! Let the noise have variance σ² in each of the P distinct entries, in an orthonormal basis. The
//! highest value of R(u, u, u)² on the sphere is then about 2.75·d·σ² (the ground state of the
//! spherical 3-spin glass), and that is what one more term takes from the loss by fitting noise.

use super::growth::peaks;
use crate::base::Result;
use crate::decompose::problem::{Fit, Stop, Target, Work, freedom};
use crate::linalg::SymmetricEigen;
use crate::tensor::packed_len;

/// The climbs that look for a term in the residual.
const PEAKS: usize = 8;
/// The fit absorbs more of the noise in some directions than in others.
const EDGE_MARGIN: f64 = 1.2;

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

/// The loss over the variance of R(u, u, u) at the highest peaks. The fit has absorbed part of the
/// noise: this would be P on average over u, and the freedom where it has absorbed none.
fn spread_over(dim: usize, rank: usize) -> f64 {
    (packed_len(dim) as f64 * freedom(dim, rank).max(1.0)).sqrt()
}

/// Whether a missing term would leave a peak well above those of noise. Its part that the other
/// terms cannot absorb is smaller as fewer equations are left over.
pub fn is_testable(dim: usize, rank: usize) -> bool {
    freedom(dim, rank) / packed_len(dim) as f64 * spread_over(dim, rank) > 1.5 * chance_gain(dim)
}

/// Whether the terms together beat chance and have come to rest. Opposed terms that are nearly
/// parallel may only be creeping apart.
pub fn is_sound(target: &Target, fit: &Fit) -> bool {
    let at_rest =
        fit.stop == Stop::Converged || fit.stop == Stop::Stalled && !fit.has_opposed_terms();
    at_rest && score(target, fit) < 0.0
}

/// Whether no fit of this rank could do much better.
pub fn leaves_only_noise(target: &Target, fit: &Fit, work: &mut Work) -> Result<bool> {
    let decidable = is_testable(target.dim(), fit.rank()) && is_sound(target, fit);
    Ok(decidable && !has_structure(target, fit, work)?)
}

/// Whether the residual holds a term, or favours a direction, as noise of its size would not.
pub fn has_structure(target: &Target, fit: &Fit, work: &mut Work) -> Result<bool> {
    let (dim, spread) = (target.dim() as f64, spread_over(target.dim(), fit.rank()));
    let (_, heights) = peaks(target, &fit.terms, PEAKS, work)?;
    if heights.iter().any(|height| height * height * spread > chance_gain(target.dim()) * fit.loss)
    {
        return Ok(true);
    }
    // The edge of the Marchenko-Pastur law: each row of the unfolding has 3 / d of the entries.
    let shape = dim * dim / (3.0 * freedom(target.dim(), fit.rank()).max(1.0));
    let edge = (1.0 + shape.sqrt()).powi(2) * fit.loss / dim;
    let gram = target.residual(&fit.terms, work.control)?.unfolding_gram(None, work.control)?;
    Ok(SymmetricEigen::new(&gram)?.values[0] > EDGE_MARGIN * edge)
}
