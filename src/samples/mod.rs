//! The caller's strided, typed rows, read tile by tile and never copied whole.

mod load;
mod units;
mod view;

pub use units::Units;
pub use view::{Element, Layout, Samples};
