/* Hard inputs for the cumulant, tensors and decompositions. */
#include "support.h"

static double third_cumulant_of(double *values, int rows) {
  return packed(cumulant_of(view((table){values, NULL, rows, 1})))[0];
}

static void expect_place(int64_t row, int64_t column, int64_t slice) {
  EXPECT(tercet_last_error_row() == row && tercet_last_error_column() == column);
  EXPECT(tercet_last_error_slice() == slice);
}

QUICK_TEST(the_cumulant_is_exact_on_simple_values) {
  double copies[333];
  for (int i = 0; i < 333; i++) copies[i] = 4096.1;
  EXPECT(third_cumulant_of(copies, 333) == 0);
  EXPECT_NEAR(third_cumulant_of((double[]){0, 0, 3}, 3), 9, 1e-14);
}

QUICK_TEST(the_cumulant_never_drops_a_row) {
  double *values = doubles(5000);
  values[1234] = 1e4;
  EXPECT_NEAR(third_cumulant_of(values, 5000), 1e12 / 5000, 1e-3);
}

QUICK_TEST(the_cumulant_follows_offsets_and_units) {
  const double units[][3] = {{1e-6, 1, 1e6}, {1e90, 1e90, 1e90}, {1e-90, 1e-90, 1e-90}};
  table data = blobs(2000), moved = with_columns(data, 3);
  double *expected = packed(cumulant_of(view(data)));
  for (int n = 0; n < 6000; n++) moved.values[n] += 1e9;
  EXPECT_NEAR(max_difference(packed(cumulant_of(view(moved))), expected, 10), 0, 1e-6);
  for (int u = 0; u < LENGTH(units); u++) {
    const double *unit = units[u];
    for (int n = 0; n < 6000; n++) moved.values[n] = data.values[n] * unit[n % 3];
    double *found = packed(cumulant_of(view(moved)));
    for (int i = 0, n = 0; i < 3; i++) {
      for (int j = 0; j <= i; j++) {
        for (int k = 0; k <= j; k++, n++) {
          EXPECT_NEAR(found[n] / unit[i] / unit[j] / unit[k], expected[n], 1e-11);
        }
      }
    }
  }
}

QUICK_TEST(a_cumulant_that_overflows_or_lacks_rows_is_refused) {
  tercet_samples samples = view((table){(double[]){0, 0, 3e200}, NULL, 3, 1});
  tercet_tensor *tensor;
  REFUSED(tercet_third_cumulant(&samples, NULL, &tensor), TERCET_NOT_FINITE, "");
  for (samples.rows = 0; samples.rows < 3; samples.rows++) {
    REFUSED(tercet_third_cumulant(&samples, NULL, &tensor), TERCET_TOO_FEW_ROWS, "");
  }
}

QUICK_TEST(results_that_overflow_are_refused) {
  tercet_tensor *tensor;
  double out[4];
  OK(tercet_tensor_from_packed((double[]){1e308, 1e308, 1e308, 1e308}, 2, &tensor));
  terms found = decompose(own_tensor(tensor), 1, NULL);
  EXPECT_NEAR(found.components[1] / cbrt(1e308), 1, 1e-12);
  REFUSED(tercet_decomposition_weights(found.handle, out, 1), TERCET_NOT_FINITE, "too large");
  REFUSED(tercet_tensor_norm(tensor, out), TERCET_NOT_FINITE, "too large");
  REFUSED(tercet_tensor_contract(tensor, (double[]){1, 1}, 2, out, 4), TERCET_NOT_FINITE, "large");
}

QUICK_TEST(a_tensor_entry_that_is_not_finite_is_named) {
  double dense[27] = {0};
  tercet_tensor *tensor;
  dense[26] = NAN;
  REFUSED(tercet_tensor_from_dense(dense, 3, &tensor), TERCET_NOT_FINITE, "(2, 2, 2)");
  EXPECT(strstr(tercet_last_error_from(1), "(3, 3, 3)"));
  REFUSED(tercet_tensor_from_dense_averaged(dense, 3, &tensor), TERCET_NOT_FINITE, "(2, 2, 2)");
  dense[5] = -INFINITY;
  REFUSED(tercet_tensor_from_packed(dense, 3, &tensor), TERCET_NOT_FINITE, "(2, 1, 0)");
  expect_place(2, 1, 0);
  REFUSED(tercet_tensor_from_components(dense, 3, 2, &tensor), TERCET_NOT_FINITE, "element 5");
  expect_place(5, -1, -1);
}

