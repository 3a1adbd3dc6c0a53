/* The calls of support.h, which must succeed. */
#include "support.h"

static void free_options(void *handle) { tercet_options_free(handle); }
static void free_tensor(void *handle) { tercet_tensor_free(handle); }
static void free_moments(void *handle) { tercet_moments_free(handle); }
static void free_decomposition(void *handle) { tercet_decomposition_free(handle); }
static void free_mixture(void *handle) { tercet_mixture_free(handle); }
static void free_bytes(void *handle) { tercet_bytes_free(handle); }

tercet_options *new_options(void) {
  tercet_options *options;
  OK(tercet_options_new(&options));
  return own(options, free_options);
}

tercet_options *options_with(const char *name, double value) {
  tercet_options *options = new_options();
  OK(tercet_options_set_real(options, name, value));
  return options;
}

tercet_options *paper_options(void) {
  tercet_options *options = options_with("trials", 20000);
  OK(tercet_options_set_text(options, "method", "paper"));
  return options;
}

tercet_tensor *own_tensor(tercet_tensor *tensor) { return own(tensor, free_tensor); }

tercet_bytes *own_bytes(tercet_bytes *bytes) { return own(bytes, free_bytes); }

tercet_tensor *tensor_of(const double *components, int dim, int rank) {
  tercet_tensor *tensor;
  OK(tercet_tensor_from_components(components, dim, rank, &tensor));
  return own_tensor(tensor);
}

tercet_tensor *cumulant_of(tercet_samples samples) {
  tercet_tensor *tensor;
  OK(tercet_third_cumulant(&samples, NULL, &tensor));
  return own_tensor(tensor);
}

double *packed(const tercet_tensor *tensor) {
  int64_t length = tercet_tensor_packed_length(tensor);
  double *entries = doubles(length);
  OK(tercet_tensor_to_packed(tensor, entries, length));
  return entries;
}

tercet_moments *moments_of(tercet_samples samples) {
  tercet_moments *moments;
  OK(tercet_moments_new(samples.cols, &moments));
  OK(tercet_moments_add(moments, &samples, NULL));
  return own(moments, free_moments);
}

terms read_terms(tercet_decomposition *handle) {
  int rank = tercet_decomposition_rank(handle), dim = tercet_decomposition_dim(handle);
  terms found = {own(handle, free_decomposition), rank, dim, doubles(rank * dim)};
  OK(tercet_decomposition_components(handle, found.components, rank * dim));
  return found;
}

terms decompose(const tercet_tensor *tensor, int rank, const tercet_options *options) {
  tercet_decomposition *handle;
  OK(tercet_decompose(tensor, rank, options, &handle));
  return read_terms(handle);
}

double terms_real(terms found, const char *name) {
  double value;
  OK(tercet_decomposition_get_real(found.handle, name, &value));
  return value;
}

const char *terms_text(terms found, const char *name) {
  const char *text;
  OK(tercet_decomposition_get_text(found.handle, name, &text));
  return text;
}

model read_model(tercet_mixture *handle) {
  int count = tercet_mixture_count(handle), dim = tercet_mixture_dim(handle);
  model found = {handle, count, dim, doubles(count), doubles(count * dim), doubles(dim * dim)};
  own(handle, free_mixture);
  OK(tercet_mixture_weights(handle, found.weights, count));
  OK(tercet_mixture_means(handle, found.means, count * dim));
  OK(tercet_mixture_covariance(handle, found.covariance, dim * dim));
  return found;
}

model blob_model(void) {
  const double identity[9] = {1, 0, 0, 0, 1, 0, 0, 0, 1};
  tercet_mixture *handle;
  OK(tercet_mixture_new(BLOB_WEIGHTS, BLOB_CENTRES, identity, 3, 3, &handle));
  return read_model(handle);
}

model fit_with(fitter *job, tercet_samples samples, int count, const tercet_options *options) {
  tercet_mixture *handle;
  OK(job(&samples, count, options, &handle));
  return read_model(handle);
}

model fit(table data, int count) { return fit_with(tercet_fit_gaussian, view(data), count, NULL); }

double model_real(model found, const char *name) {
  double value;
  OK(tercet_mixture_get_real(found.handle, name, &value));
  return value;
}

int32_t *labels_of(model found, table data) {
  int32_t *labels = scratch(data.rows, sizeof *labels);
  tercet_samples samples = view(data);
  OK(tercet_mixture_labels(found.handle, &samples, NULL, labels, data.rows));
  return labels;
}
