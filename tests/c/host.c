/* The library inside someone else's process: threads, forks, stacks, callbacks, floating point. */
#include <dlfcn.h>
#include <errno.h>
#include <fenv.h>
#include <pthread.h>

#include "support.h"

#ifdef __SSE__
#include <xmmintrin.h>
#endif

/* What each of the jobs that use threads gives on one fixed input. */
typedef struct {
  double *cumulant, *densities;
  terms decomposed;
  model gaussian, blind;
} results;

enum { DIM = 12, COUNT = 5, ROWS = 200000, TENSOR_DIM = 30, RANK = 50 };

static table large_rows;
static tercet_tensor *large_tensor;

static void make_large_inputs(void) {
  const double weights[COUNT] = {0.3, 0.25, 0.2, 0.15, 0.1};
  large_rows = simulate(weights, normals(DIM * COUNT, 1.5), DIM, COUNT, ROWS, flat_noise);
  large_tensor = tensor_of(unit_vectors(TENSOR_DIM, RANK), TENSOR_DIM, RANK);
}

static results run_jobs(const tercet_options *options) {
  tercet_samples rows = view(large_rows);
  tercet_tensor *cumulant;
  OK(tercet_third_cumulant(&rows, options, &cumulant));
  results found = {packed(own_tensor(cumulant)), doubles(ROWS),
                   decompose(large_tensor, RANK, options),
                   fit_with(tercet_fit_gaussian, rows, COUNT, options),
                   fit_with(tercet_deconvolve, rows, COUNT, options)};
  OK(tercet_mixture_log_densities(found.blind.handle, &rows, options, found.densities, ROWS));
  return found;
}

static void expect_same(results a, results b) {
  EXPECT(!memcmp(a.cumulant, b.cumulant, DIM * (DIM + 1) * (DIM + 2) / 6 * sizeof(double)));
  EXPECT(a.decomposed.rank == RANK && b.decomposed.rank == RANK);
  EXPECT(!memcmp(a.decomposed.components, b.decomposed.components,
                 TENSOR_DIM * RANK * sizeof(double)));
  EXPECT(same_bits(a.gaussian, b.gaussian));
  EXPECT(same_bits(a.blind, b.blind));
  EXPECT(!memcmp(a.densities, b.densities, ROWS * sizeof(double)));
}

static results expected;

static void prepare_expected(int threads) {
  make_large_inputs();
  expected = run_jobs(options_with("threads", threads));
}

static void repeat_on_two_threads(void) {
  expect_same(run_jobs(options_with("threads", 2)), expected);
}

TEST(any_number_of_threads_gives_the_same_bits) {
  prepare_expected(1);
  repeat_on_two_threads();
  expect_same(run_jobs(options_with("threads", 7)), expected);
}

TEST(a_forked_child_finishes_threaded_work) {
  prepare_expected(2);
  EXPECT(in_child(repeat_on_two_threads) == 0);
}

/* How many more threads may start, or -1 for any number. */
static int threads_allowed = -1, threads_refused;

/* Stands in for the system's function, since a limit on processes does not bind every user. */
int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *),
                   void *argument) {
  if (threads_allowed == 0) return threads_refused++, EAGAIN;
  if (threads_allowed > 0) threads_allowed--;
  __typeof__(pthread_create) *start = dlsym(RTLD_NEXT, "pthread_create");
  return start(thread, attributes, run, argument);
}

TEST(threads_that_cannot_start_change_nothing) {
  prepare_expected(1);
  for (int allowed = 0; allowed < 2; allowed++) {
    threads_allowed = allowed, threads_refused = 0;
    expect_same(run_jobs(options_with("threads", 4)), expected);
    EXPECT(threads_refused > 0);
  }
}

static void *repeat_on_this_thread(void *unused) {
  repeat_on_two_threads();
  return unused;
}

TEST(a_small_stack_is_enough) {
  pthread_attr_t attributes;
  pthread_t thread;
  prepare_expected(1);
  EXPECT(pthread_attr_init(&attributes) == 0);
  EXPECT(pthread_attr_setstacksize(&attributes, 256 << 10) == 0);
  EXPECT(pthread_create(&thread, &attributes, repeat_on_this_thread, NULL) == 0);
  EXPECT(pthread_join(thread, NULL) == 0);
}

typedef struct {
  pthread_t thread;
  double share;
  int calls, cancel_at;
} watcher;

static int32_t watch(void *context, double share, const char *stage) {
  watcher *seen = context;
  EXPECT(pthread_equal(pthread_self(), seen->thread));
  EXPECT(share >= seen->share && share <= 1 && *stage);
  seen->share = share;
  return ++seen->calls == seen->cancel_at;
}

TEST(progress_stays_on_the_calling_thread_and_cancels) {
  make_large_inputs();
  tercet_samples rows = view(large_rows);
  tercet_options *options = options_with("threads", 3);
  void *out = NULL;
  watcher seen;
  OK(tercet_options_set_progress(options, watch, &seen));
#define CANCELLED(call)                         \
  seen = (watcher){pthread_self(), 0, 0, 1};    \
  REFUSED(call, TERCET_CANCELLED, "cancelled"); \
  EXPECT(seen.calls == 1 && !out)
  CANCELLED(tercet_third_cumulant(&rows, options, (tercet_tensor **)&out));
  CANCELLED(tercet_decompose(large_tensor, RANK, options, (tercet_decomposition **)&out));
  CANCELLED(tercet_fit_gaussian(&rows, COUNT, options, (tercet_mixture **)&out));
  CANCELLED(tercet_deconvolve(&rows, COUNT, options, (tercet_mixture **)&out));

  seen = (watcher){pthread_self(), 0, 0, 0};
  model watched = fit_with(tercet_fit_gaussian, rows, COUNT, options);
  EXPECT(seen.calls > 0 && same_bits(watched, fit(large_rows, COUNT)));
}

