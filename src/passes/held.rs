//! A task over tiles that are already in memory, as those of a sample are.

use super::{Sums, Tile};
use crate::base::{Control, Result, limits};
use crate::kernels::PlaneBuffer;
use crate::kernels::threads::for_each_chunk;

/// Few, because a sample has few: the threads should finish together.
const CHUNK_TILES: usize = 2;

/// The sums of `task` over `tiles` of this many columns.
pub fn sum_tiles<'a>(
    tiles: impl Iterator<Item = Tile<'a>>,
    columns: usize,
    task: &(impl Sums + Sync),
    control: &Control,
) -> Result<Vec<f64>> {
    let (tiles, isa): (Vec<_>, _) = (tiles.collect(), control.isa);
    let lengths = tiles.iter().map(|tile| tile.weights.len());
    let (longest, rows) = (lengths.clone().max().unwrap_or(0), lengths.sum::<usize>());
    let blank = || limits::filled(task.count(columns), task.neutral());
    let work = |scratch: &mut PlaneBuffer, chunk: usize| {
        let mut part = blank()?;
        for tile in tiles.iter().skip(chunk * CHUNK_TILES).take(CHUNK_TILES) {
            task.add(isa, tile, scratch.planes_mut(tile.rows), &mut part);
        }
        Ok(part)
    };
    let scratch = || PlaneBuffer::new(task.scratch_planes(columns), longest);
    let (chunks, cost) = (tiles.len().div_ceil(CHUNK_TILES), (rows * task.cost(columns)) as f64);
    let mut sums = blank()?;
    for_each_chunk(control, chunks, cost, scratch, work, |part| task.merge(&mut sums, &part))?;
    Ok(sums)
}
