//! A mixture's numbers as they are given or stored, and the checks that they must pass.

use serde::{Deserialize, Serialize};

use crate::base::limits::{self, MAX_COLUMNS, MAX_COUNT};
use crate::base::{Diagnostics, Error, ErrorKind, Matrix, Place, Result, Vector};

/// The relative difference that rounding, even to single precision, may leave between two sides
/// of a covariance.
const ASYMMETRY: f64 = 1e-5;
/// Leaves room for the differences and weighted sums of the means.
const LARGEST_MEAN: f64 = 1e306;

/// A component of constant density, which absorbs scattered outliers.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Background {
    /// At least 0 and below 1.
    pub weight: f64,
    /// In the units of the data, without the weight.
    pub log_density: f64,
}

/// Each has the shape of the parameter that it belongs to.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StandardErrors {
    pub weights: Vector,
    pub means: Matrix,
    pub covariance: Option<Matrix>,
}

/// Unchecked numbers; `try_into` makes a [`Mixture`](super::Mixture) of them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Parameters {
    pub weights: Vector,
    pub means: Matrix,
    pub covariance: Matrix,
    pub background: Option<Background>,
    pub errors: Option<StandardErrors>,
    pub diagnostics: Diagnostics,
}

impl Parameters {
    /// Valid parameters pass unchanged, bit for bit.
    pub(super) fn validated(mut self) -> Result<Self> {
        self.check_shapes()?;
        Error::check_finite(self.means.as_slice(), "the means")?;
        if self.means.amax() > LARGEST_MEAN {
            let cause = format!("a mean is above the limit of {LARGEST_MEAN:e} in size");
            return Err(Error::new(ErrorKind::LimitExceeded, cause));
        }
        Error::check_finite(self.covariance.as_slice(), "the covariance")?;
        Error::check_finite(self.weights.as_slice(), "the weights")?;
        check_not_negative(self.weights.as_slice(), "the weights")?;
        if self.weights.max() == 0.0 {
            return Err(Error::invalid("the weights are all zero"));
        }
        self.background.map_or(Ok(()), Background::check)?;
        self.errors.as_ref().map_or(Ok(()), |errors| errors.check(self.means.shape()))?;
        self.normalize_weights();
        self.symmetrize()?;
        Ok(self)
    }

    fn check_shapes(&self) -> Result<()> {
        let (dim, count) = self.means.shape();
        if dim == 0 || count == 0 {
            return Err(Error::invalid("a mixture needs at least one column and one component"));
        }
        limits::at_most(dim, MAX_COLUMNS, "the number of columns")?;
        limits::at_most(count, MAX_COUNT, "the number of components")?;
        if self.weights.len() != count {
            let cause = format!("there are {} weights for {count} means", self.weights.len());
            return Err(Error::invalid(cause));
        }
        let (rows, columns) = self.covariance.shape();
        if (rows, columns) != (dim, dim) {
            let cause =
                format!("the covariance is {rows} by {columns}, but must be {dim} by {dim}");
            return Err(Error::invalid(cause));
        }
        Ok(())
    }

    pub(super) fn normalize_weights(&mut self) {
        let share = 1.0 - self.background.map_or(0.0, |background| background.weight);
        let rounding = 4.0 * f64::EPSILON * self.weights.len() as f64;
        if (self.weights.sum() / share - 1.0).abs() > rounding {
            // The sum of the raw weights could overflow.
            self.weights /= self.weights.max();
            self.weights *= share / self.weights.sum();
        }
    }

    fn symmetrize(&mut self) -> Result<()> {
        let deviations = self.covariance.diagonal().map(|variance| variance.abs().sqrt());
        let slack = super::whitening::Extent::of(&self.means).rounding_deviations();
        for column in 0..deviations.len() {
            for row in 0..column {
                let (upper, lower) =
                    (self.covariance[(row, column)], self.covariance[(column, row)]);
                let allowed = ASYMMETRY * deviations[row] * deviations[column];
                if (upper - lower).abs() > allowed + slack[row] * slack[column] {
                    let cause = format!("the covariance is not symmetric: {upper} faces {lower}");
                    let place = Place::Cell { row, column };
                    return Err(Error::new(ErrorKind::NotSymmetric, cause).at(place));
                }
                let average = upper + (lower - upper) / 2.0;
                self.covariance[(row, column)] = average;
                self.covariance[(column, row)] = average;
            }
        }
        Ok(())
    }
}

impl Background {
    /// The logarithm of its share of the density.
    pub(super) fn logit(self) -> f64 {
        self.weight.ln() + self.log_density
    }

    fn check(self) -> Result<()> {
        if !(0.0..1.0).contains(&self.weight) {
            let cause = format!("the background's weight must be in [0, 1), not {}", self.weight);
            return Err(Error::invalid(cause));
        }
        Error::check_finite(&[self.log_density], "the background's log-density")
    }
}

impl StandardErrors {
    /// An infinite error is allowed: it marks a parameter that the rows do not determine.
    fn check(&self, (dim, count): (usize, usize)) -> Result<()> {
        let square = self.covariance.as_ref().is_none_or(|errors| errors.shape() == (dim, dim));
        if self.weights.len() != count || self.means.shape() != (dim, count) || !square {
            return Err(Error::invalid("the standard errors do not have the parameters' shapes"));
        }
        let covariance = self.covariance.as_ref().map_or(&[][..], Matrix::as_slice);
        [self.weights.as_slice(), self.means.as_slice(), covariance]
            .into_iter()
            .try_for_each(|errors| check_not_negative(errors, "the standard errors"))
    }
}

fn check_not_negative(values: &[f64], name: &str) -> Result<()> {
    match values.iter().position(|value| value.is_nan() || *value < 0.0) {
        None => Ok(()),
        Some(index) => {
            let cause = format!("{name} must be zero or more, but found {}", values[index]);
            Err(Error::invalid(cause).at(Place::Element(index)))
        }
    }
}
