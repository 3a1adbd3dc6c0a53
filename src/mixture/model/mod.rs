//! The fitted model.
