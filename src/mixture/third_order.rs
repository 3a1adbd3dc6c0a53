//! Algorithms 3 and 4 of the paper: a mixture from its first three moments.
//!
//! If the noise has no third moment, the third cumulant of X is Σ w_j·μ_j⊗μ_j⊗μ_j, with the centres
//! measured from the mean. Its terms a_j = w_j^⅓·μ_j satisfy Σ w_j^⅔·a_j = 0, so their null vector
//! gives the weights, and those the centres. The noise has the covariance that the centres leave.
//!
//! The k terms span k − 1 dimensions, and are unique for 5 ≤ k ≤ d + 1 affinely independent centres.

use super::model::Mixture;
use crate::base::random::Random;
use crate::base::{Control, Error, ErrorKind, Matrix, Method, Options, Result, Vector, limits};
use crate::decompose::{Decomposition, decompose_within, quick_terms};
use crate::linalg::{Cholesky, SymmetricEigen, multiply, multiply_into, transposed};
use crate::moments::{Frame, Moments};
use crate::passes::Source;
use crate::tensor::Tensor;

/// With fewer terms, a tensor that they span with one relation has other decompositions.
pub const LEAST_COUNT: usize = 5;
/// Each sweep of the span removes most of the noise that the other directions add.
const SPAN_SWEEPS: usize = 2;
/// The squared norm of a whitened term, times the rows, for each dimension. The best term of a
/// cumulant that is only Gaussian sampling noise reaches about 16.
const LEAST_TERM: f64 = 40.0;
/// In a start, a weight that the null vector puts near zero would throw its centre far away.
const LEAST_START_SHARE: f64 = 0.01;

/// Algorithm 3. A `count` of 0 takes one more than the dimensions in which the rows are skewed.
pub fn deconvolve_moments(moments: &Moments, count: usize, options: &Options) -> Result<Mixture> {
    estimate(moments, count, options, &Control::new(options))
}

/// Algorithm 4. It adds the covariance to Algorithm 3, and every [`Mixture`] holds that.
pub fn fit_gaussian_moments(moments: &Moments, count: usize, options: &Options) -> Result<Mixture> {
    deconvolve_moments(moments, count, options).map(as_gaussian)
}

/// Marks the result of Algorithm 3 as that of Algorithm 4.
pub fn as_gaussian(mut mixture: Mixture) -> Mixture {
    mixture.diagnostics_mut().set("job", "gaussian");
    mixture
}

/// Algorithms 3 and 4 on the rows of `source`, which are read once.
pub fn from_rows(source: &mut Source, count: usize, options: &Options) -> Result<Mixture> {
    let (control, columns) = (Control::new(options), source.checked_columns()?);
    if count != 0 {
        check_count(count, columns)?;
    }
    let mut moments = Moments::new(columns)?;
    moments.add(source, options)?;
    estimate(&moments, count, options, &control)
}

