/* Every call from R is a job: a function of named arguments, and the handles that it holds.
 *
 * R leaves a function by longjmp, and that must neither leak a handle nor cross a frame of the
 * library. So the handles live in the job, which is released however it ends, and a jump that
 * starts in a callback is held back until the library has returned. */

#ifndef TERCET_R_JOB_H
#define TERCET_R_JOB_H

#define R_NO_REMAP
#define STRICT_R_HEADERS
#include <R_ext/Rdynload.h>
#include <Rinternals.h>
#include <stdbool.h>
#include <tercet.h>

typedef struct job job;
typedef SEXP job_body(job *);

struct job {
  job_body *body;
  SEXP arguments;

  SEXP jump; /* Where R was going when it left a callback. */
  bool has_jumped;

  SEXP source; /* The R function behind a stream or cluster. */
  SEXP kept;   /* Its one element is the last value of that function. */
  tercet_stream stream;
  tercet_cluster cluster;

  SEXP progress; /* TRUE for a bar, FALSE, or an R function. */
  double started;
  bool has_bar;

  tercet_options *options;
  tercet_tensor *tensor;
  tercet_moments *moments, *other_moments;
  tercet_decomposition *decomposition;
  tercet_mixture *model; /* Loaded from `model_bytes`. */
  SEXP model_bytes;
  tercet_mixture *mixture;
  tercet_bytes *bytes;
  SEXP loaded; /* The bytes of the result, if the job only loads it. */
};

/* job.c */
SEXP run_job(job_body *body, SEXP arguments);
void check(job *, tercet_status);
bool call_back(job *, SEXP (*action)(void *), void *data);
const tercet_mixture *job_model(job *, const char *argument_name);

/* values.c */
SEXP element(SEXP list, const char *name);
SEXP argument(job *, const char *name);
int64_t count_argument(job *, const char *name);
bool flag_argument(job *, const char *name);
SEXP put(SEXP list, const char *name, SEXP value);
SEXP new_vector(SEXPTYPE, R_xlen_t length);
SEXP new_matrix(int64_t rows, int64_t columns);
SEXP take_bytes(job *);
SEXP diagnostics_list(const tercet_diagnostic *, int64_t length);

/* Fills the new element `name` of `list`, a vector of doubles, by getter(handle, out, capacity). */
#define PUT_NUMBERS(job, list, name, value, getter, handle) \
  do {                                                      \
    SEXP out = put(list, name, value);                      \
    check(job, getter(handle, REAL(out), XLENGTH(out)));    \
  } while (0)

/* Sets the element "bytes" of `list` by save(handle, &bytes), unless the job has them already. */
#define PUT_BYTES(job, list, save, handle)                               \
  do {                                                                   \
    if (!job->loaded) check(job, save(handle, &job->bytes));             \
    put(list, "bytes", job->loaded ? job->loaded : take_bytes(job));     \
  } while (0)

/* options.c */
const tercet_options *job_options(job *);
void erase_bar(job *);

/* rows.c */
tercet_samples job_rows(job *);
job_body bind_columns, answer;

/* tensors.c */
void read_tensor(job *);
SEXP tensor_value(job *);
job_body convert_tensor, compose_tensor, third_cumulant, contract_tensor, tensor_norm,
    packed_entries, tensor_entries, load_tensor;

/* decompositions.c */
job_body decompose, load_decomposition, decomposed_tensor, diagonalize, match_components;

/* moments.c */
void read_moments(job *, const char *argument_name, tercet_moments **out);
job_body add_moments, merge_moments, load_moments, moments_cumulant;

/* mixtures.c */
job_body fit_gaussian, deconvolve, new_mixture, load_mixture, estimate_errors, reorder_mixture,
    discriminant;

/* scores.c */
job_body labels, posteriors, log_densities, denoise, project, simulate;

/* files.c */
job_body write_file, read_file;

/* deferred.c */
void register_deferred(DllInfo *);
SEXP deferred(SEXP is_integer, SEXP length, SEXP attributes, SEXP compute);

#endif
