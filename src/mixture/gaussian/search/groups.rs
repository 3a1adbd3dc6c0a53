//! The rows of a sample sorted by class, as residuals in noise deviations.
//!
//! Each row's class is drawn from its posterior. If the model is right, the residuals of every
//! class are then standard normal, however much the classes overlap.

use std::ops::Range;

use crate::base::isa::Isa;
use crate::base::random::Random;
use crate::base::{Control, Matrix, Result, limits};
use crate::kernels::{PlaneBuffer, Planes, combine, padded, vectorised};
use crate::mixture::gaussian::classes::{Classes, inverse_lower};
use crate::moments::Cloud;
use crate::passes::{Expectation, SecondProducts, TILE_ROWS, Tile, sum_tiles};

pub struct Groups {
    /// The weights, the ones and the residuals. Each class is padded to whole vectors.
    planes: PlaneBuffer,
    starts: Vec<usize>,
    /// The rows of each class.
    pub sizes: Vec<usize>,
    /// Takes (1, residual) of class j to (1, z), but for its first column, which is (1, μ_j).
    root: Matrix,
    means: Matrix,
}

/// A class for each row, drawn from the posterior that `logits` give it.
pub fn draw_labels(
    cloud: &Cloud,
    logits: Matrix,
    isa: Isa,
    random: &mut Random,
) -> Result<Vec<u32>> {
    let (count, task) = (logits.ncols(), Expectation { logits });
    let mut scratch = PlaneBuffer::new(count + 2, cloud.rows().min(TILE_ROWS))?;
    let mut labels = limits::reserved(cloud.rows())?;
    for tile in cloud.tiles() {
        task.posteriors(isa, &tile, &[], scratch.planes_mut(tile.rows));
        let (mut posteriors, rest) = scratch.planes_mut(tile.rows).split(count);
        let ([left, label], _) = rest.take();
        left.fill_with(|| random.uniform());
        label.fill(0.0);
        vectorised(
            isa,
            #[inline(always)]
            || {
                for j in 0..count - 1 {
                    for ((left, label), posterior) in
                        left.iter_mut().zip(&mut *label).zip(posteriors.plane(j))
                    {
                        *left -= *posterior;
                        *label += if *left >= 0.0 { 1.0 } else { 0.0 };
                    }
                }
            },
        );
        labels.extend(label[..tile.rows].iter().map(|&label| label as u32));
    }
    Ok(labels)
}

impl Groups {
    pub fn new(cloud: &Cloud, classes: &Classes, isa: Isa, random: &mut Random) -> Result<Self> {
        let (rank, mut places) =
            (cloud.rank(), draw_labels(cloud, classes.natural().logits, isa, random)?);
        let (mut sizes, mut starts) = (vec![0; classes.count()], vec![0]);
        places.iter().for_each(|&label| sizes[label as usize] += 1);
        sizes.iter().for_each(|&size| starts.push(starts[starts.len() - 1] + padded(size)));
        let (mut next, rows) = (starts.clone(), starts[classes.count()]);
        for place in &mut places {
            next[*place as usize] += 1;
            *place = next[*place as usize] as u32 - 1;
        }
        let mut planes = PlaneBuffer::new(rank + 2, rows)?;
        let mut sorted = planes.planes_mut(rows);
        for plane in 0..rank + 2 {
            let from =
                if plane == 0 { cloud.weights() } else { cloud.with_ones().plane(plane - 1) };
            let to = sorted.plane(plane);
            places.iter().zip(from).for_each(|(&place, &value)| to[place as usize] = value);
        }
        let (root, means) = (classes.covariance_root(), classes.means());
        let unmixing = inverse_lower(&root);
        let (centres, mut affine) = (&unmixing * &means, unmixing.transpose().insert_row(0, 0.0));
        let mut scratch = PlaneBuffer::new(rank, rows.min(TILE_ROWS))?;
        for class in 0..classes.count() {
            affine.set_row(0, &-centres.column(class).transpose());
            for range in tile_ranges(starts[class]..starts[class + 1]) {
                let (_, with_ones) = sorted.as_mut().slice(range.clone()).split(1);
                combine(
                    isa,
                    with_ones.as_ref(),
                    affine.as_slice(),
                    &[],
                    scratch.planes_mut(range.len()),
                );
                let (_, mut residuals) = with_ones.split(1);
                (0..rank).for_each(|i| {
                    residuals.plane(i).copy_from_slice(scratch.planes(range.len()).plane(i))
                });
            }
        }
        Ok(Self { planes, starts, sizes, root, means })
    }

    pub fn count(&self) -> usize {
        self.sizes.len()
    }

    pub fn rank(&self) -> usize {
        self.root.nrows()
    }

    /// The rows of some classes.
    pub fn tiles(&self, classes: Range<usize>) -> impl Iterator<Item = Tile<'_>> {
        let planes: Planes = self.planes.planes(self.starts[self.count()]);
        tile_ranges(self.starts[classes.start]..self.starts[classes.end]).map(move |range| {
            let (first_row, planes) = (range.start, planes.slice(range));
            let (weights, with_ones) = (planes.plane(0), planes.select(1..planes.count()));
            Tile { with_ones, weights, weighted: true, rows: weights.len(), first_row }
        })
    }

    /// The weight of a class and the covariance of its residuals.
    pub fn covariance(&self, class: usize, control: &Control) -> Result<(f64, Matrix)> {
        let tiles = self.tiles(class..class + 1);
        let mut sums = sum_tiles(tiles, self.rank(), &SecondProducts, control)?;
        sums[0] = sums[0].max(f64::MIN_POSITIVE);
        Ok((sums[0], SecondProducts::centred(&sums).1))
    }

    /// Sums of (1, residual) over parts of a class, as sums of (1, z).
    pub fn in_frame(&self, class: usize, mut sums: Matrix) -> Matrix {
        let moved = &self.root * sums.rows(1, self.rank()) + self.means.column(class) * sums.row(0);
        sums.rows_mut(1, self.rank()).copy_from(&moved);
        sums
    }
}

fn tile_ranges(rows: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    rows.clone().step_by(TILE_ROWS).map(move |first| first..rows.end.min(first + TILE_ROWS))
}
