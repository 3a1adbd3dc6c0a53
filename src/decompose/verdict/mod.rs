//! How far the terms can be trusted. The verdict is about the fitted tensor, their own sum, and
//! claims only what was checked.

mod condition;
mod kruskal;

pub use condition::is_regular;

use super::matching::match_components;
use super::problem::{self, Fit, Stop, Target, Work, freedom};
use super::refine::{Effort, refine};
use crate::base::{Matrix, Result};
use crate::tensor::Tensor;
use condition::{Conditioning, whitened};
use kruskal::proves_unique;

/// The size of the push, relative to a term, from which another decomposition is sought.
const PUSH: f64 = 0.05;
/// Terms that end this far from where they began, with the same sum, are other terms.
const MOVED: f64 = 1e-4;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    /// The terms are independent, or meet Kruskal's condition.
    Unique,
    /// The Jacobian has full rank, so no other terms nearby have the same sum.
    LocallyUnique,
    /// Other terms with the same sum were found.
    NotUnique,
    Diverging,
    Undetermined,
}

impl Verdict {
    pub fn name(self) -> &'static str {
        match self {
            Self::Unique => "unique",
            Self::LocallyUnique => "locally_unique",
            Self::NotUnique => "not_unique",
            Self::Diverging => "diverging",
            Self::Undetermined => "undetermined",
        }
    }
}

pub struct Judgement {
    pub verdict: Verdict,
    pub condition: f64,
    /// For each component, relative to its length.
    pub errors: Vec<f64>,
}

pub fn judge(fit: &Fit, work: &mut Work) -> Result<Judgement> {
    let (dim, rank) = fit.terms.shape();
    if rank == 0 {
        return Ok(Judgement { verdict: Verdict::Unique, condition: 1.0, errors: Vec::new() });
    }
    let unknown = |verdict| {
        Ok(Judgement { verdict, condition: f64::INFINITY, errors: vec![f64::INFINITY; rank] })
    };
    if work.must_stop() {
        return unknown(Verdict::Undetermined);
    }
    let Conditioning { condition, regular } = if freedom(dim, rank) < 0.0 {
        Conditioning { condition: f64::INFINITY, regular: false }
    } else {
        condition::estimate(&problem::directions(&fit.terms), work)?
    };
    let verdict = if fit.stop == Stop::Diverging {
        Verdict::Diverging
    } else {
        uniqueness(fit, regular, work)?
    };
    if verdict == Verdict::NotUnique {
        return unknown(verdict);
    }
    // The residual is the part of the noise that the terms cannot follow. The part that moves them
    // is taken to be as large in each of its dimensions.
    let share = (dim * rank) as f64 / freedom(dim, rank).max(1.0);
    let change = (fit.loss * share).sqrt() + f64::EPSILON;
    let error = |weight: f64| condition * change / (3.0_f64.sqrt() * weight);
    Ok(Judgement {
        verdict,
        condition,
        errors: problem::weights(&fit.terms).into_iter().map(error).collect(),
    })
}

/// Uniqueness does not depend on the basis, so where the caller's shows nothing, another is tried.
fn uniqueness(fit: &Fit, regular: bool, work: &mut Work) -> Result<Verdict> {
    let directions = problem::directions(&fit.terms);
    if directions.column_iter().any(|direction| direction.amax() == 0.0) {
        return Ok(Verdict::Undetermined);
    }
    if proves_unique(&directions)? {
        return Ok(Verdict::Unique);
    }
    if regular {
        return Ok(Verdict::LocallyUnique);
    }
    let whitened = whitened(&fit.terms)?;
    Ok(if proves_unique(&problem::directions(&whitened))? {
        Verdict::Unique
    } else if is_regular(&fit.terms, work)? {
        Verdict::LocallyUnique
    } else if has_other_terms(&whitened, work)? {
        Verdict::NotUnique
    } else {
        Verdict::Undetermined
    })
}

/// Pushes the terms and fits their sum again: a curve of decompositions does not pull them back.
fn has_other_terms(terms: &Matrix, work: &mut Work) -> Result<bool> {
    let (target, length) = Target::new(Tensor::from_components(terms)?);
    if length == 0.0 {
        return Ok(true);
    }
    let pushed = terms + work.random.unit_vectors(terms.nrows(), terms.ncols()) * PUSH;
    let fit = refine(&target, pushed / length, Effort::FINISH, work)?;
    Ok(target.is_exact(&fit) && match_components(&(fit.terms * length), terms)?.distance > MOVED)
}
