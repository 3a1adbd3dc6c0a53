/* Values that are refused: bad options and parameters, NaN, and problems past the limits. */
#include <pthread.h>
#include <stdio.h>
#include <sys/resource.h>

#include "support.h"

static tercet_status cumulant_job(const tercet_samples *samples, int64_t count,
                                  const tercet_options *options, tercet_mixture **out) {
  (void)count;
  return tercet_third_cumulant(samples, options, (tercet_tensor **)out);
}

static tercet_status accumulator_job(const tercet_samples *samples, int64_t count,
                                     const tercet_options *options, tercet_mixture **out) {
  (void)count, (void)out;
  return tercet_moments_add(moments_of(view(blobs(0))), samples, options);
}

static tercet_status errors_job(const tercet_samples *samples, int64_t count,
                                const tercet_options *options, tercet_mixture **out) {
  (void)count;
  return tercet_mixture_estimate_errors(blob_model().handle, samples, options, out);
}

/* Everything that makes a pass over rows, for calls that are to fail. */
static fitter *const JOBS[] = {tercet_fit_gaussian, tercet_deconvolve, cumulant_job,
                               accumulator_job, errors_job};

static void expect_refused_at(tercet_samples samples, tercet_status status, int row, int column) {
  for (int n = 0; n < LENGTH(JOBS); n++) {
    tercet_mixture *handle = NULL;
    char place[2][32];
    for (int first = 0; first < 2; first++) sprintf(place[first], "row %d", row + first);
    REFUSED(JOBS[n](&samples, 3, NULL, &handle), status, place[0]);
    EXPECT(strstr(tercet_last_error_from(1), place[1]) && !handle);
    EXPECT(tercet_last_error_row() == row && tercet_last_error_column() == column);
  }
}

TEST(a_value_that_is_not_finite_is_refused_with_its_place) {
  const double faults[] = {NAN, INFINITY, -INFINITY};
  const int rows[] = {0, 1234, 59999};
  table data = blobs(60000);
  for (int n = 0; n < LENGTH(faults); n++) {
    AT(data, rows[n], n) = faults[n];
    expect_refused_at(view(data), TERCET_NOT_FINITE, rows[n], n);
    AT(data, rows[n], n) = 0;
  }
}

QUICK_TEST(a_bad_weight_is_refused_with_its_row) {
  tercet_samples samples = view(blobs(300));
  double *weights = doubles(300);
  samples.weights = weights;
  for (int i = 0; i < 300; i++) weights[i] = 1;
  weights[299] = NAN;
  expect_refused_at(samples, TERCET_NOT_FINITE, 299, -1);
  weights[299] = INFINITY;
  expect_refused_at(samples, TERCET_NOT_FINITE, 299, -1);
  weights[299] = -1;
  expect_refused_at(samples, TERCET_INVALID_ARGUMENT, 299, -1);
}

QUICK_TEST(the_least_integer_is_missing_only_under_its_flag) {
  int32_t values[300], labels[100];
  for (int n = 0; n < 300; n++) values[n] = (int32_t)(100 * normal());
  values[3 * 41 + 2] = INT32_MIN;
  tercet_samples samples = tercet_samples_row_major(values, TERCET_I32, 100, 3);
  EXPECT(packed(cumulant_of(samples))[9] < -1e25);
  samples.flags = TERCET_INT32_MIN_IS_MISSING;
  expect_refused_at(samples, TERCET_NOT_FINITE, 41, 2);
  OK(tercet_frame_labels(blob_model().handle, &samples, labels, 100));
  for (int i = 0; i < 100; i++) EXPECT((labels[i] == -1) == (i == 41));
}

