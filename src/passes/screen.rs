//! Weighs rows down by their distance from the centres of a model, inside any pass.
//!
//! Nothing is stored for each row: every pass decides again, in the same way.

use serde::{Deserialize, Serialize};

use crate::base::Matrix;
use crate::base::isa::Isa;
use crate::kernels::{Planes, PlanesMut, add_squares, combine, largest, softmax};
use crate::samples::{Samples, Units};

/// Enough of the farthest rows to show a few small clusters.
const FAR_ROWS_KEPT: usize = 64;
/// One for each binary exponent of a double.
const OCTAVES: usize = 2048;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Screen {
    pub units: Units,
    /// z = whiteningᵀ·(1, y) is a row in noise deviations.
    pub whitening: Matrix,
    /// In the coordinates z.
    pub centres: Matrix,
    /// −|centre|²/2, plus the logarithm of the weight under [`Rule::Background`].
    pub offsets: Vec<f64>,
    pub rule: Rule,
}

/// Distances are squared.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Rule {
    /// Sets aside the rows beyond `aside`, and tallies those beyond `watch`.
    Radius { aside: f64, watch: f64 },
    /// Multiplies each weight by the probability that the row does not come from a flat
    /// background, whose weighted log-density is `level` when that at a centre of weight 1 is 0.
    Background { level: f64 },
}

/// What a screen saw.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Tally {
    pub aside_weight: f64,
    /// The watched weight by the binary exponent of the distance; empty if there is none.
    octaves: Vec<f64>,
    /// The weight of the watched rows that were not set aside, and its sum with their distances.
    pub far_weight: f64,
    pub far_distance: f64,
    /// The farthest of those rows.
    pub far_rows: Vec<FarRow>,
    /// Under [`Rule::Background`], on the scale of its level.
    pub log_likelihood: f64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FarRow {
    pub distance: f64,
    pub weight: f64,
    pub values: Vec<f64>,
}

fn octave(distance: f64) -> usize {
    (distance.to_bits() >> 52) as usize % OCTAVES
}

impl Tally {
    /// The watched weight at `distance` and beyond, where that is a power of two.
    pub fn weight_from(&self, distance: f64) -> f64 {
        self.octaves.iter().skip(octave(distance)).sum()
    }

    pub(super) fn merge(&mut self, later: Tally) {
        self.aside_weight += later.aside_weight;
        self.far_weight += later.far_weight;
        self.far_distance += later.far_distance;
        self.log_likelihood += later.log_likelihood;
        self.octaves.resize(self.octaves.len().max(later.octaves.len()), 0.0);
        self.octaves.iter_mut().zip(later.octaves).for_each(|(sum, later)| *sum += later);
        for row in later.far_rows {
            self.keep(row.distance, || row);
        }
    }

    fn keep(&mut self, distance: f64, row: impl FnOnce() -> FarRow) {
        let rank = self.far_rows.partition_point(|kept| kept.distance >= distance);
        if rank < FAR_ROWS_KEPT {
            self.far_rows.truncate(FAR_ROWS_KEPT - 1);
            self.far_rows.insert(rank, row());
        }
    }
}

impl Screen {
    pub(super) fn scratch_planes(&self) -> usize {
        3 + self.centres.nrows() + self.centres.ncols()
    }

    pub(super) fn cost(&self) -> usize {
        self.whitening.len() + self.centres.len()
    }

    /// Says whether it may have changed a weight.
    pub(super) fn apply(
        &self,
        isa: Isa,
        samples: Samples,
        with_ones: Planes,
        scratch: PlanesMut,
        weights: &mut [f64],
        tally: &mut Tally,
    ) -> bool {
        let ([lengths, top, extra], scratch) = scratch.take();
        let (mut whitened, mut logits) = scratch.split(self.centres.nrows());
        combine(isa, with_ones, self.whitening.as_slice(), &[], whitened.as_mut());
        combine(isa, whitened.as_ref(), self.centres.as_slice(), &self.offsets, logits.as_mut());
        lengths.fill(0.0);
        add_squares(isa, whitened.as_ref(), lengths);
        match self.rule {
            Rule::Radius { .. } => largest(isa, logits.as_ref(), top, extra),
            Rule::Background { .. } => softmax(isa, logits, &[], top, extra),
        }
        let mut changed = false;
        for (row, weight) in weights[..samples.rows()].iter_mut().enumerate() {
            // `min` turns the NaN of an overflow into a distance beyond all others.
            let distance = (lengths[row] - 2.0 * top[row]).min(f64::MAX);
            let kept = match self.rule {
                Rule::Radius { watch, .. } if distance < watch => continue,
                _ if *weight == 0.0 => continue,
                Rule::Radius { aside, .. } => {
                    tally.octaves.resize(OCTAVES, 0.0);
                    tally.octaves[octave(distance)] += *weight;
                    if distance < aside {
                        tally.far_weight += *weight;
                        tally.far_distance += *weight * distance;
                        let values = (0..samples.columns()).map(|j| samples.value(row, j));
                        let far = || FarRow { distance, weight: *weight, values: values.collect() };
                        tally.keep(distance, far);
                        continue;
                    }
                    0.0
                }
                Rule::Background { level } => {
                    let excess = (extra[row] - 0.5 * distance - level).max(-f64::MAX);
                    let lesser = (-excess.abs()).exp();
                    tally.log_likelihood += *weight * (level + excess.max(0.0) + lesser.ln_1p());
                    (if excess > 0.0 { 1.0 } else { lesser }) / (1.0 + lesser)
                }
            };
            tally.aside_weight += *weight * (1.0 - kept);
            *weight *= kept;
            changed = true;
        }
        changed
    }
}
