/* Each job finds a known answer, by the default route and as published. */
#include "support.h"

static const double SIMPLEX_WEIGHTS[5] = {0.3, 0.25, 0.2, 0.15, 0.1};

/* The five vertices of a regular simplex in the first four of `dim` coordinates. */
static double *simplex(int dim, double radius) {
  double *vertices = doubles(5 * dim);
  for (int j = 0; j < 5; j++) {
    for (int i = 0; i < 4; i++) {
      double helmert = (j <= i ? 1 : j == i + 1 ? -(i + 1) : 0) / sqrt((i + 1) * (i + 2));
      vertices[j * dim + i] = radius * helmert / sqrt(0.8);
    }
  }
  return vertices;
}

static void expect_simplex(model found) {
  int dim = found.dim;
  double *centres = simplex(dim, 3), *identity = doubles(dim * dim);
  tercet_mixture *handle;
  EXPECT(found.count == 5);
  OK(tercet_mixture_reorder(found.handle, centres, dim, 5, &handle));
  model ordered = read_model(handle);
  for (int i = 0; i < dim; i++) identity[i * dim + i] = 1;
  EXPECT_NEAR(set_distance(ordered.means, centres, dim, 5), 0, 0.2);
  EXPECT_NEAR(max_difference(ordered.weights, SIMPLEX_WEIGHTS, 5), 0, 0.03);
  EXPECT_NEAR(max_difference(ordered.covariance, identity, dim * dim), 0, 0.4);
}

TEST(fourteen_terms_in_twelve_dimensions_are_recovered) {
  double *truth = unit_vectors(12, 14), *dense = doubles(12 * 12 * 12);
  for (double *a = truth; a < truth + 12 * 14; a += 12) {
    for (int n = 0; n < 12 * 12 * 12; n++) dense[n] += a[n / 144] * a[n / 12 % 12] * a[n % 12];
  }
  tercet_tensor *tensor;
  OK(tercet_tensor_from_dense(dense, 12, &tensor));
  own_tensor(tensor);
  for (int rank = 0; rank <= 14; rank += 14) {
    terms found = decompose(tensor, rank, NULL);
    EXPECT(found.rank == 14);
    EXPECT_NEAR(set_distance(found.components, truth, 12, 14), 0, 1e-8);
  }
}

TEST(eight_centres_are_recovered_under_uniform_noise) {
  const double weights[8] = {0.2, 0.16, 0.14, 0.12, 0.11, 0.1, 0.09, 0.08};
  double *centres = normals(8 * 8, 1.5);
  table data = simulate(weights, centres, 8, 8, 200000, flat_noise);
  model found = fit_with(tercet_deconvolve, view(data), 8, NULL);
  /* Known labels would leave an error of about 0.03 in the rarest centre. */
  EXPECT_NEAR(set_distance(found.means, centres, 8, 8), 0, 0.1);
}

TEST(algorithm_2_as_published_recovers_a_simplex) {
  double *vertices = simplex(4, 1);
  terms found = decompose(tensor_of(vertices, 4, 5), 5, paper_options());
  EXPECT(found.rank == 5);
  EXPECT_NEAR(set_distance(found.components, vertices, 4, 5), 0, 0.06);
}

TEST(algorithms_3_and_4_as_published_recover_a_simplex) {
  const int dims[] = {4, 5, 7};
  for (int n = 0; n < LENGTH(dims); n++) {
    table data = simulate(SIMPLEX_WEIGHTS, simplex(dims[n], 3), dims[n], 5, 200000, normal);
    expect_simplex(fit_with(tercet_deconvolve, view(data), 5, paper_options()));
    expect_simplex(fit_with(tercet_fit_gaussian, view(data), 5, paper_options()));
  }
}

TEST(algorithms_3_and_4_run_from_an_accumulator) {
  table data = simulate(SIMPLEX_WEIGHTS, simplex(5, 3), 5, 5, 200000, normal);
  tercet_moments *moments = moments_of(view(data));
  tercet_mixture *handle;
  OK(tercet_moments_deconvolve(moments, 5, NULL, &handle));
  expect_simplex(read_model(handle));
  OK(tercet_moments_fit_gaussian(moments, 5, NULL, &handle));
  expect_simplex(read_model(handle));
  REFUSED(tercet_moments_deconvolve(moments, 3, NULL, &handle), TERCET_NOT_IDENTIFIABLE, "");
}

