/* Results for each row, written straight into R's vectors. */

#include "job.h"

/* As in mclust: components count from 1, the background is 0, and a missing row is NA. */
SEXP labels(job *job) {
  const tercet_mixture *model = job_model(job, "bytes");
  tercet_samples rows = job_rows(job);
  SEXP out = PROTECT(new_vector(INTSXP, rows.rows));
  int *label = INTEGER(out), background = (int)tercet_mixture_count(model) + 1;
  const tercet_options *options = job_options(job);
  check(job, tercet_options_set_int(job->options, "first_label", 1));
  check(job, tercet_options_set_int(job->options, "missing_label", NA_INTEGER));
  check(job, tercet_mixture_labels(model, &rows, options, label, rows.rows));
  if (tercet_mixture_classes(model) == background) {
    for (R_xlen_t i = 0; i < rows.rows; i++) label[i] *= label[i] != background;
  }
  UNPROTECT(1);
  return out;
}

SEXP log_densities(job *job) {
  const tercet_mixture *model = job_model(job, "bytes");
  tercet_samples rows = job_rows(job);
  SEXP out = PROTECT(new_vector(REALSXP, rows.rows));
  check(job, tercet_mixture_log_densities(model, &rows, job_options(job), REAL(out), XLENGTH(out)));
  UNPROTECT(1);
  return out;
}

typedef tercet_status matrix_score(const tercet_mixture *, const tercet_samples *,
                                   const tercet_options *, int32_t, double *, int64_t);

static SEXP score_matrix(job *job, matrix_score *score, int64_t (*width)(const tercet_mixture *)) {
  const tercet_mixture *model = job_model(job, "bytes");
  tercet_samples rows = job_rows(job);
  SEXP out = PROTECT(new_matrix(rows.rows, width(model)));
  check(job, score(model, &rows, job_options(job), TERCET_COLUMN_MAJOR, REAL(out), XLENGTH(out)));
  UNPROTECT(1);
  return out;
}

SEXP posteriors(job *job) {
  return score_matrix(job, tercet_mixture_posteriors, tercet_mixture_classes);
}

SEXP denoise(job *job) { return score_matrix(job, tercet_mixture_denoise, tercet_mixture_dim); }

SEXP project(job *job) {
  return score_matrix(job, tercet_mixture_project, tercet_mixture_discriminant_dim);
}

SEXP simulate(job *job) {
  const tercet_mixture *model = job_model(job, "bytes");
  int64_t rows = count_argument(job, "count");
  SEXP out = PROTECT(new_matrix(rows, tercet_mixture_dim(model)));
  SEXP components = PROTECT(new_vector(INTSXP, rows));
  check(job, tercet_mixture_simulate(model, rows, job_options(job), TERCET_COLUMN_MAJOR, REAL(out),
                                     XLENGTH(out), INTEGER(components), rows));
  int *component = INTEGER(components);
  for (R_xlen_t i = 0; i < rows; i++) component[i]++;
  Rf_setAttrib(out, Rf_install("component"), components);
  UNPROTECT(2);
  return out;
}
