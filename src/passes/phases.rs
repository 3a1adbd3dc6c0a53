//! The empirical characteristic function of a projection of the rows.

use serde::{Deserialize, Serialize};

use super::{Sums, Tile};
use crate::base::Matrix;
use crate::base::isa::Isa;
use crate::kernels::waves::{add_waves, sines};
use crate::kernels::{PlanesMut, add_dots, combine, multiply_each};

/// Frequencies whose angles are held at once: one register block of the product.
const BLOCK: usize = 6;
/// The multiply-adds that a sine and a cosine are worth.
const WAVE_COST: usize = 24;

/// With u = axesᵀ·(1, y) and the angle θ_f = 2π·turns_f·u, the sums are Σ w·cos θ_f and Σ w·sin θ_f
/// for each f, and then, for the first `crossed` of them, Σ w·cos θ_f·(1, y) and Σ w·sin θ_f·(1, y).
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Phases {
    pub axes: Matrix,
    pub turns: Matrix,
    pub crossed: usize,
}

impl Sums for Phases {
    fn count(&self, columns: usize) -> usize {
        2 * (self.turns.ncols() + self.crossed * (columns + 1))
    }

    fn scratch_planes(&self, _: usize) -> usize {
        self.axes.ncols() + 2 * BLOCK
    }

    fn cost(&self, columns: usize) -> usize {
        self.axes.len() + self.turns.len() + WAVE_COST * self.turns.ncols() + self.count(columns)
    }

    fn add(&self, isa: Isa, tile: &Tile, scratch: PlanesMut, sums: &mut [f64]) {
        let (dim, count) = self.turns.shape();
        let (mut projected, mut scratch) = scratch.split(dim);
        combine(isa, tile.with_ones, self.axes.as_slice(), &[], projected.as_mut());
        let (plain, crossed) = sums.split_at_mut(2 * count);
        let blocks = self.turns.as_slice().chunks(BLOCK * dim);
        for (turns, sums) in blocks.zip(plain.as_chunks_mut().0.chunks_mut(BLOCK)) {
            let mut angles = scratch.as_mut().split(sums.len()).0;
            combine(isa, projected.as_ref(), turns, &[], angles.as_mut());
            add_waves(isa, angles.as_ref(), tile.weights, sums);
        }

        let size = tile.with_ones.count();
        let blocks = self.turns.as_slice()[..self.crossed * dim].chunks(BLOCK * dim);
        for (turns, sums) in blocks.zip(crossed.chunks_mut(2 * BLOCK * size)) {
            let block = turns.len() / dim;
            for (start, offset) in [(0, 0.25), (size, 0.0)] {
                let (mut waves, weighted) = scratch.as_mut().split(block);
                let mut weighted = weighted.split(block).0;
                combine(isa, projected.as_ref(), turns, &[offset; BLOCK][..block], waves.as_mut());
                sines(isa, waves.as_mut());
                multiply_each(isa, waves.as_ref(), tile.weights, weighted.as_mut());
                add_dots(isa, weighted.as_ref(), tile.with_ones, &mut sums[start..], 2 * size);
            }
        }
    }
}
