//! Tercet: symmetric order-3 tensor decomposition, blind deconvolution of a discrete signal, and
//! Gaussian mixtures with one shared covariance. MIT licence. Link with -ltercet.
//!
//! This header is generated from src/ffi by `make header`. These rules hold for every function.
//!
//! - Arguments come in the order handle, inputs, options, outputs. No pointer may be NULL unless
//!   its function says so, except `options` (NULL means the defaults) and arrays of length 0.
//! - Indices count from 0. Sizes, strides and `capacity` count elements, not bytes.
//! - A set of vectors, such as components or means, is stored one vector after another. Square
//!   matrices are symmetric, so their order of storage does not matter.
//! - The caller owns every array. The library keeps no pointer to one after the call, and an
//!   output must not overlap an input.
//! - A call that fails returns a status other than TERCET_OK and leaves its outputs untouched
//!   (but for per-row outputs, which it may have partly written). A function that returns a size
//!   returns -1. Any call can fail with TERCET_INVALID_ARGUMENT, TERCET_LIMIT_EXCEEDED or
//!   TERCET_OUT_OF_MEMORY, and any with a `capacity` with TERCET_SHORT_BUFFER.
//! - Any thread may call any function. A `const` handle may be used by many threads at once.
//! - A callback runs only on the thread that made the call, in that thread's floating-point
//!   environment. It may call the library, but must not change or free what the running call was
//!   given. It must return: no longjmp and no exception may leave it.
//! - The same input and seed give the same bits on any number of threads.
//! - The library prints nothing, sets no signal handler and leaves no thread running, so a process
//!   may fork between calls. The floating-point environment (rounding, traps, flags) neither
//!   affects a call nor is changed by it. A stack of 256 KiB is enough.

// Every export is unsafe for one reason: its pointers must be what the header says they are.
// `pointers` checks as much of that as can be checked, and holds every dereference.
#![allow(non_camel_case_types, unsafe_op_in_unsafe_fn, clippy::missing_safety_doc)]

pub mod bytes;
pub mod decompositions;
pub mod diagnostics;
mod environment;
pub mod fits;
pub mod guard;
pub mod handles;
pub mod mixtures;
pub mod moments;
pub mod options;
mod pointers;
pub mod samples;
pub mod scores;
pub mod sources;
pub mod status;
pub mod tensors;
pub mod version;

/// The C header as it was generated for this build.
pub const HEADER: &str = include_str!(concat!(env!("OUT_DIR"), "/tercet.h"));
