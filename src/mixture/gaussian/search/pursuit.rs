//! Directions in which residuals have two peaks.
//!
//! Kurtosis less squared skewness is least for a law on two points. Its gradient, with the part
//! that a normal law would give removed, is iterated like a power method. The third and fourth
//! moments are contracted from the rows, so no tensor is formed.

use super::groups::Groups;
use crate::base::isa::Isa;
use crate::base::random::Random;
use crate::base::{Matrix, Result};
use crate::kernels::{PlaneBuffer, add_dots, add_squares, combine, power_sums, vectorised};
use crate::passes::{TILE_ROWS, Tile};

/// The weight, mean, variance, skewness and excess kurtosis of a projection.
#[derive(Clone, Copy)]
pub struct Shape {
    pub weight: f64,
    pub mean: f64,
    pub variance: f64,
    pub skewness: f64,
    pub kurtosis: f64,
}

impl Shape {
    fn new(sums: [f64; 5]) -> Self {
        let [_, mean, second, third, fourth] = sums.map(|sum| sum / sums[0].max(f64::MIN_POSITIVE));
        let variance = (second - mean * mean).max(1e-12);
        let third = third - mean * (3.0 * variance + mean * mean);
        let fourth = fourth - mean * (4.0 * third + mean * (6.0 * variance + mean * mean));
        let (skewness, kurtosis) =
            (third / (variance * variance.sqrt()), fourth / (variance * variance) - 3.0);
        Self { weight: sums[0], mean, variance, skewness, kurtosis }
    }

    /// Roughly what two components would gain along this direction: from the excess variance, and
    /// from the nearness to two points, where 0 is a normal law and 1 is two points.
    pub fn promise(&self) -> f64 {
        let wide = self.variance.max(1.0);
        let peaked = (0.5 * (self.skewness * self.skewness - self.kurtosis)).clamp(0.0, 0.99);
        self.weight * (0.5 * (wide - 1.0 - wide.ln()) - 0.25 * (peaked + (-peaked).ln_1p()))
    }

    /// Halfway between two points that have this skewness.
    pub fn middle(&self) -> f64 {
        self.mean + 0.5 * self.variance.sqrt() * self.skewness.clamp(-4.0, 4.0)
    }
}

/// Projects tiles on a few directions.
pub struct Projector {
    isa: Isa,
    scratch: PlaneBuffer,
}

impl Projector {
    pub fn new(isa: Isa, directions: usize, rows: usize) -> Result<Self> {
        Ok(Self { isa, scratch: PlaneBuffer::new(directions, rows.min(TILE_ROWS))? })
    }

    pub fn shapes<'a>(
        &mut self,
        tiles: impl Iterator<Item = Tile<'a>>,
        directions: &Matrix,
    ) -> Vec<Shape> {
        let mut sums = vec![[0.0; 5]; directions.ncols()];
        for tile in tiles {
            let (mut positions, _) = self.scratch.planes_mut(tile.rows).split(sums.len());
            combine(self.isa, tile.columns(), directions.as_slice(), &[], positions.as_mut());
            for (index, sums) in sums.iter_mut().enumerate() {
                power_sums(self.isa, positions.plane(index), tile.weights, sums);
            }
        }
        sums.into_iter().map(Shape::new).collect()
    }

    /// The most two-peaked of `tries` directions of all the residuals, the best first.
    pub fn pursue(
        &mut self,
        groups: &Groups,
        tries: usize,
        steps: usize,
        random: &mut Random,
    ) -> Matrix {
        let (isa, rank, all) = (self.isa, groups.rank(), 0..groups.count());
        let mut directions = random.normal_matrix(rank, tries);
        directions
            .set_column(0, &(self.skew_vector(groups) + directions.column(0) * 1e-3).column(0));
        let mut skews = vec![0.0; tries];
        for step in 0..steps {
            directions.column_iter_mut().for_each(|mut v| _ = v.try_normalize_mut(0.0));
            let (mut next, mut sums) = (Matrix::zeros(rank, tries), vec![[0.0; 5]; tries]);
            for tile in groups.tiles(all.clone()) {
                let (mut positions, _) = self.scratch.planes_mut(tile.rows).split(tries);
                combine(isa, tile.columns(), directions.as_slice(), &[], positions.as_mut());
                for (index, sums) in sums.iter_mut().enumerate() {
                    power_sums(isa, positions.plane(index), tile.weights, sums);
                    // The first step has no skewness yet, and is then the tensor's power method.
                    let (cubic, square) =
                        if step == 0 { (0.0, 1.0) } else { (1.0, 1.5 * skews[index]) };
                    let pairs = positions.plane(index).iter_mut().zip(tile.weights);
                    vectorised(
                        isa,
                        #[inline(always)]
                        || {
                            pairs.for_each(|(p, w)| {
                                *p *= w * (cubic * (3.0 - *p * *p) + square * *p)
                            })
                        },
                    );
                }
                add_dots(isa, positions.as_ref(), tile.columns(), next.as_mut_slice(), rank);
            }
            skews = sums.iter().map(|sums| sums[3]).collect();
            directions = next;
        }
        directions.column_iter_mut().for_each(|mut v| _ = v.try_normalize_mut(0.0));
        let promises: Vec<f64> =
            self.shapes(groups.tiles(all), &directions).iter().map(Shape::promise).collect();
        let mut order: Vec<usize> = (0..tries).collect();
        order.sort_by(|&a, &b| promises[b].total_cmp(&promises[a]));
        directions.select_columns(&order)
    }

    /// The mean of |u|²·u: the trace of the third moment, which points at the rarer classes.
    fn skew_vector(&mut self, groups: &Groups) -> Matrix {
        let mut sum = Matrix::zeros(groups.rank(), 1);
        for tile in groups.tiles(0..groups.count()) {
            let (mut lengths, _) = self.scratch.planes_mut(tile.rows).split(1);
            lengths.plane(0).fill(-(groups.rank() as f64));
            add_squares(self.isa, tile.columns(), lengths.plane(0));
            lengths.plane(0).iter_mut().zip(tile.weights).for_each(|(length, w)| *length *= w);
            add_dots(self.isa, tile.columns(), lengths.as_ref(), sum.as_mut_slice(), 1);
        }
        sum
    }
}
