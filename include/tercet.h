/* ==============================================================================================
 * Tercet: symmetric order-3 tensor decomposition, blind deconvolution of a discrete signal, and
 * Gaussian mixtures with one shared covariance. MIT licence. Link with -ltercet.
 *
 * This header is generated from src/ffi by `make header`. These rules hold for every function.
 *
 * - Arguments come in the order handle, inputs, options, outputs. No pointer may be NULL unless
 *   its function says so, except `options` (NULL means the defaults) and arrays of length 0.
 * - Indices count from 0. Sizes, strides and `capacity` count elements, not bytes.
 * - A set of vectors, such as components or means, is stored one vector after another. Square
 *   matrices are symmetric, so their order of storage does not matter.
 * - The caller owns every array. The library keeps no pointer to one after the call, and an
 *   output must not overlap an input.
 * - A call that fails returns a status other than TERCET_OK and leaves its outputs untouched
 *   (but for per-row outputs, which it may have partly written). A function that returns a size
 *   returns -1. Any call can fail with TERCET_INVALID_ARGUMENT, TERCET_LIMIT_EXCEEDED or
 *   TERCET_OUT_OF_MEMORY, and any with a `capacity` with TERCET_SHORT_BUFFER.
 * - Any thread may call any function. A `const` handle may be used by many threads at once.
 * - A callback runs only on the thread that made the call, in that thread's floating-point
 *   environment. It may call the library, but must not change or free what the running call was
 *   given. It must return: no longjmp and no exception may leave it.
 * - The same input and seed give the same bits on any number of threads.
 * - The library prints nothing, sets no signal handler and leaves no thread running, so a process
 *   may fork between calls. The floating-point environment (rounding, traps, flags) neither
 *   affects a call nor is changed by it. A stack of 256 KiB is enough.
 * ============================================================================================== */

#ifndef TERCET_H
#define TERCET_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ==============================================================================================
 * Failures
 *
 * Each thread has its own record of its last failure. A call that succeeds does not clear it.
 * ============================================================================================== */

/** TERCET_OK, or the kind of failure. A later version may add kinds. */
typedef int32_t tercet_status;

/** The call succeeded. */
#define TERCET_OK 0

/** A NULL pointer, a negative size, a wrong number of columns, or the like. */
#define TERCET_INVALID_ARGUMENT 1

/** An unknown option, or a value that it cannot have. The message lists the valid ones. */
#define TERCET_INVALID_OPTION 2

/** `capacity` is too small. The message gives the size that is needed. */
#define TERCET_SHORT_BUFFER 3

/** The input holds NaN, infinity or a missing value, or the result would overflow. */
#define TERCET_NOT_FINITE 4

/** A tensor or matrix is further from symmetric than rounding can explain. */
#define TERCET_NOT_SYMMETRIC 5

/** There are too few rows, or too few distinct ones. The message says how many are needed. */
#define TERCET_TOO_FEW_ROWS 6

/**
 * The problem is past a stated limit: 2,048 columns, 1,024 components, rank 4,096, 2 GiB for one
 * tensor (1,171 dimensions), 16 GiB of workspace, or one that the message names.
 */
#define TERCET_LIMIT_EXCEEDED 7

/** The system refused memory. */
#define TERCET_OUT_OF_MEMORY 8

/** No answer met the tolerance (see tercet_last_error_residual), or the method found none. */
#define TERCET_NOT_CONVERGED 9

/** The data cannot determine the answer. The message says why. */
#define TERCET_NOT_IDENTIFIABLE 10

/** The progress callback cancelled the call. */
#define TERCET_CANCELLED 11

/** The result does not hold what was asked of it. */
#define TERCET_UNAVAILABLE 12

/** Bytes are truncated, damaged, of another kind, or from a newer version. */
#define TERCET_BAD_BYTES 13

/** The callback of a stream or cluster failed. */
#define TERCET_SOURCE_FAILED 14

/** A fault in the library. It was contained, and the library can still be used. */
#define TERCET_INTERNAL 15

/** A status as a constant string: "ok", "invalid_argument" and so on, or "unknown". */
const char *tercet_status_name(tercet_status status);

/**
 * The cause of this thread's last failure, in UTF-8; empty if there was none, and never NULL.
 * The text is valid until the thread's next call.
 */
const char *tercet_last_error(void);

/** The same, with places counted from `first_index`: 0, or 1 as in Fortran, R and Julia. */
const char *tercet_last_error_from(int32_t first_index);

/**
 * Where the last failure lies: a row, the element of an array, or the first index of a tensor's
 * entry. It is -1 if the failure has no such place. A stream's rows count on through its blocks.
 */
int64_t tercet_last_error_row(void);

/** The column of the last failure, or the second index of a tensor's entry, or -1. */
int64_t tercet_last_error_column(void);

/** The third index of the tensor's entry at which the last failure lies, or -1. */
int64_t tercet_last_error_slice(void);

/**
 * The best relative residual that was reached, if the last failure was to miss a tolerance.
 * Otherwise NaN.
 */
double tercet_last_error_residual(void);

/* ==============================================================================================
 * Versions
 *
 * Within one major version, functions and constants are only ever added.
 * ============================================================================================== */

/** The major version of this header. */
#define TERCET_VERSION_MAJOR 0

/** The minor version of this header. */
#define TERCET_VERSION_MINOR 1

/** The patch level of this header. */
#define TERCET_VERSION_PATCH 0

/** The three as one number: major * 1000000 + minor * 1000 + patch. */
#define TERCET_VERSION_NUMBER 1000

