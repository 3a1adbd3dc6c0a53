//! Loops over packed tensors.
