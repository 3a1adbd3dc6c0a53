//! Where the components of a mixture overlap: the sums that its observed information needs.
//!
//! For each pair of components j > l with posteriors τ, these are Σ w·τ_j·τ_l·(1, t)(1, t)ᵀ, where
//! t is the row's place in the discriminant span, seen from the midpoint of the two centres. A row
//! is in doubt between few components, so each pair gathers only the rows that matter to it.

use serde::{Deserialize, Serialize};

use super::{Sums, TILE_ROWS, Tile};
use crate::base::Matrix;
use crate::base::isa::Isa;
use crate::kernels::{
    Planes, PlanesMut, add_lower_dots, add_squares, combine, multiply_each, padded, softmax,
};

/// Rows with a smaller product of posteriors change no standard error in its first three digits.
const LEAST_DOUBT: f64 = 1e-7;
/// A row this many noise deviations from a pair is a glitch, which a fit sets aside.
const GLITCH_DISTANCE: f64 = 50.0;
/// The pairs that a row is in doubt between, as far as the estimate of the cost goes.
const TYPICAL_PAIRS: usize = 4;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Information {
    /// The discriminant coordinates of a row y are axesᵀ·y. The noise is standard in them.
    axes: Matrix,
    centres: Matrix,
    /// ln(weight) − |centre|²/2.
    offsets: Vec<f64>,
}

impl Information {
    pub fn new(axes: Matrix, centres: Matrix, offsets: Vec<f64>) -> Self {
        Self { axes, centres, offsets }
    }

    /// Each pair j > l that some row is in doubt between, with its symmetric matrix of sums.
    pub fn overlaps(&self, sums: &[f64]) -> impl Iterator<Item = ([usize; 2], Matrix)> {
        let size = self.features();
        let pairs = (0..self.offsets.len()).flat_map(|j| (0..j).map(move |l| [j, l]));
        pairs.zip(sums.chunks(size * size)).filter(|(_, sums)| sums[0] > 0.0).map(
            move |(pair, sums)| {
                (pair, Matrix::from_fn(size, size, |a, b| sums[a.max(b) * size + a.min(b)]))
            },
        )
    }

    fn features(&self) -> usize {
        self.axes.ncols() + 1
    }

    /// Adds the rows `chosen` of `places`, with the leading `factors`, to the sums of one pair.
    fn add_pair(
        &self,
        isa: Isa,
        [j, l]: [usize; 2],
        places: Planes,
        (chosen, factors): (&[u16], &mut [f64]),
        scratch: PlanesMut,
        sums: &mut [f64],
    ) {
        let ([squares], scratch) = scratch.slice(0..padded(chosen.len())).take();
        let (mut features, mut weighted) = scratch.split(self.features());
        features.plane(0).fill(1.0);
        for axis in 0..places.count() {
            let midpoint = self.centres[(axis, j)].midpoint(self.centres[(axis, l)]);
            let (place, gathered) = (places.plane(axis), features.plane(1 + axis));
            gathered
                .iter_mut()
                .zip(chosen)
                .for_each(|(t, &row)| *t = place[row as usize] - midpoint);
            gathered[chosen.len()..].fill(0.0);
        }
        squares
            .fill((self.centres.column(j).metric_distance(&self.centres.column(l)) / 2.0).powi(2));
        add_squares(isa, features.as_ref().select(1..self.features()), squares);
        for (row, (factor, &square)) in factors.iter_mut().zip(&*squares).enumerate() {
            if row >= chosen.len() || square > GLITCH_DISTANCE * GLITCH_DISTANCE {
                *factor = 0.0;
            }
        }
        multiply_each(isa, features.as_ref(), factors, weighted.as_mut());
        add_lower_dots(isa, features.as_ref(), weighted.as_ref(), sums);
    }
}

impl Sums for Information {
    fn count(&self, _: usize) -> usize {
        self.offsets.len() * (self.offsets.len() - 1) / 2 * self.features().pow(2)
    }

    fn scratch_planes(&self, _: usize) -> usize {
        self.offsets.len() + 3 * self.features() + 2
    }

    fn cost(&self, _: usize) -> usize {
        let posteriors = self.centres.len() + 32 * self.offsets.len();
        self.axes.len() + posteriors + TYPICAL_PAIRS * self.features() * (self.features() + 16)
    }

    fn add(&self, isa: Isa, tile: &Tile, scratch: PlanesMut, sums: &mut [f64]) {
        let (mut places, scratch) = scratch.split(self.axes.ncols());
        let (mut posteriors, scratch) = scratch.split(self.offsets.len());
        let ([top, factors], mut scratch) = scratch.take();
        combine(isa, tile.columns(), self.axes.as_slice(), &[], places.as_mut());
        combine(isa, places.as_ref(), self.centres.as_slice(), &self.offsets, posteriors.as_mut());
        softmax(isa, posteriors.as_mut(), &[], top, factors);

        let (places, posteriors) = (places.as_ref(), posteriors.as_ref());
        let (mut doubtful, mut chosen) = ([0; TILE_ROWS], [0; TILE_ROWS]);
        let mut pair_sums = sums.chunks_mut(self.features().pow(2));
        for j in 1..posteriors.count() {
            let own = posteriors.plane(j);
            let doubt = |row: usize| own[row] * (1.0 - own[row]);
            let doubtful = select(0..tile.rows as u16, doubt, &mut doubtful);
            for (l, sums) in (0..j).zip(&mut pair_sums) {
                let other = posteriors.plane(l);
                let shared = |row: usize| own[row] * other[row];
                let chosen = select(doubtful.iter().copied(), shared, &mut chosen);
                if chosen.is_empty() {
                    continue;
                }
                for (factor, &row) in factors.iter_mut().zip(chosen) {
                    *factor = tile.weights[row as usize] * shared(row as usize);
                }
                self.add_pair(isa, [j, l], places, (chosen, factors), scratch.as_mut(), sums);
            }
        }
    }
}

/// The `rows` whose `doubt` matters, found without a branch that the processor would mispredict.
fn select(
    rows: impl Iterator<Item = u16>,
    doubt: impl Fn(usize) -> f64,
    out: &mut [u16; TILE_ROWS],
) -> &[u16] {
    let mut found = 0;
    for row in rows {
        out[found] = row;
        found += usize::from(doubt(row as usize) > LEAST_DOUBT);
    }
    &out[..found]
}