/** The version of the library that is running, as a constant string such as "1.2.3". */
const char *tercet_version(void);

/** The TERCET_VERSION_NUMBER of the library that is running. */
int32_t tercet_version_number(void);

/**
 * Pass TERCET_VERSION_NUMBER. Fails with TERCET_INVALID_ARGUMENT unless the running library has
 * the header's major version and at least its minor version.
 */
tercet_status tercet_check_version(int32_t header_version_number);

/* ==============================================================================================
 * Handles
 *
 * A function with an argument `T **out` makes a handle, which owns all its data. Free it once,
 * when no call is using it. Each `free` accepts NULL and takes no lock of its own.
 * ============================================================================================== */

/** Bytes that the library made. They never change. */
typedef struct tercet_bytes tercet_bytes;

/** A tensor as a sum of cubes of vectors. It never changes. */
typedef struct tercet_decomposition tercet_decomposition;

/** Centres with their weights and one noise covariance. It never changes. */
typedef struct tercet_mixture tercet_mixture;

/** An accumulator of the first three moments of rows. */
typedef struct tercet_moments tercet_moments;

/** Settings for calls. Any number of calls may share them, while none changes them. */
typedef struct tercet_options tercet_options;

/** The replies of a cluster's workers to one request. The library makes and frees it. */
typedef struct tercet_replies tercet_replies;

/** A symmetric tensor of order 3. It never changes. */
typedef struct tercet_tensor tercet_tensor;

/** Frees options. */
void tercet_options_free(struct tercet_options *options);

/** Frees a tensor. */
void tercet_tensor_free(struct tercet_tensor *tensor);

/** Frees an accumulator. */
void tercet_moments_free(struct tercet_moments *moments);

/** Frees a decomposition, and the diagnostics that were read from it. */
void tercet_decomposition_free(struct tercet_decomposition *decomposition);

/** Frees a mixture, and the diagnostics that were read from it. */
void tercet_mixture_free(struct tercet_mixture *mixture);

/** Frees bytes. */
void tercet_bytes_free(struct tercet_bytes *bytes);

/* ==============================================================================================
 * Rows
 *
 * Rows are observations. They are read where they lie, in any layout, and never copied whole.
 * ============================================================================================== */

/** The elements are `double`. */
#define TERCET_F64 1

/** The elements are `float`. */
#define TERCET_F32 2

/** The elements are `int16_t`. */
#define TERCET_I16 3

/** The elements are `int32_t`. */
#define TERCET_I32 4

/** `data` points to a tercet_stream. See tercet_samples_stream. */
#define TERCET_STREAM 5

/** `data` points to a tercet_cluster. See tercet_samples_cluster. */
#define TERCET_CLUSTER 6

/** A flag for TERCET_I32: INT32_MIN stands for a missing value, as in R, and is treated as NaN. */
#define TERCET_INT32_MIN_IS_MISSING 1

/** A view of rows. Complex samples are two columns, I and Q. */
typedef struct tercet_samples {
  /** Element (i, j) is data[i * row_stride + j * col_stride]. It need not be aligned. */
  const void *data;
  /** NULL, or one non-negative frequency weight for each row: 2 counts the row twice. */
  const double *weights;
  /** The number of rows. */
  int64_t rows;
  /** The number of columns, at least 1. */
  int64_t cols;
  /** In elements; it may be negative. */
  int64_t row_stride;
  /** In elements; it may be negative. */
  int64_t col_stride;
  /** TERCET_F64, TERCET_F32, TERCET_I16, TERCET_I32, TERCET_STREAM or TERCET_CLUSTER. */
  int32_t type;
  /** 0 or TERCET_INT32_MIN_IS_MISSING. Unknown bits are refused. */
  int32_t flags;
} tercet_samples;

/**
 * Describes rows that follow one another: a C array, or interleaved channels. It only fills the
 * struct; the call that gets it checks it.
 */
struct tercet_samples tercet_samples_row_major(const void *data,
                                               int32_t type,
                                               int64_t rows,
                                               int64_t cols);

/** Describes columns that follow one another: a Fortran, R or Julia matrix, or planar channels. */
struct tercet_samples tercet_samples_column_major(const void *data,
                                                  int32_t type,
                                                  int64_t rows,
                                                  int64_t cols);

/* ==============================================================================================
 * Options
 *
 * Options are set by name. A number may be given through either setter, as long as an integer
 * option gets a whole one. A decomposition or fit refuses a warm start that it cannot use, and
 * tercet_deconvolve refuses "background"; otherwise a call ignores what does not apply to it.
 *
 *   For every call
 *     "seed"              integer; 0 by default.
 *     "threads"           the most threads to use; 0, the default, means one for each core.
 *                         A call that takes no options starts none.
 *     "time_limit"        seconds. The best result so far is returned; "stop_reason" says so.
 *     "method"            "auto", or "paper" for Algorithms 2, 3 and 4 of Chen and Rademacher
 *                         (2022) as published.
 *     "instruction_set"   "auto", "scalar", or the processor's own "avx512", "avx2" or "neon".
 *   For decompositions, also those inside Algorithms 3 and 4
 *     "tolerance"         a relative residual. If it is given and not met, the call fails.
 *                         With rank 0, the fewest terms that meet it are returned.
 *     "max_rank"          the largest rank that is tried when the rank is chosen.
 *     "trials"            the most fresh starts; for method "paper", the number of random trials.
 *     "overcompleteness"  method "paper": by how much the rank exceeds the Kruskal rank.
 *     "length_bound"      method "paper": a bound on the lengths of the components.
 *   For mixtures
 *     "min_count"         the least count that is tried when the count is chosen.
 *     "max_count"         the largest. Without it the range widens by itself.
 *     "criterion"         what chooses a Gaussian fit's count: "auto", "bic", "aic" or "icl".
 *     "background"        1 gives a Gaussian fit a uniform component for scattered outliers.
 *     "tolerance"         the gain in log-likelihood a row that a Gaussian fit may leave.
 *     "max_passes"        the most passes over all the rows that a fit may finish with.
 *   For tercet_mixture_labels
 *     "first_label"       0, or 1 to count the components from 1.
 *     "missing_label"     the label of a row with NaN or infinity; -1 by default.
 * ============================================================================================== */