QUICK_TEST(a_bad_option_is_refused_with_the_valid_ones) {
  const struct {
    const char *name;
    double value;
  } bad[] = {{"seed", 0.5},     {"seed", NAN},           {"threads", -1},    {"threads", 1e6},
             {"tolerance", 0},  {"tolerance", NAN},      {"time_limit", -1}, {"trials", 0},
             {"trials", 1e18},  {"max_rank", 1e6},       {"min_count", 0},   {"max_count", 1e6},
             {"background", 2}, {"max_passes", 0},       {"method", 1},      {"length_bound", -2},
             {"criterion", 0},  {"overcompleteness", -1},
             {"first_label", 2}, {"missing_label", 3e9}};
  tercet_options *options = new_options();
  for (int n = 0; n < LENGTH(bad); n++) {
    REFUSED(tercet_options_set_real(options, bad[n].name, bad[n].value), TERCET_INVALID_OPTION,
            bad[n].name);
  }
  REFUSED(tercet_options_set_int(options, "sead", 1), TERCET_INVALID_OPTION, "seed, threads");
  REFUSED(tercet_options_set_text(options, "method", "fast"), TERCET_INVALID_OPTION, "auto, paper");
  REFUSED(tercet_options_set_text(options, "seed", "1"), TERCET_INVALID_OPTION, "an integer");
  REFUSED(tercet_options_set_text(options, "method", "\xff"), TERCET_INVALID_ARGUMENT, "UTF-8");

  char *name = scratch(30001, 1);
  for (int n = 0; n < 30000; n++) name[n] = "\xe2\x82\xac"[n % 3];
  REFUSED(tercet_options_set_int(options, name, 1), TERCET_INVALID_OPTION, "unknown option");
  EXPECT(strrchr(tercet_last_error(), '\xac')[1] == '\0');

  table data = blobs(200);
  EXPECT(same_bits(fit_with(tercet_fit_gaussian, view(data), 3, options), fit(data, 3)));
}

QUICK_TEST(options_that_do_not_fit_the_call_are_refused) {
  table data = blobs(200);
  tercet_samples samples = view(data), narrow = view(with_columns(data, 2));
  tercet_options *options = options_with("min_count", 5);
  tercet_mixture *mixture;
  tercet_decomposition *found;
  OK(tercet_options_set_int(options, "max_count", 2));
  EXPECT(tercet_fit_gaussian(&samples, 0, options, &mixture) == TERCET_INVALID_OPTION);

  options = new_options();
  OK(tercet_options_set_start_mixture(options, blob_model().handle));
  REFUSED(tercet_fit_gaussian(&narrow, 3, options, &mixture), TERCET_INVALID_OPTION, "start");
  REFUSED(tercet_fit_gaussian(&samples, 2, options, &mixture), TERCET_INVALID_OPTION, "start");
  OK(tercet_options_set_start_labels(options, data.labels, 199));
  REFUSED(tercet_fit_gaussian(&samples, 3, options, &mixture), TERCET_INVALID_OPTION, "label");
  data.labels[7] = INT32_MAX;
  OK(tercet_options_set_start_labels(options, data.labels, 200));
  REFUSED(tercet_fit_gaussian(&samples, 3, options, &mixture), TERCET_INVALID_OPTION, "label");
  OK(tercet_options_set_start_components(options, BLOB_CENTRES, 2, 2));
  REFUSED(tercet_decompose(tensor_of(BLOB_CENTRES, 3, 3), 2, options, &found),
          TERCET_INVALID_OPTION, "start");
}

QUICK_TEST(parameters_that_make_no_mixture_are_refused) {
  const double good[2] = {1, 2}, means[4] = {0, 0, 1, 1}, identity[4] = {1, 0, 0, 1};
  tercet_mixture *out, *model = blob_model().handle;
#define MADE_OF(...) tercet_mixture_new(__VA_ARGS__, 2, 2, &out)
  REFUSED(MADE_OF((double[]){1, -1}, means, identity), TERCET_INVALID_ARGUMENT, "weights");
  REFUSED(MADE_OF((double[]){0, 0}, means, identity), TERCET_INVALID_ARGUMENT, "weights");
  REFUSED(MADE_OF(good, (double[]){0, NAN, 1, 1}, identity), TERCET_NOT_FINITE, "means");
  REFUSED(MADE_OF(good, means, (double[]){1, 0.5, 0, 1}), TERCET_NOT_SYMMETRIC, "covariance");
  REFUSED(MADE_OF(good, means, (double[]){1, 2, 2, 1}), TERCET_INVALID_ARGUMENT, "semidefinite");
  REFUSED(tercet_mixture_new(good, means, identity, 2, 0, &out), TERCET_INVALID_ARGUMENT, "one");
  REFUSED(tercet_mixture_with_background(model, 1, 0, &out), TERCET_INVALID_ARGUMENT, "weight");
  REFUSED(tercet_mixture_with_background(model, 0.1, NAN, &out), TERCET_NOT_FINITE, "density");
  REFUSED(tercet_mixture_reorder(model, means, 2, 2, &out), TERCET_INVALID_ARGUMENT, "");
}

