//! Weighted rows with mean 0 and covariance I, held as planes.

use crate::base::isa::Isa;
use crate::base::{Control, Matrix, Result, Vector};
use crate::kernels::{PlaneBuffer, Planes, combine};
use crate::passes::{ClassSums, Expectation, TILE_ROWS, Tile, sum_tiles};

pub struct Cloud {
    /// The weights, then the plane of ones, then the coordinates.
    planes: PlaneBuffer,
    rows: usize,
    rank: usize,
}

impl Cloud {
    pub(super) fn new(planes: PlaneBuffer, rows: usize, rank: usize) -> Self {
        Self { planes, rows, rank }
    }

    pub fn rows(&self) -> usize {
        self.rows
    }

    pub fn rank(&self) -> usize {
        self.rank
    }

    /// They sum to 1, and are 0 for the padding.
    pub fn weights(&self) -> &[f64] {
        self.planes.planes(self.rows).plane(0)
    }

    /// The plane of ones, then the coordinates.
    pub fn with_ones(&self) -> Planes<'_> {
        self.planes.planes(self.rows).select(1..self.rank + 2)
    }

    pub fn coordinates(&self) -> Planes<'_> {
        self.planes.planes(self.rows).select(2..self.rank + 2)
    }

    pub fn row(&self, row: usize) -> Vector {
        Vector::from_fn(self.rank, |i, _| self.coordinates().plane(i)[row])
    }

    /// The rows in the coordinates of the orthonormal columns of `basis`.
    pub fn projected(&self, isa: Isa, basis: &Matrix) -> Result<Self> {
        let mut planes = PlaneBuffer::new(basis.ncols() + 2, self.rows)?;
        let ([weights, ones], coordinates) = planes.planes_mut(self.rows).take();
        weights.copy_from_slice(self.weights());
        ones.copy_from_slice(self.with_ones().plane(0));
        combine(isa, self.coordinates(), basis.as_slice(), &[], coordinates);
        Ok(Self::new(planes, self.rows, basis.ncols()))
    }

    pub fn tiles(&self) -> impl Iterator<Item = Tile<'_>> {
        (0..self.rows).step_by(TILE_ROWS).map(|first_row| {
            let range = first_row..self.weights().len().min(first_row + TILE_ROWS);
            let (with_ones, weights) =
                (self.with_ones().slice(range.clone()), &self.weights()[range]);
            Tile {
                with_ones,
                weights,
                weighted: true,
                rows: TILE_ROWS.min(self.rows - first_row),
                first_row,
            }
        })
    }

    /// The weighted means of an E step with these `logits`, which are functions of (1, z).
    pub fn expect(&self, logits: Matrix, control: &Control) -> Result<ClassSums> {
        let sums = sum_tiles(self.tiles(), self.rank, &Expectation { logits }, control)?;
        Ok(ClassSums::new(self.rank, sums))
    }
}