/**
 * Gets the share of the work that is done, which rises from 0 towards 1, and a name for the
 * stage, which is valid until it returns. It returns 0 to go on; anything else makes the call fail
 * with TERCET_CANCELLED. It is called at most every 20 ms, and a short call may skip it.
 */
typedef int32_t (*tercet_progress)(void *context, double share, const char *stage);

/** Makes options that hold the defaults. */
tercet_status tercet_options_new(tercet_options **out);

/**
 * Sets a numeric option. An unknown name or a value out of range is TERCET_INVALID_OPTION, and
 * changes nothing.
 */
tercet_status tercet_options_set_int(tercet_options *options, const char *name, int64_t value);

/** Sets a numeric option, as tercet_options_set_int does. */
tercet_status tercet_options_set_real(tercet_options *options, const char *name, double value);

/** Sets an option whose value is a word. An unknown name or word is TERCET_INVALID_OPTION. */
tercet_status tercet_options_set_text(tercet_options *options, const char *name, const char *value);

/** Sets the progress callback; NULL removes it. `context` is only passed on, and may be NULL. */
tercet_status tercet_options_set_progress(tercet_options *options,
                                          tercet_progress callback,
                                          void *context);

/**
 * Starts a decomposition from `rank` components of length `dim`.
 *
 * Every warm start is copied, and replaces the one before it. The result keeps its order.
 */
tercet_status tercet_options_set_start_components(tercet_options *options,
                                                  const double *components,
                                                  int64_t dim,
                                                  int64_t rank);

/** Starts a fit from parameters, given as to tercet_mixture_new. */
tercet_status tercet_options_set_start_parameters(tercet_options *options,
                                                  const double *weights,
                                                  const double *means,
                                                  const double *covariance,
                                                  int64_t dim,
                                                  int64_t count);

/** Starts a fit from the weights, means and covariance of a mixture. */
tercet_status tercet_options_set_start_mixture(tercet_options *options,
                                               const tercet_mixture *mixture);

/** Starts a fit from one label for each of its rows. A negative label means "not known". */
tercet_status tercet_options_set_start_labels(tercet_options *options,
                                              const int32_t *labels,
                                              int64_t rows);

/** Removes the warm start, if there is one. */
tercet_status tercet_options_clear_start(tercet_options *options);

/* ==============================================================================================
 * Tensors
 *
 * A dense tensor has dim * dim * dim entries; being symmetric, it has no order of storage.
 * A packed one has each distinct entry once, dim (dim + 1) (dim + 2) / 6 in all: the entry
 * (i, j, k) with i >= j >= k lies at i (i + 1) (i + 2) / 6 + j (j + 1) / 2 + k.
 * NaN or infinity in any input is TERCET_NOT_FINITE, with its place.
 * ============================================================================================== */

/**
 * Makes a tensor from dense entries. Differences from symmetry that rounding explains, even
 * rounding to `float`, are averaged. Larger ones are TERCET_NOT_SYMMETRIC, naming the entries.
 */
tercet_status tercet_tensor_from_dense(const double *entries, int64_t dim, tercet_tensor **out);

/** Makes the symmetric part of any dense tensor, by averaging over the orders of the indices. */
tercet_status tercet_tensor_from_dense_averaged(const double *entries,
                                                int64_t dim,
                                                tercet_tensor **out);

/** Makes a tensor from packed entries. */
tercet_status tercet_tensor_from_packed(const double *entries, int64_t dim, tercet_tensor **out);

/**
 * Makes the sum of the cubes of `rank` components a of length `dim`: T(i, j, k) is the sum of
 * a[i] a[j] a[k]. With rank 0 it is the zero tensor.
 */
tercet_status tercet_tensor_from_components(const double *components,
                                            int64_t dim,
                                            int64_t rank,
                                            tercet_tensor **out);

/**
 * The third k-statistic of the rows, an unbiased estimate of their third cumulant: the sum of the
 * cubes of the centred rows, times N / ((N - 1) (N - 2)), where N is the total weight. It uses
 * every row, and fails with TERCET_TOO_FEW_ROWS unless N is above 2.
 */
tercet_status tercet_third_cumulant(const tercet_samples *samples,
                                    const tercet_options *options,
                                    tercet_tensor **out);

/** The range of each index. */
int64_t tercet_tensor_dim(const tercet_tensor *tensor);

/** The number of packed entries. */
int64_t tercet_tensor_packed_length(const tercet_tensor *tensor);

/** Writes all dim * dim * dim entries. */
tercet_status tercet_tensor_to_dense(const tercet_tensor *tensor, double *out, int64_t capacity);

