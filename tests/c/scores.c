/* Rows in every layout and type, and the per-row results. */
#include "support.h"

enum { ROWS = 301, ROW_MAJOR = TERCET_ROW_MAJOR };

QUICK_TEST(every_layout_and_type_gives_the_same_bits) {
  table data = blobs(ROWS);
  int16_t *planar = scratch(3 * ROWS, sizeof(int16_t));
  int32_t *padded = scratch(5 * ROWS, sizeof(int32_t));
  float *backwards = scratch(3 * ROWS, sizeof(float));
  char *unaligned = (char *)doubles(3 * ROWS + 1) + 1;
  for (int n = 0; n < 3 * ROWS; n++) {
    double value = data.values[n] = round(100 * data.values[n]);
    planar[n % 3 * ROWS + n / 3] = padded[n / 3 * 5 + n % 3] = backwards[3 * ROWS - 1 - n] = value;
  }
  memcpy(unaligned, data.values, 3 * ROWS * sizeof(double));
  const tercet_samples layouts[] = {
      tercet_samples_column_major(planar, TERCET_I16, ROWS, 3),
      {padded, NULL, ROWS, 3, 5, 1, TERCET_I32, 0},
      {backwards + 3 * ROWS - 1, NULL, ROWS, 3, -3, -1, TERCET_F32, 0},
      tercet_samples_row_major(unaligned, TERCET_F64, ROWS, 3)};

  model plain = fit(data, 3);
  double *cumulant = packed(cumulant_of(view(data)));
  int32_t *expected = labels_of(plain, data), labels[ROWS];
  for (int n = 0; n < LENGTH(layouts); n++) {
    EXPECT(max_difference(packed(cumulant_of(layouts[n])), cumulant, 10) == 0);
    EXPECT(same_bits(fit_with(tercet_fit_gaussian, layouts[n], 3, NULL), plain));
    OK(tercet_frame_labels(plain.handle, &layouts[n], labels, ROWS));
    EXPECT(memcmp(labels, expected, sizeof labels) == 0);
  }
}

/* Each class's weight times its density, for blob_model with a background. */
static void joint_densities(const double *row, double *joint) {
  for (int j = 0; j < 3; j++) {
    double squares = 0;
    for (int c = 0; c < 3; c++) squares += pow(row[c] - BLOB_CENTRES[3 * j + c], 2);
    joint[j] = 0.9 * BLOB_WEIGHTS[j] * exp(-squares / 2) / pow(2 * M_PI, 1.5);
  }
  joint[3] = 0.1 * exp(-6);
}

QUICK_TEST(scores_and_frames_follow_the_formulas) {
  table data = blobs(ROWS);
  tercet_samples rows = view(data);
  tercet_mixture *mixture;
  double weight, level, posteriors[4 * ROWS], densities[ROWS], denoised[3 * ROWS];
  int32_t labels[ROWS];
  OK(tercet_mixture_with_background(blob_model().handle, 0.1, -6, &mixture));
  EXPECT(read_model(mixture).count == 3 && tercet_mixture_classes(mixture) == 4);
  OK(tercet_mixture_background(mixture, &weight, &level));
  EXPECT(weight == 0.1 && level == -6);
  AT(data, 5, 0) = -9;

  for (int way = 0; way < 4; way++) {
    int order = way % 2 ? TERCET_COLUMN_MAJOR : ROW_MAJOR;
    if (way < 2) {
      OK(tercet_mixture_labels(mixture, &rows, NULL, labels, ROWS));
      OK(tercet_mixture_posteriors(mixture, &rows, NULL, order, posteriors, 4 * ROWS));
      OK(tercet_mixture_log_densities(mixture, &rows, NULL, densities, ROWS));
      OK(tercet_mixture_denoise(mixture, &rows, NULL, order, denoised, 3 * ROWS));
    } else {
      OK(tercet_frame_labels(mixture, &rows, labels, ROWS));
      OK(tercet_frame_posteriors(mixture, &rows, order, posteriors, 4 * ROWS));
      OK(tercet_frame_log_densities(mixture, &rows, densities, ROWS));
      OK(tercet_frame_denoise(mixture, &rows, order, denoised, 3 * ROWS));
    }
    EXPECT(labels[5] == 3);
    for (int i = 0; i < ROWS; i++) {
      double joint[4];
      joint_densities(&AT(data, i, 0), joint);
      double signal = joint[0] + joint[1] + joint[2], total = signal + joint[3];
      EXPECT_NEAR(densities[i], log(total), 1e-11);
      for (int j = 0; j < 4; j++) {
        EXPECT(joint[j] <= joint[labels[i]]);
        EXPECT_NEAR(posteriors[order == ROW_MAJOR ? 4 * i + j : i + j * ROWS], joint[j] / total,
                    1e-11);
      }
      for (int c = 0; c < 3; c++) {
        double mean = (joint[1] * BLOB_CENTRES[3 + c] + joint[2] * BLOB_CENTRES[6 + c]) / signal;
        EXPECT_NEAR(denoised[order == ROW_MAJOR ? 3 * i + c : i + c * ROWS], mean, 1e-11);
      }
    }
    memset(labels, 0, sizeof labels), memset(densities, 0, sizeof densities);
  }
}

