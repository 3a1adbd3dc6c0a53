//! What every job shares: errors, options, limits, progress and cancelling, randomness.

mod control;
mod diagnostics;
mod error;
pub mod isa;
pub mod limits;
mod options;
pub mod random;

pub use control::{Control, Progress};
pub use diagnostics::{Diagnostics, Value};
pub use error::{Error, ErrorKind, Place, Result};
pub use options::{Criterion, Method, Numbering, Options, Start};

/// A dense matrix, stored column by column. Sets of components or centres are its columns.
pub type Matrix = nalgebra::DMatrix<f64>;
pub type Vector = nalgebra::DVector<f64>;
