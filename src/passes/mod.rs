//! A pass over the rows, as a request and a summary that can be merged.
//!
//! Every estimator here depends on the rows only through sums and a bounded sample. So the fitting
//! code asks a [`Source`] for those, and does not know whether the rows lie in memory, arrive block
//! by block, or are spread over workers.

mod census;
mod cluster;
mod draw;
mod expectation;
mod held;
pub mod information;
mod pass;
pub mod phases;
mod products;
mod screen;
mod source;
mod task;
mod tile;

pub use census::Census;
pub use cluster::answer;
pub use draw::Sample;
pub use expectation::{ClassSums, Expectation, Labelled, Residuals};
pub use held::sum_tiles;
pub use pass::{CHUNK_SUMS, Pass, Summary};
pub use products::{SecondProducts, ThirdProducts};
pub use screen::{FarRow, Rule, Screen, Tally};
pub use source::Source;
pub use task::{Sums, Task};
pub use tile::{TILE_ROWS, Tile, TileReader};
