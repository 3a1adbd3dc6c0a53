//! An estimate as a mixture in the caller's units, or the reason why there is none.

use super::search::Found;
use super::signal::Signal;
use super::span::Span;
use super::study::{Estimate, Reach, Study};
use super::tuning::{COVARIANCE_FACTOR, LEAST_VARIANCE, SEPARATED};
use super::verdict::Doubt;
use crate::base::{Error, ErrorKind, Matrix, Result, Vector};
use crate::linalg::{Cholesky, SymmetricEigen, multiply, transposed};
use crate::mixture::model::{Mixture, StandardErrors};
use crate::moments::Frame;

pub fn refusal(doubt: Doubt, count: usize, fits: bool) -> Error {
    let cause = match doubt {
        Doubt::SpareCentre => format!(
            "the rows do not show {count} distinct centres: two coincide, or one has too few rows \
             to tell it from noise. Ask for fewer, or for count 0. If the signal has a symmetric \
             summand, as QPSK has, use the Gaussian fit (tercet_fit_gaussian)"
        ),
        Doubt::FreeDirection => "the rows cannot tell the signal from symmetric noise: it has a \
            symmetric summand (as QPSK and two equal weights have), or is too near to one for this \
            many rows. The Gaussian fit (tercet_fit_gaussian) can, by assuming a noise law"
            .into(),
    };
    let misfit = ". The model does not fit either, so the noise is skewed or the count too small";
    Error::new(ErrorKind::NotIdentifiable, cause + if fits { "" } else { misfit })
}

/// `third_order` is Algorithm 3's answer, if that replaces the phase fit.
pub fn mixture(study: &Study, found: &Found, third_order: Option<&Signal>) -> Result<Mixture> {
    let (estimate, frame) = (&found.estimate, &study.stage.rows.frame);
    let totals = study.totals.as_ref().expect("an estimate has read all the rows");
    let signal = third_order.unwrap_or(&estimate.signal);
    let covariance = noise_covariance(signal, &estimate.span, &totals.covariance)?;
    let (means, covariance) =
        (frame.restore(&signal.centres), frame.restore_covariance(&covariance));
    let mut mixture = Mixture::new(signal.weights.clone(), means, covariance)?;
    if estimate.is_sound() {
        mixture = mixture.with_errors(standard_errors(estimate, frame, study.size(Reach::All)));
    }
    let (diagnostics, test) = (mixture.diagnostics_mut(), estimate.verdict.test);
    diagnostics.set("job", "deconvolution");
    diagnostics.set("method", "auto");
    diagnostics.set("route", if third_order.is_some() { "third_order" } else { "phases" });
    let stop_reason = match study.passes_left {
        _ if study.rows.control.out_of_time() => "time_limit",
        0 if !estimate.is_sound() => "max_passes",
        _ => "converged",
    };
    diagnostics.set("stop_reason", stop_reason);
    diagnostics.set("fits", estimate.is_sound());
    diagnostics.set("p_value", test.p_value());
    diagnostics.set("statistic", test.statistic);
    diagnostics.set("degrees_of_freedom", test.freedom);
    diagnostics.set("uncertainty", estimate.verdict.uncertainty);
    diagnostics.set("rows", totals.weight);
    diagnostics.set("glitches", totals.aside_weight);
    diagnostics.set("rank", frame.rank());
    diagnostics.set("frequencies", estimate.equations);
    diagnostics.set("start", found.origin);
    diagnostics.set("starts", found.starts);
    diagnostics.set("passes", study.rows.passes());
    Ok(mixture)
}

/// What the signal leaves of the `total` covariance, which is right however much the classes
/// overlap. Where that is plainly wrong, the scatter about the nearest centres takes its place.
fn noise_covariance(signal: &Signal, span: &Span, total: &Matrix) -> Result<Matrix> {
    let (left, inside) = (signal.noise_covariance(total), signal.along(&span.onto));
    let residuals = span.reference.residuals(&inside);
    let weighted = residuals.map_with_location(|row, _, x| x * span.reference.weights[row]);
    let scatter = multiply(transposed(&weighted), &residuals);
    let trace = Matrix::identity(inside.dim(), inside.dim()) * LEAST_VARIANCE;
    if let Some(factor) = Cholesky::new(&scatter + trace)
        && Cholesky::new(left.clone()).is_some()
    {
        let axes = multiply(&span.onto, transposed(&factor.inverse_lower()));
        let ratios =
            SymmetricEigen::new(&multiply(transposed(&axes), &multiply(&left, &axes)))?.values;
        let too_wide = ratios.max() > COVARIANCE_FACTOR && inside.least_distance() > SEPARATED;
        if !too_wide && ratios.min() * COVARIANCE_FACTOR > 1.0 {
            return Ok(left);
        }
    }
    let outside = span.across(&span.across(total).transpose());
    Ok(outside + multiply(&multiply(&span.back, &scatter), transposed(&span.back)))
}

fn standard_errors(estimate: &Estimate, frame: &Frame, rows: f64) -> StandardErrors {
    let Estimate { signal, span, across, verdict, .. } = estimate;
    let (axes, dim) = (multiply(&frame.colouring, &span.back), span.back.ncols());
    let outside = span.across(&frame.colouring.transpose());
    let mut means = Matrix::zeros(axes.nrows(), signal.count());
    for (j, mut errors) in means.column_iter_mut().enumerate() {
        let half = &axes * verdict.covariance.view((j * dim, j * dim), (dim, dim));
        for (i, error) in errors.iter_mut().enumerate() {
            let outside = outside.column(i).norm_squared() * across.variances[j] / rows;
            *error =
                (half.row(i).dot(&axes.row(i)) + outside).max(0.0).sqrt() / frame.units.scale[i];
        }
    }
    let variances = verdict.covariance.diagonal();
    let weight = |j: usize, _| variances[dim * signal.count() + j].max(0.0).sqrt();
    StandardErrors { weights: Vector::from_fn(signal.count(), weight), means, covariance: None }
}
