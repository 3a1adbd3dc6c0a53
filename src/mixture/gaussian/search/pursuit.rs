//! Directions in which residuals have two peaks.
//!
//! Kurtosis less squared skewness is least for a law on two points. Its gradient, with the part
//! that a normal law would give removed, is iterated like a power method. The third and fourth
//! moments are contracted from the rows, so no tensor is formed.

use super::groups::Groups;
use crate::base::isa::Isa;
use crate::base::random::Random;
use crate::base::{Control, Matrix, Result, Vector};
use crate::kernels::{PlanesMut, add_dots, add_squares, combine, power_sums, vectorised};
use crate::passes::{Sums, Tile, sum_tiles};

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

/// The sums of the powers 0 to 4 of the position along each direction. With `pulls`, each row then
/// adds itself to the next directions, times pull[0]·(3p − p³) + pull[1]·p².
struct Projection<'a> {
    directions: &'a Matrix,
    pulls: &'a [[f64; 2]],
}

impl Sums for Projection<'_> {
    fn count(&self, columns: usize) -> usize {
        5 * self.directions.ncols() + columns * self.pulls.len()
    }

    fn scratch_planes(&self, _: usize) -> usize {
        self.directions.ncols()
    }

    fn cost(&self, columns: usize) -> usize {
        self.directions.len() + 2 * self.count(columns)
    }

    fn add(&self, isa: Isa, tile: &Tile, mut positions: PlanesMut, sums: &mut [f64]) {
        combine(isa, tile.columns(), self.directions.as_slice(), &[], positions.as_mut());
        let (powers, next) = sums.split_at_mut(5 * self.directions.ncols());
        for (index, sums) in powers.as_chunks_mut().0.iter_mut().enumerate() {
            power_sums(isa, positions.plane(index), tile.weights, sums);
        }
        for (index, &[cubic, square]) in self.pulls.iter().enumerate() {
            let pairs = positions.plane(index).iter_mut().zip(tile.weights);
            let pull = |(p, w): (&mut f64, &f64)| *p *= w * (cubic * (3.0 - *p * *p) + square * *p);
            vectorised(
                isa,
                #[inline(always)]
                || pairs.for_each(pull),
            );
        }
        if !self.pulls.is_empty() {
            add_dots(isa, positions.as_ref(), tile.columns(), next, tile.dim());
        }
    }
}

/// The sum of |u|²·u: the trace of the third moment, which points at the rarer classes.
struct SkewVector;

impl Sums for SkewVector {
    fn count(&self, columns: usize) -> usize {
        columns
    }

    fn scratch_planes(&self, _: usize) -> usize {
        1
    }

    fn add(&self, isa: Isa, tile: &Tile, mut lengths: PlanesMut, sums: &mut [f64]) {
        lengths.plane(0).fill(-(tile.dim() as f64));
        add_squares(isa, tile.columns(), lengths.plane(0));
        lengths.plane(0).iter_mut().zip(tile.weights).for_each(|(length, w)| *length *= w);
        add_dots(isa, tile.columns(), lengths.as_ref(), sums, 1);
    }
}

pub fn shapes<'a>(
    tiles: impl Iterator<Item = Tile<'a>>,
    directions: &Matrix,
    control: &Control,
) -> Result<Vec<Shape>> {
    let task = Projection { directions, pulls: &[] };
    let sums = sum_tiles(tiles, directions.nrows(), &task, control)?;
    Ok(sums.as_chunks().0.iter().copied().map(Shape::new).collect())
}

/// The most two-peaked of `tries` directions of all the residuals, the best first.
pub fn pursue(
    groups: &Groups,
    tries: usize,
    steps: usize,
    random: &mut Random,
    control: &Control,
) -> Result<Matrix> {
    let (rank, tiles) = (groups.rank(), || groups.tiles(0..groups.count()));
    let normalised = |mut directions: Matrix| {
        directions.column_iter_mut().for_each(|mut v| _ = v.try_normalize_mut(0.0));
        directions
    };
    let mut directions = random.normal_matrix(rank, tries);
    let skew = Vector::from_vec(sum_tiles(tiles(), rank, &SkewVector, control)?);
    directions.column_mut(0).axpy(1.0, &skew, 1e-3);
    // The first step has no skewness yet, and is then the tensor's power method.
    let (mut directions, mut pulls) = (normalised(directions), vec![[0.0, 1.0]; tries]);
    for _ in 0..steps {
        let task = Projection { directions: &directions, pulls: &pulls };
        let sums = sum_tiles(tiles(), rank, &task, control)?;
        let (powers, next) = sums.split_at(5 * tries);
        pulls = powers.chunks(5).map(|powers| [1.0, 1.5 * powers[3]]).collect();
        directions = normalised(Matrix::from_column_slice(rank, tries, next));
    }
    let shapes = shapes(tiles(), &directions, control)?;
    let mut order: Vec<usize> = (0..tries).collect();
    order.sort_by(|&a, &b| shapes[b].promise().total_cmp(&shapes[a].promise()));
    Ok(directions.select_columns(&order))
}
