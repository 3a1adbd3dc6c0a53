//! Signals and noise laws for the deconvolution tests.

use tercet::base::random::Random;
use tercet::base::{Matrix, Options, Result};
use tercet::mixture::deconvolve::deconvolve;
use tercet::mixture::model::Mixture;
use tercet::passes::Source;

use crate::support::{Simulated, rotation, simulate, view};

pub fn memory(rows: &Matrix) -> Source<'_> {
    Source::memory(view(rows))
}

pub fn attempt(rows: &Matrix, count: usize) -> Result<Mixture> {
    deconvolve(&mut memory(rows), count, &Options::default())
}

pub fn fits(mixture: &Mixture) -> bool {
    mixture.diagnostics().real("fits").unwrap() == 1.0
}

/// Laws of zero mean and about unit variance.
#[derive(Clone, Copy, Debug)]
pub enum Noise {
    Gaussian,
    Uniform,
    Laplace,
    /// With 5 degrees of freedom.
    Student,
    /// One draw in a hundred is 20 times as large, which the variance leaves out.
    Impulsive,
    Bimodal,
    /// A gamma law of shape 8.
    Skewed,
    /// Three values whose third moment vanishes, though they are not symmetric.
    SkewFree,
}

pub const SYMMETRIC: [Noise; 6] = {
    use Noise::*;
    [Gaussian, Uniform, Laplace, Student, Impulsive, Bimodal]
};

impl Noise {
    pub fn draw(self) -> impl Fn(&mut Random) -> f64 {
        let exponential = |random: &mut Random| -(1.0 - random.uniform()).ln();
        move |random| match self {
            Self::Gaussian => random.normal(),
            Self::Uniform => 12f64.sqrt() * (random.uniform() - 0.5),
            Self::Laplace => (exponential(random) - exponential(random)) / 2f64.sqrt(),
            Self::Student => {
                let square: f64 = (0..5).map(|_| random.normal().powi(2)).sum();
                random.normal() * (3.0 / square).sqrt()
            }
            Self::Impulsive => random.normal() * if random.below(100) == 0 { 20.0 } else { 1.0 },
            Self::Bimodal => [-0.95, 0.95][random.below(2)] + 0.31 * random.normal(),
            Self::Skewed => (0..8).map(|_| exponential(random) - 1.0).sum::<f64>() / 8f64.sqrt(),
            Self::SkewFree => {
                [-2.0, 1.0, 3.0][random.weighted_index(&[4.0, 9.0, 10.0])] / 30f64.sqrt() * 3.0
                    + 0.3 * random.normal()
            }
        }
    }
}

/// Unequal weights, and centres of which the nearest two are `gap` apart.
pub struct Case {
    pub weights: Vec<f64>,
    pub centres: Matrix,
}

impl Case {
    pub fn new(dim: usize, count: usize, gap: f64, random: &mut Random) -> Self {
        let total = (count * (count + 3) / 2) as f64;
        let weights = (0..count).map(|j| (j + 2) as f64 / total).collect();
        let centres = match count <= dim {
            true => rotation(dim, random).columns(0, count) / 2f64.sqrt(),
            // Uneven steps along the axes in turn, which no symmetric summand explains.
            false => Matrix::from_fn(dim, count, |i, j| {
                (1..=j)
                    .filter(|step| step % dim == i)
                    .map(|step| 1.0 + 0.3 * (step - 1) as f64)
                    .sum()
            }),
        };
        Self { weights, centres: centres * gap }
    }

    pub fn rows(&self, rows: usize, noise: Noise, random: &mut Random) -> Simulated {
        simulate(&self.weights, &self.centres, rows, random, noise.draw())
    }

    /// The root mean square distance of the fitted centres from the true ones.
    pub fn error(&self, fit: &Mixture) -> f64 {
        let gaps = fit.reordered(&self.centres).unwrap().means() - &self.centres;
        gaps.norm() / (self.weights.len() as f64).sqrt()
    }

    /// The same that known labels would leave on average, under noise of unit variance.
    pub fn labelled_error(&self, rows: usize) -> f64 {
        let variance: f64 = self.weights.iter().map(|weight| (weight * rows as f64).recip()).sum();
        (variance * self.centres.nrows() as f64 / self.weights.len() as f64).sqrt()
    }
}
