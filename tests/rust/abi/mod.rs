//! Behaviour of `abi`.
