/* What stream.c and mpi.c share: their arguments, a file of raw floats as a stream, and saving. */
#ifndef FILES_H
#define FILES_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <tercet.h>

/* Ends the program. Each example has its own. */
static void fail(const char *cause);

static void check(tercet_status status) {
  if (status != TERCET_OK) fail(tercet_last_error());
}

static FILE *open_file(const char *path, const char *mode) {
  FILE *file = fopen(path, mode);
  if (!file) {
    perror(path);
    fail("a file could not be opened");
  }
  return file;
}

/* 4 MB: long enough to keep several threads busy. */
enum { BLOCK_FLOATS = 1 << 20 };

typedef struct {
  FILE *file;
  size_t columns;
  int passes;
  float block[BLOCK_FLOATS];
} reader;

static int32_t read_block(void *context, int64_t block, tercet_samples *out) {
  reader *from = context;
  if (block == 0) {
    if (fseek(from->file, 0, SEEK_SET) != 0) return TERCET_STREAM_FAILED;
    from->passes++;
  }
  size_t row_bytes = from->columns * sizeof(float);
  size_t bytes = fread(from->block, 1, sizeof from->block / row_bytes * row_bytes, from->file);
  if (ferror(from->file) || bytes % row_bytes != 0) {
    fprintf(stderr, "the file cannot be read as whole rows of floats\n");
    return TERCET_STREAM_FAILED;
  }
  *out = tercet_samples_row_major(from->block, TERCET_F32, (int64_t)(bytes / row_bytes),
                                  (int64_t)from->columns);
  return bytes > 0 ? TERCET_STREAM_BLOCK : TERCET_STREAM_END;
}

/* The arguments gaussian|blind COLUMNS K MODEL. */
typedef struct {
  tercet_status (*fit)(const tercet_samples *, int64_t, const tercet_options *, tercet_mixture **);
  int64_t columns, count;
  const char *model_path;
} job;

static job read_job(char **arguments) {
  char *after_columns, *after_count;
  job asked = {NULL, strtol(arguments[1], &after_columns, 10),
               strtol(arguments[2], &after_count, 10), arguments[3]};
  if (strcmp(arguments[0], "gaussian") == 0) asked.fit = tercet_fit_gaussian;
  if (strcmp(arguments[0], "blind") == 0) asked.fit = tercet_deconvolve;
  if (!asked.fit) fail("the method must be gaussian or blind");
  if (*after_columns || *after_count || asked.columns < 1)
    fail("COLUMNS must be a whole number from 1, and K one from 0");
  return asked;
}

/* Prints the weights and centres, and saves the model in the format that R and Julia read too. */
static void report(const tercet_mixture *fit, const char *path) {
  int64_t count = tercet_mixture_count(fit), dim = tercet_mixture_dim(fit);
  double *weights = calloc((size_t)(count * (1 + dim)), sizeof(double));
  if (!weights) fail("out of memory");
  double *means = weights + count;
  check(tercet_mixture_weights(fit, weights, count));
  check(tercet_mixture_means(fit, means, count * dim));
  for (int64_t j = 0; j < count; j++) {
    printf("weight %.4f, centre", weights[j]);
    for (int64_t c = 0; c < dim; c++) printf(" %.4g", means[j * dim + c]);
    printf("\n");
  }
  free(weights);

  tercet_bytes *bytes;
  check(tercet_mixture_save(fit, &bytes));
  FILE *file = open_file(path, "wb");
  size_t size = (size_t)tercet_bytes_size(bytes);
  if (fwrite(tercet_bytes_data(bytes), 1, size, file) != size || fclose(file) != 0)
    fail("the model could not be written");
  tercet_bytes_free(bytes);
}

#endif
