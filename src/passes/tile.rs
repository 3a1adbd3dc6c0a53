//! A block of rows that fits in the cache, checked, in the units of the pass, and screened.

use super::{Screen, Tally};
use crate::base::Result;
use crate::base::isa::Isa;
use crate::kernels::{LANES, PlaneBuffer, Planes, PlanesMut, extent};
use crate::samples::{Samples, Units};

/// Long enough to hide the horizontal sums of the dot products, short enough for the second cache.
pub const TILE_ROWS: usize = 512;

/// Rows that do not count (padding, no weight, set aside) are zero in every plane.
#[derive(Clone, Copy)]
pub struct Tile<'a> {
    /// A plane that is 1 for each row, then the columns.
    pub with_ones: Planes<'a>,
    /// One for each row, padding included.
    pub weights: &'a [f64],
    /// Whether a weight may differ from the plane of ones.
    pub weighted: bool,
    /// The rows before the padding.
    pub rows: usize,
    /// The number of the first row in its source.
    pub first_row: usize,
}

impl<'a> Tile<'a> {
    pub fn dim(&self) -> usize {
        self.with_ones.count() - 1
    }

    pub fn columns(&self) -> Planes<'a> {
        self.with_ones.select(1..self.with_ones.count())
    }

    /// The total weight, and the rows that have some.
    pub fn totals(&self) -> (f64, usize) {
        if !self.weighted {
            return (self.rows as f64, self.rows);
        }
        let mut sums = [0.0; LANES];
        for run in self.weights.chunks_exact(LANES) {
            sums.iter_mut().zip(run).for_each(|(sum, weight)| *sum += weight);
        }
        (sums.iter().sum(), self.weights.iter().filter(|&&weight| weight > 0.0).count())
    }
}

/// Owns the memory that tiles are read into.
pub struct TileReader<'a> {
    isa: Isa,
    units: &'a Units,
    /// The weights, the ones, and the columns.
    planes: PlaneBuffer,
    screen: Option<(&'a Screen, PlaneBuffer)>,
}

impl<'a> TileReader<'a> {
    pub fn new(
        isa: Isa,
        units: &'a Units,
        screen: Option<&'a Screen>,
        rows: usize,
    ) -> Result<Self> {
        let rows = rows.min(TILE_ROWS);
        let equip =
            |screen: &'a Screen| Ok((screen, PlaneBuffer::new(screen.scratch_planes(), rows)?));
        let planes = PlaneBuffer::new(units.columns() + 2, rows)?;
        Ok(Self { isa, units, planes, screen: screen.map(equip).transpose()? })
    }

    /// Reads at most [`TILE_ROWS`] rows, which follow `first_row` others in their source.
    pub fn read(
        &mut self,
        samples: Samples,
        first_row: usize,
        tally: &mut Tally,
    ) -> Result<Tile<'_>> {
        let (isa, rows) = (self.isa, samples.rows());
        let (weights, mut with_ones) = self.planes.planes_mut(rows).split(1);
        let weights = weights.into_plane(0);
        let mut weighted = samples.is_weighted();
        let load = |units: &Units, with_ones: &mut PlanesMut| {
            let finite =
                samples.load(isa, &units.shift, &units.scale, with_ones.as_mut().split(1).1);
            if finite {
                Ok(())
            } else {
                samples.check_finite().map_err(|e| e.after_rows(first_row))
            }
        };
        for ones in [with_ones.plane(0), &mut *weights] {
            ones[..rows].fill(1.0);
            ones[rows..].fill(0.0);
        }
        if weighted {
            samples.checked_weight().map_err(|e| e.after_rows(first_row))?;
            (0..rows).zip(&mut *weights).for_each(|(row, weight)| *weight = samples.weight(row));
        }
        match &mut self.screen {
            None => load(self.units, &mut with_ones)?,
            Some((screen, scratch)) => {
                load(&screen.units, &mut with_ones)?;
                let scratch = scratch.planes_mut(rows);
                weighted |= screen.apply(isa, samples, with_ones.as_ref(), scratch, weights, tally);
                if screen.units != *self.units {
                    load(self.units, &mut with_ones)?;
                }
            }
        }
        if weighted && extent(isa, &weights[..rows]).0 == 0.0 {
            // Such a row may be so large that its powers overflow, and 0 · ∞ is NaN.
            for row in (0..rows).filter(|&row| weights[row] == 0.0) {
                (0..with_ones.count()).for_each(|plane| with_ones.plane(plane)[row] = 0.0);
            }
        }
        let planes = self.planes.planes(rows);
        let (weights, with_ones) = (planes.plane(0), planes.select(1..planes.count()));
        Ok(Tile { with_ones, weights, weighted, rows, first_row })
    }
}
