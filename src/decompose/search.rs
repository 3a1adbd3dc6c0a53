//! The search for a given number of terms.
//!
//! Spare terms smooth the landscape: with a few too many, Gauss-Newton rarely sticks. So an attempt
//! fits spare terms too, prunes, and swaps in terms from the residual while that helps.

use super::frame::{Frame, Span};
use super::growth::{add_terms, random_terms};
use super::problem::{Fit, Route, Stop, Target, Work, freedom};
use super::pruning::{keep_strongest, prune};
use super::rank::drop_needless;
use super::refine::{Effort, refine};
use super::{algebra, noise};
use crate::base::{Matrix, Result};

/// One spare term for every so many, and the least number.
const SPARE_SHARE: usize = 10;
const LEAST_SPARE: usize = 2;
const SWAP_ROUNDS: usize = 4;
/// The multiply-adds of one step, times the attempts, that a search may spend.
const BUDGET: f64 = 2e7;
const LEAST_ATTEMPTS: usize = 6;
const MOST_ATTEMPTS: usize = 24;
/// Losses that agree this well belong to the same minimum.
const SAME_LOSS: f64 = 1e-5;
/// Terms from algebra that leave more than this loss were defeated by noise.
const USEFUL_LOSS: f64 = 0.1;
/// Holds rough terms to moderate lengths.
const QUICK_RIDGE: f64 = 1e-4;

/// Fewer as the equations run out, for with none left over any terms can fit.
fn spare_terms(dim: usize, rank: usize) -> usize {
    let room = (freedom(dim, rank) / (2 * dim) as f64) as usize;
    (rank / SPARE_SHARE).min(room).max(LEAST_SPARE.min(dim / 2)).max(1)
}

/// The tensor in the caller's basis, and in the basis in which it is searched if that is another.
#[derive(Clone, Copy)]
pub struct View<'a> {
    pub original: &'a Target,
    pub frame: Option<&'a Frame>,
}

impl View<'_> {
    pub fn target(&self) -> &Target {
        self.frame.map_or(self.original, |frame| &frame.target)
    }

    /// A fit of this view's tensor as a fit of the original.
    pub fn take_back(&self, fit: Fit, work: &mut Work) -> Result<Fit> {
        let Some(frame) = self.frame else { return Ok(fit) };
        Ok(refine(self.original, frame.take_back(&fit.terms), Effort::CONVERGE, work)?
            .by(fit.route))
    }

    /// The refined terms from linear algebra, at most `most`, where it gives useful ones.
    pub fn solve_directly(&self, most: usize, work: &mut Work) -> Result<Option<Fit>> {
        let target = self.target();
        let Some((terms, route)) = algebra::terms(target, most, work)? else { return Ok(None) };
        if target.residual(&terms, work.control)?.norm_squared() > USEFUL_LOSS {
            return Ok(None);
        }
        let fit = refine(target, terms, Effort::CONVERGE, work)?.by(route);
        self.take_back(fit, work).map(Some)
    }
}

/// The best fit so far, and how many starts have led to it.
pub struct Leader {
    pub fit: Option<Fit>,
    finds: usize,
    pub rank: usize,
    pub tolerance: Option<f64>,
}

impl Leader {
    pub fn new(rank: usize, tolerance: Option<f64>) -> Self {
        Self { fit: None, finds: 0, rank, tolerance }
    }

    /// Keeps the better fit. True when searching on is pointless: the fit is exact, or leaves only
    /// noise, or has been found again.
    pub fn offer(&mut self, target: &Target, fit: Fit, work: &mut Work) -> Result<bool> {
        let fit = with_rank(target, fit, self.rank, work)?;
        let (dim, loss) = (target.dim(), fit.loss);
        let previous = self.fit.as_ref().map_or(f64::INFINITY, |best| best.loss);
        let same = if fit.stop == Stop::Converged { SAME_LOSS } else { SAME_LOSS.sqrt() };
        let repeated = (loss - previous).abs() <= same * loss;
        if !repeated && loss > previous {
            return Ok(false);
        }
        self.finds = if repeated { self.finds + 1 } else { 1 };
        let met = self.tolerance.is_none_or(|tolerance| loss.sqrt() <= tolerance);
        let significant = noise::score(target, &fit) < 0.0;
        let done = target.is_exact(&fit)
            || met && self.finds >= if significant && fit.stop != Stop::Unfinished { 2 } else { 3 }
            || met
                && fit.stop != Stop::Unfinished
                && significant
                && noise::is_testable(dim, self.rank)
                && !noise::has_structure(target, &fit, work)?;
        if loss <= previous {
            self.fit = Some(fit);
        }
        Ok(done)
    }
}

/// A fit with `rank` terms, or with fewer if it is exact.
fn with_rank(target: &Target, fit: Fit, rank: usize, work: &mut Work) -> Result<Fit> {
    if fit.rank() < rank && target.is_exact(&fit) {
        return Ok(fit);
    } else if fit.rank() >= rank {
        return drop_needless(target, fit, false, work);
    }
    let terms = add_terms(target, &fit.terms, rank - fit.rank(), work)?;
    drop_needless(target, refine(target, terms, Effort::CONVERGE, work)?.by(fit.route), false, work)
}

/// Tries linear algebra, then fresh starts in turn in the balanced basis and in the caller's.
pub fn search(
    target: &Target,
    mut leader: Leader,
    attempts: Option<usize>,
    work: &mut Work,
) -> Result<Fit> {
    let (span, rank) = (Span::new(target)?, leader.rank);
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
        if done || leader.fit.is_some() && work.must_stop() {
            break;
        }
        work.report(0.1 + 0.8 * index as f64 / attempts as f64, "searching")?;
        let view = if index % 4 == 1 || index % 4 == 2 { plain } else { balanced };
        done = leader.offer(target, attempt(view, rank, index % 2 == 1, work)?, work)?;
    }
    Ok(leader.fit.unwrap_or_else(|| Fit::empty(target.dim())))
}

/// One fresh start: from random terms, or grown from the strongest, for lengths that span decades.
pub fn attempt(view: View, rank: usize, grown: bool, work: &mut Work) -> Result<Fit> {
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
        let settled = best.stop != Stop::Unfinished
            && noise::is_testable(dim, rank)
            && noise::score(target, &best) < 0.0;
        if settled && !noise::has_structure(target, &best, work)? {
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
    refine(
        target,
        keep_strongest(target, &loose.terms, rank, work)?,
        Effort { stall: 1e-3, lasso: 0.0, ..effort },
        work,
    )
}
