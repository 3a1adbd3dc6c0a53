//! Mergeable moment accumulators, k-statistics and whitening.

mod accumulator;
mod cloud;
mod frame;
mod whitened;

pub use accumulator::{CentralSums, Moments, third_cumulant};
pub use cloud::Cloud;
pub use frame::Frame;
pub use whitened::Whitened;
