//! Fisher's discriminant axes: the directions in which the means spread most, relative to the
//! noise. The posteriors of the components depend on a row only through these.

use super::{Mixture, Whitening};
use crate::base::{Matrix, Result, Vector};
use crate::linalg::{Svd, multiply};

/// A row x has the coordinates directionsᵀ·(x − centre), in which the noise is standard.
#[derive(Clone, Debug, PartialEq)]
pub struct Discriminant {
    /// The weighted average of the means.
    pub centre: Vector,
    /// One column for each axis. The mean that lies farthest along an axis is on its positive side.
    pub directions: Matrix,
    /// The deviation of the means along each axis, in noise deviations, falling.
    pub separations: Vector,
}

impl Mixture {
    pub fn discriminant_dim(&self) -> usize {
        self.rank().min(self.count() - 1)
    }

    pub fn discriminant(&self) -> Result<Discriminant> {
        let (rotation, separations) = self.discriminant_rotation()?;
        let Whitening { units, axes, .. } = self.whitening();
        let directions = multiply(axes, &rotation).map_with_location(|i, _, x| x * units.scale[i]);
        Ok(Discriminant { centre: self.centre(), directions, separations })
    }

    /// The weights of the components among themselves.
    pub(super) fn shares(&self) -> Vector {
        self.weights() / self.weights().sum()
    }

    fn centre(&self) -> Vector {
        let shift = Vector::from_row_slice(&self.whitening().units.shift);
        self.means().map_with_location(|i, _, mean| mean - shift[i]) * self.shares() + shift
    }

    /// The axes as orthonormal columns in the whitened coordinates, and the separations.
    pub(super) fn discriminant_rotation(&self) -> Result<(Matrix, Vector)> {
        let axes = self.discriminant_dim();
        if axes == 0 {
            return Ok((Matrix::zeros(self.rank(), 0), Vector::zeros(0)));
        }
        self.require_workspace()?;
        let (shares, means) = (self.shares(), &self.scoring.centres);
        let centre = means * &shares;
        let offsets = means.map_with_location(|i, _, mean| mean - centre[i]);
        let spread = Svd::new(&offsets.map_with_location(|_, j, x| x * shares[j].sqrt()))?;
        let mut rotation = spread.left.columns(0, axes).into_owned();
        for mut axis in rotation.column_iter_mut() {
            let along = offsets.tr_mul(&axis);
            if along[along.iamax()] < 0.0 {
                axis.neg_mut();
            }
        }
        Ok((rotation, spread.values.rows(0, axes).into_owned()))
    }
}
