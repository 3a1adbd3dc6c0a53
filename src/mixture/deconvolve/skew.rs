//! The paper's own case: noise that has no third moment, without being symmetric.
//!
//! There the phases do not fit and Algorithm 3 is consistent. Under ordinary skew it is far worse
//! than the phase fit, so it is taken only when k terms explain the third cumulant to within
//! sampling error.

use super::chance::chi_square_tail;
use super::equations::inverse_with_ridge;
use super::signal::Signal;
use super::starts::gaussian_score;
use super::study::{Estimate, Reach, Study};
use super::tuning::{
    BIAS_OVER_NOISE, CUMULANT_FREEDOM_SHARE, CUMULANT_ROWS, MOST_CUMULANT_COLUMNS, SAME_DISTANCE,
    TEST_LEVEL, TESTED_OUTSIDE,
};
use crate::base::{Matrix, Options, Result, Vector};
use crate::linalg::{multiply, transposed};
use crate::mixture::third_order::{LEAST_COUNT, decompose_in_span, decouple};
use crate::moments::Cloud;
use crate::tensor::{Tensor, packed_len};

/// Algorithm 3's answer, if it should replace the phase `estimate`, which does not fit.
pub fn skew_free_answer(study: &mut Study, estimate: &Estimate) -> Result<Option<Signal>> {
    let rival = &estimate.signal;
    let (count, rank) = (rival.count(), rival.dim());
    let (control, stage) = (study.rows.control, study.stage.clone());
    let columns = study.rows.source.columns();
    if !(LEAST_COUNT..=rank + 1).contains(&count) || columns > MOST_CUMULANT_COLUMNS {
        return Ok(None);
    }
    let options = Options { seed: study.rows.random.seed(), ..Options::default() };
    let mut answer = None;
    for reach in [Reach::Sample, Reach::All] {
        if study.must_stop() {
            return Ok(None);
        }
        let (mean, cumulant) = study.cumulant(reach)?;
        let terms = decompose_in_span(&cumulant, count, &options, control)?.0;
        let (check, rows) = (Check::new(study, &cumulant, &terms)?, study.size(reach));
        let rival_terms =
            rival.centres.map_with_location(|i, j, x| (x - mean[i]) * rival.weights[j].cbrt());
        let needless = reach == Reach::All
            && rows * check.squared_distance(&rival_terms) < BIAS_OVER_NOISE * check.variance;
        if !check.passes(rows) || needless {
            return Ok(None);
        }
        answer = decouple(&terms)?.map(|(weights, centres)| Signal {
            weights,
            centres: centres.map_with_location(|i, _, x| x + mean[i]),
        });
    }
    let Some(answer) = answer else { return Ok(None) };
    // Five terms explain any cumulant in four dimensions, so other evidence must speak for them.
    let supported = if packed_len(rank) > count * rank {
        true
    } else if estimate.distance_to(&answer) > SAME_DISTANCE {
        study.refine_under_skew(answer.clone())?.distance_to(&answer) < SAME_DISTANCE
    } else {
        let score = |signal| gaussian_score(&stage.rows, signal, control);
        score(&answer)? >= score(rival)?
    };
    Ok(supported.then_some(answer))
}

/// The terms of a cumulant beside its sampling noise, in their span and a few directions outside.
struct Check {
    axes: Matrix,
    /// In those axes.
    terms: Matrix,
    /// The squared norm that the terms leave, and that which they would leave of one row's noise.
    left: f64,
    noise: f64,
    freedom: f64,
    /// The total variance that one row would leave in the terms.
    variance: f64,
}

impl Check {
    fn new(study: &mut Study, cumulant: &Tensor, terms: &Matrix) -> Result<Self> {
        let ((rank, count), control) = (terms.shape(), study.rows.control);
        let dim = rank.min(count - 1 + TESTED_OUTSIDE);
        let mut axes = study.rows.random.normal_matrix(rank, dim);
        axes.columns_mut(0, count - 1).copy_from(&terms.columns(0, count - 1));
        let axes = axes.qr().q();
        let terms = multiply(transposed(&axes), terms);
        let inverse = inverse_with_ridge(&tangent_gram(&terms), 0.0)?;

        let mut residual = cumulant.change_basis(&axes.transpose(), control)?;
        residual.add_terms(-1.0, &terms, control)?;
        let slopes = residual.contract_twice(&terms, control)? * 3.0;
        let slopes = Vector::from_column_slice(slopes.as_slice());
        let left = residual.norm_squared() - slopes.dot(&(&inverse * &slopes));

        let (whole, covariance) =
            row_noise(&study.stage.rows.projected(control.isa, &axes)?, &terms);
        let absorbed = multiply(&inverse, &covariance);
        let freedom = CUMULANT_FREEDOM_SHARE * (packed_len(dim) - count * dim) as f64;
        let (noise, variance) = (whole - absorbed.trace(), absorbed.dot(&inverse));
        Ok(Self { axes, terms, left, noise, freedom, variance })
    }

    fn passes(&self, rows: f64) -> bool {
        let statistic = self.freedom * (rows * self.left / self.noise).max(0.0);
        self.freedom == 0.0 || chi_square_tail(statistic, self.freedom) >= TEST_LEVEL
    }

    /// From each of its terms to the nearest of `others`, which are in the frame.
    fn squared_distance(&self, others: &Matrix) -> f64 {
        let others = multiply(transposed(&self.axes), others);
        let nearest = |j: usize| {
            let gaps =
                others.column_iter().map(|other| (other - self.terms.column(j)).norm_squared());
            gaps.fold(f64::INFINITY, f64::min)
        };
        (0..self.terms.ncols()).map(nearest).sum()
    }
}

/// A whitened row y moves the cumulant by y⊗y⊗y less the three arrangements of y⊗I. This gives the
/// mean square of that, and the second moments of its products with the derivatives of the terms.
fn row_noise(cloud: &Cloud, terms: &Matrix) -> (f64, Matrix) {
    let (dim, stride) = (terms.nrows(), cloud.rows().div_ceil(CUMULANT_ROWS));
    let picked: Vec<usize> = (0..cloud.rows()).step_by(stride).collect();
    let total: f64 = picked.iter().map(|&row| cloud.weights()[row]).sum();
    let (mut slopes, mut whole) = (Matrix::zeros(terms.len(), picked.len()), 0.0);
    for (&row, mut slopes) in picked.iter().zip(slopes.column_iter_mut()) {
        let (y, share) = (cloud.row(row), cloud.weights()[row] / total);
        let square = y.norm_squared();
        whole += share * square * (square * (square - 6.0) + (3 * dim + 6) as f64);
        for (j, term) in terms.column_iter().enumerate() {
            let along = term.dot(&y);
            let slope = &y * (along * along - term.norm_squared()) - term * (2.0 * along);
            slopes.rows_mut(j * dim, dim).copy_from(&(slope * 3.0 * share.sqrt()));
        }
    }
    (whole, multiply(&slopes, transposed(&slopes)))
}

/// The inner products of the derivatives of Σ a_j⊗a_j⊗a_j in the coordinates of the a_j.
fn tangent_gram(terms: &Matrix) -> Matrix {
    let (dim, products) = (terms.nrows(), multiply(transposed(terms), terms));
    Matrix::from_fn(terms.len(), terms.len(), |first, second| {
        let ((j, a), (l, b)) = ((first / dim, first % dim), (second / dim, second % dim));
        let same = if a == b { 3.0 * products[(j, l)] } else { 0.0 };
        products[(j, l)] * (same + 6.0 * terms[(a, l)] * terms[(b, j)])
    })
}
