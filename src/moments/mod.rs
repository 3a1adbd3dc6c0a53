//! Mergeable moment accumulators, k-statistics and whitening.

mod accumulator;
mod frame;
mod whitened;

pub use accumulator::{CentralSums, Moments, third_cumulant};
pub use frame::Frame;
pub use whitened::Whitened;