/** Writes the packed entries. */
tercet_status tercet_tensor_to_packed(const tercet_tensor *tensor, double *out, int64_t capacity);

/** Gives one entry. The indices may come in any order. */
tercet_status tercet_tensor_get(const tercet_tensor *tensor,
                                int64_t i,
                                int64_t j,
                                int64_t k,
                                double *out);

/**
 * Writes the dim x dim matrix whose entry (i, j) is the sum over k of T(i, j, k) vector[k].
 * `length` must be the tensor's dimension.
 */
tercet_status tercet_tensor_contract(const tercet_tensor *tensor,
                                     const double *vector,
                                     int64_t length,
                                     double *out,
                                     int64_t capacity);

/** Gives the Frobenius norm: the root of the sum of the squares of all the dense entries. */
tercet_status tercet_tensor_norm(const tercet_tensor *tensor, double *out);

/* ==============================================================================================
 * Diagnostics
 *
 * A decomposition or mixture describes itself by named values. Read one by name, or all at once.
 * A name that the result lacks is TERCET_UNAVAILABLE, and the message lists those that it has;
 * asking for the wrong type is TERCET_INVALID_ARGUMENT. Every pointer that these functions give
 * belongs to the result, and is valid until that is freed.
 * ============================================================================================== */

/** The value is in `integer`, and converted in `real`. */
#define TERCET_VALUE_INT 1

/** The value is in `real`. */
#define TERCET_VALUE_REAL 2

/** The value is in `text`. */
#define TERCET_VALUE_TEXT 3

/** The value is the array `reals`, with `length` elements. */
#define TERCET_VALUE_REALS 4

/** Yes or no: 1 or 0 in `integer` and in `real`. */
#define TERCET_VALUE_FLAG 5

/** One diagnostic. The fields that its type does not use are 0 or NULL. */
typedef struct tercet_diagnostic {
  const char *name;
  const char *text;
  const double *reals;
  int64_t length;
  int64_t integer;
  double real;
  /** One of the TERCET_VALUE constants. */
  int32_t type;
  int32_t reserved;
} tercet_diagnostic;

/** Gives an integer, or a flag as 1 or 0. */
tercet_status tercet_decomposition_get_int(const tercet_decomposition *decomposition,
                                           const char *name,
                                           int64_t *out);

/** Gives any single number. */
tercet_status tercet_decomposition_get_real(const tercet_decomposition *decomposition,
                                            const char *name,
                                            double *out);

/** Gives a text. */
tercet_status tercet_decomposition_get_text(const tercet_decomposition *decomposition,
                                            const char *name,
                                            const char **out);

/** Gives an array and its length. */
tercet_status tercet_decomposition_get_reals(const tercet_decomposition *decomposition,
                                             const char *name,
                                             const double **out,
                                             int64_t *length);

/** Gives the array of all the diagnostics, and its length. */
tercet_status tercet_decomposition_diagnostics(const tercet_decomposition *decomposition,
                                               const struct tercet_diagnostic **out,
                                               int64_t *length);

/** As tercet_decomposition_get_int, for a mixture. */
tercet_status tercet_mixture_get_int(const tercet_mixture *mixture, const char *name, int64_t *out);

/** As tercet_decomposition_get_real, for a mixture. */
tercet_status tercet_mixture_get_real(const tercet_mixture *mixture, const char *name, double *out);

/** As tercet_decomposition_get_text, for a mixture. */
tercet_status tercet_mixture_get_text(const tercet_mixture *mixture,
                                      const char *name,
                                      const char **out);

/** As tercet_decomposition_get_reals, for a mixture. */
tercet_status tercet_mixture_get_reals(const tercet_mixture *mixture,
                                       const char *name,
                                       const double **out,
                                       int64_t *length);

/** As tercet_decomposition_diagnostics, for a mixture. */
tercet_status tercet_mixture_diagnostics(const tercet_mixture *mixture,
                                         const struct tercet_diagnostic **out,
                                         int64_t *length);

/* ==============================================================================================
 * Decomposition
 *
 * A decomposition writes a tensor as the sum of the cubes of `rank` components. They are ordered
 * by falling length, unless a warm start gave an order. A negative term has its sign in its
 * component. The diagnostics are:
 *
 *   "residual"          the norm of the tensor minus the terms, relative to that of the tensor.
 *   "exact"             whether that is only rounding.
 *   "rank_is_clear"     if the rank was chosen: whether nothing but noise is left.
 *   "verdict"           on the sum of the terms: "unique" (proved), "locally_unique", "not_unique",
 *                       "diverging" (no best fit of this rank exists) or "undetermined".
 *   "condition"         by how much a change of the tensor can be magnified in the terms.
 *   "component_errors"  for each component, the relative error that follows from the residual.
 *   "error_estimate"    the largest of them.
 *   "stop_reason"       "converged", "diverging", "time_limit", "iteration_limit", "trial_limit".
 *   "method", "route", "iterations", "trials"  how the terms were found, and with how much work.
 * ============================================================================================== */

/**
 * Decomposes a tensor into `rank` terms, which may be more than its dimension. Rank 0 chooses the
 * rank, but not under method "paper". An exact tensor of lower rank gives only its true terms, so
 * read the rank of the result.
 *
 * With the option "tolerance", a larger relative residual is TERCET_NOT_CONVERGED. Without it,
 * the best fit that was found is returned, and its diagnostics say how far to trust it.
 */
tercet_status tercet_decompose(const tercet_tensor *tensor,
                               int64_t rank,
                               const tercet_options *options,
                               tercet_decomposition **out);

