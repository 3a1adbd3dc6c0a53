//! Symmetric tensors of order 3: packed storage, contractions and changes of basis.

mod dense;
mod packed;
mod slices;
mod terms;

pub use packed::{Tensor, packed_index, packed_len};
