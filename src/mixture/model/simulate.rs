//! Rows drawn from the model, with Gaussian noise.

use std::ops::Range;

use super::Mixture;
use super::destination::{Destination, Order, PART_ALIGNMENT};
use crate::base::random::Random;
use crate::base::{Control, Options, Result};
use crate::kernels::{PlaneBuffer, combine};

/// Each tile has a generator of its own, so its rows depend on neither the threads nor the total.
const TILE_ROWS: usize = PART_ALIGNMENT;
/// One normal draw, in multiply-adds.
const COST_OF_DRAW: f64 = 100.0;

impl Mixture {
    /// Draws `rows` rows of `dim()` columns, and optionally says which component each came from.
    /// The background has no known extent, so none comes from it.
    pub fn simulate(
        &self,
        rows: usize,
        out: &mut [f64],
        order: Order,
        labels: Option<&mut [i32]>,
        options: &Options,
    ) -> Result<()> {
        let (dim, draws) = (self.dim(), self.whitening().noisy_rank);
        let mut destination = Destination::numbers(out, rows, dim, order)?;
        if let Some(labels) = labels {
            destination = destination.with_labels(labels)?;
        }
        let colouring = self.whitening().colouring(self.covariance())?.transpose();
        let running = |total: &mut f64, weight: &f64| {
            *total += weight;
            Some(*total)
        };
        let cumulative: Vec<f64> = self.weights().iter().scan(0.0, running).collect();
        let (isa, first_seed) = (options.isa, Random::new(options.seed).seed());

        let fill = |buffer: &mut PlaneBuffer, part: Range<usize>, out: &mut Destination| {
            for start in (0..part.len()).step_by(TILE_ROWS) {
                let tile = start..part.len().min(start + TILE_ROWS);
                let mut random = Random::new(first_seed ^ (part.start + start) as u64);
                let (mut noise, mut drawn) = buffer.planes_mut(tile.len()).split(draws);
                let labels = &mut [0; TILE_ROWS][..tile.len()];
                for (row, label) in labels.iter_mut().enumerate() {
                    *label = random.weighted_index(&cumulative);
                    (0..draws).for_each(|axis| noise.plane(axis)[row] = random.normal());
                }
                combine(isa, noise.as_ref(), colouring.as_slice(), &[], drawn.as_mut());
                for column in 0..dim {
                    for (value, &label) in drawn.plane(column).iter_mut().zip(&*labels) {
                        *value += self.means()[(column, label)];
                    }
                }
                out.write(tile.clone(), drawn.as_ref());
                out.labels_of(tile).iter_mut().zip(labels).for_each(|(out, j)| *out = *j as i32);
            }
        };
        let cost = (draws + 1) as f64 * (COST_OF_DRAW + dim as f64);
        let scratch = || PlaneBuffer::new(draws + dim, TILE_ROWS);
        destination.fill_in_parts(&Control::new(options), cost, scratch, fill)
    }
}
