#include "plugin.h"

#include <math.h>
#include <string.h>
#include <tercet.h>

enum { MAX_ROWS = 4096, SPACING = 20, TYPES = 4, SHAPES = 5, MISSING_ROW = 5 };

/* The last is too large for a whole vector of rows to fit in a frame's scratch space. */
static const struct {
  int dim, count, rows, background;
} shapes[SHAPES] = {{2, 16, MAX_ROWS, 0},
                    {1, 2, MAX_ROWS, 0},
                    {3, 5, 1000, 1},
                    {41, 30, 257, 0},
                    {200, 1024, 9, 0}};
static const int32_t types[TYPES] = {TERCET_F64, TERCET_F32, TERCET_I16, TERCET_I32};

static tercet_mixture *models[SHAPES];
static tercet_samples inputs[SHAPES][TYPES][2];

/* Row i is the centre i % count. */
static int entry(int count, int row, int column) { return SPACING * (row % count) + column; }

static tercet_mixture *make_model(int dim, int count, int background) {
  double *weights = calloc(count + count * dim + dim * dim, sizeof(double));
  double *means = weights + count, *covariance = means + count * dim;
  tercet_mixture *plain = NULL, *with_background = NULL;
  for (int j = 0; j < count; j++) weights[j] = 1;
  for (int at = 0; at < count * dim; at++) means[at] = entry(count, at / dim, at % dim);
  for (int i = 0; i < dim; i++) covariance[i * dim + i] = 1;
  tercet_mixture_new(weights, means, covariance, dim, count, &plain);
  free(weights);
  if (!background) return plain;
  tercet_mixture_with_background(plain, 0.01, -30, &with_background);
  tercet_mixture_free(plain);
  return with_background;
}

static tercet_samples make_rows(int dim, int count, int rows, int32_t type, int planar) {
  void *data = calloc(rows * dim, sizeof(double));
  tercet_samples samples =
      (planar ? tercet_samples_column_major : tercet_samples_row_major)(data, type, rows, dim);
  for (int i = 0; i < rows; i++) {
    for (int c = 0; c < dim; c++) {
      int64_t at = i * samples.row_stride + c * samples.col_stride;
      int value = entry(count, i, c);
      if (type == TERCET_F64) ((double *)data)[at] = i == MISSING_ROW ? NAN : value;
      if (type == TERCET_F32) ((float *)data)[at] = i == MISSING_ROW ? INFINITY : value;
      if (type == TERCET_I16) ((int16_t *)data)[at] = value;
      if (type == TERCET_I32) ((int32_t *)data)[at] = value;
    }
  }
  return samples;
}

static int start(void) {
  for (int s = 0; s < SHAPES; s++) {
    models[s] = make_model(shapes[s].dim, shapes[s].count, shapes[s].background);
    if (!models[s]) return 0;
    for (int n = 0; n < 2 * TYPES; n++) {
      inputs[s][n / 2][n % 2] =
          make_rows(shapes[s].dim, shapes[s].count, shapes[s].rows, types[n / 2], n % 2);
    }
  }
  return 1;
}

static int frame_is_right(const tercet_mixture *model, tercet_samples frame, int32_t order,
                          double *out) {
  int32_t *labels = (int32_t *)out;
  int count = tercet_mixture_count(model), classes = tercet_mixture_classes(model);
  int floats = frame.type == TERCET_F64 || frame.type == TERCET_F32,
      by_row = order == TERCET_ROW_MAJOR;
  int right = tercet_frame_labels(model, &frame, labels, OUTPUT_DOUBLES) == TERCET_OK;
  for (int i = 0; i < frame.rows; i++)
    right &= labels[i] == (floats && i == MISSING_ROW ? -1 : i % count);

  int last = frame.rows - 1;
  right &= tercet_frame_posteriors(model, &frame, order, out, OUTPUT_DOUBLES) == TERCET_OK;
  right &= last < 0 ||
           out[by_row ? last * classes + last % count : last + last % count * frame.rows] > 0.999;
  right &= tercet_frame_denoise(model, &frame, order, out, OUTPUT_DOUBLES) == TERCET_OK;
  right &= last < 0 || fabs(out[by_row ? last * frame.cols : last] - entry(count, last, 0)) < 1e-6;
  right &= tercet_frame_log_densities(model, &frame, out, OUTPUT_DOUBLES) == TERCET_OK;
  return right && (last < 0 || isfinite(out[last]));
}

static int process(double *output) {
  static const int lengths[] = {0, 1, 7, 64, MAX_ROWS};
  int right = 1;
  for (int s = 0; s < SHAPES; s++) {
    for (int n = 0; n < 2 * TYPES; n++) {
      for (size_t l = 0; l < sizeof lengths / sizeof *lengths; l++) {
        tercet_samples frame = inputs[s][n / 2][n % 2];
        if (lengths[l] < frame.rows) frame.rows = lengths[l];
        right &= frame_is_right(models[s], frame, TERCET_ROW_MAJOR, output);
        right &= frame_is_right(models[s], frame, TERCET_COLUMN_MAJOR, output);
      }
    }
  }
  return right;
}

static int work(void) {
  enum { ROWS = 20000, COLS = 30 };
  float *values = calloc(ROWS * COLS, sizeof(float));
  for (int at = 0; at < ROWS * COLS; at++) values[at] = at % 7;
  tercet_samples rows = tercet_samples_row_major(values, TERCET_F32, ROWS, COLS);
  tercet_options *options = NULL;
  tercet_tensor *tensor = NULL;
  int right = !tercet_options_new(&options) && !tercet_options_set_int(options, "threads", 2) &&
              !tercet_third_cumulant(&rows, options, &tensor);
  values[9 * COLS] = NAN;
  right &= tercet_third_cumulant(&rows, options, &tensor) == TERCET_NOT_FINITE;
  tercet_tensor_free(tensor);
  tercet_options_free(options);
  free(values);
  return right && strstr(tercet_last_error(), "row 9");
}

static void stop(void) {
  for (int s = 0; s < SHAPES; s++) {
    tercet_mixture_free(models[s]);
    for (int n = 0; n < 2 * TYPES; n++) free((void *)inputs[s][n / 2][n % 2].data);
  }
}

const plugin PLUGIN = {start, process, work, stop};
