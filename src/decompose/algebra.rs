//! The terms of an exact tensor with n ≤ 1.5·d − 1 by linear algebra, where the slices span all d
//! dimensions.
//!
//! For n = d this is Algorithm 1. For n = d + k, the slices S_i are the leading blocks of n × n
//! matrices that commute once divided by one of them, P. The commutator S_i·P⁻¹·S_j − S_j·P⁻¹·S_i
//! then has rank 2k, which gives n, and its range is spanned by the d × k borders of the two. The
//! commutators fix the borders, the borders fix the corner, and the eigenvectors of the extended
//! matrix are the terms. The idea is Koiran's (arXiv:2404.07801); taking each border from many
//! commutators carries it past his n ≤ 4d/3.

use super::diagonalize::eigenvectors;
use super::problem::{Route, Target, Work, side_by_side};
use super::search::fit_lengths;
use crate::base::{Matrix, Result, limits};
use crate::linalg::{Eigen, Svd, inverse, multiply, transposed};

/// The best conditioned of this many random slices becomes the pivot P.
const PIVOT_DRAWS: usize = 4;
/// A fall by this factor among the singular values of a commutator marks its rank.
const RANK_GAP: f64 = 1e-2;
/// The same for the borders. In an even dimension every tensor passes the first test at the
/// highest rank, as the pivot's probe is in every kernel.
const BORDER_GAP: f64 = 0.1;
/// The shift and the steps of the inverse iteration that finds a kernel.
const SHIFT: f64 = 1e-9;
const INVERSE_STEPS: usize = 2;
/// Commutators for each border beyond those that counting dimensions demands, for accuracy.
const SPARE_COMMUTATORS: usize = 2;

/// Terms from algebra alone, at most `most` of them, or `None` where it does not apply.
pub fn terms(target: &Target, most: usize, work: &mut Work) -> Result<Option<(Matrix, Route)>> {
    let dim = target.dim();
    let Some(mut slices) = Slices::new(target, work)? else { return Ok(None) };
    slices.take(2, target, work)?;
    let extra =
        if most == dim || dim < 3 { Some(0) } else { slices.overcompleteness(most - dim)? };
    let found = match extra {
        None => None,
        Some(0) => {
            eigenvectors(slices.slices.first().unwrap_or(&slices.pivot), &slices.pivot, dim)?
                .map(|eigen| (eigen.vectors, Route::Diagonalization))
        }
        Some(extra) => {
            // The kernels must fill the complement of a border, and all share the pivot's probe.
            let needed = (dim - extra - 1).div_ceil(dim - 2 * extra - 1) + 1 + SPARE_COMMUTATORS;
            limits::require_workspace((2 * (needed + 16) * dim * dim) as f64, "the slices")?;
            slices.take(needed, target, work)?;
            slices.extend(extra, work)?.map(|directions| (directions, Route::CommutingExtension))
        }
    };
    let usable = |(directions, _): &(Matrix, Route)| directions.iter().all(|x| x.is_finite());
    let Some((directions, route)) = found.filter(usable) else { return Ok(None) };
    Ok(Some((fit_lengths(target, &directions, work)?, route)))
}

/// An orthonormal basis of the kernel of an antisymmetric matrix, whose other eigenvalues are
/// imaginary, so that a real shift cannot meet them.
fn kernel(mut matrix: Matrix, size: usize, work: &mut Work) -> Option<Matrix> {
    matrix.fill_diagonal(SHIFT * matrix.amax());
    let start = work.random.normal_matrix(matrix.nrows(), size);
    let inverse = inverse(matrix)?;
    Some((0..INVERSE_STEPS).fold(start, |basis, _| multiply(&inverse, &basis).qr().q()))
}

struct Slices {
    pivot: Matrix,
    pivot_inverse: Matrix,
    /// Orthonormal, the pivot's first.
    probes: Matrix,
    slices: Vec<Matrix>,
    /// P⁻¹·S_i.
    divided: Vec<Matrix>,
}

impl Slices {
    fn new(target: &Target, work: &mut Work) -> Result<Option<Self>> {
        let dim = target.dim();
        let draws = work.random.unit_vectors(dim, PIVOT_DRAWS);
        let invertible = |(draw, pivot): (usize, Matrix)| {
            inverse(pivot.clone())
                .map(|inverse| (pivot.norm() * inverse.norm(), draw, pivot, inverse))
        };
        let pivots = target
            .tensor
            .slices(&draws, work.control)?
            .into_iter()
            .enumerate()
            .filter_map(invertible);
        let best = pivots.min_by(|a, b| a.0.total_cmp(&b.0));
        let Some((_, draw, pivot, pivot_inverse)) = best else { return Ok(None) };
        let mut probes = work.random.normal_matrix(dim, dim);
        probes.set_column(0, &draws.column(draw));
        Ok(Some(Self { pivot, pivot_inverse, probes, slices: Vec::new(), divided: Vec::new() }))
    }

