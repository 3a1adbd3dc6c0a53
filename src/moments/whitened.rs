//! A sample held as planes in its own frame, for searches that read it many times.

use super::Frame;
use crate::base::isa::Isa;
use crate::base::{Control, Error, ErrorKind, Result, limits};
use crate::kernels::{PlaneBuffer, Planes, combine};
use crate::passes::{
    Census, Pass, Sample, Screen, SecondProducts, Source, Sums, TILE_ROWS, Tally, Tile, TileReader,
};

pub struct Whitened {
    pub frame: Frame,
    /// The rows behind the planes, in the same order, without those that the screen set aside.
    pub sample: Sample,
    /// The weights, which sum to 1, then the plane of ones and the coordinates.
    planes: PlaneBuffer,
}

impl Whitened {
    pub fn new(
        sample: Sample,
        screen: Option<&Screen>,
        census: &Census,
        control: &Control,
    ) -> Result<Self> {
        let sample = match screen {
            Some(screen) => screened(&sample, screen, control.isa)?,
            None => sample,
        };
        if sample.rows() == 0 {
            return Err(Error::new(ErrorKind::TooFewRows, "no row has any weight"));
        }
        let pass = Pass::new(sample.units(|column| census.half_range(column)), SecondProducts);
        let summary = Source::memory(sample.view()).run(&pass, control)?;
        let dim = pass.units.columns() as f64;
        limits::require_workspace(8.0 * dim * dim, "whitening")?;
        let frame = Frame::from_products(pass.units, &summary.sums[0])?;
        let (rows, affine) = (sample.rows(), frame.affine());
        let mut planes = PlaneBuffer::new(frame.rank() + 2, rows)?;
        let mut reader = TileReader::new(control.isa, &frame.units, None, rows)?;
        for first in (0..rows).step_by(TILE_ROWS) {
            let block = sample.view().slice(first..rows.min(first + TILE_ROWS));
            let tile = reader.read(block, first, &mut Tally::default())?;
            let ([weights], with_ones) =
                planes.planes_mut(rows).slice(first..first + tile.weights.len()).take();
            weights
                .iter_mut()
                .zip(tile.weights)
                .for_each(|(share, weight)| *share = weight / summary.weight);
            combine(control.isa, tile.with_ones, affine.as_slice(), &[], with_ones);
        }
        Ok(Self { frame, sample, planes })
    }

    pub fn rows(&self) -> usize {
        self.sample.rows()
    }

    pub fn rank(&self) -> usize {
        self.frame.rank()
    }

    /// They sum to 1, and are 0 for the padding.
    pub fn weights(&self) -> &[f64] {
        self.planes.planes(self.rows()).plane(0)
    }

    /// The plane of ones, then the coordinates.
    pub fn with_ones(&self) -> Planes<'_> {
        self.planes.planes(self.rows()).select(1..self.rank() + 2)
    }

    pub fn coordinates(&self) -> Planes<'_> {
        self.planes.planes(self.rows()).select(2..self.rank() + 2)
    }

    pub fn tiles(&self) -> impl Iterator<Item = Tile<'_>> {
        (0..self.rows()).step_by(TILE_ROWS).map(|first_row| {
            let range = first_row..self.weights().len().min(first_row + TILE_ROWS);
            let (with_ones, weights) =
                (self.with_ones().slice(range.clone()), &self.weights()[range]);
            Tile {
                with_ones,
                weights,
                weighted: true,
                rows: TILE_ROWS.min(self.rows() - first_row),
                first_row,
            }
        })
    }

    /// The weighted means of a task over the rows, on this thread. `scratch` has room for a tile
    /// of the task's planes.
    pub fn average(&self, isa: Isa, task: &impl Sums, scratch: &mut PlaneBuffer) -> Vec<f64> {
        let mut sums = vec![task.neutral(); task.count(self.rank())];
        for tile in self.tiles() {
            let planes = scratch.planes_mut(tile.rows).split(task.scratch_planes(self.rank())).0;
            task.add(isa, &tile, planes, &mut sums);
        }
        sums
    }
}

/// The rows that keep some weight under a screen, with that weight.
fn screened(sample: &Sample, screen: &Screen, isa: Isa) -> Result<Sample> {
    let (rows, mut kept) = (sample.rows(), Sample::empty(screen.units.columns()));
    let mut reader = TileReader::new(isa, &screen.units, Some(screen), rows)?;
    for first in (0..rows).step_by(TILE_ROWS) {
        let block = sample.view().slice(first..rows.min(first + TILE_ROWS));
        let tile = reader.read(block, first, &mut Tally::default())?;
        for (row, &weight) in tile.weights.iter().enumerate().filter(|&(_, &weight)| weight > 0.0) {
            kept.push(sample.row(first + row).iter().copied(), weight)?;
        }
    }
    Ok(kept)
}
