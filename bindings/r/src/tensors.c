/* Tensors. R holds one as its dense or its packed entries. */

#include "job.h"

/* Makes the job's tensor from the argument "tensor", which R/tensor.R describes. */
void read_tensor(job *job) {
  SEXP tensor = argument(job, "tensor"), entries = element(tensor, "entries");
  double dim = Rf_asInteger(element(tensor, "d"));
  bool is_packed = Rf_asLogical(element(tensor, "packed")) == TRUE;
  if (Rf_xlength(entries) != (is_packed ? dim * (dim + 1) * (dim + 2) / 6 : dim * dim * dim)) {
    Rf_error("the number of the tensor's entries does not suit its dimension");
  }
  tercet_status (*make)(const double *, int64_t, tercet_tensor **) =
      is_packed                        ? tercet_tensor_from_packed
      : flag_argument(job, "average") ? tercet_tensor_from_dense_averaged
                                       : tercet_tensor_from_dense;
  check(job, make(REAL_RO(entries), (int64_t)dim, &job->tensor));
}

/* The job's tensor, in the form that the argument "packed" asks for. */
SEXP tensor_value(job *job) {
  const char *names[] = {"entries", "d", ""};
  SEXP value = PROTECT(Rf_mkNamed(VECSXP, names));
  int64_t dim = tercet_tensor_dim(job->tensor);
  put(value, "d", Rf_ScalarInteger((int)dim));
  if (flag_argument(job, "packed")) {
    SEXP entries = new_vector(REALSXP, tercet_tensor_packed_length(job->tensor));
    PUT_NUMBERS(job, value, "entries", entries, tercet_tensor_to_packed, job->tensor);
  } else {
    SEXP entries = new_vector(REALSXP, dim * dim * dim);
    PUT_NUMBERS(job, value, "entries", entries, tercet_tensor_to_dense, job->tensor);
    SEXP shape = PROTECT(Rf_allocVector(INTSXP, 3));
    for (int i = 0; i < 3; i++) INTEGER(shape)[i] = (int)dim;
    Rf_setAttrib(entries, R_DimSymbol, shape);
    Rf_setAttrib(entries, R_DimNamesSymbol, argument(job, "dimnames"));
    UNPROTECT(1);
  }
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

SEXP save_tensor(job *job) {
  read_tensor(job);
  check(job, tercet_tensor_save(job->tensor, &job->bytes));
  return take_bytes(job);
}

SEXP load_tensor(job *job) {
  SEXP bytes = argument(job, "bytes");
  check(job, tercet_tensor_load(RAW_RO(bytes), XLENGTH(bytes), &job->tensor));
  return tensor_value(job);
}
