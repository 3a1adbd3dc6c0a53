//! Decomposition of a symmetric tensor into cubes.
