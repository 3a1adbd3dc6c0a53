/* Every exported function under every misuse that can be detected. */
#include "misuse.h"

enum { ROWS = 200 };

#define REALS(count) POINTER(out.reals), CAPACITY(count)
#define LABELS POINTER(out.labels), CAPACITY(ROWS)
#define CONTENT(bytes) BYTES(tercet_bytes_data(bytes)), SIZE(tercet_bytes_size(bytes))

static const double *const VECTORS = BLOB_CENTRES;

QUICK_TEST(options_survive_misuse) {
  tercet_options *options = new_options();
  model start = blob_model();
  int32_t *labels = blobs(ROWS).labels;
  MISUSE(tercet_options_new(NEW(options)));
  MISUSE(tercet_options_set_int(HANDLE(options), POINTER("seed"), -1));
  MISUSE(tercet_options_set_real(HANDLE(options), POINTER("tolerance"), 0.1));
  MISUSE(tercet_options_set_text(HANDLE(options), POINTER("method"), POINTER("paper")));
  MISUSE(tercet_options_set_progress(HANDLE(options), NULL, NULL));
  MISUSE(tercet_options_set_start_components(HANDLE(options), POINTER(VECTORS), SIZE(3), SIZE(3)));
  MISUSE(tercet_options_set_start_parameters(HANDLE(options), POINTER(start.weights),
                                             POINTER(start.means), POINTER(start.covariance),
                                             SIZE(3), SIZE(3)));
  MISUSE(tercet_options_set_start_mixture(HANDLE(options), HANDLE(start.handle)));
  MISUSE(tercet_options_set_start_labels(HANDLE(options), POINTER(labels), SIZE(ROWS)));
  MISUSE(tercet_options_clear_start(HANDLE(options)));
}

QUICK_TEST(tensors_survive_misuse) {
  tercet_tensor *tensor = tensor_of(VECTORS, 3, 3);
  tercet_samples rows = view(blobs(ROWS));
  double *zeros = doubles(27);
  MISUSE(tercet_tensor_from_dense(POINTER(zeros), SIZE(3), NEW(tensor)));
  MISUSE(tercet_tensor_from_dense_averaged(POINTER(zeros), SIZE(3), NEW(tensor)));
  MISUSE(tercet_tensor_from_packed(POINTER(zeros), SIZE(3), NEW(tensor)));
  MISUSE(tercet_tensor_from_components(POINTER(VECTORS), SIZE(3), SIZE(3), NEW(tensor)));
  MISUSE(tercet_third_cumulant(SAMPLES(rows), OPTIONS, NEW(tensor)));
  MISUSE(SIZED(tercet_tensor_dim(HANDLE(tensor))));
  MISUSE(SIZED(tercet_tensor_packed_length(HANDLE(tensor))));
  MISUSE(tercet_tensor_to_dense(HANDLE(tensor), REALS(27)));
  MISUSE(tercet_tensor_to_packed(HANDLE(tensor), REALS(10)));
  MISUSE(tercet_tensor_get(HANDLE(tensor), SIZE(0), SIZE(2), SIZE(1), POINTER(&out.real)));
  MISUSE(tercet_tensor_contract(HANDLE(tensor), POINTER(VECTORS), SIZE(3), REALS(9)));
  MISUSE(tercet_tensor_norm(HANDLE(tensor), POINTER(&out.real)));
  REFUSED(tercet_tensor_get(tensor, 0, 3, 0, &out.real), TERCET_INVALID_ARGUMENT, "outside");
}

