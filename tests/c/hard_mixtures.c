/* Hard inputs for both fits. The Gaussian fit must be right; deconvolution is right or refuses. */
#include "support.h"

static fitter *const JOBS[] = {tercet_fit_gaussian, tercet_deconvolve};

/* The count is 0 if deconvolution says that the rows do not determine its answer. */
static model attempt(fitter *job, tercet_samples samples, int count) {
  tercet_mixture *handle;
  tercet_status status = job(&samples, count, NULL, &handle);
  int undetermined = status == TERCET_NOT_IDENTIFIABLE || status == TERCET_TOO_FEW_ROWS;
  if (job == tercet_deconvolve && undetermined) return (model){0};
  OK(status);
  return read_model(handle);
}

/* `samples` are `data` with column c read as x * scale[c] + shift, perhaps with further columns. */
static void expect_fit_of(table data, tercet_samples samples, const double *scale, double shift,
                          double within) {
  for (int n = 0; n < LENGTH(JOBS); n++) {
    model plain = fit_with(JOBS[n], view(data), 3, NULL), found = attempt(JOBS[n], samples, 3);
    if (found.count == 0) continue;
    double means[9];
    EXPECT(found.count == 3);
    for (int i = 0; i < 9; i++) {
      means[i] = (found.means[i / 3 * found.dim + i % 3] - shift) / (scale ? scale[i % 3] : 1);
    }
    /* Deconvolution draws its frequencies, so it agrees within its standard errors. */
    EXPECT_NEAR(set_distance(means, plain.means, 3, 3), 0, n == 0 ? within : 0.15);
    EXPECT_NEAR(set_distance(means, BLOB_CENTRES, 3, 3), 0, 0.3);
  }
}

/* The rows of `found` are labelled as `data` are, and have finite densities. */
static void expect_classes(model found, table data, double share) {
  double *densities = doubles(data.rows);
  tercet_samples samples = view(data);
  EXPECT_NEAR(agreement(labels_of(found, data), data, found.count), 1, 1 - share);
  OK(tercet_mixture_log_densities(found.handle, &samples, NULL, densities, data.rows));
  for (int i = 0; i < data.rows; i++) EXPECT(isfinite(densities[i]));
}

static void expect_deconvolved(table data, int count, double share) {
  model found = attempt(tercet_deconvolve, view(data), count);
  if (found.count > 0) expect_classes(found, data, share);
}

static void expect_same_for_seeds(table data, int count, int seeds, double within) {
  model first = fit(data, count);
  for (int seed = 1; seed < seeds; seed++) {
    model found = fit_with(tercet_fit_gaussian, view(data), count, options_with("seed", seed));
    EXPECT_NEAR(max_difference(found.means, first.means, count * data.cols), 0, within);
  }
}

TEST(a_large_offset_only_shifts_the_fit) {
  table data = blobs(2000), moved = with_columns(data, 3);
  float *singles = scratch(6000, sizeof(float));
  for (int n = 0; n < 6000; n++) {
    singles[n] = (float)(data.values[n] + 2e4);
    moved.values[n] += 1e9;
  }
  expect_fit_of(data, tercet_samples_row_major(singles, TERCET_F32, 2000, 3), NULL, 2e4, 2e-3);
  expect_fit_of(data, view(moved), NULL, 1e9, 1e-3);
}

TEST(units_only_scale_the_fit) {
  const double units[][3] = {{1e-6, 1, 1e6}, {1e140, 1e140, 1e140}, {1e-140, 1e-140, 1e-140}};
  table data = blobs(2000), scaled = with_columns(data, 3);
  for (int u = 0; u < LENGTH(units); u++) {
    for (int n = 0; n < 6000; n++) scaled.values[n] = data.values[n] * units[u][n % 3];
    expect_fit_of(data, view(scaled), units[u], 0, 1e-3);
  }
}

TEST(the_order_of_rows_and_columns_leaves_the_optimum) {
  table data = blobs(2000), sorted = new_table(2000, 3);
  for (int j = 0, row = 0; j < 3; j++) {
    for (int i = 0; i < 2000; i++) {
      if (data.labels[i] == j) memcpy(&AT(sorted, row++, 0), &AT(data, i, 0), 3 * sizeof(double));
    }
  }
  expect_fit_of(data, view(sorted), NULL, 0, 1e-3);
  table turned = transformed(data, (double[]){0, 1, 0, 0, 0, 1, 1, 0, 0});
  double best = model_real(fit(data, 3), "log_likelihood");
  EXPECT_NEAR(model_real(fit(turned, 3), "log_likelihood"), best, 1e-3);
  expect_deconvolved(turned, 3, 0.96);
}