QUICK_TEST(algorithm_1_finds_the_directions_from_two_contractions) {
  double *truth = unit_vectors(5, 4), slices[2][25], found[25];
  tercet_tensor *tensor = tensor_of(truth, 5, 4);
  for (int n = 0; n < 2; n++) OK(tercet_tensor_contract(tensor, normals(5, 1), 5, slices[n], 25));
  int64_t rank;
  OK(tercet_diagonalize(slices[0], slices[1], 5, 0, found, 25, &rank));
  EXPECT(rank == 4);
  for (int n = 19; n >= 0; n--) {
    found[n] *= copysign(1, found[n / 5 * 5]);
    truth[n] *= copysign(1, truth[n / 5 * 5]);
  }
  EXPECT_NEAR(set_distance(found, truth, 5, 4), 0, 1e-8);
}

QUICK_TEST(a_decomposition_gives_directions_weights_and_its_tensor) {
  const double truth[9] = {0, 1, 1, 3, 0, 4, 0, 2, 0};
  tercet_tensor *tensor = tensor_of(truth, 3, 3), *sum;
  terms found = decompose(tensor, 3, NULL);
  double directions[9], weights[3], distance;
  OK(tercet_decomposition_directions(found.handle, directions, 9));
  OK(tercet_decomposition_weights(found.handle, weights, 3));
  EXPECT_NEAR(max_difference(weights, (double[]){125, 8, sqrt(8)}, 3), 0, 1e-9);
  EXPECT_NEAR(max_difference(directions, (double[]){0.6, 0, 0.8, 0, 1, 0}, 6), 0, 1e-9);
  OK(tercet_decomposition_tensor(found.handle, &sum));
  EXPECT_NEAR(max_difference(packed(own_tensor(sum)), packed(tensor), 10), 0, 1e-9);

  int64_t order[3];
  OK(tercet_match_components(found.components, truth, 3, 3, order, 3, &distance));
  EXPECT(order[0] == 2 && order[1] == 0 && order[2] == 1);
  EXPECT_NEAR(distance, 0, 1e-9);
}

QUICK_TEST(warm_starts_keep_their_order) {
  const double truth[9] = {0, 1, 1, 3, 0, 4, 0, 2, 0};
  tercet_options *options = new_options();
  OK(tercet_options_set_start_components(options, truth, 3, 3));
  terms warm = decompose(tensor_of(truth, 3, 3), 3, options);
  EXPECT_NEAR(max_difference(warm.components, truth, 9), 0, 1e-9);

  table data = blobs(600);
  model start = blob_model();
  for (int kind = 0; kind < 3; kind++) {
    OK(kind == 0   ? tercet_options_set_start_mixture(options, start.handle)
       : kind == 1 ? tercet_options_set_start_labels(options, data.labels, data.rows)
                   : tercet_options_set_start_parameters(options, start.weights, start.means,
                                                         start.covariance, 3, 3));
    model found = fit_with(tercet_fit_gaussian, view(data), 3, options);
    EXPECT_NEAR(max_difference(found.means, BLOB_CENTRES, 9), 0, 0.4);
  }
  OK(tercet_options_clear_start(options));
  EXPECT(same_bits(fit_with(tercet_fit_gaussian, view(data), 3, options), fit(data, 3)));
}

TEST(a_missed_tolerance_reports_the_best_residual) {
  tercet_tensor *tensor = tensor_of((double[]){2, 0, 0, 1}, 2, 2);
  tercet_decomposition *handle;
  tercet_options *options = options_with("tolerance", 1e-6);
  REFUSED(tercet_decompose(tensor, 1, options, &handle), TERCET_NOT_CONVERGED, "");
  EXPECT_NEAR(tercet_last_error_residual(), 1 / sqrt(65), 1e-6);
}
