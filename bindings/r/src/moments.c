/* The accumulator. R holds it as bytes, so adding to it makes a new value. */

#include "job.h"

void read_moments(job *job, const char *argument_name, tercet_moments **out) {
  SEXP bytes = argument(job, argument_name);
  check(job, tercet_moments_load(RAW_RO(bytes), XLENGTH(bytes), out));
}

/* The mean and the covariance are NULL while there are too few rows for them. */
static SEXP moments_value(job *job) {
  const char *names[] = {"n", "d", "mean", "covariance", "bytes", ""};
  SEXP value = PROTECT(Rf_mkNamed(VECSXP, names));
  const tercet_moments *moments = job->moments;
  int64_t dim = tercet_moments_dim(moments);
  double rows;
  check(job, tercet_moments_rows(moments, &rows));
  put(value, "n", Rf_ScalarReal(rows));
  put(value, "d", Rf_ScalarInteger((int)dim));
  if (rows > 0) {
    PUT_NUMBERS(job, value, "mean", new_vector(REALSXP, dim), tercet_moments_mean, moments);
  }
  if (rows > 1) {
    SEXP covariance = put(value, "covariance", new_matrix(dim, dim));
    tercet_status status = tercet_moments_covariance(moments, REAL(covariance), dim * dim);
    /* Sums that overflow in the caller's units can still be added to and fitted. */
    if (status == TERCET_NOT_FINITE) {
      put(value, "covariance", R_NilValue);
    } else {
      check(job, status);
    }
  }
  PUT_BYTES(job, value, tercet_moments_save, moments);
  UNPROTECT(1);
  return value;
}

SEXP add_moments(job *job) {
  tercet_samples rows = job_rows(job);
  if (Rf_isNull(argument(job, "bytes"))) {
    check(job, tercet_moments_new(rows.cols, &job->moments));
  } else {
    read_moments(job, "bytes", &job->moments);
  }
  check(job, tercet_moments_add(job->moments, &rows, job_options(job)));
  return moments_value(job);
}

SEXP merge_moments(job *job) {
  read_moments(job, "bytes", &job->moments);
  read_moments(job, "other", &job->other_moments);
  check(job, tercet_moments_merge(job->moments, job->other_moments));
  return moments_value(job);
}

SEXP load_moments(job *job) {
  job->loaded = argument(job, "bytes");
  read_moments(job, "bytes", &job->moments);
  return moments_value(job);
}

SEXP moments_cumulant(job *job) {
  read_moments(job, "bytes", &job->moments);
  check(job, tercet_moments_third_cumulant(job->moments, &job->tensor));
  return tensor_value(job);
}
