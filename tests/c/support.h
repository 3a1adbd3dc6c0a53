/* Seeded data, and calls that must succeed. All that they return lasts until the test ends. */
#ifndef SUPPORT_H
#define SUPPORT_H

#include "harness.h"

/* Rows that follow one another, with their true classes where those are known. */
typedef struct {
  double *values;
  int32_t *labels;
  int rows, cols;
} table;

#define AT(data, row, col) (data).values[(size_t)(row) * (data).cols + (col)]

/* A mixture with its numbers read out. */
typedef struct {
  tercet_mixture *handle;
  int count, dim;
  double *weights, *means, *covariance;
} model;

/* A decomposition with its numbers read out. */
typedef struct {
  tercet_decomposition *handle;
  int rank, dim;
  double *components;
} terms;

typedef tercet_status fitter(const tercet_samples *, int64_t, const tercet_options *,
                             tercet_mixture **);

extern const double BLOB_WEIGHTS[3], BLOB_CENTRES[9];

void reseed(uint64_t seed);
double uniform(void);
/* The noises have mean 0 and variance 1. */
double normal(void);
double flat_noise(void);
double no_noise(void);

double *doubles(size_t count);
double *normals(size_t count, double deviation);
double *unit_vectors(int dim, int count);
/* A random orthogonal matrix. */
double *rotation(int dim);

table new_table(int rows, int cols);
table simulate(const double *weights, const double *centres, int dim, int count, int rows,
               double (*noise)(void));
/* Three plain clusters in three columns, which the hard inputs vary. */
table blobs(int rows);
/* A copy with `cols` columns; new ones are zero. */
table with_columns(table data, int cols);
/* Each row times a square matrix. */
table transformed(table data, const double *matrix);
/* A recording of raw floats from beside the checkout. The test is skipped if it is absent. */
table recording(const char *name, int cols);
tercet_samples view(table data);

tercet_options *new_options(void);
tercet_options *options_with(const char *name, double value);
tercet_options *paper_options(void);

tercet_tensor *own_tensor(tercet_tensor *tensor);
tercet_bytes *own_bytes(tercet_bytes *bytes);
tercet_tensor *tensor_of(const double *components, int dim, int rank);
tercet_tensor *cumulant_of(tercet_samples samples);
double *packed(const tercet_tensor *tensor);
tercet_moments *moments_of(tercet_samples samples);

terms read_terms(tercet_decomposition *handle);
terms decompose(const tercet_tensor *tensor, int rank, const tercet_options *options);
double terms_real(terms found, const char *name);
const char *terms_text(terms found, const char *name);

model read_model(tercet_mixture *handle);
model blob_model(void);
model fit_with(fitter *job, tercet_samples samples, int count, const tercet_options *options);
model fit(table data, int count);
double model_real(model found, const char *name);
int32_t *labels_of(model found, table data);

double max_difference(const double *first, const double *second, size_t count);
/* The largest distance from a vector of either set to the nearest of the other. */
double set_distance(const double *first, const double *second, int dim, int count);
/* The share of rows whose label is the commonest one in their true class, no two classes sharing.
 */
double agreement(const int32_t *labels, table data, int count);
int same_bits(model first, model second);

#endif
