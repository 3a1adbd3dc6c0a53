/* Reading and making R values. */

#include <limits.h>
#include <string.h>
#include <sys/mman.h>

#include "job.h"

/* Smaller results are not worth a system call. */
#define HUGE_PAGE_BYTES ((uintptr_t)1 << 21)

static R_xlen_t position(SEXP list, const char *name) {
  SEXP names = Rf_getAttrib(list, R_NamesSymbol);
  for (R_xlen_t i = 0; i < Rf_xlength(names); i++) {
    if (strcmp(CHAR(STRING_ELT(names, i)), name) == 0) return i;
  }
  return -1;
}

/* NULL if the list has no such element. */
SEXP element(SEXP list, const char *name) {
  R_xlen_t at = position(list, name);
  return at < 0 ? R_NilValue : VECTOR_ELT(list, at);
}

/* Sets an element that the list already names, which protects the value, and returns that. */
SEXP put(SEXP list, const char *name, SEXP value) {
  return SET_VECTOR_ELT(list, position(list, name), value);
}

SEXP argument(job *job, const char *name) { return element(job->arguments, name); }

int64_t count_argument(job *job, const char *name) { return Rf_asInteger(argument(job, name)); }

bool flag_argument(job *job, const char *name) { return Rf_asLogical(argument(job, name)) == TRUE; }

/* Mapping a large result 4 KiB at a time takes longer than computing it, so ask for huge pages. */
static SEXP with_huge_pages(SEXP vector) {
#ifdef MADV_HUGEPAGE
  bool is_real = TYPEOF(vector) == REALSXP, is_raw = TYPEOF(vector) == RAWSXP;
  uintptr_t size = XLENGTH(vector) * (is_real ? sizeof(double) : is_raw ? 1 : sizeof(int));
  uintptr_t start = (uintptr_t)DATAPTR_RO(vector), mask = ~(HUGE_PAGE_BYTES - 1);
  uintptr_t first = (start + HUGE_PAGE_BYTES - 1) & mask, end = (start + size) & mask;
  if (first < end) madvise((void *)first, end - first, MADV_HUGEPAGE);
#endif
  return vector;
}

/* Of doubles, integers or bytes. */
SEXP new_vector(SEXPTYPE type, R_xlen_t length) {
  return with_huge_pages(Rf_allocVector(type, length));
}

SEXP new_matrix(int64_t rows, int64_t columns) {
  if (rows > INT_MAX) Rf_error("a matrix cannot have %.0f rows", (double)rows);
  return with_huge_pages(Rf_allocMatrix(REALSXP, (int)rows, (int)columns));
}

/* The job's bytes as a raw vector. */
SEXP take_bytes(job *job) {
  SEXP raw = new_vector(RAWSXP, tercet_bytes_size(job->bytes));
  memcpy(RAW(raw), tercet_bytes_data(job->bytes), XLENGTH(raw));
  return raw;
}

static SEXP diagnostic_value(const tercet_diagnostic *entry) {
  switch (entry->type) {
    case TERCET_VALUE_FLAG:
      return Rf_ScalarLogical(entry->integer != 0);
    case TERCET_VALUE_TEXT:
      return Rf_ScalarString(Rf_mkCharCE(entry->text, CE_UTF8));
    case TERCET_VALUE_REALS: {
      SEXP values = Rf_allocVector(REALSXP, entry->length);
      for (int64_t i = 0; i < entry->length; i++) REAL(values)[i] = entry->reals[i];
      return values;
    }
    case TERCET_VALUE_INT:
      if (-INT_MAX <= entry->integer && entry->integer <= INT_MAX) {
        return Rf_ScalarInteger((int)entry->integer);
      }
  }
  return Rf_ScalarReal(entry->real);
}

SEXP diagnostics_list(const tercet_diagnostic *entries, int64_t length) {
  SEXP list = PROTECT(Rf_allocVector(VECSXP, length));
  SEXP names = PROTECT(Rf_allocVector(STRSXP, length));
  for (int64_t i = 0; i < length; i++) {
    SET_STRING_ELT(names, i, Rf_mkCharCE(entries[i].name, CE_UTF8));
    SET_VECTOR_ELT(list, i, diagnostic_value(&entries[i]));
  }
  Rf_setAttrib(list, R_NamesSymbol, names);
  UNPROTECT(2);
  return list;
}
