//! Options
//!
//! Options are set by name. A number may be given through either setter, as long as an integer
//! option gets a whole one. A decomposition or fit refuses a warm start that it cannot use, and
//! tercet_deconvolve refuses "background"; otherwise a call ignores what does not apply to it.
//!
//!   For every call
//!     "seed"              integer; 0 by default.
//!     "threads"           the most threads to use; 0, the default, means one for each core.
//!                         A call that takes no options starts none.
//!     "time_limit"        seconds. The best result so far is returned; "stop_reason" says so.
//!     "method"            "auto", or "paper" for Algorithms 2, 3 and 4 of Chen and Rademacher
//!                         (2022) as published.
//!     "instruction_set"   "auto", "scalar", or the processor's own "avx512", "avx2" or "neon".
//!   For decompositions, also those inside Algorithms 3 and 4
//!     "tolerance"         a relative residual. If it is given and not met, the call fails.
//!                         With rank 0, the fewest terms that meet it are returned.
//!     "max_rank"          the largest rank that is tried when the rank is chosen.
//!     "trials"            the most fresh starts; for method "paper", the number of random trials.
//!     "overcompleteness"  method "paper": by how much the rank exceeds the Kruskal rank.
//!     "length_bound"      method "paper": a bound on the lengths of the components.
//!   For mixtures
//!     "min_count"         the least count that is tried when the count is chosen.
//!     "max_count"         the largest. Without it the range widens by itself.
//!     "criterion"         what chooses a Gaussian fit's count: "auto", "bic", "aic" or "icl".
//!     "background"        1 gives a Gaussian fit a uniform component for scattered outliers.
//!     "tolerance"         the gain in log-likelihood a row that a Gaussian fit may leave.
//!     "max_passes"        the most passes over all the rows that a fit may finish with.
//!   For tercet_mixture_labels
//!     "first_label"       0, or 1 to count the components from 1.
//!     "missing_label"     the label of a row with NaN or infinity; -1 by default.

use std::borrow::Cow;
use std::ffi::{CString, c_char, c_void};
use std::sync::Arc;

use super::guard::{Caller, guard};
use super::handles::{tercet_mixture, tercet_options};
use super::mixtures::from_parameters;
use super::pointers::{
    array, create, dimension, handle, handle_mut, size, size_at_most, text, vectors,
};
use super::status::tercet_status;
use crate::base::limits::{self, MAX_RANK, MAX_WORKSPACE_BYTES};
use crate::base::{Matrix, Options, Result, Start};
use crate::mixture::model::Mixture;

/// Gets the share of the work that is done, which rises from 0 towards 1, and a name for the
/// stage, which is valid until it returns. It returns 0 to go on; anything else makes the call fail
/// with TERCET_CANCELLED. It is called at most every 20 ms, and a short call may skip it.
pub type tercet_progress =
    Option<unsafe extern "C" fn(context: *mut c_void, share: f64, stage: *const c_char) -> i32>;

#[derive(Clone, Copy)]
pub struct Callback {
    function: unsafe extern "C" fn(*mut c_void, f64, *const c_char) -> i32,
    context: *mut c_void,
}

// SAFETY: only a `Control` runs it, and that stays on the thread that made the call.
unsafe impl Send for Callback {}
// SAFETY: as for `Send`.
unsafe impl Sync for Callback {}

impl Callback {
    unsafe fn cancels(self, caller: Caller, share: f64, stage: &str) -> bool {
        let stage = CString::new(stage).unwrap_or_default();
        caller.call_back(|| (self.function)(self.context, share, stage.as_ptr())) != 0
    }
}

/// The options of one call, with the progress callback bound to its caller.
pub(super) unsafe fn settings<'a>(
    options: *const tercet_options,
    caller: Caller,
) -> Result<Cow<'a, Options>> {
    if options.is_null() {
        return Ok(Cow::default());
    }
    let tercet_options { settings, progress } = handle(options)?;
    let Some(callback) = *progress else { return Ok(Cow::Borrowed(settings)) };
    let start_doubles = match &settings.start {
        None => 0,
        Some(Start::Components(components)) => components.len(),
        Some(Start::Mixture { means, covariance, .. }) => means.len() + covariance.len(),
        Some(Start::Labels(labels)) => labels.len() / 2,
    };
    if start_doubles > 0 {
        limits::require_workspace(start_doubles as f64, "the warm start")?;
    }
    let progress = move |share, stage: &str| callback.cancels(caller, share, stage);
    Ok(Cow::Owned(Options { progress: Some(Arc::new(progress)), ..settings.clone() }))
}