fn estimate(
    moments: &Moments,
    count: usize,
    options: &Options,
    control: &Control,
) -> Result<Mixture> {
    if options.start.is_some() {
        let cause = "Algorithms 3 and 4 take no warm start";
        return Err(Error::new(ErrorKind::InvalidOption, cause));
    }
    let (rows, sums) = (moments.rows(), moments.sums());
    let needed = moments.dim() + count.max(LEAST_COUNT);
    check_count(if count == 0 { LEAST_COUNT } else { count }, moments.dim())?;
    if rows < needed as f64 {
        let cause = format!("three moments need at least {needed} rows here, but there are {rows}");
        return Err(Error::new(ErrorKind::TooFewRows, cause));
    }
    control.report(0.3, "decomposing")?;
    limits::require_workspace(4.0 * sums.third.packed().len() as f64, "Algorithm 3")?;
    let frame = Frame::new(sums.units.clone(), sums.mean.clone(), &(&sums.second / rows))?;
    check_count(count.max(LEAST_COUNT), frame.rank())?;
    let cumulant = cumulant_along(moments, &frame.whitening, control)?;
    let count = if count == 0 { skewed_dimensions(&cumulant, rows, control)? + 1 } else { count };
    check_count(count, frame.rank())?;

    let (terms, decomposition) = match options.method {
        Method::Auto => decompose_in_span(&cumulant, count, options, control)?,
        Method::Paper => published_terms(moments, &frame, count, options, control)?,
    };
    let weakest = terms.column_iter().map(|term| term.norm_squared()).fold(f64::INFINITY, f64::min);
    if rows * weakest.powi(3) < LEAST_TERM * frame.rank() as f64 {
        return Err(refusal(&format!(
            "the third cumulant does not hold {count} terms that stand out from sampling noise"
        )));
    }
    let (weights, centres) = decouple(&terms)?.ok_or_else(|| {
        refusal("the terms of the third cumulant have a null vector of mixed signs")
    })?;
    let mut covariance = Matrix::identity(frame.rank(), frame.rank());
    let weighted = centres.map_with_location(|_, j, x| x * weights[j]);
    multiply_into(&mut covariance, -1.0, &weighted, transposed(&centres));
    if Cholesky::new(covariance.clone()).is_none() {
        return Err(refusal("the centres leave a noise covariance that is indefinite"));
    }

    let (means, covariance) = (frame.restore(&centres), frame.restore_covariance(&covariance));
    let mut mixture = Mixture::new(weights, means, covariance)?.sorted();
    let (diagnostics, found) = (mixture.diagnostics_mut(), decomposition.diagnostics());
    diagnostics.set("job", "deconvolution");
    diagnostics.set("method", found.text("method")?);
    diagnostics.set("route", "third_order");
    diagnostics.set("stop_reason", found.text("stop_reason")?);
    diagnostics.set("residual", found.real("residual")?);
    diagnostics.set("rows", rows);
    Ok(mixture)
}

fn refusal(cause: &str) -> Error {
    let advice =
        "the rows are too few, the centres fewer or affinely dependent, or the noise skewed";
    Error::new(ErrorKind::NotIdentifiable, format!("{cause}: {advice}"))
}

fn check_count(count: usize, dim: usize) -> Result<()> {
    if (LEAST_COUNT..=dim + 1).contains(&count) {
        return Ok(());
    }
    let cause = format!(
        "three moments identify from {LEAST_COUNT} centres to one more than the dimension, not \
         {count} in {dim} dimensions; the default fits, from the rows, have no such limit"
    );
    Err(Error::new(ErrorKind::NotIdentifiable, cause))
}

/// The k-statistic of the products of the rows, in the units of the sums, with the `axes`.
pub fn cumulant_along(moments: &Moments, axes: &Matrix, control: &Control) -> Result<Tensor> {
    let basis = axes.transpose() * moments.third_factor()?.cbrt();
    moments.sums().third.change_basis(&basis, control)
}

/// Algorithm 2 sees the cumulant in the caller's coordinates, up to one factor that keeps its cubes
/// in range. The terms come back in the `frame`.
fn published_terms(
    moments: &Moments,
    frame: &Frame,
    count: usize,
    options: &Options,
    control: &Control,
) -> Result<(Matrix, Decomposition)> {
    let scales = Vector::from_column_slice(&frame.units.scale);
    let varying = (0..scales.len()).filter(|&i| frame.colouring.row(i).amax() > 0.0);
    let factor = varying.map(|i| scales[i]).fold(f64::INFINITY, f64::min);
    let axes = Matrix::from_diagonal(&scales.map(|scale| (factor / scale).min(1.0)));
    let options = Options {
        length_bound: options.length_bound.map(|bound| bound * factor),
        overcompleteness: options.overcompleteness.or(Some(1)),
        ..options.clone()
    };
    let cumulant = cumulant_along(moments, &axes, control)?;
    let (terms, decomposition) = decompose_in_span(&cumulant, count, &options, control)?;
    let terms = terms.map_with_location(|i, _, x| x * (scales[i] / factor).min(f64::MAX));
    Ok((multiply(transposed(&frame.whitening), &terms), decomposition))
}

