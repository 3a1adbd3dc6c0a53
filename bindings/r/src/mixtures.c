/* Making mixtures and reading them. Means are the columns of a matrix here. */

#include "job.h"

typedef tercet_status numbers_getter(const tercet_mixture *, double *, int64_t);

/* Leaves the element NULL if the mixture does not hold these errors. */
static void put_errors(job *job, SEXP list, const char *name, SEXP out, numbers_getter *getter) {
  put(list, name, out);
  tercet_status status = getter(job->mixture, REAL(out), XLENGTH(out));
  if (status == TERCET_UNAVAILABLE) {
    put(list, name, R_NilValue);
  } else {
    check(job, status);
  }
}

static SEXP mixture_value(job *job) {
  const char *names[] = {"weights",     "means",         "covariance",  "background",
                         "diagnostics", "weight_errors", "mean_errors", "covariance_errors",
                         "bytes",       ""};
  SEXP value = PROTECT(Rf_mkNamed(VECSXP, names));
  const tercet_mixture *mixture = job->mixture;
  int64_t dim = tercet_mixture_dim(mixture), count = tercet_mixture_count(mixture), length;
  PUT_NUMBERS(job, value, "weights", new_vector(REALSXP, count), tercet_mixture_weights, mixture);
  PUT_NUMBERS(job, value, "means", new_matrix(dim, count), tercet_mixture_means, mixture);
  PUT_NUMBERS(job, value, "covariance", new_matrix(dim, dim), tercet_mixture_covariance, mixture);
  if (tercet_mixture_classes(mixture) > count) {
    double *background = REAL(put(value, "background", new_vector(REALSXP, 2)));
    check(job, tercet_mixture_background(mixture, &background[0], &background[1]));
  }
  put_errors(job, value, "weight_errors", new_vector(REALSXP, count), tercet_mixture_weight_errors);
  put_errors(job, value, "mean_errors", new_matrix(dim, count), tercet_mixture_mean_errors);
  put_errors(job, value, "covariance_errors", new_matrix(dim, dim),
             tercet_mixture_covariance_errors);
  const tercet_diagnostic *diagnostics;
  check(job, tercet_mixture_diagnostics(mixture, &diagnostics, &length));
  put(value, "diagnostics", diagnostics_list(diagnostics, length));
  PUT_BYTES(job, value, tercet_mixture_save, mixture);
  UNPROTECT(1);
  return value;
}

typedef tercet_status rows_fit(const tercet_samples *, int64_t, const tercet_options *,
                               tercet_mixture **);
typedef tercet_status moments_fit(const tercet_moments *, int64_t, const tercet_options *,
                                  tercet_mixture **);

static SEXP fit(job *job, rows_fit *from_rows, moments_fit *from_moments) {
  int64_t count = count_argument(job, "count");
  if (Rf_isNull(argument(job, "moments"))) {
    tercet_samples rows = job_rows(job);
    check(job, from_rows(&rows, count, job_options(job), &job->mixture));
  } else {
    read_moments(job, "moments", &job->moments);
    check(job, from_moments(job->moments, count, job_options(job), &job->mixture));
  }
  return mixture_value(job);
}

SEXP fit_gaussian(job *job) { return fit(job, tercet_fit_gaussian, tercet_moments_fit_gaussian); }

SEXP deconvolve(job *job) { return fit(job, tercet_deconvolve, tercet_moments_deconvolve); }

SEXP new_mixture(job *job) {
  SEXP means = argument(job, "means"), background = argument(job, "background");
  check(job, tercet_mixture_new(REAL_RO(argument(job, "weights")), REAL_RO(means),
                                REAL_RO(argument(job, "covariance")), Rf_nrows(means),
                                Rf_ncols(means), &job->mixture));
  if (!Rf_isNull(background)) {
    double weight = REAL_ELT(background, 0), log_density = REAL_ELT(background, 1);
    tercet_mixture *widened;
    check(job, tercet_mixture_with_background(job->mixture, weight, log_density, &widened));
    tercet_mixture_free(job->mixture);
    job->mixture = widened;
  }
  return mixture_value(job);
}

SEXP load_mixture(job *job) {
  SEXP bytes = job->loaded = argument(job, "bytes");
  check(job, tercet_mixture_load(RAW_RO(bytes), XLENGTH(bytes), &job->mixture));
  return mixture_value(job);
}

SEXP estimate_errors(job *job) {
  const tercet_mixture *model = job_model(job, "bytes");
  tercet_samples rows = job_rows(job);
  check(job, tercet_mixture_estimate_errors(model, &rows, job_options(job), &job->mixture));
  return mixture_value(job);
}

SEXP reorder_mixture(job *job) {
  SEXP reference = argument(job, "reference");
  check(job, tercet_mixture_reorder(job_model(job, "bytes"), REAL_RO(reference),
                                    Rf_nrows(reference), Rf_ncols(reference), &job->mixture));
  return mixture_value(job);
}

SEXP discriminant(job *job) {
  const char *names[] = {"centre", "directions", "separations", ""};
  SEXP value = PROTECT(Rf_mkNamed(VECSXP, names));
  const tercet_mixture *model = job_model(job, "bytes");
  int64_t dim = tercet_mixture_dim(model), axes = tercet_mixture_discriminant_dim(model);
  PUT_NUMBERS(job, value, "centre", new_vector(REALSXP, dim), tercet_mixture_discriminant_centre,
              model);
  PUT_NUMBERS(job, value, "directions", new_matrix(dim, axes),
              tercet_mixture_discriminant_directions, model);
  PUT_NUMBERS(job, value, "separations", new_vector(REALSXP, axes),
              tercet_mixture_discriminant_separations, model);
  UNPROTECT(1);
  return value;
}
