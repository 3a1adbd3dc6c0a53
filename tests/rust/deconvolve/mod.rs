//! Blind deconvolution, and Algorithms 3 and 4.

mod cases;
mod counts;
mod options;
mod precision;
mod third_order;
mod waves;
