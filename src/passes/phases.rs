//! The sums of the phase equations.

use serde::{Deserialize, Serialize};

use super::{Sums, Tile};
use crate::base::isa::Isa;
use crate::kernels::PlanesMut;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Phases {}

impl Sums for Phases {
    fn count(&self, _: usize) -> usize {
        match *self {}
    }

    fn scratch_planes(&self, _: usize) -> usize {
        match *self {}
    }

    fn add(&self, _: Isa, _: &Tile, _: PlanesMut, _: &mut [f64]) {
        match *self {}
    }
}
