/* The generators and comparisons of support.h. */
#include <stdio.h>

#include "support.h"

const double BLOB_WEIGHTS[3] = {0.5, 0.3, 0.2};
const double BLOB_CENTRES[9] = {0, 0, 0, 5, 0, 0, 0, 4, 2};

static uint64_t state;

void reseed(uint64_t seed) { state = seed; }

/* SplitMix64, so that the data are the same with any C library. */
double uniform(void) {
  uint64_t bits = state += 0x9e3779b97f4a7c15;
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return (((bits ^ (bits >> 31)) >> 12) + 0.5) * 0x1p-52;
}

double normal(void) {
  double radius = sqrt(-2 * log(uniform()));
  return radius * cos(2 * M_PI * uniform());
}

double flat_noise(void) { return sqrt(12) * (uniform() - 0.5); }

double no_noise(void) { return 0; }

double *doubles(size_t count) { return scratch(count, sizeof(double)); }

double *normals(size_t count, double deviation) {
  double *values = doubles(count);
  for (size_t i = 0; i < count; i++) values[i] = deviation * normal();
  return values;
}

static double dot(const double *first, const double *second, int dim) {
  double sum = 0;
  for (int i = 0; i < dim; i++) sum += first[i] * second[i];
  return sum;
}

static void normalize(double *vector, int dim) {
  double length = sqrt(dot(vector, vector, dim));
  for (int i = 0; i < dim; i++) vector[i] /= length;
}

double *unit_vectors(int dim, int count) {
  double *vectors = normals(dim * count, 1);
  for (int j = 0; j < count; j++) normalize(vectors + j * dim, dim);
  return vectors;
}

double *rotation(int dim) {
  double *axes = normals(dim * dim, 1);
  for (double *axis = axes; axis < axes + dim * dim; axis += dim) {
    for (double *earlier = axes; earlier < axis; earlier += dim) {
      double overlap = dot(axis, earlier, dim);
      for (int i = 0; i < dim; i++) axis[i] -= overlap * earlier[i];
    }
    normalize(axis, dim);
  }
  return axes;
}

table new_table(int rows, int cols) {
  return (table){doubles((size_t)rows * cols), scratch(rows, sizeof(int32_t)), rows, cols};
}

table simulate(const double *weights, const double *centres, int dim, int count, int rows,
               double (*noise)(void)) {
  table data = new_table(rows, dim);
  for (int i = 0; i < rows; i++) {
    int j = 0;
    for (double left = uniform() - weights[0]; left > 0 && j < count - 1;) left -= weights[++j];
    data.labels[i] = j;
    for (int c = 0; c < dim; c++) AT(data, i, c) = centres[j * dim + c] + noise();
  }
  return data;
}

table blobs(int rows) { return simulate(BLOB_WEIGHTS, BLOB_CENTRES, 3, 3, rows, normal); }

table with_columns(table data, int cols) {
  table copy = new_table(data.rows, cols);
  copy.labels = data.labels;
  for (int i = 0; i < data.rows; i++) {
    for (int c = 0; c < cols && c < data.cols; c++) AT(copy, i, c) = AT(data, i, c);
  }
  return copy;
}

table transformed(table data, const double *matrix) {
  table copy = with_columns(data, data.cols);
  for (int i = 0; i < data.rows; i++) {
    for (int c = 0; c < data.cols; c++) {
      AT(copy, i, c) = dot(matrix + c * data.cols, &AT(data, i, 0), data.cols);
    }
  }
  return copy;
}

table recording(const char *name, int cols) {
  char path[256];
  snprintf(path, sizeof path, "../shared/data/%s", name);
  FILE *file = fopen(path, "rb");
  if (!file) skip_test(strcat(path, " is absent"));
  fseek(file, 0, SEEK_END);
  table data = new_table(ftell(file) / sizeof(float) / cols, cols);
  rewind(file);
  float value;
  for (size_t i = 0; fread(&value, sizeof value, 1, file) == 1; i++) data.values[i] = value;
  fclose(file);
  return data;
}

tercet_samples view(table data) {
  return tercet_samples_row_major(data.values, TERCET_F64, data.rows, data.cols);
}

double max_difference(const double *first, const double *second, size_t count) {
  double largest = 0;
  for (size_t i = 0; i < count; i++) {
    if (isnan(first[i] - second[i])) return NAN;
    largest = fmax(largest, fabs(first[i] - second[i]));
  }
  return largest;
}

static double farthest(const double *from, const double *to, int dim, int count) {
  double largest = 0;
  for (int a = 0; a < count; a++) {
    double nearest = INFINITY;
    for (int b = 0; b < count; b++) {
      double distance = 0;
      for (int i = 0; i < dim; i++) distance = hypot(distance, from[a * dim + i] - to[b * dim + i]);
      nearest = fmin(nearest, distance);
    }
    largest = fmax(largest, nearest);
  }
  return largest;
}

double set_distance(const double *first, const double *second, int dim, int count) {
  return fmax(farthest(first, second, dim, count), farthest(second, first, dim, count));
}

double agreement(const int32_t *labels, table data, int count) {
  double *met = doubles(count * count), *taken = doubles(count), agreeing = 0;
  for (int i = 0; i < data.rows; i++) {
    if (labels[i] >= 0 && labels[i] < count) met[data.labels[i] * count + labels[i]]++;
  }
  for (double *row = met; row < met + count * count; row += count) {
    int best = 0;
    for (int j = 1; j < count; j++) best = row[j] > row[best] ? j : best;
    if (!taken[best]++) agreeing += row[best];
  }
  return agreeing / data.rows;
}

int same_bits(model first, model second) {
  size_t count = first.count, dim = first.dim;
  return first.count == second.count && first.dim == second.dim &&
         !memcmp(first.weights, second.weights, count * sizeof(double)) &&
         !memcmp(first.means, second.means, count * dim * sizeof(double)) &&
         !memcmp(first.covariance, second.covariance, dim * dim * sizeof(double));
}
