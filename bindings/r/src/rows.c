/* The rows that R/rows.R describes, as the library's samples. Only a data frame is copied. */

#include <string.h>

#include "job.h"

static tercet_samples raw_samples(SEXP rows, SEXP bytes, int64_t columns) {
  static const struct {
    const char *name;
    int32_t type;
    int64_t size;
  } types[] = {{"f64", TERCET_F64, 8}, {"f32", TERCET_F32, 4}, {"i32", TERCET_I32, 4},
               {"i16", TERCET_I16, 2}};
  const char *name = CHAR(Rf_asChar(element(rows, "type")));
  for (size_t i = 0; i < sizeof types / sizeof *types; i++) {
    if (strcmp(name, types[i].name) == 0) {
      int64_t count = XLENGTH(bytes) / types[i].size / columns;
      return tercet_samples_row_major(RAW_RO(bytes), types[i].type, count, columns);
    }
  }
  Rf_error("unknown element type \"%s\"", name);
}

static tercet_samples value_samples(SEXP rows, int64_t columns) {
  SEXP values = element(rows, "values");
  int64_t length = Rf_xlength(values);
  tercet_samples samples;
  switch (TYPEOF(values)) {
    case RAWSXP:
      return raw_samples(rows, values, columns);
    case CPLXSXP:
      return tercet_samples_row_major(COMPLEX_RO(values), TERCET_F64, length, 2);
    case LGLSXP:
    case INTSXP:
      samples =
          tercet_samples_column_major(INTEGER_RO(values), TERCET_I32, length / columns, columns);
      samples.flags = TERCET_INT32_MIN_IS_MISSING;
      return samples;
    default:
      return tercet_samples_column_major(REAL_RO(values), TERCET_F64, length / columns, columns);
  }
}

static int64_t columns_of(SEXP rows) {
  int columns = Rf_asInteger(element(rows, "d"));
  if (columns < 1) Rf_error("the rows need at least one column");
  return columns;
}

static tercet_samples memory_samples(SEXP rows) {
  tercet_samples samples = value_samples(rows, columns_of(rows));
  SEXP weights = element(rows, "weights");
  if (!Rf_isNull(weights)) {
    if (XLENGTH(weights) != samples.rows) Rf_error("there must be one weight for each row");
    samples.weights = REAL_RO(weights);
  }
  return samples;
}

/* The source's value for one argument, which stays alive until the source is called again. */
static SEXP call_source(job *job, SEXP value) {
  SEXP call = PROTECT(Rf_lang2(job->source, value));
  SET_VECTOR_ELT(job->kept, 0, R_NilValue);
  SET_VECTOR_ELT(job->kept, 0, Rf_eval(call, R_BaseEnv));
  UNPROTECT(1);
  return VECTOR_ELT(job->kept, 0);
}

typedef struct {
  job *job;
  int64_t number;
  tercet_samples *out;
  int32_t outcome;
} block_request;

static SEXP fetch_block(void *data) {
  block_request *request = data;
  SEXP block = call_source(request->job, Rf_ScalarReal(request->number + 1.0));
  if (!Rf_isNull(block)) {
    *request->out = memory_samples(block);
    request->outcome = TERCET_STREAM_BLOCK;
  }
  return R_NilValue;
}

static int32_t on_next(void *job, int64_t number, tercet_samples *out) {
  block_request request = {job, number, out, TERCET_STREAM_END};
  return call_back(job, fetch_block, &request) ? request.outcome : TERCET_STREAM_FAILED;
}

typedef struct {
  job *job;
  const void *bytes;
  int64_t size;
  tercet_replies *replies;
} cluster_request;

static SEXP fetch_replies(void *data) {
  cluster_request *request = data;
  SEXP bytes = Rf_allocVector(RAWSXP, request->size);
  memcpy(RAW(bytes), request->bytes, request->size);
  SEXP replies = call_source(request->job, bytes);
  for (R_xlen_t i = 0; i < XLENGTH(replies); i++) {
    SEXP reply = VECTOR_ELT(replies, i);
    /* If this fails, so does the call that asked. */
    tercet_replies_add(request->replies, RAW_RO(reply), XLENGTH(reply));
  }
  return R_NilValue;
}

static int32_t on_ask(void *job, const void *bytes, int64_t size, tercet_replies *replies) {
  cluster_request request = {job, bytes, size, replies};
  return !call_back(job, fetch_replies, &request);
}

tercet_samples job_rows(job *job) {
  SEXP rows = argument(job, "rows");
  if (!Rf_isNull(job->source = element(rows, "next_block"))) {
    job->stream = (tercet_stream){job, on_next};
    return tercet_samples_stream(&job->stream, columns_of(rows));
  }
  if (!Rf_isNull(job->source = element(rows, "ask"))) {
    job->cluster = (tercet_cluster){job, on_ask};
    return tercet_samples_cluster(&job->cluster, columns_of(rows));
  }
  return memory_samples(rows);
}

/* One matrix of "count" rows from "columns", which hold doubles, integers or logicals. */
SEXP bind_columns(job *job) {
  SEXP columns = argument(job, "columns");
  int64_t rows = count_argument(job, "count");
  int64_t width = 0;
  for (R_xlen_t j = 0; j < XLENGTH(columns); j++) width += Rf_ncols(VECTOR_ELT(columns, j));
  SEXP matrix = PROTECT(new_matrix(rows, width));
  double *out = REAL(matrix);
  for (R_xlen_t j = 0; j < XLENGTH(columns); j++) {
    SEXP column = VECTOR_ELT(columns, j);
    R_xlen_t length = XLENGTH(column);
    if (length != rows * Rf_ncols(column)) Rf_error("the data frame's columns differ in length");
    if (length == 0) continue;
    if (Rf_isReal(column)) {
      memcpy(out, REAL_RO(column), length * sizeof *out);
    } else {
      const int *whole = INTEGER_RO(column);
      for (R_xlen_t i = 0; i < length; i++) out[i] = whole[i] == NA_INTEGER ? NA_REAL : whole[i];
    }
    out += length;
  }
  UNPROTECT(1);
  return matrix;
}

SEXP answer(job *job) {
  tercet_samples rows = job_rows(job);
  SEXP request = argument(job, "request");
  check(job,
        tercet_answer(&rows, RAW_RO(request), XLENGTH(request), job_options(job), &job->bytes));
  return take_bytes(job);
}