/** The length of each component. */
int64_t tercet_decomposition_dim(const tercet_decomposition *decomposition);

/** The number of components; 0 for the zero tensor. */
int64_t tercet_decomposition_rank(const tercet_decomposition *decomposition);

/** Writes the components: rank * dim numbers. */
tercet_status tercet_decomposition_components(const tercet_decomposition *decomposition,
                                              double *out,
                                              int64_t capacity);

/** Writes the components scaled to length 1: rank * dim numbers. */
tercet_status tercet_decomposition_directions(const tercet_decomposition *decomposition,
                                              double *out,
                                              int64_t capacity);

/** Writes the weights of the directions, which are the cubed lengths: rank numbers. */
tercet_status tercet_decomposition_weights(const tercet_decomposition *decomposition,
                                           double *out,
                                           int64_t capacity);

/** Makes the tensor that the components add up to. */
tercet_status tercet_decomposition_tensor(const tercet_decomposition *decomposition,
                                          tercet_tensor **out);

/**
 * Algorithm 1 (Jennrich's). `first` and `second` are dim x dim matrices A C A' and A D A' with C
 * and D diagonal, such as two contractions of a tensor with at most `dim` independent terms.
 * Writes the columns of A, of length 1 and with their largest entry positive, and gives
 * their number in `found`. Rank 0 chooses the rank; a capacity of dim * dim is always enough.
 */
tercet_status tercet_diagonalize(const double *first,
                                 const double *second,
                                 int64_t dim,
                                 int64_t rank,
                                 double *out,
                                 int64_t capacity,
                                 int64_t *found);

/**
 * Pairs two sets of `rank` vectors of length `dim`, one to one and as closely as possible.
 * order[j] is the component that is paired with reference vector j; `capacity` is that of `order`.
 * `distance` is the largest distance within a pair.
 */
tercet_status tercet_match_components(const double *components,
                                      const double *reference,
                                      int64_t dim,
                                      int64_t rank,
                                      int64_t *order,
                                      int64_t capacity,
                                      double *distance);

/* ==============================================================================================
 * Fitting mixtures
 *
 * Both fits model each row as one of `count` centres plus noise that does not depend on the centre.
 * Count 0 chooses the count. The means are ordered by rising first coordinate, unless a warm start
 * gave an order. The samples may be rows in memory, a stream or a cluster. NaN or infinity in a row
 * or weight is TERCET_NOT_FINITE, with its place.
 *
 * Every fit has these diagnostics:
 *
 *   "job"                 "gaussian" or "deconvolution".
 *   "method"              "auto" or "paper".
 *   "stop_reason"         "converged", or what ended the work early, such as "time_limit".
 *   "rows"                the total weight of the rows that were used.
 *
 * Algorithms 3 and 4 (method "paper") need a count from 5 to cols + 1. They add "route", and the
 * "residual" of the third cumulant's decomposition.
 * ============================================================================================== */

/**
 * Fits Gaussian components with one shared covariance, by searching for the greatest likelihood.
 *
 * Constant or dependent columns are allowed: the fit is made inside the span of the rows. Glitches
 * (rows over 50 noise deviations from every centre, together under 0.1% of the rows) are set aside
 * and counted. A fit whose covariance has collapsed is returned only when there is no other.
 *
 * Method "auto" adds these diagnostics:
 *
 *   "log_likelihood", "degrees_of_freedom"
 *   "bic", "aic", "icl"   minus twice the log-likelihood, plus a penalty: lower is better.
 *   "rank"                the dimension of the span of the rows.
 *   "glitches"            the total weight of the rows that were set aside.
 *   "collapsed"           whether the covariance has collapsed.
 *   "spreads_differ"      whether the clusters clearly do not share one covariance.
 *   "passes", "start"     the passes over the rows, and the kind of start that won.
 *   "criterion", "counts", "log_likelihoods", "bics", "aics", "icls"
 *                         if the count was chosen: the rule, and arrays with an element for each
 *                         count that was tried. NaN marks a collapsed fit.
 */
tercet_status tercet_fit_gaussian(const tercet_samples *samples,
                                  int64_t count,
                                  const tercet_options *options,
                                  tercet_mixture **out);

/**
 * Blind deconvolution: finds the centres and weights under noise of any law that is symmetric
 * about zero, or that has zero third moment if 5 <= count <= cols + 1. This is not channel
 * equalisation: each row is one centre plus noise.
 *
 * Where the data cannot determine the answer it fails with TERCET_NOT_IDENTIFIABLE. That is so for
 * a signal with a symmetric summand (QPSK, or two equal weights), which could as well be noise;
 * tercet_fit_gaussian handles those by assuming a noise law. So is a count with a spare centre.
 * It needs at least 100 rows, and 5 count (q + 1), where the centres span q dimensions.
 *
 * Method "auto" adds these diagnostics:
 *
 *   "fits"                whether the model passed its test. Only then has it standard errors.
 *   "p_value", "statistic", "degrees_of_freedom"  that chi-square test of the noise's symmetry.
 *   "uncertainty"         the largest standard error of a centre, in noise deviations.
 *   "route"               "phases", or "third_order" for noise that only lacks a third moment.
 *   "rank", "glitches", "passes"      as for a Gaussian fit.
 *   "frequencies", "starts", "start"  the size of the search, and the kind of start that won.
 */
tercet_status tercet_deconvolve(const tercet_samples *samples,
                                int64_t count,
                                const tercet_options *options,
                                tercet_mixture **out);

