//! A few thousand rows that stand for all when a variance is needed.

use std::f64::consts::TAU;

use nalgebra::Complex;

use super::signal::Signal;
use super::tuning::{LEAST_CLASS_ROWS, MOST_INTEREST, REFERENCE_ROWS};
use crate::base::limits::zero_matrix;
use crate::base::{Control, Matrix, Result};
use crate::kernels::threads::for_each_chunk;
use crate::kernels::waves::sines;
use crate::kernels::{Planes, PlanesMut, combine, padded};
use crate::linalg::{multiply, transposed};

/// The rows whose waves are held at once.
const BLOCK_ROWS: usize = 256;

/// The rows of the sample in the span, each with its nearest centre and its squared distance.
pub struct Sorted {
    pub points: Matrix,
    pub labels: Vec<usize>,
    pub distances: Vec<f64>,
    /// Between two centres, in noise deviations.
    pub least_distance: f64,
}

pub struct Reference {
    /// One row for each, padded with rows of no weight to whole vectors.
    pub points: Matrix,
    /// They sum to 1.
    pub weights: Vec<f64>,
    /// The class of each row.
    pub labels: Vec<usize>,
}

/// The columns of `matrix` as planes.
pub fn planes_mut(matrix: &mut Matrix) -> PlanesMut<'_> {
    let (rows, columns) = matrix.shape();
    PlanesMut::new(matrix.as_mut_slice(), rows, columns, rows)
}

impl Reference {
    /// Keeps equally many rows of each class, and far rows more often, so that rare classes and the
    /// tails are as well known as can be. The weights make up for the rows that are dropped, so
    /// wrong labels bias nothing.
    pub fn thinned(sorted: &Sorted, weights: &[f64], classes: usize) -> Self {
        let Sorted { points, labels, distances, .. } = sorted;
        let quota = LEAST_CLASS_ROWS.max(REFERENCE_ROWS / classes) as f64;
        let typical = points.ncols() as f64;
        let interest = |row: usize| (1.0 + (distances[row] / typical).powi(2)).min(MOST_INTEREST);
        let (mut steps, mut passed) = (vec![0.0; classes], vec![0.5; classes]);
        for (row, &class) in labels.iter().enumerate() {
            steps[class] += weights[row] * interest(row) / quota;
        }
        let (mut rows, mut kept) = (Vec::new(), Vec::new());
        for (row, &class) in labels.iter().enumerate() {
            let chance = (weights[row] * interest(row) / steps[class]).min(1.0);
            passed[class] += chance;
            if passed[class] >= 1.0 {
                passed[class] -= 1.0;
                rows.push(row);
                kept.push(weights[row] / chance);
            }
        }
        rows.resize(padded(rows.len()), 0);
        kept.resize(rows.len(), 0.0);
        let total: f64 = kept.iter().sum();
        Self {
            points: points.select_rows(&rows),
            weights: kept.iter().map(|weight| weight / total).collect(),
            labels: rows.iter().map(|&row| labels[row]).collect(),
        }
    }

    /// Each row less the centre of its class.
    pub fn residuals(&self, signal: &Signal) -> Matrix {
        self.points.map_with_location(|row, i, x| x - signal.centres[(i, self.labels[row])])
    }

    /// E v·vᵀ for v = mixingᵀ·e, where e_f = Im[exp(i t_f·x)·conj factors_f].
    pub fn second_moments(
        &self,
        frequencies: &Matrix,
        factors: &[Complex<f64>],
        mixing: &Matrix,
        control: &Control,
    ) -> Result<Matrix> {
        let (rows, dim) = self.points.shape();
        let points = Planes::new(self.points.as_slice(), rows, dim, rows);
        let turns = frequencies.columns(0, factors.len()) / TAU;
        let offsets: Vec<f64> = factors.iter().map(|factor| -factor.arg() / TAU).collect();
        let sizes: Vec<f64> = factors.iter().map(|factor| factor.norm()).collect();
        let mixing = mixing.map_with_location(|f, _, entry| entry * sizes[f]);
        let mut moments = Matrix::zeros(mixing.ncols(), mixing.ncols());
        let (isa, blocks) = (control.isa, Vec::from_iter(self.weights.chunks(BLOCK_ROWS)));
        let work = |waves: &mut Matrix, block: usize| {
            let weights = blocks[block];
            if waves.nrows() != weights.len() {
                *waves = zero_matrix(weights.len(), factors.len())?;
            }
            let points = points.slice(block * BLOCK_ROWS..block * BLOCK_ROWS + weights.len());
            combine(isa, points, turns.as_slice(), &offsets, planes_mut(waves));
            sines(isa, planes_mut(waves));
            let roots: Vec<f64> = weights.iter().map(|weight| weight.sqrt()).collect();
            let mixed = multiply(&*waves, &mixing).map_with_location(|row, _, v| v * roots[row]);
            Ok(multiply(transposed(&mixed), &mixed))
        };
        let cost = (rows * factors.len() * (dim + mixing.ncols())) as f64;
        let scratch = || Ok(Matrix::zeros(0, 0));
        for_each_chunk(control, blocks.len(), cost, scratch, work, |part| moments += part)?;
        Ok(moments)
    }
}
