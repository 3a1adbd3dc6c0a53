/* Kinds of input on which fuzzing found a fault. A call may refuse them, but must say why. */
#include "support.h"

static void expect_finite_or_refused(fitter *job, tercet_samples samples, int count,
                                     const tercet_options *options) {
  tercet_mixture *handle;
  tercet_status status = job(&samples, count, options, &handle);
  if (status == TERCET_INTERNAL) FAIL("%s", tercet_last_error());
  if (status != TERCET_OK) return;
  model found = read_model(handle);
  for (int n = 0; n < found.count * found.dim; n++) EXPECT(isfinite(found.means[n]));
}

static void expect_no_fault(tercet_samples samples, const tercet_options *options) {
  for (int count = 0; count <= 3; count++) {
    expect_finite_or_refused(tercet_fit_gaussian, samples, count, options);
    expect_finite_or_refused(tercet_deconvolve, samples, count, options);
  }
}

static double faint_noise(void) { return 1e-9 * normal(); }

TEST(one_row_may_hold_all_the_weight) {
  const double heavy[] = {1e12, 1e72, 1e300}, light[] = {1, 1e-100};
  for (int n = 0; n < 120; n++) {
    tercet_samples samples =
        view(simulate(BLOB_WEIGHTS, BLOB_CENTRES, 3, 3, 9 + n, n % 4 ? faint_noise : normal));
    double *weights = doubles(samples.rows);
    for (int i = 0; i < samples.rows; i++) weights[i] = i == 1 ? heavy[n % 3] : light[n % 2];
    samples.weights = weights;
    expect_no_fault(samples, NULL);
  }
}