/**
 * Makes a copy of a Gaussian fit that holds standard errors, from one more pass over the rows that
 * it was fitted to. They assume that the rows are independent. A deconvolution brings its own.
 */
tercet_status tercet_mixture_estimate_errors(const tercet_mixture *mixture,
                                             const tercet_samples *samples,
                                             const tercet_options *options,
                                             tercet_mixture **out);

/* ==============================================================================================
 * Mixtures
 *
 * A mixture has `count` means of length `dim`, their weights, the covariance of the noise, and
 * perhaps a background of constant density.
 * ============================================================================================== */

/**
 * Makes a mixture from `count` non-negative weights, which are scaled to sum to 1, `count` means of
 * length `dim`, and a dim x dim covariance. That may be singular, but must be symmetric
 * (TERCET_NOT_SYMMETRIC) and positive semidefinite, up to rounding.
 */
tercet_status tercet_mixture_new(const double *weights,
                                 const double *means,
                                 const double *covariance,
                                 int64_t dim,
                                 int64_t count,
                                 tercet_mixture **out);

/**
 * Makes a copy with a background of the given weight, from 0 to below 1, and log-density (for a
 * uniform one, minus the logarithm of its volume). The components share the weight that is left.
 */
tercet_status tercet_mixture_with_background(const tercet_mixture *mixture,
                                             double weight,
                                             double log_density,
                                             tercet_mixture **out);

/**
 * Makes a copy whose component j is the one that is paired with reference centre j, one to one and
 * as closely as possible. The reference has `count` centres of the mixture's `dim`. If it has
 * fewer than the mixture, the other components follow in their present order.
 */
tercet_status tercet_mixture_reorder(const tercet_mixture *mixture,
                                     const double *reference,
                                     int64_t dim,
                                     int64_t count,
                                     tercet_mixture **out);

/** The number of components, without the background. */
int64_t tercet_mixture_count(const tercet_mixture *mixture);

/** The number of posteriors that a row gets: the count, plus 1 if there is a background. */
int64_t tercet_mixture_classes(const tercet_mixture *mixture);

/** The number of columns. */
int64_t tercet_mixture_dim(const tercet_mixture *mixture);

/** Writes the weights: count numbers. With the background's they sum to 1. */
tercet_status tercet_mixture_weights(const tercet_mixture *mixture, double *out, int64_t capacity);

/** Writes the means: count * dim numbers. */
tercet_status tercet_mixture_means(const tercet_mixture *mixture, double *out, int64_t capacity);

/** Writes the covariance of the noise: dim * dim numbers. */
tercet_status tercet_mixture_covariance(const tercet_mixture *mixture,
                                        double *out,
                                        int64_t capacity);

/** Gives the weight and log-density of the background: 0 and minus infinity if there is none. */
tercet_status tercet_mixture_background(const tercet_mixture *mixture,
                                        double *weight,
                                        double *log_density);

/**
 * Writes the standard errors of the weights: count numbers. Infinity marks a parameter that the
 * rows do not determine. Fails with TERCET_UNAVAILABLE if the mixture holds no errors: a Gaussian
 * fit before tercet_mixture_estimate_errors, or a deconvolution whose model does not fit.
 */
tercet_status tercet_mixture_weight_errors(const tercet_mixture *mixture,
                                           double *out,
                                           int64_t capacity);

/** Likewise for the means: count * dim numbers. */
tercet_status tercet_mixture_mean_errors(const tercet_mixture *mixture,
                                         double *out,
                                         int64_t capacity);

/** Likewise for the covariance: dim * dim numbers. Only Gaussian fits have them. */
tercet_status tercet_mixture_covariance_errors(const tercet_mixture *mixture,
                                               double *out,
                                               int64_t capacity);

/**
 * The number of discriminant axes: the directions that best separate the means, in units of the
 * noise. It is at most count - 1 and at most dim, and may be 0. See tercet_mixture_project.
 */
int64_t tercet_mixture_discriminant_dim(const tercet_mixture *mixture);

/** Writes the origin of the discriminant axes: dim numbers. */
tercet_status tercet_mixture_discriminant_centre(const tercet_mixture *mixture,
                                                 double *out,
                                                 int64_t capacity);

/**
 * Writes one vector of length dim for each axis, the best first. A row's coordinate on an axis is
 * the product of that vector with the row minus the centre. The noise has variance 1 on each.
 */
tercet_status tercet_mixture_discriminant_directions(const tercet_mixture *mixture,
                                                     double *out,
                                                     int64_t capacity);

/** Writes, for each axis, the deviation of the means along it, in noise deviations. */
tercet_status tercet_mixture_discriminant_separations(const tercet_mixture *mixture,
                                                      double *out,
                                                      int64_t capacity);

/* ==============================================================================================
 * Scoring and simulating rows
 *
 * These take rows in memory with the mixture's number of columns, and ignore their weights. They
 * treat the noise as Gaussian with the mixture's covariance, also after a deconvolution. A row that
 * holds NaN or infinity gets the label -1 and NaN elsewhere, and the call still succeeds.
 *
 * The tercet_frame functions give the same results, for any number of rows, on the calling thread.
 * When they succeed they allocate nothing, take no lock and make no system call, so they may run
 * in an audio or radio callback, on any thread.
 * ============================================================================================== */

/** An output matrix has element (i, j) at out[i * columns + j]. */
#define TERCET_ROW_MAJOR 1

/** An output matrix has element (i, j) at out[i + j * rows]. */
#define TERCET_COLUMN_MAJOR 2

