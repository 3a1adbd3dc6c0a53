/* Streams, clusters and accumulators against rows in memory; and bytes. */
#include "support.h"

/* Rows in pieces, which serve as a stream's blocks or a cluster's workers. */
typedef struct {
  table data;
  int pieces, calls;
  /* The call that fails, or 0. */
  int failing;
} split;

/* The pieces grow in length, and the first is empty. */
static tercet_samples piece(const split *rows, int64_t number) {
  int64_t whole = (int64_t)(rows->pieces - 1) * rows->pieces;
  int64_t first = rows->data.rows * (number - 1) * number / whole;
  int64_t end = rows->data.rows * number * (number + 1) / whole;
  return view((table){&AT(rows->data, first, 0), NULL, end - first, rows->data.cols});
}

static int32_t next_block(void *context, int64_t block, tercet_samples *out) {
  split *rows = context;
  if (++rows->calls == rows->failing) return TERCET_STREAM_FAILED;
  if (block == rows->pieces) return TERCET_STREAM_END;
  *out = piece(rows, block);
  return TERCET_STREAM_BLOCK;
}

static int32_t ask_workers(void *context, const void *request, int64_t size,
                           tercet_replies *replies) {
  split *rows = context;
  if (++rows->calls == rows->failing) return 1;
  for (int worker = 0; worker < rows->pieces; worker++) {
    tercet_samples share = piece(rows, worker);
    tercet_bytes *reply;
    OK(tercet_answer(&share, request, size, NULL, &reply));
    OK(tercet_replies_add(replies, tercet_bytes_data(reply), tercet_bytes_size(reply)));
    tercet_bytes_free(reply);
  }
  return 0;
}

static tercet_samples source_of(split *rows, int type) {
  tercet_stream *stream = scratch(1, sizeof *stream);
  tercet_cluster *cluster = scratch(1, sizeof *cluster);
  *stream = (tercet_stream){rows, next_block};
  *cluster = (tercet_cluster){rows, ask_workers};
  return type == TERCET_STREAM ? tercet_samples_stream(stream, rows->data.cols)
                               : tercet_samples_cluster(cluster, rows->data.cols);
}

