//! Blind deconvolution, and Algorithms 3 and 4.

mod waves;