/// The `count` terms of `cumulant`, found inside the span of the centres.
pub fn decompose_in_span(
    cumulant: &Tensor,
    count: usize,
    options: &Options,
    control: &Control,
) -> Result<(Matrix, Decomposition)> {
    let span = skew_span(cumulant, count - 1, control)?;
    let inside = cumulant.change_basis(&span.transpose(), control)?;
    let decomposition = decompose_within(&inside, count, options, control)?;
    let terms = multiply(&span, decomposition.components());
    Ok((terms.resize_horizontally(count, 0.0), decomposition))
}

/// Orthonormal axes of the `dims` dimensions that hold most of `cumulant`.
pub fn skew_span(cumulant: &Tensor, dims: usize, control: &Control) -> Result<Matrix> {
    let dim = cumulant.dim();
    if dims >= dim {
        return Ok(Matrix::identity(dim, dim));
    }
    let leading =
        |gram: &Matrix| SymmetricEigen::new(gram).map(|e| e.vectors.columns(0, dims).into_owned());
    let mut span = leading(&cumulant.unfolding_gram(None, control)?)?;
    for _ in 0..SPAN_SWEEPS {
        let mut gram = Matrix::zeros(dim, dim);
        for slice in cumulant.slices(&span, control)? {
            let fibres = multiply(&slice, &span);
            multiply_into(&mut gram, 1.0, &fibres, transposed(&fibres));
        }
        span = leading(&gram)?;
    }
    Ok(span)
}

/// Where the spectrum of a whitened cumulant falls most steeply, down to its sampling noise.
fn skewed_dimensions(cumulant: &Tensor, rows: f64, control: &Control) -> Result<usize> {
    let dim = cumulant.dim();
    let noise = ((dim + 1) * (dim + 2)) as f64 / rows;
    let values = SymmetricEigen::new(&cumulant.unfolding_gram(None, control)?)?.values;
    let fall = |i: usize| values[i] / values.get(i + 1).map_or(noise, |next| next.max(noise));
    Ok(Vector::from_fn(dim, |i, _| fall(i)).imax() + 1)
}

/// The combination of the terms that is nearest to zero, with a positive sum.
fn null_vector(terms: &Matrix) -> Result<Vector> {
    let vectors = SymmetricEigen::new(&multiply(transposed(terms), terms))?.vectors;
    let null = vectors.column(terms.ncols() - 1);
    Ok(null * null.sum().signum())
}

fn weights_and_centres(terms: &Matrix, null: Vector) -> (Vector, Matrix) {
    let weights = null.map(|entry| entry.powf(1.5));
    let weights = &weights / weights.sum();
    let centres = terms.map_with_location(|_, j, x| x / weights[j].cbrt());
    (weights, centres)
}

/// Steps 3 and 4 of Algorithm 3: the weights and the centres, unless the signs are mixed.
pub fn decouple(terms: &Matrix) -> Result<Option<(Vector, Matrix)>> {
    let null = null_vector(terms)?;
    Ok((null.min() > 0.0).then(|| weights_and_centres(terms, null)))
}

/// Rough weights and centres, measured from the mean, for a start. Nothing is refused, and the
/// centres may leave no room for noise. `count` is at least 2.
pub fn centres(
    cumulant: &Tensor,
    count: usize,
    random: &mut Random,
    control: &Control,
) -> Result<(Vector, Matrix)> {
    let span = skew_span(cumulant, count - 1, control)?;
    let inside = cumulant.change_basis(&span.transpose(), control)?;
    let terms = multiply(&span, &quick_terms(&inside, count, random, control)?);
    let null = null_vector(&terms)?.abs();
    let least = LEAST_START_SHARE * null.max();
    Ok(weights_and_centres(&terms, null.map(|entry| entry.max(least))))
}
