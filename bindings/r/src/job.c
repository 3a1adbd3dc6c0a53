/* The life of a job: running it, failing, calling back into R, and releasing it. */

#include "job.h"

#include <setjmp.h>

/* R holds a mixture as bytes, and loading them factorises the covariance. The mixture that was
 * used last is kept, so that scoring block after block pays for that once. A job takes it out
 * while it runs, since its callbacks may start other jobs. */
static tercet_mixture *last_model;
static SEXP last_model_bytes; /* The one element of this list. */

const tercet_mixture *job_model(job *job, const char *argument_name) {
  if (!last_model_bytes) {
    SEXP holder = Rf_allocVector(VECSXP, 1);
    R_PreserveObject(holder);
    last_model_bytes = holder;
  }
  SEXP bytes = job->model_bytes = argument(job, argument_name);
  if (last_model && bytes == VECTOR_ELT(last_model_bytes, 0)) {
    job->model = last_model;
    last_model = NULL;
  } else {
    check(job, tercet_mixture_load(RAW_RO(bytes), XLENGTH(bytes), &job->model));
  }
  return job->model;
}

static void release(void *data) {
  job *job = data;
  if (job->model) {
    tercet_mixture_free(last_model);
    last_model = job->model;
    SET_VECTOR_ELT(last_model_bytes, 0, job->model_bytes);
  }
  tercet_options_free(job->options);
  tercet_tensor_free(job->tensor);
  tercet_moments_free(job->moments);
  tercet_moments_free(job->other_moments);
  tercet_decomposition_free(job->decomposition);
  tercet_mixture_free(job->mixture);
  tercet_bytes_free(job->bytes);
}

static SEXP run_body(void *data) {
  job *job = data;
  return job->body(job);
}

SEXP run_job(job_body *body, SEXP arguments) {
  job job = {.body = body, .arguments = arguments};
  job.jump = PROTECT(R_MakeUnwindCont());
  job.kept = PROTECT(Rf_allocVector(VECSXP, 1));
  SEXP result = R_ExecWithCleanup(run_body, &job, release, &job);
  UNPROTECT(2);
  return result;
}

static SEXP place(int64_t index) { return Rf_ScalarReal(index < 0 ? NA_REAL : index + 1.0); }

static void raise_failure(tercet_status status) {
  const char *names[] = {"kind", "message", "row", "column", "slice", "residual", ""};
  SEXP failure = PROTECT(Rf_mkNamed(VECSXP, names));
  put(failure, "kind", Rf_mkString(tercet_status_name(status)));
  put(failure, "message", Rf_ScalarString(Rf_mkCharCE(tercet_last_error_from(1), CE_UTF8)));
  put(failure, "row", place(tercet_last_error_row()));
  put(failure, "column", place(tercet_last_error_column()));
  put(failure, "slice", place(tercet_last_error_slice()));
  put(failure, "residual", Rf_ScalarReal(tercet_last_error_residual()));
  SEXP package = R_FindNamespace(PROTECT(Rf_mkString("tercet")));
  Rf_eval(PROTECT(Rf_lang2(Rf_install("raise_failure"), failure)), package);
  UNPROTECT(3);
}

/* Returns only if the library's call succeeded and no callback of it was left by a jump. */
void check(job *job, tercet_status status) {
  erase_bar(job);
  if (job->has_jumped) R_ContinueUnwind(job->jump);
  if (status != TERCET_OK) raise_failure(status);
}

static void hold_back(void *landing, Rboolean is_jumping) {
  if (is_jumping) longjmp(*(jmp_buf *)landing, 1);
}

/* Runs R code inside a callback. If that ends in an error or an interrupt this returns false, the
 * callback fails, and `check` lets the jump go on. */
bool call_back(job *job, SEXP (*action)(void *), void *data) {
  if (job->has_jumped) return false;
  jmp_buf landing;
  if (setjmp(landing)) {
    job->has_jumped = true;
    return false;
  }
  R_UnwindProtect(action, data, hold_back, &landing, job->jump);
  return true;
}