/* The sizes describe far more than the one value that can be read, and little memory can be had:
 * only a refusal that comes before any work passes. */
TEST(problems_past_the_limits_are_refused_at_once) {
  const double one = 1;
  tercet_samples wide = tercet_samples_row_major(&one, TERCET_F64, 1000000, 5000);
  tercet_samples tall = tercet_samples_row_major(&one, TERCET_F64, 1000000, 3);
  tercet_tensor *tensor = tensor_of(BLOB_CENTRES, 3, 3);
  tercet_moments *moments;
  tercet_decomposition *found;
  tercet_mixture *mixture;
  EXPECT(setrlimit(RLIMIT_AS, &(struct rlimit){256 << 20, 256 << 20}) == 0);
#define PAST_LIMIT(call, words) REFUSED(call, TERCET_LIMIT_EXCEEDED, words)
  PAST_LIMIT(tercet_third_cumulant(&wide, NULL, &tensor), "155.3 GiB");
  EXPECT(strstr(tercet_last_error(), "limit of 2.0 GiB"));
  PAST_LIMIT(tercet_moments_new(5000, &moments), "155.3 GiB");
  PAST_LIMIT(tercet_tensor_from_dense(&one, 1172, &tensor), "limit of 2.0 GiB");
  PAST_LIMIT(tercet_decompose(tensor, 4097, NULL, &found), "limit of 4096");
  PAST_LIMIT(tercet_mixture_new(&one, &one, &one, 2049, 1, &mixture), "limit of 2048");
  for (int n = 0; n < 2; n++) {
    PAST_LIMIT(JOBS[n](&wide, 3, NULL, &mixture), "limit of 2048");
    PAST_LIMIT(JOBS[n](&tall, 1025, NULL, &mixture), "limit of 1024");
  }
  REFUSED(tercet_moments_new(1171, &moments), TERCET_OUT_OF_MEMORY, "out of memory");
}

static void *fail_elsewhere(void *unused) {
  EXPECT(*tercet_last_error() == '\0' && tercet_last_error_row() == -1);
  EXPECT(isnan(tercet_last_error_residual()));
  EXPECT(tercet_mixture_dim(NULL) == -1 && strstr(tercet_last_error(), "mixture"));
  return unused;
}

QUICK_TEST(each_thread_has_its_own_last_failure) {
  pthread_t thread;
  EXPECT(tercet_tensor_dim(NULL) == -1);
  EXPECT(pthread_create(&thread, NULL, fail_elsewhere, NULL) == 0);
  EXPECT(pthread_join(thread, NULL) == 0);
  new_options();
  EXPECT(strstr(tercet_last_error(), "tensor"));
}

QUICK_TEST(statuses_have_names_and_versions_agree) {
  for (tercet_status status = TERCET_OK; status <= TERCET_INTERNAL; status++) {
    for (tercet_status other = -1; other < status; other++) {
      EXPECT(strcmp(tercet_status_name(status), tercet_status_name(other)) != 0);
    }
  }
  EXPECT(strcmp(tercet_status_name(INT32_MAX), "unknown") == 0);

  char version[32];
  sprintf(version, "%d.%d.%d", TERCET_VERSION_MAJOR, TERCET_VERSION_MINOR, TERCET_VERSION_PATCH);
  EXPECT(strcmp(tercet_version(), version) == 0);
  EXPECT(tercet_version_number() ==
         TERCET_VERSION_MAJOR * 1000000 + TERCET_VERSION_MINOR * 1000 + TERCET_VERSION_PATCH);
  OK(tercet_check_version(TERCET_VERSION_NUMBER));
  REFUSED(tercet_check_version(-1), TERCET_INVALID_ARGUMENT, version);
  REFUSED(tercet_check_version(TERCET_VERSION_NUMBER + 1000), TERCET_INVALID_ARGUMENT, version);
  REFUSED(tercet_check_version(TERCET_VERSION_NUMBER + 1000000), TERCET_INVALID_ARGUMENT, version);
}
