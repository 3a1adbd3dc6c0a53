//! Dense factorisations and products. This is the only code that names faer.
//!
//! Everything runs on the thread that calls it. The first large product on a thread allocates
//! 4 MiB that cannot be refused, so code for worker threads and frames uses `kernels` instead.

mod assignment;
mod cholesky;
mod inverse;
mod products;
mod spectral;
mod views;

pub use assignment::assign;
pub use cholesky::Cholesky;
pub use inverse::inverse;
pub use products::{Operand, multiply, multiply_into, multiply_to, transposed};
pub use spectral::{Eigen, Svd, SymmetricEigen};
