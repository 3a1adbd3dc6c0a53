//! The Gaussian fit.

mod choosing;
mod degenerate;
mod invariance;
mod optimum;
mod options;
mod outliers;

use std::f64::consts::TAU;

use tercet::base::random::Random;
use tercet::base::{Matrix, Options, Result, Vector};
use tercet::mixture::gaussian;
use tercet::mixture::model::Mixture;
use tercet::passes::Source;

use crate::support::{Simulated, simulate, skewing, view};

pub fn try_fit(rows: &Matrix, count: usize, options: &Options) -> Result<Mixture> {
    gaussian::fit(&mut Source::memory(view(rows)), count, options)
}

pub fn fit(rows: &Matrix, count: usize) -> Mixture {
    try_fit(rows, count, &Options::default()).unwrap()
}

pub fn real(mixture: &Mixture, name: &str) -> f64 {
    mixture.diagnostics().real(name).unwrap()
}

fn seeded(seed: u64) -> Options {
    Options { seed, ..Options::default() }
}

/// Centres at a median distance of `separation` noise deviations, in a badly scaled basis.
fn problem(rows: usize, dim: usize, count: usize, separation: f64, seed: u64) -> Simulated {
    let mut random = Random::new(seed);
    let weights: Vec<f64> =
        (0..count).map(|_| random.normal_matrix(16, 1).norm_squared()).collect();
    let centres = random.normal_matrix(dim, count);
    let pairs = (0..count).flat_map(|a| (0..a).map(move |b| (a, b)));
    let mut distances: Vec<f64> =
        pairs.map(|(a, b)| (centres.column(a) - centres.column(b)).norm()).collect();
    distances.sort_by(f64::total_cmp);
    let centres = centres * (separation / distances[distances.len() / 2]);
    let data = simulate(&weights, &centres, rows, &mut random, Random::normal);
    Simulated { rows: skewing(dim, 100.0, &mut random) * data.rows, ..data }
}

fn constellation(side: usize, spacing: f64) -> Matrix {
    Matrix::from_fn(2, side * side, |i, j| spacing * [j % side, j / side][i] as f64)
}

/// The total log-likelihood and the posteriors, by the textbook formulas.
fn plain_e_step(
    rows: &Matrix,
    weights: &Vector,
    means: &Matrix,
    covariance: &Matrix,
) -> (f64, Matrix) {
    let cholesky = covariance.clone().cholesky().unwrap();
    let whiten = |points: &Matrix| cholesky.l().solve_lower_triangular(points).unwrap();
    let (points, centres) = (whiten(rows), whiten(means));
    let peak = -0.5 * (rows.nrows() as f64 * TAU.ln() + cholesky.ln_determinant());
    let log_joint = |j: usize, row: usize| {
        weights[j].ln() + peak
            - 0.5 * points.column(row).metric_distance(&centres.column(j)).powi(2)
    };
    let (mut posteriors, mut total) =
        (Matrix::from_fn(means.ncols(), rows.ncols(), log_joint), 0.0);
    for mut row in posteriors.column_iter_mut() {
        let top = row.max();
        let level = top + row.map(|value| (value - top).exp()).sum().ln();
        row.apply(|value| *value = (*value - level).exp());
        total += level;
    }
    (total, posteriors)
}

/// The log-likelihood that plain EM reaches from the true labels.
fn plain_em(data: &Simulated, count: usize, steps: usize) -> f64 {
    let Simulated { rows, labels } = data;
    let mut posteriors =
        Matrix::from_fn(count, labels.len(), |j, row| f64::from(labels[row] == j as i32));
    let (scatter, size, mut total) = (rows * rows.transpose(), labels.len() as f64, 0.0);
    for _ in 0..steps {
        let (sizes, sums) = (posteriors.column_sum(), rows * posteriors.transpose());
        let means = sums.map_with_location(|_, j, sum| sum / sizes[j]);
        let covariance = (&scatter - &means * sums.transpose()) / size;
        (total, posteriors) = plain_e_step(rows, &(sizes / size), &means, &covariance);
    }
    total
}
