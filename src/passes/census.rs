//! The first pass of a fit: it checks every row, counts them and finds their extent.

use serde::{Deserialize, Serialize};

use super::{Pass, Screen, Source, Sums, Tile};
use crate::base::isa::Isa;
use crate::base::{Control, Result};
use crate::kernels::{PlanesMut, extent};
use crate::samples::Units;

/// All but `rows` concerns the rows that have weight.
#[derive(Clone, Debug)]
pub struct Census {
    pub rows: usize,
    pub used_rows: usize,
    pub weight: f64,
    pub least: Vec<f64>,
    pub greatest: Vec<f64>,
}

impl Census {
    pub fn take(source: &mut Source, control: &Control) -> Result<Self> {
        Self::take_screened(source, None, control)
    }

    /// Of the rows that a screen leaves.
    pub fn take_screened(
        source: &mut Source,
        screen: Option<Screen>,
        control: &Control,
    ) -> Result<Self> {
        let pass = Pass::new(Units::plain(source.checked_columns()?), Extremes).screened(screen);
        let summary = source.run(&pass, control)?;
        let ends = summary.sums[0].as_chunks().0;
        Ok(Self {
            rows: summary.rows,
            used_rows: summary.used_rows,
            weight: summary.weight,
            least: ends.iter().map(|&[negated, _]| -negated).collect(),
            greatest: ends.iter().map(|&[_, greatest]| greatest).collect(),
        })
    }

    /// The rows that the data are worth. Weights that were scaled to a small total still leave
    /// each row its say.
    pub fn size(&self) -> f64 {
        self.weight.max(self.used_rows as f64)
    }

    /// Half the range of a column, which cannot overflow.
    pub fn half_range(&self, column: usize) -> f64 {
        0.5 * self.greatest[column] - 0.5 * self.least[column]
    }
}

/// For each column, the greatest of −y and of y.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Extremes;

impl Sums for Extremes {
    fn count(&self, columns: usize) -> usize {
        2 * columns
    }

    fn scratch_planes(&self, _: usize) -> usize {
        1
    }

    fn add(&self, isa: Isa, tile: &Tile, scratch: PlanesMut, sums: &mut [f64]) {
        let used = scratch.into_plane(0);
        let has_unused = tile.weighted && extent(isa, &tile.weights[..tile.rows]).0 == 0.0;
        for (column, ends) in sums.chunks_mut(2).enumerate() {
            let mut values = &tile.columns().plane(column)[..tile.rows];
            if has_unused {
                let kept = values.iter().zip(tile.weights).filter(|&(_, &weight)| weight > 0.0);
                let count = kept.zip(&mut *used).map(|((&y, _), used)| *used = y).count();
                values = &used[..count];
            }
            let (least, greatest) = extent(isa, values);
            self.merge(ends, &[-least, greatest]);
        }
    }

    fn neutral(&self) -> f64 {
        f64::NEG_INFINITY
    }

    fn merge(&self, sums: &mut [f64], later: &[f64]) {
        sums.iter_mut().zip(later).for_each(|(end, &later)| *end = end.max(later));
    }
}
