/* The examples stream.c and mpi.c against a fit in memory. It runs where they were built, and
 * MPIRUN holds the command that starts two local ranks. */
#include <stdio.h>

#include "support.h"

/* More floats than one block of the examples holds. The shards are unequal. */
enum { DIM = 6, COUNT = 5, ROWS = 200000, FIRST_SHARD = 70001 };

static const char STREAM[] = "./stream %s 6 5 model all.f32";
static const char MPI[] = "$MPIRUN ./mpi %s 6 5 model first.f32 second.f32";

static float values[ROWS][DIM];

static void write_rows(const char *path, int from, int to) {
  FILE *file = fopen(path, "wb");
  EXPECT(file && fwrite(values[from], sizeof *values, to - from, file) == (size_t)(to - from));
  EXPECT(fclose(file) == 0);
}

static void write_files(void) {
  write_rows("all.f32", 0, ROWS);
  write_rows("first.f32", 0, FIRST_SHARD);
  write_rows("second.f32", FIRST_SHARD, ROWS);
}

/* The rows are sorted by class, so that no block or shard is like the whole. */
static tercet_samples make_rows(double spread, double (*noise)(void)) {
  const double weights[COUNT] = {0.3, 0.25, 0.2, 0.15, 0.1};
  table data = simulate(weights, normals(DIM * COUNT, spread), DIM, COUNT, ROWS, noise);
  for (int class = 0, row = 0; class < COUNT; class++) {
    for (int i = 0; i < ROWS; i++) {
      if (data.labels[i] != class) continue;
      for (int c = 0; c < DIM; c++) values[row][c] = 100 + AT(data, i, c);
      row++;
    }
  }
  write_files();
  return tercet_samples_row_major(values, TERCET_F32, ROWS, DIM);
}

/* Returns the exit status, and leaves the output in `printed`. */
static char printed[1 << 14];

static int run(const char *example, const char *method) {
  char command[256];
  snprintf(command, sizeof command, example, method);
  remove("model");
  FILE *output = popen(strcat(command, " 2>&1"), "r");
  EXPECT(output);
  printed[fread(printed, 1, sizeof printed - 1, output)] = 0;
  return pclose(output);
}

static model fitted_by(const char *example, const char *method) {
  static char bytes[1 << 16];
  tercet_mixture *loaded;
  if (run(example, method) != 0) FAIL("the example failed: %s", printed);
  FILE *file = fopen("model", "rb");
  EXPECT(file);
  OK(tercet_mixture_load(bytes, fread(bytes, 1, sizeof bytes, file), &loaded));
  fclose(file);
  EXPECT(tercet_mixture_count(loaded) == COUNT);
  return read_model(loaded);
}

static double log_likelihood_per_row(model found, tercet_samples rows) {
  double *densities = doubles(ROWS), sum = 0;
  OK(tercet_mixture_log_densities(found.handle, &rows, NULL, densities, ROWS));
  for (int i = 0; i < ROWS; i++) sum += densities[i];
  return sum / ROWS;
}

static void expect_same_gaussian_fit(const char *example) {
  /* Overlapping clusters need many passes, and separated ones few. */
  for (double spread = 1; spread < 3; spread *= 2) {
    tercet_samples rows = make_rows(spread, normal);
    double whole = log_likelihood_per_row(fit_with(tercet_fit_gaussian, rows, COUNT, NULL), rows);
    EXPECT_NEAR(log_likelihood_per_row(fitted_by(example, "gaussian"), rows), whole, 1e-6);
  }
}

static void expect_same_deconvolution(const char *example) {
  model whole = fit_with(tercet_deconvolve, make_rows(1.5, flat_noise), COUNT, NULL);
  tercet_mixture *paired;
  OK(tercet_mixture_reorder(fitted_by(example, "blind").handle, whole.means, DIM, COUNT, &paired));
  model spread = read_model(paired);
  double weight_errors[COUNT], mean_errors[COUNT * DIM];
  OK(tercet_mixture_weight_errors(whole.handle, weight_errors, COUNT));
  OK(tercet_mixture_mean_errors(whole.handle, mean_errors, COUNT * DIM));
  for (int j = 0; j < COUNT; j++) {
    EXPECT(weight_errors[j] < 0.01);
    EXPECT_NEAR(spread.weights[j], whole.weights[j], weight_errors[j]);
  }
  for (int at = 0; at < COUNT * DIM; at++) {
    EXPECT(mean_errors[at] < 0.1);
    EXPECT_NEAR(spread.means[at], whole.means[at], mean_errors[at]);
  }
}

static void expect_refusal_of_a_bad_row(const char *example, const char *place) {
  make_rows(2, normal);
  values[ROWS - 1][2] = NAN;
  write_files();
  EXPECT(run(example, "gaussian") != 0);
  if (!strstr(printed, place)) FAIL("\"%s\" is not in: %s", place, printed);
}

TEST(a_stream_gives_the_gaussian_fit) { expect_same_gaussian_fit(STREAM); }

TEST(a_stream_gives_the_deconvolution) { expect_same_deconvolution(STREAM); }

TEST(a_stream_names_a_bad_row) { expect_refusal_of_a_bad_row(STREAM, "row 199999"); }

TEST(two_ranks_give_the_gaussian_fit) { expect_same_gaussian_fit(MPI); }

TEST(two_ranks_end_and_name_a_bad_worker) { expect_refusal_of_a_bad_row(MPI, "worker 2 of 2"); }
