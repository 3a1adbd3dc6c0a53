//! The search for a given number of terms.
//!
//! Spare terms smooth the landscape: with a few too many, Gauss-Newton rarely sticks. So an attempt
//! fits spare terms too, prunes, and swaps in terms from the residual while that helps.

mod goal;
mod growth;
mod leader;
mod noise;
mod pruning;
mod rank;
mod shrink;
mod view;

pub use goal::Goal;
pub use growth::add_terms;
pub use leader::Leader;
pub use pruning::fit_lengths;
pub use rank::choose_rank;
pub use shrink::drop_needless;

use super::frame::{Frame, Span};
use super::problem::{Fit, Route, Target, Work, freedom};
use super::refine::{Effort, refine};
use crate::base::{Matrix, Result};
use growth::random_terms;
use leader::SAME_LOSS;
use pruning::{keep_strongest, prune};
use view::View;

/// One spare term for every so many, and the least number.
const SPARE_SHARE: usize = 10;
const LEAST_SPARE: usize = 2;
/// A start that this many swaps have not saved is better given up.
const SWAP_ROUNDS: usize = 4;
/// The multiply-adds of one step, times the attempts, that a search may spend.
const BUDGET: f64 = 2e7;
const LEAST_ATTEMPTS: usize = 6;
const MOST_ATTEMPTS: usize = 24;
/// Holds rough terms to moderate lengths.
const QUICK_RIDGE: f64 = 1e-4;

/// Fewer as the equations run out, for with none left over any terms can fit.
fn spare_terms(dim: usize, rank: usize) -> usize {
    let room = (freedom(dim, rank) / (2 * dim) as f64) as usize;
    (rank / SPARE_SHARE).min(room).max(LEAST_SPARE.min(dim / 2)).max(1)
}

/// Tries linear algebra, then fresh starts in turn in the balanced basis and in the caller's.
pub fn search(
    target: &Target,
    mut leader: Leader,
    attempts: Option<usize>,
    work: &mut Work,
) -> Result<Fit> {
    let (span, rank) = (Span::new(target, work.control)?, leader.rank());
    let signal = span.signal_dim().filter(|&dim| dim < rank && freedom(dim, rank) >= 0.0);
    let frame = Frame::new(target, &span, span.dim().min(rank), work)?;
    let balanced = View { original: target, frame: frame.as_ref() };
    let plain = View { original: target, frame: None };
    let mut done = match balanced.solve_directly(rank, work)? {
        Some(fit) => leader.offer(target, fit, work)?,
        None => false,
    };
    if let Some(dim) = signal.filter(|&dim| !done && dim < span.dim().min(rank)) {
        // More terms than the dimensions that they span, under noise that fills the others.
        let frame = Frame::new(target, &span, dim, work)?;
        let view = View { original: target, frame: frame.as_ref() };
        done = leader.offer(target, attempt(view, rank, false, work)?, work)?;
    }
    let affordable = (BUDGET / (target.tensor.packed().len() * rank) as f64) as usize;
    let attempts = attempts.unwrap_or(affordable.clamp(LEAST_ATTEMPTS, MOST_ATTEMPTS));
    for index in 0..attempts {
        if done || leader.has_fit() && work.must_stop() {
            break;
        }
        work.report(0.1 + 0.8 * index as f64 / attempts as f64, "searching")?;
        let view = if index % 4 == 1 || index % 4 == 2 { plain } else { balanced };
        done = leader.offer(target, attempt(view, rank, index % 2 == 1, work)?, work)?;
    }
    Ok(leader.into_fit(target))
}

/// One fresh start: from random terms, or grown from the strongest, for lengths that span decades.
fn attempt(view: View, rank: usize, grown: bool, work: &mut Work) -> Result<Fit> {
    work.trials += 1;
    let target = view.target();
    let count = rank + spare_terms(target.dim(), rank);
    let terms = if grown { grow(target, count, work)? } else { random_terms(target, count, work)? };
    let fit = cut_back(target, terms, rank, work)?;
    view.take_back(swap_terms(target, fit, work)?, work)
}

fn grow(target: &Target, count: usize, work: &mut Work) -> Result<Matrix> {
    let mut terms = Matrix::zeros(target.dim(), 0);
    while terms.ncols() < count {
        let missing = count - terms.ncols();
        let batch = if work.must_stop() { missing } else { count.div_ceil(8).min(missing) };
        let more = add_terms(target, &terms, batch, work)?;
        terms = refine(target, more, Effort::SETTLE, work)?.terms;
    }
    Ok(terms)
}

/// Fits all the `terms`, then only the best `rank` of them.
fn cut_back(target: &Target, terms: Matrix, rank: usize, work: &mut Work) -> Result<Fit> {
    let loose = refine(target, terms, Effort::EXPLORE, work)?;
    refine(target, prune(target, loose, rank, work)?, Effort::CONVERGE, work)
}

/// Trades weak terms for peaks of the residual while that lowers the loss.
pub fn swap_terms(target: &Target, mut best: Fit, work: &mut Work) -> Result<Fit> {
    let (dim, rank) = (target.dim(), best.rank());
    for _ in 0..SWAP_ROUNDS {
        best = drop_needless(target, best, false, work)?;
        if target.is_exact(&best) || work.must_stop() {
            break;
        }
        if noise::leaves_only_noise(target, &best, work)? {
            break;
        }
        let more = add_terms(target, &best.terms, spare_terms(dim, rank), work)?;
        let fit = cut_back(target, more, rank, work)?;
        if fit.loss >= (1.0 - SAME_LOSS) * best.loss {
            break;
        }
        best = fit.by(if best.route == Route::WarmStart { best.route } else { Route::Search });
    }
    Ok(best)
}

/// One attempt in the caller's basis, with no effort to converge.
pub fn quickly(target: &Target, rank: usize, work: &mut Work) -> Result<Fit> {
    let effort = Effort { steps: 20, ridge: QUICK_RIDGE, ..Effort::EXPLORE };
    let terms = random_terms(target, rank + spare_terms(target.dim(), rank), work)?;
    let loose = refine(target, terms, effort, work)?;
    let terms = keep_strongest(target, &loose.terms, rank, work)?;
    refine(target, terms, Effort { stall: 1e-3, lasso: 0.0, ..effort }, work)
}