QUICK_TEST(labels_can_count_from_one) {
  table data = blobs(ROWS);
  model given = blob_model();
  tercet_samples rows = view(data);
  int32_t *plain = labels_of(given, data), labels[ROWS];
  tercet_options *options = options_with("first_label", 1);
  OK(tercet_options_set_int(options, "missing_label", INT32_MIN));
  AT(data, 7, 1) = NAN;
  OK(tercet_mixture_labels(given.handle, &rows, options, labels, ROWS));
  for (int i = 0; i < ROWS; i++) EXPECT(labels[i] == (i == 7 ? INT32_MIN : plain[i] + 1));
}

QUICK_TEST(only_a_row_that_is_not_finite_gets_a_missing_score) {
  table data = blobs(ROWS);
  model given = blob_model();
  tercet_samples rows = view(data);
  int32_t *clean = labels_of(given, data);
  double posteriors[3 * ROWS], densities[ROWS], denoised[3 * ROWS], projected[2 * ROWS];
  AT(data, 7, 1) = NAN;
  AT(data, ROWS - 1, 2) = -INFINITY;
  int32_t *labels = labels_of(given, data);
  OK(tercet_mixture_posteriors(given.handle, &rows, NULL, ROW_MAJOR, posteriors, 3 * ROWS));
  OK(tercet_frame_log_densities(given.handle, &rows, densities, ROWS));
  OK(tercet_frame_denoise(given.handle, &rows, ROW_MAJOR, denoised, 3 * ROWS));
  OK(tercet_mixture_project(given.handle, &rows, NULL, ROW_MAJOR, projected, 2 * ROWS));
  for (int i = 0; i < ROWS; i++) {
    int missing = i == 7 || i == ROWS - 1;
    double results[] = {posteriors[3 * i], densities[i], denoised[3 * i + 2], projected[2 * i + 1]};
    EXPECT(labels[i] == (missing ? -1 : clean[i]));
    for (int n = 0; n < LENGTH(results); n++)
      EXPECT(missing ? isnan(results[n]) : isfinite(results[n]));
  }
  rows = view((table){NULL, NULL, 0, 3});
  OK(tercet_frame_labels(given.handle, &rows, NULL, 0));
  OK(tercet_mixture_labels(given.handle, &rows, NULL, NULL, 0));
}

QUICK_TEST(simulated_rows_project_on_the_discriminant_axes) {
  model given = blob_model();
  table data = new_table(ROWS, 3);
  tercet_samples rows = view(data);
  double centre[3], axes[2][3], projected[ROWS][2];
  OK(tercet_mixture_simulate(given.handle, ROWS, NULL, ROW_MAJOR, data.values, 3 * ROWS,
                             data.labels, ROWS));
  EXPECT_NEAR(agreement(labels_of(given, data), data, 3), 1, 0.05);
  OK(tercet_mixture_discriminant_centre(given.handle, centre, 3));
  OK(tercet_mixture_discriminant_directions(given.handle, axes[0], 6));
  OK(tercet_mixture_project(given.handle, &rows, NULL, ROW_MAJOR, projected[0], 2 * ROWS));
  for (int n = 0; n < 2 * ROWS; n++) {
    double product = 0;
    for (int c = 0; c < 3; c++) product += axes[n % 2][c] * (AT(data, n / 2, c) - centre[c]);
    EXPECT_NEAR(projected[n / 2][n % 2], product, 1e-12);
  }
}

QUICK_TEST(the_list_of_diagnostics_agrees_with_the_names) {
  tercet_mixture *mixture = fit(blobs(ROWS), 0).handle;
  const tercet_diagnostic *all;
  int64_t count, types_seen = 0;
  OK(tercet_mixture_diagnostics(mixture, &all, &count));
  for (const tercet_diagnostic *one = all; one < all + count; one++) {
    const char *text;
    const double *reals;
    double real;
    int64_t integer;
    types_seen |= 1 << one->type;
    if (one->type == TERCET_VALUE_TEXT) {
      OK(tercet_mixture_get_text(mixture, one->name, &text));
      EXPECT(*text && strcmp(text, one->text) == 0);
    } else if (one->type == TERCET_VALUE_REALS) {
      OK(tercet_mixture_get_reals(mixture, one->name, &reals, &integer));
      EXPECT(reals == one->reals && integer == one->length);
    } else {
      OK(tercet_mixture_get_real(mixture, one->name, &real));
      EXPECT(memcmp(&real, &one->real, sizeof real) == 0);
      tercet_status status = tercet_mixture_get_int(mixture, one->name, &integer);
      EXPECT(one->type == TERCET_VALUE_REAL ? status != TERCET_OK : integer == one->integer);
    }
  }
  EXPECT(types_seen == 0x3e);
}
