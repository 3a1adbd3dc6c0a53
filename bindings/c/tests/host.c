/* Every job, in a host that watches what is left behind, and in one that is hard to live in. */
#include <dlfcn.h>
#include <fenv.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "jobs.h"

static atomic_int threads_started, threads_running;

typedef struct {
  void *(*run)(void *);
  void *argument;
} thread_start;

static void note_exit(void *unused) {
  (void)unused;
  /* A thread that nobody waits for is then sure to be seen. */
  usleep(200);
  threads_running--;
}

static pthread_key_t at_thread_exit;

static void *run_counted(void *pointer) {
  thread_start start = *(thread_start *)pointer;
  free(pointer);
  pthread_setspecific(at_thread_exit, &at_thread_exit);
  return start.run(start.argument);
}

/* Stands in for the system's function, to count threads. */
int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *),
                   void *argument) {
  __typeof__(pthread_create) *create = dlsym(RTLD_NEXT, "pthread_create");
  thread_start *start = malloc(sizeof *start);
  EXPECT(start);
  *start = (thread_start){run, argument};
  if (threads_started++ == 0) EXPECT(pthread_key_create(&at_thread_exit, note_exit) == 0);
  threads_running++;
  EXPECT(create(thread, attributes, run_counted, start) == 0);
  return 0;
}

typedef struct {
  void (*handlers[NSIG])(int);
  int blocked[NSIG], signal_stack, next_descriptor;
} process_state;

static process_state current_state(void) {
  process_state state;
  sigset_t mask;
  stack_t stack;
  memset(&state, 0, sizeof state);
  EXPECT(pthread_sigmask(SIG_BLOCK, NULL, &mask) == 0 && sigaltstack(NULL, &stack) == 0);
  for (int number = 1; number < NSIG; number++) {
    struct sigaction action;
    if (sigaction(number, NULL, &action) == 0) state.handlers[number] = action.sa_handler;
    state.blocked[number] = sigismember(&mask, number);
  }
  state.signal_stack = stack.ss_flags;
  state.next_descriptor = dup(STDOUT_FILENO);
  close(state.next_descriptor);
  return state;
}

static FILE *captured;
static int true_output;

static void replay_output(void) {
  fflush(NULL);
  rewind(captured);
  for (int c; (c = getc(captured)) != EOF;) dprintf(true_output, "%c", c);
}

static void capture_output(void) {
  EXPECT((captured = tmpfile()) && (true_output = dup(STDOUT_FILENO)) >= 0);
  EXPECT(dup2(fileno(captured), STDOUT_FILENO) >= 0 && dup2(fileno(captured), STDERR_FILENO) >= 0);
  atexit(replay_output);
}

static long bytes_captured(void) {
  struct stat file;
  EXPECT(fflush(NULL) == 0 && fstat(fileno(captured), &file) == 0);
  return file.st_size;
}

TEST(no_job_leaves_a_handler_thread_file_flag_or_output_behind) {
  capture_output();
  process_state before = current_state();
  make_job_inputs();
  feclearexcept(FE_ALL_EXCEPT);
  for (const job *job = JOBS; job->name; job++) {
    job->run();
    int running = threads_running, flags = fetestexcept(FE_ALL_EXCEPT);
    process_state after = current_state();
    if (running) FAIL("%s left %d threads running", job->name, running);
    if (flags) FAIL("%s raised the floating-point flags %#x", job->name, flags);
    if (memcmp(&before, &after, sizeof after))
      FAIL("%s changed signals or left a file open", job->name);
    if (bytes_captured()) FAIL("%s printed", job->name);
  }
  EXPECT(threads_started > 0);
}

enum { MAX_JOBS = 32, STACK_BYTES = 256 << 10 };

static uint64_t digests[MAX_JOBS];

/* Every exception traps, even an inexact result, where the processor can. */
static void *repeat_jobs_under_traps(void *unused) {
  fesetround(FE_TOWARDZERO);
  feclearexcept(FE_ALL_EXCEPT);
  int traps = feenableexcept(FE_ALL_EXCEPT) < 0 ? 0 : FE_ALL_EXCEPT;
  for (const job *job = JOBS; job->name; job++) {
    if (job->run() != digests[job - JOBS]) FAIL("%s gave other bits", job->name);
    if (fegetround() != FE_TOWARDZERO || fegetexcept() != traps || fetestexcept(FE_ALL_EXCEPT)) {
      FAIL("%s changed the floating-point environment", job->name);
    }
  }
  return unused;
}

static void repeat_jobs_on_a_small_stack(void) {
  pthread_attr_t attributes;
  pthread_t thread;
  EXPECT(pthread_attr_init(&attributes) == 0);
  EXPECT(pthread_attr_setstacksize(&attributes, STACK_BYTES) == 0);
  pthread_create(&thread, &attributes, repeat_jobs_under_traps, NULL);
  EXPECT(pthread_join(thread, NULL) == 0);
}

TEST(every_job_gives_the_same_bits_after_a_fork_on_a_small_stack_under_traps) {
  make_job_inputs();
  for (const job *job = JOBS; job->name; job++) {
    EXPECT(job - JOBS < MAX_JOBS);
    digests[job - JOBS] = job->run();
  }
  EXPECT(threads_started > 0);
  int status = in_child(repeat_jobs_on_a_small_stack);
  if (status != 0) FAIL("the child failed: %s", status < 0 ? strsignal(-status) : "see above");
}
