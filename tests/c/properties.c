/* Laws that hold for any input, on seeded random ones. */
#include "support.h"

enum { CASES = 8 };

static const double WEIGHTS[4] = {0.4, 0.3, 0.2, 0.1};

/* Four centres, at least 6 apart, in 2 to 5 columns. */
static table random_rows(int seed, int rows) {
  int dim = 2 + seed % 4;
  reseed(seed);
  double *centres = normals(4 * dim, 4);
  for (int j = 0; j < 4; j++) centres[j * dim] = 6 * j + j * j;
  return simulate(WEIGHTS, centres, dim, 4, rows, flat_noise);
}

/* A change of basis of condition 100. */
static double *skewing(int dim) {
  table basis = {rotation(dim), NULL, dim, dim};
  for (int n = 0; n < dim * dim; n++) basis.values[n] *= pow(100, n % dim / (dim - 1.0));
  return transformed(basis, rotation(dim)).values;
}

static table moved(table points, const double *matrix, const double *shift) {
  table result = transformed(points, matrix);
  for (int n = 0; n < points.rows * points.cols; n++) result.values[n] += shift[n % points.cols];
  return result;
}

static model aligned(model found, const double *reference) {
  tercet_mixture *handle;
  OK(tercet_mixture_reorder(found.handle, reference, found.dim, found.count, &handle));
  return read_model(handle);
}

/* A Gaussian fit agrees closely, a deconvolution within its standard errors. */
static void expect_means(fitter *job, model found, const double *expected, double scale) {
  int length = found.count * found.dim;
  double *errors = doubles(length);
  found = aligned(found, expected);
  if (job == tercet_deconvolve) OK(tercet_mixture_mean_errors(found.handle, errors, length));
  for (int n = 0; n < length; n++) {
    EXPECT_NEAR(found.means[n], expected[n], 1e-4 * scale + 3 * errors[n]);
  }
}

TEST(fits_follow_a_change_of_basis_and_a_shift) {
  for (int n = 0; n < 2 * CASES; n++) {
    fitter *job = n % 2 ? tercet_deconvolve : tercet_fit_gaussian;
    table data = random_rows(n / 2, 10000);
    double *basis = skewing(data.cols), *shift = normals(data.cols, 1e4);
    table means = {fit_with(job, view(data), 4, NULL).means, NULL, 4, data.cols};
    model found = fit_with(job, view(moved(data, basis, shift)), 4, NULL);
    expect_means(job, found, moved(means, basis, shift).values, 100);
  }
}

TEST(weights_equal_repeated_rows) {
  for (int seed = 0; seed < CASES; seed++) {
    table data = random_rows(seed, 6000), repeated = new_table(3 * 6000, data.cols);
    tercet_samples weighted = view(data);
    double *weights = doubles(data.rows);
    weighted.weights = weights;
    repeated.rows = 0;
    for (int i = 0; i < data.rows; i++) {
      weights[i] = floor(4 * uniform());
      for (int copy = 0; copy < weights[i]; copy++) {
        memcpy(&AT(repeated, repeated.rows++, 0), &AT(data, i, 0), data.cols * sizeof(double));
      }
    }
    tercet_tensor *expected = cumulant_of(view(repeated));
    int length = tercet_tensor_packed_length(expected);
    EXPECT_NEAR(max_difference(packed(cumulant_of(weighted)), packed(expected), length), 0, 1e-9);

    model found = fit_with(tercet_fit_gaussian, weighted, 4, NULL), plain = fit(repeated, 4);
    expect_means(tercet_fit_gaussian, found, plain.means, 1);
    EXPECT_NEAR(model_real(found, "bic"), model_real(plain, "bic"), 1e-3);
    found = fit_with(tercet_deconvolve, weighted, 4, NULL);
    plain = fit_with(tercet_deconvolve, view(repeated), 4, NULL);
    EXPECT_NEAR(set_distance(found.means, plain.means, data.cols, 4), 0, 0.15);
  }
}

TEST(exact_terms_follow_a_change_of_basis) {
  for (int seed = 0; seed < CASES; seed++) {
    int dim = 4 + seed, rank = dim + seed % 3 - 1;
    table truth = {unit_vectors(dim, rank), NULL, rank, dim};
    truth = transformed(truth, skewing(dim));
    terms found = decompose(tensor_of(truth.values, dim, rank), rank, NULL);
    EXPECT(found.rank == rank);
    EXPECT_NEAR(set_distance(found.components, truth.values, dim, rank), 0, 1e-6);
  }
}

TEST(noisy_terms_follow_a_rotation) {
  for (int seed = 0; seed < CASES; seed++) {
    int dim = 5 + seed, rank = dim + seed % 3 - 1, all = rank + 40;
    table parts = {unit_vectors(dim, all), NULL, all, dim};
    for (int n = rank * dim; n < all * dim; n++) parts.values[n] *= 0.05;
    double *turn = rotation(dim);
    terms plain = decompose(tensor_of(parts.values, dim, all), rank, NULL);
    terms found = decompose(tensor_of(transformed(parts, turn).values, dim, all), rank, NULL);
    table expected = transformed((table){plain.components, NULL, rank, dim}, turn);
    EXPECT_NEAR(set_distance(found.components, expected.values, dim, rank), 0, 1e-5);
  }
}
