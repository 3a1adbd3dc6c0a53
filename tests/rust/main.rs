//! The integration tests, in one binary.

mod abi;
mod decompose;
mod deconvolve;
mod gaussian;
mod kernels;
mod model;
mod moments;
mod sources;
mod storage;
pub mod support;
