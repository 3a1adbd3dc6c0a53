//! Blind deconvolution.
