//! Symmetric tensors of order 3: packed storage, contractions and changes of basis.

mod packed;

pub use packed::{Tensor, packed_index, packed_len};
