/* What a C program gets from the library, for same-as-c.R to compare with.
 *
 *   from_c JOB ROWS COLUMNS COUNT SEED OUT   saves the result of a job
 *   from_c labels ROWS COLUMNS MODEL OUT     writes the labels that a saved model gives
 *
 * ROWS is a file of doubles, column after column. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tercet.h>

static void check(tercet_status status) {
  if (status == TERCET_OK) return;
  fprintf(stderr, "%s\n", tercet_last_error());
  exit(1);
}

static void require(int condition, const char *path) {
  if (condition) return;
  perror(path);
  exit(1);
}

static void *read_file(const char *path, int64_t *size) {
  FILE *file = fopen(path, "rb");
  require(file && fseek(file, 0, SEEK_END) == 0, path);
  *size = ftell(file);
  rewind(file);
  void *content = malloc(*size);
  require(content && fread(content, *size, 1, file) == 1 && fclose(file) == 0, path);
  return content;
}

static void write_file(const char *path, const void *content, int64_t size) {
  FILE *file = fopen(path, "wb");
  require(file && fwrite(content, size, 1, file) == 1 && fclose(file) == 0, path);
}

static void write_labels(const tercet_samples *rows, const char *model_path, const char *path) {
  int64_t size;
  const void *saved = read_file(model_path, &size);
  tercet_mixture *model;
  check(tercet_mixture_load(saved, size, &model));
  int32_t *labels = malloc(rows->rows * sizeof *labels);
  check(tercet_mixture_labels(model, rows, NULL, labels, rows->rows));
  write_file(path, labels, rows->rows * sizeof *labels);
}

static tercet_bytes *saved_result(const char *job, const tercet_samples *rows, int64_t count,
                                  const tercet_options *options) {
  tercet_bytes *bytes;
  if (strcmp(job, "fit_gaussian") == 0 || strcmp(job, "deconvolve") == 0) {
    tercet_mixture *fit;
    check((job[0] == 'f' ? tercet_fit_gaussian : tercet_deconvolve)(rows, count, options, &fit));
    check(tercet_mixture_save(fit, &bytes));
    return bytes;
  }
  tercet_tensor *cumulant;
  check(tercet_third_cumulant(rows, options, &cumulant));
  if (strcmp(job, "third_cumulant") == 0) {
    check(tercet_tensor_save(cumulant, &bytes));
    return bytes;
  }
  tercet_decomposition *terms;
  check(tercet_decompose(cumulant, count, options, &terms));
  check(tercet_decomposition_save(terms, &bytes));
  return bytes;
}

int main(int count, char **arguments) {
  if (count < 6) return 2;
  int64_t size, columns = atoll(arguments[3]);
  const void *data = read_file(arguments[2], &size);
  tercet_samples rows = tercet_samples_column_major(data, TERCET_F64, size / 8 / columns, columns);
  if (count == 6) {
    write_labels(&rows, arguments[4], arguments[5]);
    return 0;
  }
  tercet_options *options;
  check(tercet_options_new(&options));
  check(tercet_options_set_int(options, "seed", atoll(arguments[5])));
  tercet_bytes *bytes = saved_result(arguments[1], &rows, atoll(arguments[4]), options);
  write_file(arguments[6], tercet_bytes_data(bytes), tercet_bytes_size(bytes));
  return 0;
}
