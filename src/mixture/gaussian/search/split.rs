//! Adding classes: the most promising ones are cut by a plane, and the worst-explained rows are cut
//! off from theirs.

use super::groups::Groups;
use super::pursuit::{pursue, shapes};
use crate::base::isa::Isa;
use crate::base::random::Random;
use crate::base::{Control, Matrix, Result, Vector};
use crate::kernels::{PlaneBuffer, PlanesMut, add_dots, add_squares, combine};
use crate::mixture::gaussian::classes::Classes;
use crate::moments::Cloud;
use crate::passes::TILE_ROWS;

/// A class that hides two is far wider than the others, so few steps find its direction.
const POWER_STEPS: usize = 8;
/// The pooled directions that each class is tried along.
const POOLED_DIRECTIONS: usize = 2;

/// What to add.
#[derive(Clone, Copy)]
pub struct Widening {
    pub splits: usize,
    /// Classes on the rows that are farthest out.
    pub seeds: usize,
    /// The deviation of the logarithm of a random factor on each promise.
    pub whim: f64,
}

/// The residuals u of `class` with `normal·u > threshold` leave it.
struct Cut {
    class: usize,
    normal: Vector,
    threshold: f64,
    promise: f64,
}

/// The directions and steps of the pursuit. A wanderer in many dimensions takes longer to hit.
pub fn pursuit_effort(rank: usize) -> (usize, usize) {
    (rank.min(4 + rank / 6).min(12), if rank == 1 { 0 } else { (3 + rank / 3).min(20) })
}

pub fn widen(
    cloud: &Cloud,
    classes: &Classes,
    widening: Widening,
    control: &Control,
    random: &mut Random,
) -> Result<Classes> {
    let isa = control.isa;
    let groups = Groups::new(cloud, classes, isa, random)?;
    let mut cuts = best_of(seed_cuts(&groups, isa), widening.seeds, widening.whim, random);
    let splits = split_cuts(&groups, control, random)?;
    cuts.extend(best_of(splits, widening.splits, widening.whim, random));
    apply(&groups, &cuts, cloud.rows(), isa)
}

fn best_of(mut cuts: Vec<Cut>, count: usize, whim: f64, random: &mut Random) -> Vec<Cut> {
    cuts.iter_mut().for_each(|cut| cut.promise *= (whim * random.normal()).exp());
    cuts.sort_by(|a, b| b.promise.total_cmp(&a.promise));
    cuts.truncate(count);
    cuts
}

/// The best cut of each class: across its widest direction, or one that is two-peaked in all.
fn split_cuts(groups: &Groups, control: &Control, random: &mut Random) -> Result<Vec<Cut>> {
    let (tries, steps) = pursuit_effort(groups.rank());
    let pooled = pursue(groups, tries, steps, random, control)?;
    let mut directions =
        pooled.columns(0, tries.min(POOLED_DIRECTIONS)).into_owned().insert_column(0, 0.0);
    let mut cuts = Vec::new();
    for class in 0..groups.count() {
        let (_, covariance) = groups.covariance(class, control)?;
        let mut widest = Vector::from_fn(groups.rank(), |_, _| random.normal());
        for _ in 0..POWER_STEPS {
            widest = &covariance * &widest - &widest * 0.25;
            widest.try_normalize_mut(0.0);
        }
        directions.set_column(0, &widest);
        let shapes = shapes(groups.tiles(class..class + 1), &directions, control)?;
        let best = shapes.iter().enumerate().max_by(|a, b| a.1.promise().total_cmp(&b.1.promise()));
        cuts.extend(best.filter(|_| groups.sizes[class] > 1).map(|(index, shape)| Cut {
            class,
            normal: directions.column(index).into_owned(),
            threshold: shape.middle(),
            promise: shape.promise() + 1e-9 * shape.weight,
        }));
    }
    Ok(cuts)
}

/// For each class, the cut around its farthest row.
fn seed_cuts(groups: &Groups, isa: Isa) -> Vec<Cut> {
    let mut lengths = [0.0; TILE_ROWS];
    let mut farthest = |class: usize| {
        let mut cut: Option<Cut> = None;
        for tile in groups.tiles(class..class + 1) {
            lengths[..tile.rows].fill(0.0);
            add_squares(isa, tile.columns(), &mut lengths);
            let (row, &length) =
                lengths[..tile.rows].iter().enumerate().max_by(|a, b| a.1.total_cmp(b.1))?;
            if cut.as_ref().is_none_or(|cut| length > cut.promise) {
                let normal = Vector::from_fn(groups.rank(), |i, _| tile.columns().plane(i)[row]);
                // Its own noise is part of its distance, and is not shared by its companions.
                let threshold = (0.5 * (length - groups.rank() as f64))
                    .max(2.5 * length.sqrt())
                    .min(0.9 * length);
                cut = Some(Cut { class, normal, threshold, promise: length });
            }
        }
        cut
    };
    (0..groups.count()).filter(|&class| groups.sizes[class] > 1).filter_map(&mut farthest).collect()
}

/// The sums of the parts. The classes keep their places, and the parts that are cut off follow.
fn apply(groups: &Groups, cuts: &[Cut], rows: usize, isa: Isa) -> Result<Classes> {
    let size = groups.rank() + 1;
    let mut scratch = PlaneBuffer::new(3, rows.min(TILE_ROWS))?;
    let (mut kept, mut added) = (Vec::new(), Vec::new());
    for class in 0..groups.count() {
        let own: Vec<&Cut> = cuts.iter().filter(|cut| cut.class == class).collect();
        let mut sums = Matrix::zeros(size, own.len() + 1);
        for tile in groups.tiles(class..class + 1) {
            let (mut left, mut parts) =
                scratch.planes_mut(tile.rows).split(own.len() + 1).0.split(1);
            left.plane(0).copy_from_slice(tile.weights);
            for (index, cut) in own.iter().enumerate() {
                let part = PlanesMut::single(parts.plane(index));
                combine(isa, tile.columns(), cut.normal.as_slice(), &[-cut.threshold], part);
                for (part, left) in parts.plane(index).iter_mut().zip(left.plane(0)) {
                    *part = if *part > 0.0 { *left } else { 0.0 };
                    *left -= *part;
                }
            }
            let shares = scratch.planes(tile.rows).select(0..own.len() + 1);
            add_dots(isa, shares, tile.with_ones, sums.as_mut_slice(), size);
        }
        let sums = groups.in_frame(class, sums);
        let mut parts = sums.as_slice().chunks(size).filter(|part| part[0] > 0.0);
        kept.extend(parts.next().into_iter().flatten());
        added.extend(parts.flatten());
    }
    kept.append(&mut added);
    Ok(Classes(Matrix::from_vec(size, kept.len() / size, kept)))
}