TEST(a_constant_or_dependent_column_leaves_the_fit) {
  table data = blobs(2000), wide = with_columns(data, 4);
  for (int dependent = 0; dependent < 2; dependent++) {
    for (int i = 0; i < 2000; i++) {
      AT(wide, i, 3) = 7.1 + dependent * (0.3 * AT(data, i, 0) - 1.7 * AT(data, i, 2));
    }
    expect_fit_of(data, view(wide), NULL, 0, 1e-3);
    model found = fit(wide, 3);
    EXPECT(model_real(found, "rank") == 3);
    expect_classes(found, wide, 0.96);
    expect_deconvolved(wide, 3, 0.96);
  }
}

static table blobs_and_coin(void) {
  table data = with_columns(blobs(2000), 4);
  for (int i = 0; i < 2000; i++) AT(data, i, 3) = uniform() < 0.5;
  return data;
}

TEST(a_column_of_zeros_and_ones_does_not_collapse_the_fit) {
  table data = blobs_and_coin();
  model found = fit(data, 3);
  EXPECT(model_real(found, "collapsed") == 0);
  expect_classes(found, data, 0.96);
  expect_deconvolved(data, 3, 0.96);
  EXPECT(model_real(fit(data, 0), "collapsed") == 0);
}

TEST(a_column_of_zeros_and_ones_adds_no_component) {
  EXPECT_NEAR(fit(blobs_and_coin(), 0).count, 3, 0);
}

TEST(a_glitch_is_set_aside_and_counted) {
  table shots = recording("qubit_iq.f32", 2);
  for (int i = 0; i < shots.rows; i++) shots.labels[i] = i / (shots.rows / 3);
  AT(shots, 777, 0) = AT(shots, 777, 1) = 60;
  model found = fit(shots, 3);
  EXPECT(model_real(found, "glitches") == 1);
  expect_classes(found, shots, 0.96);
  expect_deconvolved(shots, 3, 0.95);
}

TEST(centres_without_noise_are_returned) {
  table data = simulate(BLOB_WEIGHTS, BLOB_CENTRES, 3, 3, 2000, no_noise);
  double shares[3] = {0};
  for (int i = 0; i < 2000; i++) shares[data.labels[i]] += 1.0 / 2000;
  for (int n = 0; n < LENGTH(JOBS); n++) {
    model found = attempt(JOBS[n], view(data), 3);
    if (found.count == 0) continue;
    EXPECT_NEAR(set_distance(found.means, BLOB_CENTRES, 3, 3), 0, 1e-6);
    EXPECT_NEAR(set_distance(found.weights, shares, 1, 3), 0, 1e-6);
    EXPECT_NEAR(max_difference(found.covariance, doubles(9), 9), 0, 1e-6);
    expect_classes(found, data, 1);
  }
  model found = fit(data, 3);
  EXPECT(model_real(found, "collapsed") == 1 && isfinite(model_real(found, "log_likelihood")));
}

TEST(copies_of_one_value_get_a_centre) {
  table data = new_table(170, 1);
  for (int i = 0; i < 170; i++) data.values[i] = (data.labels[i] = i >= 150) ? 8 : normal();
  model found = fit(data, 2);
  EXPECT_NEAR(found.means[1], 8, 1e-3);
  expect_classes(found, data, 1);
  expect_deconvolved(data, 2, 1);
}

TEST(a_cluster_of_two_rows_is_found_for_every_seed) {
  table data = new_table(27, 2);
  for (int i = 0; i < 27; i++) {
    data.labels[i] = i >= 25;
    AT(data, i, 0) = i < 25 ? normal() : 5 + 0.3 * normal();
    AT(data, i, 1) = i < 25 ? normal() : -4 + 0.3 * normal();
  }
  expect_classes(fit(data, 2), data, 1);
  expect_same_for_seeds(data, 2, 50, 1e-4);
  expect_deconvolved(data, 2, 1);
}

TEST(two_narrow_levels_are_found_for_every_seed) {
  table data = simulate((double[]){0.25, 0.75}, (double[]){10, 20}, 1, 2, 1000, normal);
  for (int i = 0; i < 1000; i++) data.values[i] *= 0.01;
  EXPECT_NEAR(max_difference(fit(data, 2).means, (double[]){0.1, 0.2}, 2), 0, 0.003);
  expect_same_for_seeds(data, 2, 200, 1e-7);
  expect_deconvolved(data, 2, 1);
}

