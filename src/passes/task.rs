//! The things that a pass can add up.

use serde::{Deserialize, Serialize};

use super::census::Extremes;
use super::information::Information;
use super::phases::Phases;
use super::{Expectation, Labelled, Residuals, SecondProducts, ThirdProducts, Tile};
use crate::base::isa::Isa;
use crate::kernels::PlanesMut;

/// A fixed number of weighted sums over rows of `columns` columns.
pub trait Sums {
    fn count(&self, columns: usize) -> usize;

    /// The planes that [`Sums::add`] works in.
    fn scratch_planes(&self, columns: usize) -> usize;

    /// Adds the share of one tile. This runs on worker threads, and allocates nothing.
    fn add(&self, isa: Isa, tile: &Tile, scratch: PlanesMut, sums: &mut [f64]);

    /// Multiply-adds for each row, roughly. This decides whether threads are started.
    fn cost(&self, columns: usize) -> usize {
        self.count(columns)
    }

    /// The value of each sum over no rows.
    fn neutral(&self) -> f64 {
        0.0
    }

    fn merge(&self, sums: &mut [f64], later: &[f64]) {
        sums.iter_mut().zip(later).for_each(|(sum, later)| *sum += later);
    }
}

macro_rules! tasks {
    ($($name:ident),*) => {
        /// Any of the [`Sums`], in a form that can be sent to a worker.
        #[derive(Clone, Debug, Serialize, Deserialize)]
        pub enum Task {
            $($name($name)),*
        }

        impl Task {
            pub(super) fn sums(&self) -> &dyn Sums {
                match self {
                    $(Self::$name(sums) => sums),*
                }
            }
        }

        $(impl From<$name> for Task {
            fn from(sums: $name) -> Self {
                Self::$name(sums)
            }
        })*
    };
}

tasks! {
    Extremes, SecondProducts, ThirdProducts, Expectation, Labelled, Residuals, Information, Phases
}