unsafe fn change(
    options: *mut tercet_options,
    edit: impl FnOnce(&mut Options) -> Result<()>,
) -> tercet_status {
    guard(|_| edit(&mut handle_mut(options)?.settings))
}

unsafe fn set_start(
    options: *mut tercet_options,
    start: impl FnOnce() -> Result<Option<Start>>,
) -> tercet_status {
    change(options, |settings| start().map(|start| settings.start = start))
}

fn start_from(mixture: &Mixture) -> Result<Option<Start>> {
    let copy = |matrix: &Matrix| {
        let values = limits::copied(matrix.as_slice());
        values.map(|values| Matrix::from_vec(matrix.nrows(), matrix.ncols(), values))
    };
    let (means, covariance) = (copy(mixture.means())?, copy(mixture.covariance())?);
    Ok(Some(Start::Mixture { weights: mixture.weights().clone(), means, covariance }))
}

/// Makes options that hold the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercet_options_new(out: *mut *mut tercet_options) -> tercet_status {
    create(out, |_| Ok(tercet_options::default()))
}

/// Sets a numeric option. An unknown name or a value out of range is TERCET_INVALID_OPTION, and
/// changes nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercet_options_set_int(
    options: *mut tercet_options,
    name: *const c_char,
    value: i64,
) -> tercet_status {
    change(options, |settings| settings.set_int(text(name, "name")?, value))
}

/// Sets a numeric option, as tercet_options_set_int does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercet_options_set_real(
    options: *mut tercet_options,
    name: *const c_char,
    value: f64,
) -> tercet_status {
    change(options, |settings| settings.set_real(text(name, "name")?, value))
}

/// Sets an option whose value is a word. An unknown name or word is TERCET_INVALID_OPTION.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercet_options_set_text(
    options: *mut tercet_options,
    name: *const c_char,
    value: *const c_char,
) -> tercet_status {
    change(options, |settings| settings.set_text(text(name, "name")?, text(value, "value")?))
}

/// Sets the progress callback; NULL removes it. `context` is only passed on, and may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercet_options_set_progress(
    options: *mut tercet_options,
    callback: tercet_progress,
    context: *mut c_void,
) -> tercet_status {
    let progress = callback.map(|function| Callback { function, context });
    guard(|_| handle_mut(options).map(|options| options.progress = progress))
}

/// Starts a decomposition from `rank` components of length `dim`.
///
/// Every warm start is copied, and replaces the one before it. The result keeps its order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercet_options_set_start_components(
    options: *mut tercet_options,
    components: *const f64,
    dim: i64,
    rank: i64,
) -> tercet_status {
    set_start(options, || {
        let (dim, rank) = (dimension(dim)?, size_at_most(rank, MAX_RANK, "rank")?);
        Ok(Some(Start::Components(vectors(components, dim, rank, "components")?)))
    })
}

/// Starts a fit from parameters, given as to tercet_mixture_new.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercet_options_set_start_parameters(
    options: *mut tercet_options,
    weights: *const f64,
    means: *const f64,
    covariance: *const f64,
    dim: i64,
    count: i64,
) -> tercet_status {
    set_start(options, || start_from(&from_parameters(weights, means, covariance, dim, count)?))
}

/// Starts a fit from the weights, means and covariance of a mixture.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercet_options_set_start_mixture(
    options: *mut tercet_options,
    mixture: *const tercet_mixture,
) -> tercet_status {
    set_start(options, || start_from(&handle(mixture)?.0))
}

/// Starts a fit from one label for each of its rows. A negative label means "not known".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercet_options_set_start_labels(
    options: *mut tercet_options,
    labels: *const i32,
    rows: i64,
) -> tercet_status {
    set_start(options, || {
        let labels = array(labels, size(rows, "rows")?, "labels")?;
        limits::bytes_at_most(size_of_val(labels) as f64, MAX_WORKSPACE_BYTES, "the labels")?;
        Ok(Some(Start::Labels(limits::copied(labels)?)))
    })
}

/// Removes the warm start, if there is one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercet_options_clear_start(options: *mut tercet_options) -> tercet_status {
    set_start(options, || Ok(None))
}
