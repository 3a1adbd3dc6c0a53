//! Behaviour of `deconvolve`.
