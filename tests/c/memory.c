/* Under any limit on memory, a call succeeds or says "out of memory". It never aborts. */
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

#include "support.h"

#ifdef __linux__
enum { SUCCEEDED = 10, REFUSED_MEMORY = 11 };

static struct {
  tercet_samples rows;
  int count;
  tercet_tensor *tensor;
  tercet_moments *moments;
  tercet_mixture *mixture;
  tercet_bytes *bytes;
  tercet_options *options;
  double *values;
} given;

static void *made;
static tercet_status (*job)(void);
static size_t allowance;

static size_t bytes_mapped(void) {
  size_t pages;
  FILE *file = fopen("/proc/self/statm", "r");
  EXPECT(file && fscanf(file, "%zu", &pages) == 1);
  fclose(file);
  return pages * sysconf(_SC_PAGESIZE);
}

static void limit_memory(size_t bytes) {
  EXPECT(setrlimit(RLIMIT_AS, &(struct rlimit){bytes, RLIM_INFINITY}) == 0);
}

static void run_limited(void) {
  size_t mapped = bytes_mapped();
  /* What malloc holds in reserve would otherwise add to the allowance. */
  limit_memory(mapped);
  for (void *volatile taken = &mapped; taken;) taken = malloc(32 << 10);
  limit_memory(mapped + allowance);
  tercet_status status = job();
  if (status != TERCET_OK) REFUSED(status, TERCET_OUT_OF_MEMORY, "out of memory");
  _exit(status == TERCET_OK ? SUCCEEDED : REFUSED_MEMORY);
}

/* Small steps until the job succeeds, then large ones until there is room for threads. */
static void sweep(const char *name, tercet_status (*call)(void)) {
  int successes = 0;
  job = call;
  for (allowance = 160 << 10; allowance < 600 << 20;
       allowance += allowance / (successes < 3 ? 8 : 1)) {
    int outcome = in_child(run_limited);
    if (outcome != SUCCEEDED && outcome != REFUSED_MEMORY) {
      FAIL("%s ended with %d when %zu KiB were left", name, outcome, allowance >> 10);
    }
    successes += outcome == SUCCEEDED;
  }
  EXPECT(successes >= 3);
}

#define JOB(name, call) \
  static tercet_status name(void) { return call; }
#define MADE (void *)&made
#define SWEEP(name) sweep(#name, name)

JOB(cumulant, tercet_third_cumulant(&given.rows, given.options, MADE))
JOB(gaussian, tercet_fit_gaussian(&given.rows, given.count, given.options, MADE))
JOB(blind, tercet_deconvolve(&given.rows, given.count, given.options, MADE))
JOB(accumulate, tercet_moments_add(given.moments, &given.rows, given.options))
JOB(from_moments, tercet_moments_fit_gaussian(given.moments, given.count, given.options, MADE))
JOB(decomposition, tercet_decompose(given.tensor, given.count, given.options, MADE))
JOB(from_components, tercet_tensor_from_components(given.values, 120, 100, MADE))
JOB(save_tensor, tercet_tensor_save(given.tensor, MADE))
JOB(load_tensor,
    tercet_tensor_load(tercet_bytes_data(given.bytes), tercet_bytes_size(given.bytes), MADE))
JOB(errors, tercet_mixture_estimate_errors(given.mixture, &given.rows, given.options, MADE))
JOB(scores, tercet_mixture_log_densities(given.mixture, &given.rows, given.options, given.values,
                                         given.rows.rows))
JOB(simulation, tercet_mixture_simulate(given.mixture, 100, given.options, TERCET_ROW_MAJOR,
                                        given.values, 30000, NULL, 0))
JOB(save_mixture, tercet_mixture_save(given.mixture, MADE))
JOB(load_mixture,
    tercet_mixture_load(tercet_bytes_data(given.bytes), tercet_bytes_size(given.bytes), MADE))
JOB(with_background, tercet_mixture_with_background(given.mixture, 0.1, 0, MADE))

static double *give_rows(int rows, int dim, int count) {
  const double weights[] = {0.3, 0.25, 0.2, 0.15, 0.1};
  double *centres = normals(dim * count, 3);
  given.rows = view(simulate(weights, centres, dim, count, rows, normal));
  given.count = count;
  given.options = options_with("threads", 3);
  return centres;
}

TEST(passes_over_many_rows_never_abort_for_memory) {
  give_rows(100000, 12, 5);
  SWEEP(cumulant);
  SWEEP(gaussian);
  SWEEP(blind);
  given.moments = moments_of(given.rows);
  SWEEP(from_moments);
}

TEST(passes_over_many_columns_never_abort_for_memory) {
  give_rows(4000, 150, 3);
  SWEEP(cumulant);
  SWEEP(gaussian);
  SWEEP(blind);
  given.moments = moments_of(view(new_table(0, 150)));
  SWEEP(accumulate);
  give_rows(1500, 500, 2);
  SWEEP(gaussian);
  give_rows(2500, 500, 2);
  SWEEP(blind);
}

TEST(tensors_never_abort_for_memory) {
  given.options = options_with("threads", 3);
  given.values = unit_vectors(120, 100);
  SWEEP(from_components);
  given.tensor = tensor_of(given.values, 120, 100), given.count = 100;
  SWEEP(decomposition);
  SWEEP(save_tensor);
  OK(tercet_tensor_save(given.tensor, &given.bytes));
  SWEEP(load_tensor);
  given.tensor = tensor_of(unit_vectors(20, 40), 20, 40), given.count = 40;
  SWEEP(decomposition);
}

TEST(models_never_abort_for_memory) {
  double *centres = give_rows(3000, 300, 2), *identity = doubles(300 * 300);
  for (int i = 0; i < 300; i++) identity[301 * i] = 1;
  OK(tercet_mixture_new((double[]){0.3, 0.7}, centres, identity, 300, 2, &given.mixture));
  given.values = doubles(30000);
  SWEEP(errors);
  SWEEP(scores);
  SWEEP(simulation);
  SWEEP(with_background);
  SWEEP(save_mixture);
  OK(tercet_mixture_save(given.mixture, &given.bytes));
  SWEEP(load_mixture);
}
#endif
