//! The fitted model: X = Z + noise, where Z takes the value μ_j with probability w_j and the noise
//! has the covariance Σ whichever value that is.
//!
//! Rows are scored as if the noise were Gaussian. An optional background of constant density
//! stands for rows that belong to no component.

mod destination;
mod discriminant;
mod errors;
mod order;
mod parameters;
mod predict;
mod scoring;
mod simulate;
mod whitening;

use serde::{Deserialize, Serialize, Serializer};

pub use destination::Order;
pub use discriminant::Discriminant;
pub use parameters::{Background, Parameters, StandardErrors};
pub use predict::Output;

use crate::base::{Diagnostics, Error, ErrorKind, Matrix, Result, Vector};
use scoring::Scoring;
use whitening::Whitening;

/// Valid parameters, with what scoring needs already derived from them.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "Parameters")]
pub struct Mixture {
    parameters: Parameters,
    scoring: Scoring,
}

impl TryFrom<Parameters> for Mixture {
    type Error = Error;

    fn try_from(parameters: Parameters) -> Result<Self> {
        let parameters = parameters.validated()?;
        let whitening = Whitening::new(&parameters.means, &parameters.covariance)?;
        Ok(Self::assemble(parameters, whitening))
    }
}

impl Serialize for Mixture {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        self.parameters.serialize(serializer)
    }
}

impl Mixture {
    /// `means` has one column for each weight. The weights are scaled to sum to 1. The covariance
    /// may be singular, but not indefinite beyond rounding.
    pub fn new(weights: Vector, means: Matrix, covariance: Matrix) -> Result<Self> {
        let (background, errors, diagnostics) = (None, None, Diagnostics::default());
        Parameters { weights, means, covariance, background, errors, diagnostics }.try_into()
    }

    fn assemble(parameters: Parameters, whitening: Whitening) -> Self {
        Self { scoring: Scoring::new(&parameters, whitening), parameters }
    }

    fn whitening(&self) -> &Whitening {
        &self.scoring.whitening
    }

    /// The components keep their proportions and share the weight that the background leaves.
    ///
    /// For a background that a fit found; [`Parameters`] checks one that comes from outside.
    pub fn with_background(mut self, background: Background) -> Self {
        self.parameters.background = Some(background);
        self.parameters.normalize_weights();
        Self::assemble(self.parameters, self.scoring.whitening)
    }

    pub fn with_errors(mut self, errors: StandardErrors) -> Self {
        self.parameters.errors = Some(errors);
        self
    }

    pub fn diagnostics_mut(&mut self) -> &mut Diagnostics {
        &mut self.parameters.diagnostics
    }

    pub fn parameters(&self) -> &Parameters {
        &self.parameters
    }

    pub fn count(&self) -> usize {
        self.means().ncols()
    }

    /// The components, and the background if there is one: the posteriors that a row gets.
    pub fn classes(&self) -> usize {
        self.count() + usize::from(self.background().is_some())
    }

    pub fn dim(&self) -> usize {
        self.means().nrows()
    }

    /// The dimension of the span in which rows are scored.
    pub fn rank(&self) -> usize {
        self.whitening().rank()
    }

    pub fn weights(&self) -> &Vector {
        &self.parameters.weights
    }

    pub fn means(&self) -> &Matrix {
        &self.parameters.means
    }

    pub fn covariance(&self) -> &Matrix {
        &self.parameters.covariance
    }

    pub fn background(&self) -> Option<Background> {
        self.parameters.background
    }

    pub fn diagnostics(&self) -> &Diagnostics {
        &self.parameters.diagnostics
    }

    pub fn standard_errors(&self) -> Result<&StandardErrors> {
        let cause = "this mixture holds no standard errors: the default Gaussian fit gets them \
            when they are estimated from its rows, and the default deconvolution when the noise \
            passes as symmetric";
        self.parameters.errors.as_ref().ok_or_else(|| Error::new(ErrorKind::Unavailable, cause))
    }

    /// Refuses data, which the message calls `name`, of another dimension.
    fn check_columns(&self, columns: usize, name: &str) -> Result<()> {
        if columns != self.dim() {
            let cause =
                format!("{name} have {columns} columns, but the mixture has {}", self.dim());
            return Err(Error::invalid(cause));
        }
        Ok(())
    }

    /// For work on copies of the parameters.
    fn require_workspace(&self) -> Result<()> {
        whitening::require_workspace(self.dim(), self.count())
    }
}