QUICK_TEST(decompositions_survive_misuse) {
  tercet_tensor *tensor = tensor_of(VECTORS, 3, 3);
  tercet_decomposition *found = decompose(tensor, 2, NULL).handle;
  const double first[4] = {1, 0, 0, 2}, second[4] = {3, 0, 0, 1};
  MISUSE(tercet_decompose(HANDLE(tensor), SIZE(2), OPTIONS, NEW(decomposition)));
  MISUSE(SIZED(tercet_decomposition_dim(HANDLE(found))));
  MISUSE(SIZED(tercet_decomposition_rank(HANDLE(found))));
  MISUSE(tercet_decomposition_components(HANDLE(found), REALS(6)));
  MISUSE(tercet_decomposition_directions(HANDLE(found), REALS(6)));
  MISUSE(tercet_decomposition_weights(HANDLE(found), REALS(2)));
  MISUSE(tercet_decomposition_tensor(HANDLE(found), NEW(tensor)));
  MISUSE(tercet_decomposition_get_int(HANDLE(found), POINTER("iterations"), POINTER(&out.integer)));
  MISUSE(tercet_decomposition_get_real(HANDLE(found), POINTER("residual"), POINTER(&out.real)));
  MISUSE(tercet_decomposition_get_text(HANDLE(found), POINTER("verdict"), POINTER(&out.text)));
  MISUSE(tercet_decomposition_diagnostics(HANDLE(found), POINTER(&out.diagnostics),
                                          POINTER(&out.integer)));
  MISUSE(tercet_decomposition_get_reals(HANDLE(found), POINTER("component_errors"),
                                        POINTER(&out.array), POINTER(&out.integer)));
  REFUSED(tercet_decomposition_get_reals(found, "residual", &out.array, &out.integer),
          TERCET_INVALID_ARGUMENT, "not an array");
  MISUSE(tercet_diagonalize(POINTER(first), POINTER(second), SIZE(2), SIZE(2), REALS(4),
                            POINTER(&out.integer)));
  MISUSE(tercet_match_components(POINTER(VECTORS), POINTER(VECTORS), SIZE(3), SIZE(3),
                                 POINTER(out.integers), CAPACITY(3), POINTER(&out.real)));
}

QUICK_TEST(fits_survive_misuse) {
  tercet_samples rows = view(blobs(ROWS)), many = view(blobs(2000));
  tercet_mixture *fitted = fit_with(tercet_fit_gaussian, rows, 0, NULL).handle, *judged;
  MISUSE(tercet_fit_gaussian(SAMPLES(rows), SIZE(3), OPTIONS, NEW(mixture)));
  MISUSE(tercet_deconvolve(SAMPLES(many), SIZE(3), OPTIONS, NEW(mixture)));
  MISUSE(tercet_mixture_estimate_errors(HANDLE(fitted), MATCHING(rows), OPTIONS, NEW(mixture)));
  MISUSE(tercet_mixture_get_int(HANDLE(fitted), POINTER("passes"), POINTER(&out.integer)));
  MISUSE(tercet_mixture_get_real(HANDLE(fitted), POINTER("bic"), POINTER(&out.real)));
  MISUSE(tercet_mixture_get_text(HANDLE(fitted), POINTER("stop_reason"), POINTER(&out.text)));
  MISUSE(tercet_mixture_get_reals(HANDLE(fitted), POINTER("bics"), POINTER(&out.array),
                                  POINTER(&out.integer)));
  MISUSE(
      tercet_mixture_diagnostics(HANDLE(fitted), POINTER(&out.diagnostics), POINTER(&out.integer)));
  REFUSED(tercet_mixture_get_real(fitted, "bix", &out.real), TERCET_UNAVAILABLE, "bic");
  REFUSED(tercet_mixture_get_text(fitted, "bic", &out.text), TERCET_INVALID_ARGUMENT, "not text");
  REFUSED(tercet_mixture_mean_errors(fitted, out.reals, 9), TERCET_UNAVAILABLE, "standard errors");

  OK(tercet_mixture_estimate_errors(fitted, &rows, NULL, &judged));
  EXPECT(read_model(judged).count == 3);
  MISUSE(tercet_mixture_weight_errors(HANDLE(judged), REALS(3)));
  MISUSE(tercet_mixture_mean_errors(HANDLE(judged), REALS(9)));
  MISUSE(tercet_mixture_covariance_errors(HANDLE(judged), REALS(9)));
}

