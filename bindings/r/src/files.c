/* Whole files as raw vectors. writeBin would copy its input, and only warn of a full disk. */

#include <R_ext/Utils.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "job.h"

static const char *path_argument(job *job) {
  return R_ExpandFileName(Rf_translateChar(Rf_asChar(argument(job, "file"))));
}

SEXP write_file(job *job) {
  const char *path = path_argument(job);
  SEXP bytes = argument(job, "bytes");
  const Rbyte *data = RAW_RO(bytes);
  size_t size = XLENGTH(bytes);
  FILE *file = fopen(path, "wb");
  bool is_written = file && fwrite(data, 1, size, file) == size;
  if (!file || fclose(file) != 0 || !is_written) {
    Rf_errorcall(R_NilValue, "cannot write \"%s\": %s", path, strerror(errno));
  }
  return R_NilValue;
}

/* Reads up to "size" bytes. */
SEXP read_file(job *job) {
  SEXP bytes = PROTECT(new_vector(RAWSXP, (R_xlen_t)Rf_asReal(argument(job, "size"))));
  const char *path = path_argument(job);
  FILE *file = fopen(path, "rb");
  R_xlen_t size = file ? fread(RAW(bytes), 1, XLENGTH(bytes), file) : 0;
  bool is_read = file && !ferror(file);
  if (!file || fclose(file) != 0 || !is_read) {
    Rf_errorcall(R_NilValue, "cannot read \"%s\": %s", path, strerror(errno));
  }
  if (size < XLENGTH(bytes)) bytes = Rf_xlengthgets(bytes, size);
  UNPROTECT(1);
  return bytes;
}
