//! Behaviour of `decompose`.
