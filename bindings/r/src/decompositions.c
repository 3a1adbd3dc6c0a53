/* Decompositions. Components are the columns of a matrix. */

#include "job.h"

static SEXP decomposition_value(job *job) {
  const char *names[] = {"components", "directions", "weights", "diagnostics", "bytes", ""};
  SEXP value = PROTECT(Rf_mkNamed(VECSXP, names));
  const tercet_decomposition *found = job->decomposition;
  int64_t dim = tercet_decomposition_dim(found), rank = tercet_decomposition_rank(found), length;
  PUT_NUMBERS(job, value, "components", new_matrix(dim, rank), tercet_decomposition_components,
              found);
  PUT_NUMBERS(job, value, "directions", new_matrix(dim, rank), tercet_decomposition_directions,
              found);
  PUT_NUMBERS(job, value, "weights", new_vector(REALSXP, rank), tercet_decomposition_weights,
              found);
  const tercet_diagnostic *diagnostics;
  check(job, tercet_decomposition_diagnostics(found, &diagnostics, &length));
  put(value, "diagnostics", diagnostics_list(diagnostics, length));
  PUT_BYTES(job, value, tercet_decomposition_save, found);
  UNPROTECT(1);
  return value;
}

static void read_decomposition(job *job) {
  SEXP bytes = argument(job, "bytes");
  check(job, tercet_decomposition_load(RAW_RO(bytes), XLENGTH(bytes), &job->decomposition));
}

SEXP decompose(job *job) {
  read_tensor(job);
  int64_t rank = count_argument(job, "rank");
  check(job, tercet_decompose(job->tensor, rank, job_options(job), &job->decomposition));
  return decomposition_value(job);
}

SEXP load_decomposition(job *job) {
  job->loaded = argument(job, "bytes");
  read_decomposition(job);
  return decomposition_value(job);
}

SEXP decomposed_tensor(job *job) {
  read_decomposition(job);
  check(job, tercet_decomposition_tensor(job->decomposition, &job->tensor));
  return tensor_value(job);
}

/* The directions that were found, one after another. */
SEXP diagonalize(job *job) {
  SEXP first = argument(job, "first"), second = argument(job, "second");
  int64_t dim = Rf_nrows(first), found;
  SEXP out = PROTECT(new_vector(REALSXP, dim * dim));
  check(job, tercet_diagonalize(REAL_RO(first), REAL_RO(second), dim, count_argument(job, "rank"),
                                REAL(out), XLENGTH(out), &found));
  out = Rf_xlengthgets(out, dim * found);
  UNPROTECT(1);
  return out;
}

SEXP match_components(job *job) {
  const char *names[] = {"order", "distance", ""};
  SEXP value = PROTECT(Rf_mkNamed(VECSXP, names));
  SEXP components = argument(job, "components"), reference = argument(job, "reference");
  int rank = Rf_ncols(components);
  int64_t *order = (int64_t *)R_alloc(rank, sizeof *order);
  double distance;
  check(job, tercet_match_components(REAL_RO(components), REAL_RO(reference), Rf_nrows(components),
                                     rank, order, rank, &distance));
  int *from_one = INTEGER(put(value, "order", new_vector(INTSXP, rank)));
  for (int j = 0; j < rank; j++) from_one[j] = (int)order[j] + 1;
  put(value, "distance", Rf_ScalarReal(distance));
  UNPROTECT(1);
  return value;
}
