//! A sample held as planes in its own frame, for searches that read it many times.

use std::ops::Deref;

use super::{Cloud, Frame};
use crate::base::isa::Isa;
use crate::base::{Control, Error, ErrorKind, Result, limits};
use crate::kernels::{PlaneBuffer, combine};
use crate::passes::{
    Census, Pass, Sample, Screen, SecondProducts, Source, TILE_ROWS, Tally, TileReader,
};

pub struct Whitened {
    pub frame: Frame,
    /// The rows behind the planes, in the same order, without those that the screen set aside.
    pub sample: Sample,
    cloud: Cloud,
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
        Ok(Self { cloud: Cloud::new(planes, rows, frame.rank()), frame, sample })
    }
}

impl Deref for Whitened {
    type Target = Cloud;

    fn deref(&self) -> &Cloud {
        &self.cloud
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
