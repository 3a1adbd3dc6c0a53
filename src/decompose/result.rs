//! The terms that were found, and what the result says about them.

use serde::{Deserialize, Serialize};

use super::problem::{self, EXACT, Fit, Route, Stop, Work};
use super::verdict::Judgement;
use crate::base::limits::{self, MAX_RANK};
use crate::base::{Diagnostics, Error, Matrix, Method, Result, Vector};
use crate::tensor::Tensor;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Decomposition {
    components: Matrix,
    diagnostics: Diagnostics,
}

impl Decomposition {
    /// `length` takes the terms of `fit` to the caller's units.
    pub(super) fn new(
        fit: Fit,
        length: f64,
        judgement: &Judgement,
        method: Method,
        work: &Work,
    ) -> Self {
        let route = match fit.route {
            Route::Zero => "zero",
            Route::Diagonalization => "diagonalization",
            Route::CommutingExtension => "commuting_extension",
            Route::Search => "search",
            Route::WarmStart => "warm_start",
            Route::Paper => "paper",
        };
        let stop_reason = match (fit.stop, method) {
            _ if work.timed_out => "time_limit",
            (Stop::Converged, _) => "converged",
            (Stop::Diverging, _) => "diverging",
            (_, Method::Auto) => "iteration_limit",
            (_, Method::Paper) => "trial_limit",
        };
        let mut diagnostics = Diagnostics::default();
        diagnostics.set("residual", fit.loss.sqrt());
        diagnostics.set("exact", fit.loss.sqrt() <= EXACT);
        if let Some(clear) = work.rank_is_clear {
            diagnostics.set("rank_is_clear", clear);
        }
        diagnostics.set("verdict", judgement.verdict.name());
        diagnostics.set("condition", judgement.condition);
        diagnostics.set("error_estimate", judgement.errors.iter().copied().fold(0.0, f64::max));
        diagnostics.set("component_errors", judgement.errors.clone());
        diagnostics.set("method", if method == Method::Paper { "paper" } else { "auto" });
        diagnostics.set("route", route);
        diagnostics.set("stop_reason", stop_reason);
        diagnostics.set("iterations", work.iterations);
        diagnostics.set("trials", work.trials);
        Self { components: fit.terms * length, diagnostics }
    }

    /// Checks parts that come from outside, such as saved bytes.
    pub fn from_parts(components: Matrix, diagnostics: Diagnostics) -> Result<Self> {
        Tensor::check_dim(components.nrows())?;
        limits::at_most(components.ncols(), MAX_RANK, "the rank")?;
        Error::check_finite(components.as_slice(), "components")?;
        Ok(Self { components, diagnostics })
    }

    pub fn dim(&self) -> usize {
        self.components.nrows()
    }

    pub fn rank(&self) -> usize {
        self.components.ncols()
    }

    /// The a_i as columns, by falling length or in the order of a warm start.
    pub fn components(&self) -> &Matrix {
        &self.components
    }

    /// The unit vectors u_i of T = Σ w_i · u_i⊗u_i⊗u_i. They carry the signs.
    pub fn directions(&self) -> Matrix {
        problem::directions(&self.components)
    }

    /// The w_i = ‖a_i‖³.
    pub fn weights(&self) -> Vector {
        Vector::from_vec(problem::weights(&self.components))
    }

    /// The sum of the terms.
    pub fn tensor(&self) -> Result<Tensor> {
        Tensor::from_components(&self.components)
    }

    pub fn diagnostics(&self) -> &Diagnostics {
        &self.diagnostics
    }
}
