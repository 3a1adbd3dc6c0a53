/* Options by name, warm starts, and the callback that shows progress and notices Ctrl-C. */

#include <R_ext/Print.h>
#include <R_ext/Utils.h>
#include <string.h>
#include <time.h>

#include "job.h"

/* Work that is done sooner shows no bar. */
#define BAR_DELAY_SECONDS 1.0
#define BAR_WIDTH 30
#define STAGE_WIDTH 30
#define LINE_WIDTH (BAR_WIDTH + STAGE_WIDTH + 8)

typedef struct {
  job *job;
  double share;
  const char *stage;
} report;

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec + 1e-9 * time.tv_nsec;
}

static void draw_bar(const report *report) {
  char bar[BAR_WIDTH + 1] = {0};
  for (int i = 0; i < BAR_WIDTH; i++) bar[i] = i < report->share * BAR_WIDTH ? '=' : ' ';
  REprintf("\r[%s] %3.0f%% %-*.*s", bar, 100 * report->share, STAGE_WIDTH, STAGE_WIDTH,
           report->stage);
  report->job->has_bar = true;
}

void erase_bar(job *job) {
  if (job->has_bar) REprintf("\r%*s\r", LINE_WIDTH, "");
  job->has_bar = false;
}

static SEXP show_progress(void *data) {
  const report *report = data;
  SEXP progress = report->job->progress;
  R_CheckUserInterrupt();
  if (Rf_isFunction(progress)) {
    SEXP share = PROTECT(Rf_ScalarReal(report->share));
    SEXP stage = PROTECT(Rf_mkString(report->stage));
    Rf_eval(PROTECT(Rf_lang3(progress, share, stage)), R_BaseEnv);
    UNPROTECT(3);
  } else if (Rf_asLogical(progress) == TRUE && now() - report->job->started > BAR_DELAY_SECONDS) {
    draw_bar(report);
  }
  return R_NilValue;
}

static int32_t on_progress(void *job, double share, const char *stage) {
  report report = {job, share, stage};
  return !call_back(job, show_progress, &report);
}

static tercet_status set_option(tercet_options *options, const char *name, SEXP value) {
  if (Rf_isString(value)) {
    return tercet_options_set_text(options, name, Rf_translateCharUTF8(STRING_ELT(value, 0)));
  }
  return tercet_options_set_real(options, name, Rf_asReal(value));
}

/* A start is a matrix of components, the bytes of a mixture, or labels that count from 0. */
static tercet_status set_start(job *job, SEXP start) {
  switch (TYPEOF(start)) {
    case REALSXP:
      return tercet_options_set_start_components(job->options, REAL_RO(start), Rf_nrows(start),
                                                 Rf_ncols(start));
    case RAWSXP:
      return tercet_options_set_start_mixture(job->options, job_model(job, "start"));
    case INTSXP:
      return tercet_options_set_start_labels(job->options, INTEGER_RO(start), XLENGTH(start));
    default:
      return TERCET_OK;
  }
}

const tercet_options *job_options(job *job) {
  SEXP options = argument(job, "options"), names = Rf_getAttrib(options, R_NamesSymbol);
  check(job, tercet_options_new(&job->options));
  for (R_xlen_t i = 0; i < Rf_xlength(options); i++) {
    const char *name = Rf_translateCharUTF8(STRING_ELT(names, i));
    if (strcmp(name, "progress") != 0) {
      check(job, set_option(job->options, name, VECTOR_ELT(options, i)));
    }
  }
  check(job, set_start(job, argument(job, "start")));
  job->progress = element(options, "progress");
  job->started = now();
  check(job, tercet_options_set_progress(job->options, on_progress, job));
  return job->options;
}
