//! Telling a collapsed covariance from centres that are merely very far apart.
//!
//! Classes that follow the levels of a discrete column have no variance along it, and an unbounded
//! likelihood. The covariance from the total scatter cannot show the difference; the rows can.

use super::groups::draw_labels;
use crate::base::isa::Isa;
use crate::base::random::Random;
use crate::base::{Matrix, Result};
use crate::mixture::gaussian::climb::Summit;
use crate::mixture::gaussian::tuning::{COLLAPSED_VARIANCE, SHARP, SUSPECT_SHARP};
use crate::moments::Cloud;

/// Bounds nalgebra's eigenvalue iteration, for each dimension.
const SWEEPS: usize = 100;

/// If the fit has collapsed, an orthonormal basis of the directions that still have noise.
pub fn remaining_directions(
    cloud: &Cloud,
    summit: &Summit,
    isa: Isa,
    random: &mut Random,
) -> Result<Option<Matrix>> {
    let eigen = |matrix: Matrix| matrix.try_symmetric_eigen(f64::EPSILON, SWEEPS * cloud.rank());
    let Some(spectrum) =
        (summit.sharpness > SUSPECT_SHARP).then(|| eigen(summit.classes.covariance())).flatten()
    else {
        return Ok(None);
    };
    let (thin, wide): (Vec<usize>, Vec<usize>) =
        (0..cloud.rank()).partition(|&i| spectrum.eigenvalues[i] * SHARP < 1.0);
    if thin.is_empty() {
        return Ok(None);
    }
    let along = cloud.projected(isa, &spectrum.eigenvectors.select_columns(&thin))?;
    // Differences from one member of each class are exact where the class is constant.
    let mut members = vec![None; summit.classes.count()];
    let mut scatter = Matrix::zeros(thin.len(), thin.len());
    for (row, label) in
        draw_labels(cloud, summit.classes.natural().logits, isa, random)?.into_iter().enumerate()
    {
        let gap = along.row(row) - &*members[label as usize].get_or_insert_with(|| along.row(row));
        scatter.ger(along.weights()[row], &gap, &gap, 1.0);
    }
    let floor = COLLAPSED_VARIANCE + 8.0 * f64::EPSILON * scatter.trace();
    let collapsed = eigen(scatter).is_none_or(|spectrum| spectrum.eigenvalues.min() < floor);
    Ok(collapsed.then(|| spectrum.eigenvectors.select_columns(&wide)))
}