TEST(a_split_along_the_narrowest_direction_is_found) {
  const double weights[][2] = {{0.7, 0.3}, {0.5, 0.5}};
  double centres[60] = {6};
  for (int w = 0; w < LENGTH(weights); w++) {
    table data = simulate(weights[w], centres, 30, 2, 20000, normal);
    for (int n = 0; n < 20000 * 30; n++) data.values[n] *= n % 30 ? 40 : 1;
    data = transformed(data, rotation(30));
    for (int count = 0; count <= 2; count += 2) {
      model found = fit(data, count);
      EXPECT(found.count == 2);
      expect_classes(found, data, 0.995);
    }
    expect_deconvolved(data, 2, 0.99);
  }
}

TEST(equal_means_in_a_warm_start_separate) {
  table data = blobs(2000);
  tercet_options *options = new_options();
  double *means = doubles(9), *covariance = blob_model().covariance;
  OK(tercet_options_set_start_parameters(options, (double[]){1, 1, 1}, means, covariance, 3, 3));
  model found = fit_with(tercet_fit_gaussian, view(data), 3, options);
  EXPECT_NEAR(set_distance(found.means, fit(data, 3).means, 3, 3), 0, 1e-3);

  tercet_samples samples = view(data);
  tercet_mixture *handle;
  tercet_status status = tercet_deconvolve(&samples, 3, options, &handle);
  if (status == TERCET_NOT_IDENTIFIABLE) return;
  OK(status);
  EXPECT_NEAR(set_distance(read_model(handle).means, BLOB_CENTRES, 3, 3), 0, 0.3);
}

static table narrow_and_wide(void) {
  table data = simulate((double[]){0.7, 0.3}, normals(600, 1), 300, 2, 3000, normal);
  for (int n = 0; n < 3000 * 300; n++) data.values[n] *= 1e-3;
  return data;
}

TEST(distant_clusters_are_found_with_few_rows_for_each_column) {
  table data = narrow_and_wide();
  expect_classes(fit(data, 2), data, 1);
  expect_deconvolved(data, 2, 1);
}

TEST(a_far_row_in_many_narrow_columns_has_a_finite_score) {
  table data = narrow_and_wide();
  model found = fit(data, 2);
  double density, posteriors[2];
  tercet_samples far = tercet_samples_row_major(data.values, TERCET_F64, 1, 300);
  data.values[0] += 10;
  OK(tercet_mixture_log_densities(found.handle, &far, NULL, &density, 1));
  OK(tercet_mixture_posteriors(found.handle, &far, NULL, TERCET_ROW_MAJOR, posteriors, 2));
  EXPECT_NEAR(density, -0.5e8, 0.2e8);
  EXPECT_NEAR(posteriors[0] + posteriors[1], 1, 1e-12);
}

TEST(a_symmetric_signal_is_not_deconvolved) {
  const double weights[4] = {0.25, 0.25, 0.25, 0.25}, corners[8] = {-3, -3, -3, 3, 3, -3, 3, 3};
  table data = simulate(weights, corners, 2, 4, 20000, normal);
  tercet_samples samples = view(data);
  tercet_mixture *handle;
  REFUSED(tercet_deconvolve(&samples, 4, NULL, &handle), TERCET_NOT_IDENTIFIABLE, "fit_gaussian");
  EXPECT_NEAR(set_distance(fit(data, 4).means, corners, 2, 4), 0, 0.1);
}

QUICK_TEST(too_few_rows_are_refused_with_the_number_needed) {
  table wide = {normals(12 * 20, 1), NULL, 12, 20}, none = {NULL, NULL, 0, 3};
  table repeated = simulate(BLOB_WEIGHTS, BLOB_CENTRES, 3, 3, 500, no_noise);
  tercet_samples samples[] = {view(wide), view(none), view(repeated)};
  const int counts[] = {3, 3, 4};
  tercet_mixture *handle;
  for (int n = 0; n < LENGTH(samples); n++) {
    REFUSED(tercet_fit_gaussian(&samples[n], counts[n], NULL, &handle), TERCET_TOO_FEW_ROWS,
            "need");
    EXPECT(attempt(tercet_deconvolve, samples[n], counts[n]).count == 0);
  }
}
