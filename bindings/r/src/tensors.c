/* Tensors. R holds one as a dense array, or packed, as its saved bytes. */

#include "job.h"

/* Makes the job's tensor from the argument "tensor": a list of its `d`, and its `bytes`, `dense`
 * entries or `packed` entries. R has checked the number of entries. */
void read_tensor(job *job) {
  SEXP tensor = argument(job, "tensor"), bytes = element(tensor, "bytes");
  SEXP dense = element(tensor, "dense"), packed = element(tensor, "packed");
  int dim = Rf_asInteger(element(tensor, "d"));
  if (!Rf_isNull(packed)) {
    check(job, tercet_tensor_from_packed(REAL_RO(packed), dim, &job->tensor));
  } else if (Rf_isNull(dense)) {
    check(job, tercet_tensor_load(RAW_RO(bytes), XLENGTH(bytes), &job->tensor));
  } else if (flag_argument(job, "average")) {
    check(job, tercet_tensor_from_dense_averaged(REAL_RO(dense), dim, &job->tensor));
  } else {
    check(job, tercet_tensor_from_dense(REAL_RO(dense), dim, &job->tensor));
  }
}

static SEXP dense_value(job *job) {
  int dim = (int)tercet_tensor_dim(job->tensor);
  SEXP out = PROTECT(new_vector(REALSXP, (R_xlen_t)dim * dim * dim));
  check(job, tercet_tensor_to_dense(job->tensor, REAL(out), XLENGTH(out)));
  SEXP shape = PROTECT(Rf_allocVector(INTSXP, 3));
  for (int i = 0; i < 3; i++) INTEGER(shape)[i] = dim;
  Rf_setAttrib(out, R_DimSymbol, shape);
  Rf_setAttrib(out, R_DimNamesSymbol, argument(job, "dimnames"));
  UNPROTECT(2);
  return out;
}

/* The job's tensor, in the form that the argument "packed" asks for. */
SEXP tensor_value(job *job) {
  if (!flag_argument(job, "packed")) return dense_value(job);
  const char *names[] = {"d", "bytes", ""};
  SEXP value = PROTECT(Rf_mkNamed(VECSXP, names));
  put(value, "d", Rf_ScalarInteger((int)tercet_tensor_dim(job->tensor)));
  PUT_BYTES(job, value, tercet_tensor_save, job->tensor);
  UNPROTECT(1);
  return value;
}

SEXP convert_tensor(job *job) {
  read_tensor(job);
  return tensor_value(job);
}

SEXP compose_tensor(job *job) {
  SEXP components = argument(job, "components");
  check(job, tercet_tensor_from_components(REAL_RO(components), Rf_nrows(components),
                                           Rf_ncols(components), &job->tensor));
  return tensor_value(job);
}

SEXP third_cumulant(job *job) {
  tercet_samples rows = job_rows(job);
  check(job, tercet_third_cumulant(&rows, job_options(job), &job->tensor));
  return tensor_value(job);
}

SEXP contract_tensor(job *job) {
  read_tensor(job);
  SEXP vector = argument(job, "vector");
  int64_t dim = tercet_tensor_dim(job->tensor);
  SEXP out = PROTECT(new_matrix(dim, dim));
  check(job, tercet_tensor_contract(job->tensor, REAL_RO(vector), XLENGTH(vector), REAL(out),
                                    XLENGTH(out)));
  UNPROTECT(1);
  return out;
}

SEXP tensor_norm(job *job) {
  double norm;
  read_tensor(job);
  check(job, tercet_tensor_norm(job->tensor, &norm));
  return Rf_ScalarReal(norm);
}

SEXP packed_entries(job *job) {
  read_tensor(job);
  SEXP out = PROTECT(new_vector(REALSXP, tercet_tensor_packed_length(job->tensor)));
  check(job, tercet_tensor_to_packed(job->tensor, REAL(out), XLENGTH(out)));
  UNPROTECT(1);
  return out;
}

/* One entry for each three indices, which count from 1. */
SEXP tensor_entries(job *job) {
  read_tensor(job);
  SEXP indices = argument(job, "indices");
  SEXP out = PROTECT(new_vector(REALSXP, XLENGTH(indices) / 3));
  const int *at = INTEGER_RO(indices);
  for (R_xlen_t entry = 0; entry < XLENGTH(out); entry++, at += 3) {
    check(job, tercet_tensor_get(job->tensor, at[0] - 1, at[1] - 1, at[2] - 1, &REAL(out)[entry]));
  }
  UNPROTECT(1);
  return out;
}

SEXP load_tensor(job *job) {
  SEXP bytes = job->loaded = argument(job, "bytes");
  check(job, tercet_tensor_load(RAW_RO(bytes), XLENGTH(bytes), &job->tensor));
  return tensor_value(job);
}
