//! The integration tests, in one binary.

mod abi;
mod decompose;
mod deconvolve;
mod model;
mod storage;
pub mod support;
