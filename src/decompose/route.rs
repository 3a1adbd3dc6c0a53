//! The default route: which searches a request needs, in which order.

use super::divergence::finish;
use super::frame::{Frame, Span};
use super::problem::{EXACT, Fit, Route, Stop, Target, Work, above_rounding, freedom};
use super::refine::{Effort, refine};
use super::request::Request;
use super::search::{
    Goal, Leader, add_terms, choose_rank, drop_needless, fit_lengths, search, swap_terms,
};
use super::verdict::is_regular;
use crate::base::{Matrix, Result};

/// `length` takes terms of `target` to the caller's units, in which the start is given.
pub fn solve(target: &Target, length: f64, request: &Request, work: &mut Work) -> Result<Fit> {
    let mut leader = Leader::new(request.most, request.tolerance);
    if let Some(start) = request.start {
        let fit = warm(target, &(start / length), request.most, work)?;
        let met = request.tolerance.is_none_or(|tolerance| fit.loss.sqrt() <= tolerance);
        if met && fit.stop == Stop::Converged {
            return finish(
                target,
                drop_needless(target, fit, true, work)?,
                request.tolerance,
                work,
            );
        }
        leader.offer(target, fit, work)?;
    } else if let Some(fit) = exact_in_like_units(target, request, work)? {
        return Ok(fit);
    }
    let fit = find(target, request, leader, work)?;
    if target.is_exact(&fit) {
        return finish(target, fit, request.tolerance, work);
    }
    let fit = finish(target, fit, request.tolerance, work)?;
    if fit.stop == Stop::Converged { drop_needless(target, fit, true, work) } else { Ok(fit) }
}

fn find(target: &Target, request: &Request, mut leader: Leader, work: &mut Work) -> Result<Fit> {
    let Some(rank) = request.rank else {
        let goal =
            request.tolerance.map_or(Goal::Signal, |tolerance| Goal::Loss(tolerance.powi(2)));
        return choose_rank(target, goal, request.most, work);
    };
    // With no equations left over, exact fits abound, and the true terms must be met from below.
    if freedom(target.dim(), rank) < 0.0
        || freedom(Span::new(target, work.control)?.dim(), rank) < 0.0
    {
        let fit = choose_rank(target, Goal::Loss(0.0), rank, work)?;
        if target.is_exact(&fit) {
            return Ok(fit);
        }
        leader.offer(target, fit, work)?;
    }
    let fit = search(target, leader, request.attempts, work)?;
    let searched_out = fit.route == Route::Search && target.is_exact(&fit);
    if !searched_out || fit.rank() == rank && is_regular(&fit.terms, work)? {
        return Ok(fit);
    }
    // The rank asked may be too high. Climbing meets the true terms sooner than pruning would.
    let other = choose_rank(target, Goal::Loss(0.0), fit.rank(), work)?;
    if target.is_exact(&other) { Ok(other) } else { drop_needless(target, fit, true, work) }
}

/// Refines `start`, after making up the terms that it lacks from the residual.
fn warm(target: &Target, start: &Matrix, rank: usize, work: &mut Work) -> Result<Fit> {
    // Fitting the lengths anew forgives a start in other units.
    let fitted = fit_lengths(target, start, work)?;
    let loss = |terms| target.residual(terms, work.control).map(|residual| residual.norm_squared());
    let mut terms = if loss(start)? <= 2.0 * loss(&fitted)? { start.clone() } else { fitted };
    if terms.ncols() < rank {
        terms = add_terms(target, &terms, rank - terms.ncols(), work)?;
    }
    swap_terms(target, refine(target, terms, Effort::CONVERGE, work)?.by(Route::WarmStart), work)
}

/// Where the axes differ in size by decades, the small ones vanish in the caller's norm. An exact
/// fit that sees them all is right in any units.
fn exact_in_like_units(target: &Target, request: &Request, work: &mut Work) -> Result<Option<Fit>> {
    let Some(frame) = Frame::equilibrated(target)? else { return Ok(None) };
    if request.rank.is_none() && request.tolerance.is_some_and(|tolerance| tolerance > EXACT) {
        return Ok(None);
    }
    let fit = find(&frame.target, request, Leader::new(request.most, None), work)?;
    let as_asked = request.rank == Some(fit.rank());
    if !frame.target.is_exact(&fit) || !as_asked && freedom(target.dim(), fit.rank()) < 0.0 {
        return Ok(None);
    }
    let mut terms = frame.take_back(&fit.terms);
    if !as_asked {
        // An axis that holds only rounding error gets a term of its own.
        terms = above_rounding(&terms);
    }
    let loss = target.residual(&terms, work.control)?.norm_squared();
    Ok(Some(Fit { terms, loss, ..fit }).filter(|fit| target.is_exact(fit)))
}
