//! Signals and noise laws for the deconvolution tests.

use tercet::base::Matrix;
use tercet::base::random::Random;
use tercet::passes::Source;
use tercet::samples::Samples;

pub fn memory(rows: &Matrix) -> Source<'_> {
    Source::memory(Samples::row_major(rows.as_slice(), rows.nrows()))
}

/// Laws of unit variance.
#[derive(Clone, Copy, Debug)]
pub enum Noise {
    Uniform,
}

impl Noise {
    pub fn draw(self) -> impl Fn(&mut Random) -> f64 {
        move |random| 12f64.sqrt() * (random.uniform() - 0.5)
    }
}