/** Writes each row's most probable component. The label `count` means the background. */
tercet_status tercet_mixture_labels(const tercet_mixture *mixture,
                                    const tercet_samples *samples,
                                    const tercet_options *options,
                                    int32_t *out,
                                    int64_t capacity);

/**
 * Writes a matrix of rows x tercet_mixture_classes probabilities, in the given order. Each row sums
 * to 1. The background, if there is one, has the last column.
 */
tercet_status tercet_mixture_posteriors(const tercet_mixture *mixture,
                                        const tercet_samples *samples,
                                        const tercet_options *options,
                                        int32_t order,
                                        double *out,
                                        int64_t capacity);

/** Writes the natural logarithm of the mixture's density at each row. */
tercet_status tercet_mixture_log_densities(const tercet_mixture *mixture,
                                           const tercet_samples *samples,
                                           const tercet_options *options,
                                           double *out,
                                           int64_t capacity);

/** Writes a matrix of rows x dim: each row's expected centre, E[Z | X], ignoring the background. */
tercet_status tercet_mixture_denoise(const tercet_mixture *mixture,
                                     const tercet_samples *samples,
                                     const tercet_options *options,
                                     int32_t order,
                                     double *out,
                                     int64_t capacity);

/**
 * Writes a matrix of rows x tercet_mixture_discriminant_dim: the rows on the discriminant axes. The
 * first two are the plane to plot.
 */
tercet_status tercet_mixture_project(const tercet_mixture *mixture,
                                     const tercet_samples *samples,
                                     const tercet_options *options,
                                     int32_t order,
                                     double *out,
                                     int64_t capacity);

/**
 * Writes a matrix of rows x dim, drawn from the components with Gaussian noise and the options'
 * seed. Unless `labels` is NULL, it gets the component of each row.
 */
tercet_status tercet_mixture_simulate(const tercet_mixture *mixture,
                                      int64_t rows,
                                      const tercet_options *options,
                                      int32_t order,
                                      double *out,
                                      int64_t capacity,
                                      int32_t *labels,
                                      int64_t label_capacity);

/** tercet_mixture_labels for a real-time thread. */
tercet_status tercet_frame_labels(const tercet_mixture *mixture,
                                  const tercet_samples *samples,
                                  int32_t *out,
                                  int64_t capacity);

/** tercet_mixture_posteriors for a real-time thread. */
tercet_status tercet_frame_posteriors(const tercet_mixture *mixture,
                                      const tercet_samples *samples,
                                      int32_t order,
                                      double *out,
                                      int64_t capacity);

/** tercet_mixture_log_densities for a real-time thread. */
tercet_status tercet_frame_log_densities(const tercet_mixture *mixture,
                                         const tercet_samples *samples,
                                         double *out,
                                         int64_t capacity);

/** tercet_mixture_denoise for a real-time thread. */
tercet_status tercet_frame_denoise(const tercet_mixture *mixture,
                                   const tercet_samples *samples,
                                   int32_t order,
                                   double *out,
                                   int64_t capacity);

/* ==============================================================================================
 * The accumulator
 *
 * An accumulator takes rows block by block and keeps their first three moments, in the memory of
 * one packed tensor. Its results equal those for all the rows at once, to rounding, and may be read
 * at any time. Adding and merging change it, so no other call may use it meanwhile; when they fail
 * it is as it was.
 * ============================================================================================== */

/** Makes an empty accumulator for rows of `dim` columns. */
tercet_status tercet_moments_new(int64_t dim, tercet_moments **out);

/** Adds rows in memory (there may be none), or all those of a stream or cluster. */
tercet_status tercet_moments_add(tercet_moments *moments,
                                 const tercet_samples *samples,
                                 const tercet_options *options);

/** Adds the rows that another accumulator of the same dimension has taken. `other` is unchanged. */
tercet_status tercet_moments_merge(tercet_moments *moments, const tercet_moments *other);

/** The number of columns. */
int64_t tercet_moments_dim(const tercet_moments *moments);

/** Gives the number of rows so far, each counted by its weight. */
tercet_status tercet_moments_rows(const tercet_moments *moments, double *out);

/** Writes the mean: dim numbers. Fails with TERCET_TOO_FEW_ROWS if there are no rows. */
tercet_status tercet_moments_mean(const tercet_moments *moments, double *out, int64_t capacity);

/**
 * Writes the unbiased covariance, with the divisor N - 1: dim * dim numbers. Fails with
 * TERCET_TOO_FEW_ROWS unless N is above 1.
 */
tercet_status tercet_moments_covariance(const tercet_moments *moments,
                                        double *out,
                                        int64_t capacity);

/** Makes the tensor that tercet_third_cumulant would. */
tercet_status tercet_moments_third_cumulant(const tercet_moments *moments, tercet_tensor **out);

/**
 * Algorithm 3: blind deconvolution from the moments alone, for noise with zero third moment. Three
 * moments determine a mixture only if it has 5 to dim + 1 affinely independent centres; otherwise
 * this fails with TERCET_NOT_IDENTIFIABLE. It is less precise than tercet_deconvolve.
 */
tercet_status tercet_moments_deconvolve(const tercet_moments *moments,
                                        int64_t count,
                                        const tercet_options *options,
                                        tercet_mixture **out);

/**
 * Algorithm 4: a Gaussian mixture from the moments alone, under the same conditions. It is less
 * precise than tercet_fit_gaussian.
 */
