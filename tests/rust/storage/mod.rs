//! Behaviour of `storage`.
