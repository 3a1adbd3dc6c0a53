/* Recovers a discrete signal from noisy rows.
 *
 *   demo                          simulates a signal, and prints the truth beside the estimate
 *   demo FILE COLUMNS K [LABELS]  fits K Gaussian components (0 chooses K) to a file of raw floats,
 *                                 and writes each row's label to the file LABELS, one on each line
 */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "tercet.h"

static void fail(const char *cause) {
  fprintf(stderr, "demo: %s\n", cause);
  exit(EXIT_FAILURE);
}

static void check(tercet_status status) {
  if (status != TERCET_OK) fail(tercet_last_error());
}

static void *allocate(int64_t count, size_t size) {
  void *memory = calloc((size_t)count + 1, size);
  if (!memory) fail("out of memory");
  return memory;
}

static double uniform(void) { return (rand() + 0.5) / (RAND_MAX + 1.0); }

static void recover_simulated(void) {
  enum { ROWS = 100000, COUNT = 3 };
  static const double weights[COUNT] = {0.5, 0.3, 0.2};
  static const double centres[COUNT][2] = {{-2, 0}, {0, 3}, {2, -1}};
  static double rows[ROWS][2];
  for (int i = 0; i < ROWS; i++) {
    double draw = uniform();
    int j = (draw > weights[0]) + (draw > weights[0] + weights[1]);
    /* Laplace noise of variance 1. The library is not told its law. */
    for (int c = 0; c < 2; c++) rows[i][c] = centres[j][c] + log(uniform() / uniform()) / sqrt(2);
  }

  tercet_samples samples = tercet_samples_row_major(rows, TERCET_F64, ROWS, 2);
  tercet_mixture *fit;
  double found_weights[COUNT], found[COUNT][2];
  check(tercet_deconvolve(&samples, COUNT, NULL, &fit));
  check(tercet_mixture_weights(fit, found_weights, COUNT));
  check(tercet_mixture_means(fit, found[0], COUNT * 2));
  tercet_mixture_free(fit);

  printf("%d rows of a signal with %d values, under Laplace noise\n\n", ROWS, COUNT);
  printf("truth                       estimate\n");
  printf("weight  centre              weight  centre\n");
  for (int j = 0; j < COUNT; j++) {
    printf("%6.3f  %6.3f %6.3f       %6.3f  %6.3f %6.3f\n", weights[j], centres[j][0],
           centres[j][1], found_weights[j], found[j][0], found[j][1]);
  }
}

static int64_t number(const char *text, long least) {
  char *end;
  long value = strtol(text, &end, 10);
  if (end == text || *end || value < least || value > 1000000) {
    fail("COLUMNS must be a whole number from 1, and K one from 0");
  }
  return value;
}

static FILE *open_file(const char *path, const char *mode) {
  FILE *file = fopen(path, mode);
  if (!file) {
    perror(path);
    exit(EXIT_FAILURE);
  }
  return file;
}

static float *read_rows(const char *path, int64_t columns, int64_t *rows) {
  FILE *file = open_file(path, "rb");
  int64_t row_bytes = columns * (int64_t)sizeof(float);
  long bytes = fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
  if (bytes < 0 || bytes % row_bytes != 0) fail("the file does not hold whole rows of floats");
  *rows = bytes / row_bytes;
  float *values = allocate(*rows * columns, sizeof(float));
  rewind(file);
  if (fread(values, 1, (size_t)bytes, file) != (size_t)bytes) fail("the file could not be read");
  fclose(file);
  return values;
}

static void write_labels(const tercet_mixture *fit, const tercet_samples *samples,
                         const char *path) {
  int32_t *labels = allocate(samples->rows, sizeof *labels);
  check(tercet_mixture_labels(fit, samples, NULL, labels, samples->rows));
  FILE *file = open_file(path, "w");
  for (int64_t i = 0; i < samples->rows; i++) fprintf(file, "%d\n", (int)labels[i]);
  if (ferror(file) | fclose(file)) fail("the labels could not be written");
  free(labels);
}

static void fit_file(const char *path, int64_t columns, int64_t count, const char *labels_path) {
  int64_t rows;
  float *values = read_rows(path, columns, &rows);
  tercet_samples samples = tercet_samples_row_major(values, TERCET_F32, rows, columns);
  tercet_mixture *fit;
  check(tercet_fit_gaussian(&samples, count, NULL, &fit));

  count = tercet_mixture_count(fit);
  double *weights = allocate(count, sizeof(double));
  double *means = allocate(count * columns, sizeof(double));
  check(tercet_mixture_weights(fit, weights, count));
  check(tercet_mixture_means(fit, means, count * columns));
  printf("%lld rows, %d components\n\nweight  centre\n", (long long)rows, (int)count);
  for (int64_t j = 0; j < count; j++) {
    printf("%6.4f", weights[j]);
    for (int64_t c = 0; c < columns; c++) printf(" %11.5g", means[j * columns + c]);
    printf("\n");
  }
  if (labels_path) write_labels(fit, &samples, labels_path);

  tercet_mixture_free(fit);
  free(means);
  free(weights);
  free(values);
}

int main(int argc, char **argv) {
  if (argc == 1) {
    recover_simulated();
  } else if (argc == 4 || argc == 5) {
    fit_file(argv[1], number(argv[2], 1), number(argv[3], 0), argv[4]);
  } else {
    fail("usage: demo [FILE COLUMNS K [LABELS]]");
  }
  return EXIT_SUCCESS;
}
