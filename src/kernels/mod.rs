//! Hot loops, each written once over pulp, and the one way that work is split over threads.
//!
//! The loops work on [`Planes`]: a block of rows held column by column, so that a vector register
//! holds the same column of several rows. None of them allocates.

mod across;
pub(crate) mod dispatch;
mod elementary;
pub(crate) mod lanes;
mod planes;
mod products;
mod team;
pub mod tensor;
pub mod threads;
pub mod waves;

pub use across::{add_squares, extent, largest, power_sums, softmax};
pub use dispatch::vectorised;
pub use planes::{LANES, PlaneBuffer, Planes, PlanesMut, padded};
pub use products::{add_dots, add_lower_dots, combine, multiply_each};
