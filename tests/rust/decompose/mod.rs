//! Tensors and their decompositions.

mod assignment;
mod tensors;
