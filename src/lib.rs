//! Symmetric order-3 tensor decomposition, blind deconvolution of a discrete signal, and Gaussian
//! mixtures with one shared covariance, after Chen and Rademacher (2022), doi:10.1137/21M1399415.
//!
//! The stable interface is the C ABI in `include/tercet.h`. Each module uses only those that are
//! declared above it.

pub mod base;

#[allow(unsafe_code)]
pub mod kernels;

pub mod linalg;

#[allow(unsafe_code)]
pub mod samples;

pub mod tensor;

pub mod passes;

pub mod moments;

pub mod decompose;

pub mod mixture;

pub mod storage;

#[allow(unsafe_code)]
pub mod ffi;