QUICK_TEST(mixtures_survive_misuse) {
  model given = blob_model();
  tercet_mixture *mixture = given.handle;
  MISUSE(tercet_mixture_new(POINTER(given.weights), POINTER(given.means), POINTER(given.covariance),
                            SIZE(3), SIZE(3), NEW(mixture)));
  MISUSE(tercet_mixture_with_background(HANDLE(mixture), 0.1, -5, NEW(mixture)));
  MISUSE(tercet_mixture_reorder(HANDLE(mixture), POINTER(VECTORS), SIZE(3), SIZE(3), NEW(mixture)));
  MISUSE(SIZED(tercet_mixture_count(HANDLE(mixture))));
  MISUSE(SIZED(tercet_mixture_classes(HANDLE(mixture))));
  MISUSE(SIZED(tercet_mixture_dim(HANDLE(mixture))));
  MISUSE(SIZED(tercet_mixture_discriminant_dim(HANDLE(mixture))));
  MISUSE(tercet_mixture_weights(HANDLE(mixture), REALS(3)));
  MISUSE(tercet_mixture_means(HANDLE(mixture), REALS(9)));
  MISUSE(tercet_mixture_covariance(HANDLE(mixture), REALS(9)));
  MISUSE(tercet_mixture_background(HANDLE(mixture), POINTER(&out.real), POINTER(&out.other_real)));
  MISUSE(tercet_mixture_discriminant_centre(HANDLE(mixture), REALS(3)));
  MISUSE(tercet_mixture_discriminant_directions(HANDLE(mixture), REALS(6)));
  MISUSE(tercet_mixture_discriminant_separations(HANDLE(mixture), REALS(2)));
}

QUICK_TEST(scoring_survives_misuse) {
  tercet_mixture *mixture = blob_model().handle;
  tercet_samples rows = view(blobs(ROWS));
#define SCORED HANDLE(mixture), MATCHING(rows)
  MISUSE(tercet_mixture_labels(SCORED, OPTIONS, LABELS));
  MISUSE(tercet_mixture_posteriors(SCORED, OPTIONS, ORDER, REALS(3 * ROWS)));
  MISUSE(tercet_mixture_log_densities(SCORED, OPTIONS, REALS(ROWS)));
  MISUSE(tercet_mixture_denoise(SCORED, OPTIONS, ORDER, REALS(3 * ROWS)));
  MISUSE(tercet_mixture_project(SCORED, OPTIONS, ORDER, REALS(2 * ROWS)));
  MISUSE(tercet_frame_labels(SCORED, LABELS));
  MISUSE(tercet_frame_posteriors(SCORED, ORDER, REALS(3 * ROWS)));
  MISUSE(tercet_frame_log_densities(SCORED, REALS(ROWS)));
  MISUSE(tercet_frame_denoise(SCORED, ORDER, REALS(3 * ROWS)));
  MISUSE(tercet_mixture_simulate(HANDLE(mixture), SIZE(ROWS), OPTIONS, ORDER, REALS(3 * ROWS),
                                 out.labels, CAPACITY(ROWS)));
}

QUICK_TEST(accumulators_survive_misuse) {
  const double weights[5] = {0.3, 0.25, 0.2, 0.15, 0.1};
  const double centres[20] = {9, 0, 0, 0, 0, 9, 0, 0, 0, 0, 9, 0, 0, 0, 0, 9};
  tercet_samples rows = view(simulate(weights, centres, 4, 5, 5000, normal));
  tercet_moments *moments = moments_of(rows), *other = moments_of(rows);
  MISUSE(tercet_moments_new(SIZE(4), NEW(moments)));
  MISUSE(tercet_moments_add(HANDLE(moments), MATCHING(rows), OPTIONS));
  MISUSE(tercet_moments_merge(HANDLE(moments), HANDLE(other)));
  REFUSED(tercet_moments_merge(moments, moments), TERCET_INVALID_ARGUMENT, "itself");
  REFUSED(tercet_moments_merge(moments, moments_of(view(blobs(9)))), TERCET_INVALID_ARGUMENT, "");
  MISUSE(SIZED(tercet_moments_dim(HANDLE(moments))));
  MISUSE(tercet_moments_rows(HANDLE(moments), POINTER(&out.real)));
  MISUSE(tercet_moments_mean(HANDLE(moments), REALS(4)));
  MISUSE(tercet_moments_covariance(HANDLE(moments), REALS(16)));
  MISUSE(tercet_moments_third_cumulant(HANDLE(moments), NEW(tensor)));
  MISUSE(tercet_moments_deconvolve(HANDLE(moments), SIZE(5), OPTIONS, NEW(mixture)));
  MISUSE(tercet_moments_fit_gaussian(HANDLE(moments), SIZE(5), OPTIONS, NEW(mixture)));
  OK(tercet_moments_rows(moments, &out.real));
  EXPECT(out.real == 3 * 5000);
}