    /// Has `count` slices besides the pivot, or as many as there are.
    fn take(&mut self, count: usize, target: &Target, work: &Work) -> Result<()> {
        let new = self.slices.len() + 1..(count + 1).min(target.dim());
        for j in new.clone() {
            let (earlier, mut probe) = self.probes.columns_range_pair_mut(..j, j);
            probe -= &earlier * earlier.tr_mul(&probe);
            probe.normalize_mut();
        }
        let probes = self.probes.columns_range(new).into_owned();
        for slice in target.tensor.slices(&probes, work.control)? {
            self.divided.push(multiply(&self.pivot_inverse, &slice));
            self.slices.push(slice);
        }
        Ok(())
    }

    fn commutator(&self, i: usize, j: usize) -> Matrix {
        let product = multiply(&self.slices[i], &self.divided[j]);
        &product - product.transpose()
    }

    /// Half the rank of a commutator, if that is clear, at most `most`, and within reach.
    fn overcompleteness(&self, most: usize) -> Result<Option<usize>> {
        let values = Svd::new(&self.commutator(0, 1))?.values;
        let size = multiply(&self.slices[0], &self.divided[1]).norm();
        let fall = |extra: usize| {
            let before = if extra == 0 { size } else { values[2 * extra - 1] };
            // The floor keeps the steps within rounding error from counting.
            (values[2 * extra] + 1e-14 * size) / before
        };
        let within_reach = 0..=most.min(values.len() / 2 - 1);
        let steepest = within_reach.min_by(|&a, &b| fall(a).total_cmp(&fall(b)));
        Ok(steepest.filter(|&extra| fall(extra) < RANK_GAP))
    }

    /// A basis of the range of border i: what all commutators with slice i share. `None` if they
    /// share too little.
    fn border_range(&self, i: usize, extra: usize, work: &mut Work) -> Result<Option<Matrix>> {
        let dim = self.pivot.nrows();
        // The zeros make the thin decomposition a full one.
        let mut kernels = vec![Matrix::zeros(dim, extra)];
        for j in (0..self.slices.len()).filter(|&j| j != i) {
            work.control.poll()?;
            let kernel = kernel(self.commutator(i, j), dim - 2 * extra, work);
            let Some(kernel) = kernel.filter(|_| !work.must_stop()) else { return Ok(None) };
            kernels.push(kernel);
        }
        let Ok(svd) = Svd::new(&side_by_side(&kernels.iter().collect::<Vec<_>>())) else {
            return Ok(None);
        };
        let shared = svd.values[dim - extra] < BORDER_GAP * svd.values[dim - extra - 1];
        Ok(shared.then(|| svd.left.remove_columns(0, dim - extra)))
    }

    /// The directions of the terms, from the extension of P⁻¹·S_0 by `extra` rows and columns.
    fn extend(&self, extra: usize, work: &mut Work) -> Result<Option<Matrix>> {
        let dim = self.pivot.nrows();
        let mut ranges = Vec::new();
        for i in 0..3 {
            let Some(range) = self.border_range(i, extra, work)? else { return Ok(None) };
            ranges.push(range);
        }
        // The k × k matrix H of commutator(i, j) = R_j·Hᵀ·R_iᵀ − R_i·H·R_jᵀ.
        let coupling = |i: usize, j: usize| -> Result<Matrix> {
            let dual = Svd::new(&side_by_side(&[&ranges[i], &ranges[j]]))?.pseudo_inverse();
            let both = multiply(&multiply(&dual, &self.commutator(i, j)), transposed(&dual));
            Ok(-both.view((0, extra), (extra, extra)))
        };
        let (first, second) = (coupling(0, 1)?, coupling(0, 2)?);
        let Some(third) = inverse(coupling(1, 2)?) else { return Ok(None) };
        // The inverse of the pivot's corner, in the basis in which border 0 is its range.
        let metric = multiply(&multiply(&second, &third), transposed(&first));
        let Some(corner_of_pivot) = inverse(metric.clone()) else { return Ok(None) };
        let border = &ranges[0];
        let other = multiply(&ranges[1], transposed(&multiply(&corner_of_pivot, &first)));
        let mismatch = multiply(transposed(&self.divided[0]), &other)
            - multiply(transposed(&self.divided[1]), border);
        let Ok(borders) = Svd::new(&side_by_side(&[&other, &-border])) else { return Ok(None) };
        let corners = multiply(&borders.pseudo_inverse(), &mismatch);

        let mut extended = self.divided[0].clone().resize(dim + extra, dim + extra, 0.0);
        extended.view_range_mut(..dim, dim..).copy_from(&multiply(&self.pivot_inverse, border));
        extended.view_range_mut(dim.., ..dim).copy_from(&multiply(&metric, transposed(border)));
        extended.view_range_mut(dim.., dim..).copy_from(&corners.rows(0, extra));
        let leading = |eigen: Eigen| multiply(&self.pivot, &eigen.vectors.remove_rows(dim, extra));
        Ok(Eigen::new(&extended).ok().map(leading))
    }
}