QUICK_TEST(asymmetry_is_refused_unless_it_is_rounding_or_averaged) {
  tercet_tensor *exact = tensor_of(normals(3 * 4, 1), 3, 4), *tensor;
  double dense[27], entry;
  OK(tercet_tensor_to_dense(exact, dense, 27));
  for (int n = 0; n < 27; n++) dense[n] = n % 2 ? (float)dense[n] : dense[n];
  OK(tercet_tensor_from_dense(dense, 3, &tensor));
  EXPECT_NEAR(max_difference(packed(own_tensor(tensor)), packed(exact), 10), 0, 1e-5);

  dense[5] += 6;
  REFUSED(tercet_tensor_from_dense(dense, 3, &tensor), TERCET_NOT_SYMMETRIC, "entries (");
  EXPECT(tercet_last_error_row() + tercet_last_error_column() + tercet_last_error_slice() == 3);
  OK(tercet_tensor_from_dense_averaged(dense, 3, &tensor));
  OK(tercet_tensor_get(own_tensor(tensor), 1, 2, 0, &entry));
  EXPECT_NEAR(entry, packed(exact)[5] + 1, 1e-5);
}

TEST(a_tensor_in_any_units_has_the_same_terms) {
  const double scales[] = {1e-90, 1e-20, 1e20, 1e90};
  double *truth = unit_vectors(6, 7), scaled[42], plain, norm;
  OK(tercet_tensor_norm(tensor_of(truth, 6, 7), &plain));
  for (int s = 0; s < LENGTH(scales); s++) {
    for (int n = 0; n < 42; n++) scaled[n] = truth[n] * scales[s];
    tercet_tensor *tensor = tensor_of(scaled, 6, 7);
    OK(tercet_tensor_norm(tensor, &norm));
    EXPECT_NEAR(norm / pow(scales[s], 3), plain, 1e-12);
    terms found = decompose(tensor, 0, NULL);
    EXPECT(found.rank == 7);
    EXPECT_NEAR(set_distance(found.components, scaled, 6, 7) / scales[s], 0, 1e-8);
  }
}

TEST(axes_in_unlike_units_have_the_same_terms) {
  const double units[3] = {1e-6, 1, 1e6};
  double *truth = unit_vectors(3, 3), scaled[9];
  for (int n = 0; n < 9; n++) scaled[n] = truth[n] * units[n % 3];
  terms found = decompose(tensor_of(scaled, 3, 3), 3, NULL);
  EXPECT(found.rank == 3);
  for (int n = 0; n < 9; n++) found.components[n] /= units[n % 3];
  EXPECT_NEAR(set_distance(found.components, truth, 3, 3), 0, 1e-8);
}

QUICK_TEST(a_rank_that_is_too_high_gives_the_true_terms) {
  const double vector[3] = {1, 2, 3};
  terms one = decompose(tensor_of(vector, 3, 1), 3, NULL);
  EXPECT(one.rank == 1);
  EXPECT_NEAR(max_difference(one.components, vector, 3), 0, 1e-12);
  for (int rank = 0; rank <= 3; rank += 3) {
    terms none = decompose(tensor_of(NULL, 3, 0), rank, NULL);
    EXPECT(none.rank == 0 && none.dim == 3);
    OK(tercet_decomposition_weights(none.handle, NULL, 0));
  }
}

QUICK_TEST(signs_go_into_the_components) {
  tercet_tensor *tensor;
  OK(tercet_tensor_from_packed((double[]){-3, 0, 0, -1}, 2, &tensor));
  terms found = decompose(own_tensor(tensor), 2, NULL);
  EXPECT(found.rank == 2);
  EXPECT_NEAR(max_difference(found.components, (double[]){-cbrt(3), 0, 0, -1}, 4), 0, 1e-12);
}

TEST(a_limit_of_rank_two_is_called_diverging) {
  tercet_tensor *tensor, *sum;
  OK(tercet_tensor_from_packed((double[]){0, 1.0 / 3, 0, 0}, 2, &tensor));
  terms found = decompose(own_tensor(tensor), 2, NULL);
  EXPECT(strcmp(terms_text(found, "verdict"), "diverging") == 0);
  EXPECT_NEAR(max_difference(found.components, doubles(4), 2 * found.rank), 0, 5);
  OK(tercet_decomposition_tensor(found.handle, &sum));
  double *t = packed(own_tensor(sum));
  double squares = t[0] * t[0] + 3 * pow(t[1] - 1.0 / 3, 2) + 3 * t[2] * t[2] + t[3] * t[3];
  EXPECT_NEAR(terms_real(found, "residual"), sqrt(3 * squares), 1e-9);
}

TEST(four_terms_in_three_dimensions_are_exact_and_not_unique) {
  tercet_tensor *tensor;
  OK(tercet_tensor_from_packed(normals(10, 1), 3, &tensor));
  terms found = decompose(own_tensor(tensor), 4, NULL);
  EXPECT(found.rank == 4);
  EXPECT_NEAR(terms_real(found, "residual"), 0, 1e-10);
  EXPECT(strcmp(terms_text(found, "verdict"), "not_unique") == 0);
}
