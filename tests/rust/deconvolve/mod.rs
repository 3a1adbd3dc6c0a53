//! Blind deconvolution, and Algorithms 3 and 4.

mod cases;
mod third_order;
mod waves;