TEST(a_time_limit_returns_a_result_that_says_so) {
  make_large_inputs();
  tercet_options *options = options_with("time_limit", 1e-9);
  const char *reason;
  terms decomposed = decompose(large_tensor, RANK, options);
  EXPECT(strcmp(terms_text(decomposed, "stop_reason"), "time_limit") == 0);
  for (int n = 0; n < 2; n++) {
    model found =
        fit_with(n ? tercet_deconvolve : tercet_fit_gaussian, view(large_rows), COUNT, options);
    OK(tercet_mixture_get_text(found.handle, "stop_reason", &reason));
    EXPECT(found.count == COUNT && strcmp(reason, "time_limit") == 0);
  }
}

#ifdef __GLIBC__
enum { TRAPS = FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW, FLUSH_TO_ZERO = 0x8040 };

static int traps;

static void expect_hosts_environment(void) {
  EXPECT(fegetround() == FE_UPWARD && fegetexcept() == traps);
  EXPECT(fetestexcept(FE_ALL_EXCEPT) == FE_UNDERFLOW);
#ifdef __SSE__
  EXPECT((_mm_getcsr() & FLUSH_TO_ZERO) == FLUSH_TO_ZERO &&
         _MM_GET_ROUNDING_MODE() == _MM_ROUND_UP);
#endif
}

static int32_t progress_in_host(void *calls, double share, const char *stage) {
  (void)share, (void)stage;
  expect_hosts_environment();
  ++*(int *)calls;
  return 0;
}

static int32_t block_in_host(void *rows, int64_t block, tercet_samples *out) {
  expect_hosts_environment();
  *out = *(tercet_samples *)rows;
  return block == 0;
}

TEST(the_hosts_floating_point_environment_neither_matters_nor_changes) {
  int calls = 0;
  prepare_expected(2);
  tercet_samples rows = view(large_rows), faulty = view(blobs(20));
  tercet_stream stream = {&rows, block_in_host};
  tercet_samples streamed = tercet_samples_stream(&stream, DIM);
  tercet_options *options = options_with("threads", 2);
  tercet_mixture *given = blob_model().handle;
  double densities[20];
  ((double *)faulty.data)[4] = INFINITY;
  OK(tercet_options_set_progress(options, progress_in_host, &calls));

  feclearexcept(FE_ALL_EXCEPT);
  fesetexcept(FE_UNDERFLOW);
  fesetround(FE_UPWARD);
  traps = feenableexcept(TRAPS) < 0 ? 0 : TRAPS;
#ifdef __SSE__
  _mm_setcsr(_mm_getcsr() | FLUSH_TO_ZERO);
#endif
  expect_same(run_jobs(options), expected);
  cumulant_of(streamed);
  OK(tercet_frame_log_densities(given, &faulty, densities, 20));
  REFUSED(tercet_fit_gaussian(&faulty, 2, NULL, &given), TERCET_NOT_FINITE, "row 1");
  expect_hosts_environment();
  EXPECT(calls > 0);
}
#endif

enum { READERS = 16, SHARED_ROWS = 500 };

static struct {
  model fitted;
  tercet_samples rows;
  tercet_options *options;
  int32_t *labels;
} shared;

static void *read_shared(void *unused) {
  for (int round = 0; round < 20; round++) {
    int32_t labels[SHARED_ROWS];
    const char *reason;
    tercet_bytes *saved;
    tercet_mixture *mixture = shared.fitted.handle;
    OK(round % 2
           ? tercet_frame_labels(mixture, &shared.rows, labels, SHARED_ROWS)
           : tercet_mixture_labels(mixture, &shared.rows, shared.options, labels, SHARED_ROWS));
    EXPECT(memcmp(labels, shared.labels, sizeof labels) == 0);
    OK(tercet_mixture_get_text(mixture, "stop_reason", &reason));
    EXPECT(strcmp(reason, "converged") == 0);
    OK(tercet_mixture_save(mixture, &saved));
    tercet_bytes_free(saved);
    REFUSED(tercet_frame_labels(mixture, &shared.rows, labels, 1), TERCET_SHORT_BUFFER, "500");
  }
  tercet_mixture *refit;
  double means[9];
  OK(tercet_fit_gaussian(&shared.rows, 3, shared.options, &refit));
  OK(tercet_mixture_means(refit, means, 9));
  tercet_mixture_free(refit);
  EXPECT_NEAR(max_difference(means, shared.fitted.means, 9), 0, 1e-3);
  return unused;
}

QUICK_TEST(many_threads_share_one_model) {
  table data = blobs(SHARED_ROWS);
  pthread_t threads[READERS];
  shared.fitted = fit(data, 3);
  shared.rows = view(data);
  shared.labels = labels_of(shared.fitted, data);
  shared.options = new_options();
  OK(tercet_options_set_start_mixture(shared.options, shared.fitted.handle));
  for (int n = 0; n < READERS; n++) EXPECT(!pthread_create(&threads[n], NULL, read_shared, NULL));
  for (int n = 0; n < READERS; n++) EXPECT(!pthread_join(threads[n], NULL));
}
