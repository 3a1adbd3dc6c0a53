/* Vectors that are computed when they are first read.
 *
 * A fit's posteriors can take longer than the fit itself, and many callers never look at them.
 * To R code these are ordinary vectors, and they are saved as such. The first datum is the length;
 * the second is the R function that computes the values, and later the values. */

#include "job.h"

#include <R_ext/Altrep.h>

static R_altrep_class_t integer_class, real_class;

static bool is_computed(SEXP vector) { return !Rf_isFunction(R_altrep_data2(vector)); }

static R_xlen_t length_of(SEXP vector) { return (R_xlen_t)REAL(R_altrep_data1(vector))[0]; }

static void *data_of(SEXP vector, Rboolean is_writable) {
  if (!is_computed(vector)) {
    SEXP values = Rf_eval(PROTECT(Rf_lang1(R_altrep_data2(vector))), R_BaseEnv);
    UNPROTECT(1);
    if (TYPEOF(values) != TYPEOF(vector) || XLENGTH(values) != length_of(vector)) {
      Rf_error("a deferred result has the wrong type or length");
    }
    R_set_altrep_data2(vector, values);
  }
  SEXP values = R_altrep_data2(vector);
  return TYPEOF(values) == INTSXP ? (void *)INTEGER(values) : (void *)REAL(values);
}

static const void *data_if_computed(SEXP vector) {
  return is_computed(vector) ? DATAPTR_RO(R_altrep_data2(vector)) : NULL;
}

/* Going through R's own accessor holds off the garbage collector while the values are computed. */
static const void *elements_of(SEXP vector) {
  const void *data = data_if_computed(vector);
  return data ? data : DATAPTR_RO(vector);
}

static int integer_at(SEXP vector, R_xlen_t i) { return ((const int *)elements_of(vector))[i]; }

static double real_at(SEXP vector, R_xlen_t i) { return ((const double *)elements_of(vector))[i]; }

static R_altrep_class_t with_methods(R_altrep_class_t class) {
  R_set_altrep_Length_method(class, length_of);
  R_set_altvec_Dataptr_method(class, data_of);
  R_set_altvec_Dataptr_or_null_method(class, data_if_computed);
  return class;
}

void register_deferred(DllInfo *library) {
  integer_class = with_methods(R_make_altinteger_class("deferred_integer", "tercet", library));
  R_set_altinteger_Elt_method(integer_class, integer_at);
  real_class = with_methods(R_make_altreal_class("deferred_real", "tercet", library));
  R_set_altreal_Elt_method(real_class, real_at);
}

/* `compute` must return a vector that nothing else refers to. */
SEXP deferred(SEXP is_integer, SEXP length, SEXP attributes, SEXP compute) {
  R_altrep_class_t class = Rf_asLogical(is_integer) ? integer_class : real_class;
  SEXP size = PROTECT(Rf_ScalarReal(Rf_asReal(length)));
  SEXP vector = PROTECT(R_new_altrep(class, size, compute));
  SEXP names = PROTECT(Rf_getAttrib(attributes, R_NamesSymbol));
  for (R_xlen_t i = 0; i < XLENGTH(attributes); i++) {
    Rf_setAttrib(vector, Rf_installChar(STRING_ELT(names, i)), VECTOR_ELT(attributes, i));
  }
  UNPROTECT(3);
  return vector;
}
