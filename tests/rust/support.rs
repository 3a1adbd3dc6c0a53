//! Generators and comparisons that several tests share.

use tercet::base::random::Random;
use tercet::base::{Matrix, Vector};
use tercet::samples::Samples;

/// Rows with their classes. `rows` has one column for each row, so its storage is row-major.
pub struct Simulated {
    pub rows: Matrix,
    pub labels: Vec<i32>,
}

/// Rows around `centres`, with independent draws of `noise` in each coordinate.
pub fn simulate(
    weights: &[f64],
    centres: &Matrix,
    count: usize,
    random: &mut Random,
    noise: impl Fn(&mut Random) -> f64,
) -> Simulated {
    let running = |total: &mut f64, weight: &f64| {
        *total += weight;
        Some(*total)
    };
    let cumulative: Vec<f64> = weights.iter().scan(0.0, running).collect();
    let labels: Vec<i32> = (0..count).map(|_| random.weighted_index(&cumulative) as i32).collect();
    let entry = |i, row: usize| centres[(i, labels[row] as usize)] + noise(random);
    Simulated { rows: Matrix::from_fn(centres.nrows(), count, entry), labels }
}

pub const BLOB_WEIGHTS: [f64; 3] = [0.5, 0.3, 0.2];

pub fn blob_centres() -> Matrix {
    Matrix::from_vec(3, 3, vec![0.0, 0.0, 0.0, 5.0, 0.0, 0.0, 0.0, 4.0, 2.0])
}

/// 2,000 rows in three plain clusters, which the hard inputs vary.
pub fn blobs(seed: u64) -> Simulated {
    simulate(&BLOB_WEIGHTS, &blob_centres(), 2000, &mut Random::new(seed), Random::normal)
}

pub fn rotation(dim: usize, random: &mut Random) -> Matrix {
    random.normal_matrix(dim, dim).qr().q()
}

/// A random matrix whose singular values fall evenly in logarithm from `condition` to 1.
pub fn skewing(dim: usize, condition: f64, random: &mut Random) -> Matrix {
    let value = |i: usize, _| condition.powf(i as f64 / (dim.max(2) - 1) as f64);
    rotation(dim, random)
        * Matrix::from_diagonal(&Vector::from_fn(dim, value))
        * rotation(dim, random)
}

/// The largest distance from a column of either set to the nearest column of the other.
pub fn set_distance(first: &Matrix, second: &Matrix) -> f64 {
    let one_way = |from: &Matrix, to: &Matrix| {
        let nearest =
            |j| to.column_iter().map(|b| (b - from.column(j)).norm()).fold(f64::INFINITY, f64::min);
        (0..from.ncols()).map(nearest).fold(0.0, f64::max)
    };
    one_way(first, second).max(one_way(second, first))
}

/// A recording of little-endian f32 from beside the checkout, or `None` with a note if it is absent.
pub fn recording(name: &str, columns: usize) -> Option<Matrix> {
    let path = format!("{}/../shared/data/{name}", env!("CARGO_MANIFEST_DIR"));
    let bytes = std::fs::read(path).inspect_err(|_| println!("skipped: {name} is absent")).ok()?;
    let values = bytes.as_chunks().0.iter().map(|&bytes| f64::from(f32::from_le_bytes(bytes)));
    Some(Matrix::from_iterator(columns, bytes.len() / 4 / columns, values))
}

/// A matrix with one column for each row, as samples.
pub fn view(rows: &Matrix) -> Samples<'_> {
    Samples::row_major(rows.as_slice(), rows.nrows())
}
