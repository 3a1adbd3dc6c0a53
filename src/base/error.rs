//! Failures: a kind for programs, a message for people, and the place or residual as numbers.

use serde::{Deserialize, Serialize};

pub type Result<T> = std::result::Result<T, Error>;

/// Each kind is one status code of the C ABI.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ErrorKind {
    InvalidArgument,
    InvalidOption,
    ShortBuffer,
    NotFinite,
    NotSymmetric,
    TooFewRows,
    LimitExceeded,
    OutOfMemory,
    /// No answer met the tolerance, or the method found none.
    NotConverged,
    /// The data cannot determine the answer.
    NotIdentifiable,
    Cancelled,
    /// The result does not hold what was asked of it.
    Unavailable,
    BadBytes,
    /// A callback that supplies rows or summaries failed.
    SourceFailed,
    Internal,
}

/// Where in the input a failure lies, counted from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Place {
    Row(usize),
    Cell { row: usize, column: usize },
    Element(usize),
    Entry([usize; 3]),
    Entries([usize; 3], [usize; 3]),
}

#[derive(Clone, Debug, thiserror::Error, Serialize, Deserialize)]
#[error("{}", self.message_counting_from(0))]
pub struct Error {
    pub kind: ErrorKind,
    cause: String,
    pub place: Option<Box<Place>>,
    /// The best relative residual that was reached, when a tolerance was not met.
    pub residual: Option<f64>,
}

impl Error {
    pub fn new(kind: ErrorKind, cause: impl Into<String>) -> Self {
        Self { kind, cause: cause.into(), place: None, residual: None }
    }

    pub fn invalid(cause: impl Into<String>) -> Self {
        Self::new(ErrorKind::InvalidArgument, cause)
    }

    pub fn at(self, place: Place) -> Self {
        Self { place: Some(Box::new(place)), ..self }
    }

    pub fn with_residual(self, residual: f64) -> Self {
        Self { residual: Some(residual), ..self }
    }

    /// The same failure, seen from a source whose earlier blocks held `rows` rows.
    pub fn after_rows(mut self, rows: usize) -> Self {
        if let Some(Place::Row(row) | Place::Cell { row, .. }) = self.place.as_deref_mut() {
            *row += rows;
        }
        self
    }

    /// Puts `context` in front of the cause.
    pub fn within(self, context: &str) -> Self {
        Self { cause: format!("{context}: {}", self.cause), ..self }
    }

    /// The message for a language whose first index is `first`.
    pub fn message_counting_from(&self, first: usize) -> String {
        let entry =
            |[i, j, k]: [usize; 3]| format!("({}, {}, {})", i + first, j + first, k + first);
        let place = match self.place.as_deref().copied() {
            None => return self.cause.clone(),
            Some(Place::Row(row)) => format!("row {}", row + first),
            Some(Place::Cell { row, column }) => {
                format!("row {}, column {}", row + first, column + first)
            }
            Some(Place::Element(index)) => format!("element {}", index + first),
            Some(Place::Entry(index)) => format!("entry {}", entry(index)),
            Some(Place::Entries(a, b)) => format!("entries {} and {}", entry(a), entry(b)),
        };
        format!("{} at {place}", self.cause)
    }

    /// Refuses NaN and infinity among `values`, which the message calls `name`.
    pub fn check_finite(values: &[f64], name: &str) -> Result<()> {
        match values.iter().position(|value| !value.is_finite()) {
            None => Ok(()),
            Some(index) => {
                let cause = format!("{name} must be finite, but found {}", values[index]);
                Err(Self::new(ErrorKind::NotFinite, cause).at(Place::Element(index)))
            }
        }
    }
}