static int by_first_column(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

TEST(sorted_streams_and_clusters_match_rows_in_memory) {
  table data = blobs(100000);
  qsort(data.values, data.rows, 3 * sizeof(double), by_first_column);
  double *cumulant = packed(cumulant_of(view(data))), errors[9];
  model gaussian = fit(data, 3), blind = fit_with(tercet_deconvolve, view(data), 3, NULL);
  tercet_mixture *aligned;
  OK(tercet_mixture_mean_errors(blind.handle, errors, 9));
  for (int type = TERCET_STREAM; type <= TERCET_CLUSTER; type++) {
    tercet_samples samples = source_of(&(split){data, 7, 0, 0}, type);
    EXPECT_NEAR(max_difference(packed(cumulant_of(samples)), cumulant, 10), 0, 1e-11);
    model found = fit_with(tercet_fit_gaussian, samples, 3, NULL);
    EXPECT_NEAR(model_real(found, "log_likelihood"), model_real(gaussian, "log_likelihood"),
                1e-6 * data.rows);
    found = fit_with(tercet_deconvolve, samples, 3, NULL);
    OK(tercet_mixture_reorder(found.handle, blind.means, 3, 3, &aligned));
    found = read_model(aligned);
    for (int n = 0; n < 9; n++) EXPECT_NEAR(found.means[n], blind.means[n], errors[n]);
  }
}

QUICK_TEST(a_source_that_fails_at_any_point_fails_the_call) {
  table data = blobs(200);
  for (int type = TERCET_STREAM; type <= TERCET_CLUSTER; type++) {
    split rows = {data, 3, 0, 0};
    tercet_samples samples = source_of(&rows, type);
    tercet_mixture *handle;
    fit_with(tercet_fit_gaussian, samples, 3, NULL);
    for (rows.failing = rows.calls; rows.failing > 0; rows.failing--) {
      rows.calls = 0;
      REFUSED(tercet_fit_gaussian(&samples, 3, NULL, &handle), TERCET_SOURCE_FAILED, "callback");
    }
  }
}

QUICK_TEST(a_fault_in_a_block_or_worker_is_reported) {
  table data = blobs(200);
  tercet_tensor *tensor;
  AT(data, 190, 1) = NAN;
  for (int type = TERCET_STREAM; type <= TERCET_CLUSTER; type++) {
    tercet_samples samples = source_of(&(split){data, 4, 0, 0}, type);
    REFUSED(tercet_third_cumulant(&samples, NULL, &tensor), TERCET_NOT_FINITE, "column 1");
    EXPECT(type == TERCET_CLUSTER || tercet_last_error_row() == 190);
    samples.cols = 4;
    REFUSED(tercet_third_cumulant(&samples, NULL, &tensor), TERCET_INVALID_ARGUMENT, "columns");
    samples.weights = data.values;
    REFUSED(tercet_third_cumulant(&samples, NULL, &tensor), TERCET_INVALID_ARGUMENT, "weights");
  }
}

static int32_t reply_with_request(void *copies, const void *request, int64_t size,
                                  tercet_replies *replies) {
  for (int n = 0; n < *(int *)copies; n++) OK(tercet_replies_add(replies, request, size));
  return 0;
}

QUICK_TEST(a_cluster_with_no_reply_or_a_wrong_one_is_refused) {
  for (int copies = 0; copies < 2; copies++) {
    tercet_cluster cluster = {&copies, reply_with_request};
    tercet_samples samples = tercet_samples_cluster(&cluster, 3);
    tercet_mixture *handle;
    tercet_status status = tercet_fit_gaussian(&samples, 3, NULL, &handle);
    EXPECT(status != TERCET_OK && status != TERCET_INTERNAL);
  }
}

QUICK_TEST(merged_accumulators_match_one_shot_under_an_offset) {
  table data = blobs(1000);
  for (int n = 0; n < 3000; n++) data.values[n] += 1e6;
  split rows = {data, 5, 0, 0};
  tercet_moments *merged = moments_of(piece(&rows, 0));
  for (int n = 4; n > 0; n--) OK(tercet_moments_merge(merged, moments_of(piece(&rows, n))));

  tercet_samples faulty = view((table){(double[]){1, 2, 3, 4, 5, NAN}, NULL, 2, 3});
  REFUSED(tercet_moments_add(merged, &faulty, NULL), TERCET_NOT_FINITE, "row 1, column 2");

  double total, mean[3], covariance[9], sum = 0, products = 0;
  tercet_tensor *tensor;
  OK(tercet_moments_rows(merged, &total));
  OK(tercet_moments_mean(merged, mean, 3));
  OK(tercet_moments_covariance(merged, covariance, 9));
  OK(tercet_moments_third_cumulant(merged, &tensor));
  for (int i = 0; i < 1000; i++) {
    sum += AT(data, i, 2) - 1e6;
    products += (AT(data, i, 0) - mean[0]) * (AT(data, i, 1) - mean[1]);
  }
  EXPECT(total == 1000);
  EXPECT_NEAR(mean[2], 1e6 + sum / 1000, 1e-9);
  EXPECT_NEAR(covariance[1], products / 999, 1e-8);
  EXPECT_NEAR(max_difference(packed(own_tensor(tensor)), packed(cumulant_of(view(data))), 10), 0,
              1e-7);
}

/* Loading and saving again gives the same bytes, and every damaged copy is refused. */
#define EXPECT_ROUND_TRIP(kind, code, original)                                  \
  do {                                                                           \
    tercet_bytes *first, *second;                                                \
    tercet_##kind *loaded;                                                       \
    int32_t found;                                                               \
    OK(tercet_##kind##_save(original, &first));                                  \
    int64_t size = tercet_bytes_size(own_bytes(first));                          \
    char *bytes = memcpy(scratch(size, 1), tercet_bytes_data(first), size);      \
    OK(tercet_saved_kind(bytes, size, &found));                                  \
    OK(tercet_##kind##_load(bytes, size, &loaded));                              \
    OK(tercet_##kind##_save(loaded, &second));                                   \
    tercet_##kind##_free(loaded);                                                \
    EXPECT(found == code && tercet_bytes_size(own_bytes(second)) == size);       \
    EXPECT(memcmp(bytes, tercet_bytes_data(second), size) == 0);                 \
    for (int64_t n = 0; n < size; n++) {                                         \
      REFUSED(tercet_##kind##_load(bytes, n, &loaded), TERCET_BAD_BYTES, "");    \
      bytes[n] ^= 0x10;                                                          \
      REFUSED(tercet_##kind##_load(bytes, size, &loaded), TERCET_BAD_BYTES, ""); \
      bytes[n] ^= 0x10;                                                          \
    }                                                                            \
  } while (0)

QUICK_TEST(every_kind_goes_to_bytes_and_back) {
  table data = blobs(200);
  tercet_tensor *tensor = tensor_of(BLOB_CENTRES, 3, 3);
  model fitted = fit(data, 3);
  EXPECT_ROUND_TRIP(tensor, TERCET_KIND_TENSOR, tensor);
  EXPECT_ROUND_TRIP(moments, TERCET_KIND_MOMENTS, moments_of(view(data)));
  EXPECT_ROUND_TRIP(decomposition, TERCET_KIND_DECOMPOSITION, decompose(tensor, 2, NULL).handle);
  EXPECT_ROUND_TRIP(mixture, TERCET_KIND_MIXTURE, fitted.handle);

  tercet_bytes *saved;
  tercet_mixture *loaded;
  OK(tercet_mixture_save(fitted.handle, &saved));
  const void *bytes = tercet_bytes_data(own_bytes(saved));
  OK(tercet_mixture_load(bytes, tercet_bytes_size(saved), &loaded));
  EXPECT(same_bits(read_model(loaded), fitted));
  REFUSED(tercet_tensor_load(bytes, tercet_bytes_size(saved), &tensor), TERCET_BAD_BYTES,
          "mixture");
}
