//! Whether the rows rule out a symmetric summand in the signal.
//!
//! Stretching such a summand turns no phase: there is a change dφ_Z with Im[φ_Z·conj dφ_Z] = 0 at
//! every frequency. The standard errors cannot show this, because the sample's own weights are never
//! exactly symmetric. So the solution must lie many standard errors from any signal that has one.

use nalgebra::Complex;

use super::equations::{Equations, inverse_with_ridge};
use super::misfit::Test;
use super::signal::Signal;
use super::solution::Solution;
use super::tuning::{CHANGE_RIDGE, DISTINCT_ERRORS, PLAIN_TURN, WEAK_CHANGES};
use crate::base::{Control, Matrix, Result, Vector};
use crate::linalg::{Cholesky, SymmetricEigen, multiply, transposed};

/// For a finite difference, in noise deviations and weights.
const SMALL_STEP: f64 = 1e-6;

/// Whether the places of the centres alone rule it out, where `uncertainty` is the largest standard
/// error of a centre times the root of its weight.
///
/// Each difference μ_j − μ_l that occurs only once gives the equations a wave of its own. With three
/// or more centres, those leave no change free, whatever the weights are.
pub fn has_distinct_differences(signal: &Signal, uncertainty: f64) -> bool {
    let pairs = (0..signal.count()).flat_map(|j| (0..j).map(move |l| (j, l)));
    let difference = |(j, l): (usize, usize)| {
        let variance = signal.weights[j].recip() + signal.weights[l].recip();
        (signal.centres.column(j) - signal.centres.column(l), variance)
    };
    let differences: Vec<_> = pairs.map(difference).collect();
    let stands_alone = |index: usize| {
        let (own, variance) = &differences[index];
        differences[..index].iter().all(|(other, its_variance)| {
            let gap = own.norm_squared() + other.norm_squared() - 2.0 * own.dot(other).abs();
            gap > (DISTINCT_ERRORS * uncertainty).powi(2) * (variance + its_variance)
        })
    };
    signal.count() > 2 && (0..differences.len()).all(stands_alone)
}

impl Solution<'_> {
    /// Whether the changes that turn the phases least still turn them by more than chance would
    /// in this many `rows`.
    pub fn every_change_shows(&self, rows: f64, control: &Control) -> Result<bool> {
        // Where the noise leaves no amplitude, nothing turns.
        let envelopes = self.equations.envelopes();
        let damped = |part: &Matrix| part.map_with_location(|f, _, slope| slope * envelopes[f]);
        let squares = |part: &Matrix| multiply(transposed(part), part);
        let parts = [Complex::I, -Complex::ONE].map(|unit| {
            self.equations.jacobian(self.signal, &self.waves, &vec![unit; envelopes.len()])
        });
        let sizes = Cholesky::new(squares(&damped(&parts[0])) + squares(&damped(&parts[1])));
        let Some(unmixing) = sizes.map(|sizes| sizes.inverse_lower().transpose()) else {
            return Ok(false);
        };
        let ratios = SymmetricEigen::new(&squares(&multiply(&damped(&self.jacobian), &unmixing)))?;
        let changes = multiply(&unmixing, &ratios.vectors);
        // The span follows the centres, and so takes in every chance departure from a flat figure.
        let chosen = (self.span.outside() * (self.signal.count() - 2)) as f64;
        for index in (0..changes.ncols()).rev().take(WEAK_CHANGES) {
            if rows * ratios.values[index] > PLAIN_TURN + 2.0 * chosen {
                break;
            }
            let others = changes.clone().remove_column(index);
            let test = self.test(changes.column(index).into(), &others, &parts, rows, control)?;
            if (Test { freedom: test.freedom + chosen, ..test }).passes() {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Tests that `change`, with the best of the `others`, turns nothing. `parts` are the
    /// derivatives of the real and the imaginary part of φ_Z.
    fn test(
        &self,
        mut change: Vector,
        others: &Matrix,
        parts: &[Matrix; 2],
        rows: f64,
        control: &Control,
    ) -> Result<Test> {
        let count = (change.len() + self.contrasts()).min(self.jacobian.nrows());
        let slopes = self.jacobian.rows(0, count);
        let made_up = slopes * others;
        let (mut covariance, mut gains) = (Matrix::zeros(0, 0), Matrix::zeros(0, 0));
        // The covariance belongs to the change, so the two are found in turn.
        for _ in 0..2 {
            covariance = self.covariance(&change, count, parts, control)?;
            let weighted = multiply(&inverse_with_ridge(&covariance, CHANGE_RIDGE)?, &made_up);
            gains = multiply(&weighted, &inverse_with_ridge(&made_up.tr_mul(&weighted), 0.0)?);
            change -= others * gains.tr_mul(&(slopes * &change));
        }
        let leftover = Matrix::identity(count, count) - multiply(&made_up, transposed(&gains));
        let left = Matrix::from_columns(&[slopes * change]) * rows.sqrt();
        let ridges = covariance.diagonal() * CHANGE_RIDGE;
        let covariance = multiply(&leftover, &multiply(&covariance, transposed(&leftover)));
        Test::new(&left, &covariance, ridges.iter().copied())
    }

    /// Of one row's share in the turn of the first `count` equations: directly, and through the
    /// solution. Second derivatives are symmetric, so one step along the change gives the latter.
    fn covariance(
        &self,
        change: &Vector,
        count: usize,
        parts: &[Matrix; 2],
        control: &Control,
    ) -> Result<Matrix> {
        let Equations { frequencies, observed, .. } = self.equations;
        let step = SMALL_STEP / change.amax();
        let moved = self.signal.moved_by((change * step).as_slice());
        let further = self.equations.jacobian(&moved, &moved.waves(frequencies), observed);
        let bends = (further - &self.jacobian).rows(0, count).transpose() / -step;
        let mut mixing = multiply(&self.gains, &bends).insert_rows(observed.len(), count, 0.0);
        mixing.rows_mut(observed.len(), count).fill_with_identity();

        let [real, imaginary] = parts.each_ref().map(|part| part * change);
        let direct = (0..count).map(|f| Complex::new(real[f], imaginary[f]));
        let factors: Vec<_> = self.waves.mixed.iter().copied().chain(direct).collect();
        let twice: Vec<_> = (0..observed.len()).chain(0..count).collect();
        self.span.reference.second_moments(
            &frequencies.select_columns(&twice),
            &factors,
            &mixing,
            control,
        )
    }
}
