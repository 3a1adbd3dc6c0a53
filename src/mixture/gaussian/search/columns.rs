//! What the caller's own columns suggest.
//!
//! Whitening makes every direction alike, and with many dimensions and few rows a split is then very
//! hard to find. Yet noise is often nearly independent between columns, which makes the split a
//! leading principal axis, or it lies along a single column. Starts use these hints; the likelihood
//! alone judges the outcome.

use super::pursuit::shapes;
use crate::base::random::Random;
use crate::base::{Control, Matrix, Result, Vector};
use crate::linalg::{Svd, multiply, transposed};
use crate::moments::{Cloud, Frame};

/// Axes that stand out from the noise emerge in a few steps, and the others do not matter.
const POWER_STEPS: usize = 6;
/// Hints nearer than this to the span of the others add nothing.
const LEAST_NOVELTY: f64 = 1e-3;

#[derive(Clone)]
pub struct Columns {
    /// Column j is the caller's column j, standardised, as a function of z.
    directions: Matrix,
    /// Their deviations in the caller's units, over the largest.
    sizes: Vector,
    /// The metric of the standardised columns.
    pub metric: Matrix,
}

impl Columns {
    pub fn new(frame: &Frame) -> Self {
        let deviations = frame.deviations();
        let standardised = |i: usize, _, c: f64| c / deviations[i].max(f64::MIN_POSITIVE);
        let sizes =
            deviations.map_with_location(|i, _, deviation| deviation / frame.units.scale[i]);
        let largest = sizes.max().max(f64::MIN_POSITIVE);
        Self::from_parts(
            frame.colouring.map_with_location(standardised).transpose(),
            sizes / largest,
        )
    }

    fn from_parts(directions: Matrix, sizes: Vector) -> Self {
        Self { metric: multiply(&directions, transposed(&directions)), directions, sizes }
    }

    /// For a cloud that was projected on `basis`.
    pub fn projected(&self, basis: &Matrix) -> Self {
        Self::from_parts(multiply(transposed(basis), &self.directions), self.sizes.clone())
    }

    /// An orthonormal basis of `each` principal axes of the standardised columns, as many of the
    /// columns as they are, and as many of the most two-peaked columns.
    pub fn prominent(
        &self,
        cloud: &Cloud,
        each: usize,
        control: &Control,
        random: &mut Random,
    ) -> Result<Matrix> {
        let mut hints = Matrix::zeros(cloud.rank(), 3 * each);
        let raw = self.directions.map_with_location(|_, j, entry| entry * self.sizes[j]);
        for (index, directions) in [&self.directions, &raw].into_iter().enumerate() {
            let mut axes = random.normal_matrix(cloud.rank(), each);
            for _ in 0..POWER_STEPS {
                axes = multiply(directions, &multiply(transposed(directions), &axes)).qr().q();
            }
            hints.columns_mut(index * each, each).copy_from(&axes);
        }
        let shapes = shapes(cloud.tiles(), &self.directions, control)?;
        let mut order: Vec<usize> = (0..shapes.len()).collect();
        order.sort_by(|&a, &b| shapes[b].promise().total_cmp(&shapes[a].promise()));
        hints
            .columns_mut(2 * each, each)
            .copy_from(&self.directions.select_columns(&order[..each]));
        let svd = Svd::new(&hints)?;
        Ok(svd.left.columns(0, svd.rank(LEAST_NOVELTY)).into_owned())
    }
}
