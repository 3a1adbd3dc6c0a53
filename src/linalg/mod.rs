//! Dense factorisations and products. This is the only code that names faer.
//!
//! The first large product on a thread allocates 4 MiB that cannot be refused. A worker thread starts
//! only if there is room for that; frames use `kernels` instead.

mod assignment;
mod cholesky;
mod inverse;
mod products;
mod shared;
mod spectral;
mod views;

pub use assignment::assign;
pub use cholesky::Cholesky;
pub use inverse::inverse;
pub use products::{Operand, multiply, multiply_into, transposed};
pub use shared::{by_columns, multiply_shared};
pub use spectral::{Eigen, Svd, SymmetricEigen};
