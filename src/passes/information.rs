//! Where the components of a mixture overlap: the sums that its observed information needs.
//!
//! For each pair of components j > l with posteriors τ, these are Σ w·τ_j·τ_l·(1, r)(1, r)ᵀ, where
//! r is the row's place in the discriminant span, seen from centre j. Each component gathers the
//! rows that are in doubt about it, and sums them for the rivals that have a claim on any.

use serde::{Deserialize, Serialize};

use super::{Sums, TILE_ROWS, Tile};
use crate::base::isa::Isa;
use crate::base::limits::MAX_COUNT;
use crate::base::{Matrix, Vector};
use crate::kernels::{
    Planes, PlanesMut, add_dots, add_squares, combine, extent, multiply_each, padded, softmax,
};

/// Rows with a smaller product of posteriors change no standard error in its first three digits.
const LEAST_DOUBT: f64 = 1e-7;
/// A row this many deviations from a centre that claims it is a glitch, which a fit sets aside.
const GLITCH_DISTANCE: f64 = 50.0;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Information {
    /// The discriminant coordinates of a row y are axesᵀ·y. The noise is standard in them.
    pub axes: Matrix,
    pub centres: Matrix,
    /// ln(weight) − |centre|²/2.
    pub offsets: Vec<f64>,
}

/// The entries of a triangle with this side, and so where its next row would start.
fn triangle(side: usize) -> usize {
    side * (side + 1) / 2
}

impl Information {
    /// Each pair j > l that some row is in doubt between, and its sums as seen from its midpoint.
    pub fn overlaps(&self, sums: &[f64]) -> impl Iterator<Item = ([usize; 2], Matrix)> {
        let size = self.features();
        let about_midpoint = move |([j, l], sums): ([usize; 2], &[f64])| {
            let mut moments =
                Matrix::from_fn(size, size, |a, b| sums[triangle(a.max(b)) + a.min(b)]);
            let step = ((self.centres.column(j) - self.centres.column(l)) / 2.0).insert_row(0, 0.0);
            let first: Vector = moments.column(0) + &step * (sums[0] / 2.0);
            moments.ger(1.0, &step, &first, 1.0);
            moments.ger(1.0, &first, &step, 1.0);
            ([j, l], moments)
        };
        let pairs = (0..self.offsets.len()).flat_map(|j| (0..j).map(move |l| [j, l]));
        pairs.zip(sums.chunks(triangle(size))).filter(|(_, sums)| sums[0] > 0.0).map(about_midpoint)
    }

    fn features(&self) -> usize {
        self.axes.ncols() + 1
    }

    /// Adds the rows `chosen` to the sums of component `j` with each one before it.
    fn add_component(
        &self,
        isa: Isa,
        j: usize,
        rows: Rows,
        chosen: &[u16],
        scratch: PlanesMut,
        sums: &mut [f64],
    ) {
        let ([own, squares], scratch) = scratch.slice(0..padded(chosen.len())).take();
        let (mut features, scratch) = scratch.split(self.features());
        let (mut products, mut shared) = scratch.split(self.features());
        features.plane(0).fill(1.0);
        for (axis, centre) in self.centres.column(j).iter().enumerate() {
            let place = rows.places.plane(axis);
            gather(chosen, features.plane(1 + axis), |row| place[row] - centre);
        }
        squares.fill(0.0);
        add_squares(isa, features.as_ref().select(1..self.features()), squares);
        for glitch in (0..chosen.len()).filter(|&row| squares[row] > GLITCH_DISTANCE.powi(2)) {
            (0..features.count()).for_each(|feature| features.plane(feature)[glitch] = 0.0);
        }
        let (features, posterior) = (features.as_ref(), rows.posteriors.plane(j));
        gather(chosen, own, |row| rows.weights[row] * posterior[row]);

        let (mut rivals, mut found) = ([0; MAX_COUNT], 0);
        for l in 0..j {
            let other = rows.posteriors.plane(l);
            gather(chosen, squares, |row| other[row]);
            if extent(isa, squares).1 > LEAST_DOUBT {
                multiply_each(
                    isa,
                    Planes::single(squares),
                    own,
                    PlanesMut::single(shared.plane(l)),
                );
                (rivals[found], found) = (l as u16, found + 1);
            }
        }
        let stride = triangle(self.features());
        for a in 0..self.features() {
            multiply_each(isa, features.select(0..a + 1), features.plane(a), products.as_mut());
            for run in rivals[..found].chunk_by(|l, next| l + 1 == *next) {
                let first = usize::from(run[0]);
                let shared = shared.as_ref().select(first..first + run.len());
                let sums = &mut sums[first * stride + triangle(a)..];
                add_dots(isa, shared, products.as_ref().select(0..a + 1), sums, stride);
            }
        }
    }
}

/// What is known of each row of a tile.
#[derive(Clone, Copy)]
struct Rows<'a> {
    weights: &'a [f64],
    places: Planes<'a>,
    posteriors: Planes<'a>,
}

impl Sums for Information {
    fn count(&self, _: usize) -> usize {
        triangle(self.offsets.len() - 1) * triangle(self.features())
    }

    fn scratch_planes(&self, _: usize) -> usize {
        2 * self.offsets.len() + 3 * self.features() + 1
    }

    /// As if each row were in doubt about two components.
    fn cost(&self, _: usize) -> usize {
        self.axes.len() + self.offsets.len() * (64 + triangle(self.features()))
    }

    fn add(&self, isa: Isa, tile: &Tile, scratch: PlanesMut, sums: &mut [f64]) {
        let (mut places, scratch) = scratch.split(self.axes.ncols());
        let (mut posteriors, mut scratch) = scratch.split(self.offsets.len());
        combine(isa, tile.columns(), self.axes.as_slice(), &[], places.as_mut());
        combine(isa, places.as_ref(), self.centres.as_slice(), &self.offsets, posteriors.as_mut());
        let ([top, log_mass], _) = scratch.as_mut().take();
        softmax(isa, posteriors.as_mut(), &[], top, log_mass);

        let (places, posteriors) = (places.as_ref(), posteriors.as_ref());
        let rows = Rows { weights: tile.weights, places, posteriors };
        let mut chosen = [0; TILE_ROWS];
        for j in 1..posteriors.count() {
            // Without a branch, which the processor would mispredict.
            let mut found = 0;
            for (row, own) in posteriors.plane(j)[..tile.rows].iter().enumerate() {
                chosen[found] = row as u16;
                found += usize::from(own * (1.0 - own) > LEAST_DOUBT);
            }
            if found > 0 {
                let sums = &mut sums[triangle(j - 1) * triangle(self.features())..];
                self.add_component(isa, j, rows, &chosen[..found], scratch.as_mut(), sums);
            }
        }
    }
}

/// Fills `out` with the `value` of each chosen row, and then with zeros.
fn gather(chosen: &[u16], out: &mut [f64], value: impl Fn(usize) -> f64) {
    let (out, padding) = out.split_at_mut(chosen.len());
    out.iter_mut().zip(chosen).for_each(|(out, &row)| *out = value(row.into()));
    padding.fill(0.0);
}