tercet_status tercet_moments_fit_gaussian(const tercet_moments *moments,
                                          int64_t count,
                                          const tercet_options *options,
                                          tercet_mixture **out);

/* ==============================================================================================
 * Rows beyond memory, and beyond one machine
 *
 * The cumulant, the accumulator, both fits and the standard errors need the rows only through sums.
 * So their `samples` may also be a stream, which gives the rows block by block, or a cluster, whose
 * workers each hold a share of them. Memory does not grow with the number of rows.
 * ============================================================================================== */

/** From a stream's callback: `*out` now describes the block. */
#define TERCET_STREAM_BLOCK 1

/** From a stream's callback: there are no more blocks. */
#define TERCET_STREAM_END 0

/** From a stream's callback: it failed, and the call is to fail with TERCET_SOURCE_FAILED. */
#define TERCET_STREAM_FAILED -1

/** Rows that the caller supplies block by block. */
typedef struct tercet_stream {
  /** Only passed on; it may be NULL. */
  void *context;
  /**
   * Is asked for block 0, 1, 2 and so on, and returns a TERCET_STREAM constant. Block 0 starts a
   * new pass, and every pass must give the same rows. Blocks may differ in length, type and
   * layout, and may be sorted or unlike each other. `*out` arrives as zeros. The memory that it
   * describes must stay as it is until the callback's next call, or the end of the library call.
   */
  int32_t (*next)(void *context, int64_t block, tercet_samples *out);
} tercet_stream;

/** Workers that each hold a share of the rows. The caller brings the transport, such as MPI. */
typedef struct tercet_cluster {
  /** Only passed on; it may be NULL. */
  void *context;
  /**
   * Sends the `size` bytes of the request to every worker, has each run tercet_answer, and gives
   * each reply to tercet_replies_add, with the workers always in the same order. It returns 0; or
   * anything else, and the call fails with TERCET_SOURCE_FAILED. `request` and `replies` are
   * valid until it returns. Only summaries and a bounded sample of rows travel.
   */
  int32_t (*ask)(void *context, const void *request, int64_t size, tercet_replies *replies);
} tercet_cluster;

/** Describes a stream with `cols` columns. `stream` must outlive the calls that use it. */
tercet_samples tercet_samples_stream(const struct tercet_stream *stream, int64_t cols);

/** Describes a cluster with `cols` columns. `cluster` must outlive the calls that use it. */
tercet_samples tercet_samples_cluster(const struct tercet_cluster *cluster, int64_t cols);

/**
 * A worker's whole part: answers a request of `size` bytes from its own rows, which may be a
 * stream. It keeps nothing between requests. If its rows are at fault (a NaN, say) this call still
 * succeeds: the failure travels inside the reply, and the call that asked reports it.
 */
tercet_status tercet_answer(const tercet_samples *samples,
                            const void *request,
                            int64_t size,
                            const tercet_options *options,
                            tercet_bytes **out);

/**
 * Inside a cluster's callback, takes a copy of the next worker's reply. If this fails, so does
 * the call that asked, whatever the callback returns.
 */
tercet_status tercet_replies_add(tercet_replies *replies, const void *reply, int64_t size);

/* ==============================================================================================
 * Saving and loading
 *
 * Tensors, accumulators, decompositions and mixtures go to bytes and back without loss. The format
 * has a version and a checksum, and is the same on every platform and in every language. Bytes
 * that are truncated, damaged, of another kind or from a newer version are TERCET_BAD_BYTES.
 * ============================================================================================== */

/** The bytes hold a tensor. */
#define TERCET_KIND_TENSOR 1

/** The bytes hold an accumulator. */
#define TERCET_KIND_MOMENTS 2

/** The bytes hold a decomposition. */
#define TERCET_KIND_DECOMPOSITION 3

/** The bytes hold a mixture. */
#define TERCET_KIND_MIXTURE 4

/** The first byte, valid until the handle is freed. NULL on failure. */
const void *tercet_bytes_data(const tercet_bytes *bytes);

/** The number of bytes. */
int64_t tercet_bytes_size(const tercet_bytes *bytes);

/** Gives the TERCET_KIND constant that says which function loads these bytes. */
tercet_status tercet_saved_kind(const void *bytes, int64_t size, int32_t *out);

/** Saves a tensor. */
tercet_status tercet_tensor_save(const tercet_tensor *tensor, tercet_bytes **out);

/** Loads a tensor from `size` bytes. */
tercet_status tercet_tensor_load(const void *bytes, int64_t size, tercet_tensor **out);

/** Saves an accumulator. */
tercet_status tercet_moments_save(const tercet_moments *moments, tercet_bytes **out);

/** Loads an accumulator from `size` bytes. */
tercet_status tercet_moments_load(const void *bytes, int64_t size, tercet_moments **out);

/** Saves a decomposition, with its diagnostics. */
tercet_status tercet_decomposition_save(const tercet_decomposition *decomposition,
                                        tercet_bytes **out);

/** Loads a decomposition from `size` bytes. */
tercet_status tercet_decomposition_load(const void *bytes,
                                        int64_t size,
                                        tercet_decomposition **out);

/** Saves a mixture, with its standard errors and diagnostics. */
tercet_status tercet_mixture_save(const tercet_mixture *mixture, tercet_bytes **out);

/** Loads a mixture from `size` bytes. */
tercet_status tercet_mixture_load(const void *bytes, int64_t size, tercet_mixture **out);

#ifdef __cplusplus
}
#endif

#endif /* TERCET_H */
