//! The integration tests, in one binary.

mod abi;
mod allocations;
mod decompose;
mod deconvolve;
mod gaussian;
mod growth;
mod kernels;
mod linalg;
mod model;
mod moments;
mod sources;
mod storage;
pub mod support;
