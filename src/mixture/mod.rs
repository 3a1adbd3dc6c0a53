//! Mixtures of shifted copies of one noise law.

pub mod deconvolve;
pub mod gaussian;
pub mod model;
pub mod third_order;
