//! Where the characteristic function is sampled.
//!
//! A frequency tells two centres apart when their phases differ by a radian or more, and the noise
//! damps it beyond about two radians for each deviation. So frequencies point from a centre towards
//! its neighbours, the near ones most often, and are as low as that distance allows. A few
//! stay high, so that the test can see a further centre close to a known one.

use super::signal::Signal;
use super::tuning::{
    HIGH_ONCE_IN, HIGHEST_FREQUENCY, LOWEST_SHARE, MOST_PHASE_BETWEEN, STRAY_FROM_LINE,
};
use crate::base::Matrix;
use crate::base::random::Random;

/// `count` frequencies as columns, for a `signal` in noise deviations. The first is zero.
pub fn choose(signal: &Signal, count: usize, random: &mut Random) -> Matrix {
    let neighbours: Vec<_> = (0..signal.count()).map(|j| signal.neighbours(j)).collect();
    let mut frequencies = random.unit_vectors(signal.dim(), count);
    for (f, mut frequency) in frequencies.column_iter_mut().enumerate() {
        let from = f % signal.count();
        let place = random.uniform().powi(2) * neighbours[from].len() as f64;
        let to = neighbours[from].get(place as usize).copied().unwrap_or(from);
        let distance = signal.distance(from, to);
        if distance > 0.0 {
            let line = signal.centres.column(to) - signal.centres.column(from);
            frequency.axpy(1.0 / distance, &line, STRAY_FROM_LINE);
        }
        let share = LOWEST_SHARE + (1.0 - LOWEST_SHARE) * random.uniform();
        let stays_high = (f / signal.count()) % HIGH_ONCE_IN == 1;
        let enough = if stays_high { f64::INFINITY } else { MOST_PHASE_BETWEEN / distance };
        frequency.set_magnitude(share * HIGHEST_FREQUENCY.min(enough));
    }
    frequencies.column_mut(0).fill(0.0);
    frequencies
}
