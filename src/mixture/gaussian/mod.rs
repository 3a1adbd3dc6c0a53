//! The Gaussian fit.
