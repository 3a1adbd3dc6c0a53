/* Results for each row, written straight into R's vectors. */

#include <limits.h>

#include "job.h"

/* A loop of fixed length, which compilers vectorise at R's usual -O2. */
#define LABELS_AT_ONCE 16

/* As in mclust: components count from 1, the background is 0, and a missing row is NA. That is
 * INT_MIN, which is the sign bit of the library's -1. */
static inline int label_from_one(int label, int count) {
  return ((label + 1) & -(label != count)) | (label & INT_MIN);
}

static void count_from_one(SEXP labels, const tercet_mixture *model) {
  int *label = INTEGER(labels), count = (int)tercet_mixture_count(model);
  R_xlen_t left = XLENGTH(labels);
  for (; left >= LABELS_AT_ONCE; left -= LABELS_AT_ONCE, label += LABELS_AT_ONCE) {
    for (int i = 0; i < LABELS_AT_ONCE; i++) label[i] = label_from_one(label[i], count);
  }
  for (int i = 0; i < left; i++) label[i] = label_from_one(label[i], count);
}

SEXP labels(job *job) {
  const tercet_mixture *model = job_model(job, "bytes");
  tercet_samples rows = job_rows(job);
  SEXP out = PROTECT(new_vector(INTSXP, rows.rows));
  check(job, tercet_mixture_labels(model, &rows, job_options(job), INTEGER(out), XLENGTH(out)));
  count_from_one(out, model);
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
  count_from_one(components, model);
  Rf_setAttrib(out, Rf_install("component"), components);
  UNPROTECT(2);
  return out;
}