QUICK_TEST(saving_and_loading_survive_misuse) {
  tercet_tensor *tensor = tensor_of(VECTORS, 3, 3);
  tercet_moments *moments = moments_of(view(blobs(ROWS)));
  tercet_decomposition *decomposition = decompose(tensor, 2, NULL).handle;
  tercet_mixture *mixture = blob_model().handle;
  tercet_bytes *saved[4];
  OK(tercet_tensor_save(tensor, &saved[0]));
  OK(tercet_moments_save(moments, &saved[1]));
  OK(tercet_decomposition_save(decomposition, &saved[2]));
  OK(tercet_mixture_save(mixture, &saved[3]));
  for (int n = 0; n < LENGTH(saved); n++) own_bytes(saved[n]);
  MISUSE(tercet_tensor_save(HANDLE(tensor), NEW(bytes)));
  MISUSE(tercet_moments_save(HANDLE(moments), NEW(bytes)));
  MISUSE(tercet_decomposition_save(HANDLE(decomposition), NEW(bytes)));
  MISUSE(tercet_mixture_save(HANDLE(mixture), NEW(bytes)));
  MISUSE(tercet_tensor_load(CONTENT(saved[0]), NEW(tensor)));
  MISUSE(tercet_moments_load(CONTENT(saved[1]), NEW(moments)));
  MISUSE(tercet_decomposition_load(CONTENT(saved[2]), NEW(decomposition)));
  MISUSE(tercet_mixture_load(CONTENT(saved[3]), NEW(mixture)));
  MISUSE(tercet_saved_kind(CONTENT(saved[0]), POINTER(&out.label)));
  MISUSE(SIZED(tercet_bytes_size(HANDLE(saved[0]))));
  MISUSE(tercet_bytes_data(HANDLE(saved[0])) ? TERCET_OK : TERCET_INVALID_ARGUMENT);
}

static int32_t misuse_as_worker(void *rows, const void *request, int64_t size,
                                tercet_replies *replies) {
  tercet_bytes *reply;
  MISUSE(tercet_answer(POINTER((tercet_samples *)rows), BYTES(request), SIZE(size), OPTIONS,
                       NEW(bytes)));
  OK(tercet_answer(rows, request, size, NULL, &reply));
  own_bytes(reply);
  REFUSED(tercet_replies_add(NULL, request, size), TERCET_INVALID_ARGUMENT, "NULL");
  OK(tercet_replies_add(replies, tercet_bytes_data(reply), tercet_bytes_size(reply)));
  REFUSED(tercet_replies_add(replies, request, -1), TERCET_INVALID_ARGUMENT, "size");
  return 0;
}

QUICK_TEST(a_reply_that_was_refused_fails_the_call_that_asked) {
  tercet_samples rows = view(blobs(ROWS));
  tercet_cluster cluster = {&rows, misuse_as_worker};
  tercet_samples samples = tercet_samples_cluster(&cluster, 3);
  tercet_tensor *tensor;
  REFUSED(tercet_third_cumulant(&samples, NULL, &tensor), TERCET_INVALID_ARGUMENT, "size");
}

QUICK_TEST(freeing_null_or_another_kind_of_handle_does_nothing) {
  void *handles[] = {NULL, tensor_of(VECTORS, 3, 3)};
  tercet_tensor_free(NULL);
  for (int n = 0; n < LENGTH(handles); n++) {
    tercet_options_free(handles[n]);
    tercet_moments_free(handles[n]);
    tercet_decomposition_free(handles[n]);
    tercet_mixture_free(handles[n]);
    tercet_bytes_free(handles[n]);
  }
  EXPECT(tercet_tensor_dim(handles[1]) == 3);
}
