#include "jobs.h"

enum { DIM = 6, COUNT = 5, ROWS = 40000, WIDE = 160, WIDE_ROWS = 1200, BLOCKS = 4, SCORED = 500 };
enum { TENSOR_DIM = 24, RANK = 34, SMALL_DIM = 6, SMALL_RANK = 5 };

static tercet_samples rows, wide, few, faulty;
static tercet_tensor *exact, *large, *small, *noisy;
static tercet_options *options, *paper, *background;
static tercet_mixture *truth;
static double *out, *slices[2];

void make_job_inputs(void) {
  const double weights[COUNT] = {0.35, 0.25, 0.2, 0.12, 0.08};
  double *centres = normals(DIM * COUNT, 3), *covariance = doubles(DIM * DIM);
  for (int i = 0; i < DIM; i++) covariance[i * DIM + i] = 1;
  OK(tercet_mixture_new(weights, centres, covariance, DIM, COUNT, &truth));
  read_model(truth);
  rows = view(simulate(weights, centres, DIM, COUNT, ROWS, normal));
  wide = view(simulate(weights, normals(WIDE * COUNT, 1), WIDE, COUNT, WIDE_ROWS, normal));
  few = view(blobs(2000));
  table spoilt = simulate(weights, centres, DIM, COUNT, SCORED, normal);
  AT(spoilt, 3, 1) = __builtin_nans("");
  AT(spoilt, 4, 0) = INFINITY, AT(spoilt, 5, 2) = 1e300, AT(spoilt, 6, 2) = 1e-320;
  faulty = view(spoilt);

  exact = tensor_of(unit_vectors(TENSOR_DIM, RANK), TENSOR_DIM, RANK);
  large = tensor_of(unit_vectors(WIDE / 2, WIDE / 2), WIDE / 2, WIDE / 2);
  small = tensor_of(unit_vectors(SMALL_DIM, SMALL_RANK), SMALL_DIM, SMALL_RANK);
  double *entries = packed(exact);
  for (int64_t i = 0; i < tercet_tensor_packed_length(exact); i++) entries[i] += 1e-4 * normal();
  OK(tercet_tensor_from_packed(entries, TENSOR_DIM, &noisy));
  own_tensor(noisy);
  for (int n = 0; n < 2; n++) {
    slices[n] = doubles(SMALL_DIM * SMALL_DIM);
    OK(tercet_tensor_contract(small, normals(SMALL_DIM, 1), SMALL_DIM, slices[n],
                              SMALL_DIM * SMALL_DIM));
  }

  out = doubles(ROWS * DIM);
  options = options_with("threads", 3);
  paper = paper_options();
  OK(tercet_options_set_int(paper, "trials", 200));
  background = options_with("background", 1);
}

/* FNV-1a. */
static uint64_t digest(const void *bytes, size_t size) {
  uint64_t hash = 0xcbf29ce484222325;
  for (size_t i = 0; i < size; i++)
    hash = (hash ^ ((const unsigned char *)bytes)[i]) * 0x100000001b3;
  return hash;
}

static uint64_t of_out(size_t count) { return digest(out, count * sizeof(double)); }

/* The digest of a result's saved bytes, which are loaded again too. */
#define DEFINE_DIGEST(kind)                                                                \
  static uint64_t of_##kind(tercet_##kind *result) {                                       \
    tercet_bytes *saved;                                                                   \
    OK(tercet_##kind##_save(result, &saved));                                              \
    tercet_##kind##_free(result);                                                          \
    own_bytes(saved);                                                                      \
    OK(tercet_##kind##_load(tercet_bytes_data(saved), tercet_bytes_size(saved), &result)); \
    tercet_##kind##_free(result);                                                          \
    return digest(tercet_bytes_data(saved), tercet_bytes_size(saved));                     \
  }
DEFINE_DIGEST(tensor)
DEFINE_DIGEST(moments)
DEFINE_DIGEST(decomposition)
DEFINE_DIGEST(mixture)

static uint64_t decomposed(const tercet_tensor *tensor, int rank, const tercet_options *settings) {
  tercet_decomposition *found;
  OK(tercet_decompose(tensor, rank, settings, &found));
  return of_decomposition(found);
}

static uint64_t fitted(fitter *fit, tercet_samples samples, int count,
                       const tercet_options *settings) {
  tercet_mixture *found;
  OK(fit(&samples, count, settings, &found));
  return of_mixture(found);
}

static uint64_t cumulant(void) {
  tercet_tensor *tensor;
  OK(tercet_third_cumulant(&wide, options, &tensor));
  OK(tercet_tensor_norm(tensor, out));
  return of_out(1) + of_tensor(tensor);
}

static uint64_t accumulator(void) {
  tercet_moments *moments;
  tercet_mixture *blind, *gaussian;
  OK(tercet_moments_new(DIM, &moments));
  OK(tercet_moments_add(moments, &rows, options));
  OK(tercet_moments_merge(moments, moments_of(rows)));
  OK(tercet_moments_covariance(moments, out, DIM * DIM));
  OK(tercet_moments_deconvolve(moments, COUNT, options, &blind));
  OK(tercet_moments_fit_gaussian(moments, COUNT, options, &gaussian));
  return of_out(DIM * DIM) + of_mixture(blind) + of_mixture(gaussian) + of_moments(moments);
}

static uint64_t algebra(void) {
  return decomposed(exact, 0, options) + decomposed(large, 0, options);
}

static uint64_t search(void) { return decomposed(noisy, 0, options); }

static uint64_t published(void) {
  int64_t found, order[SMALL_RANK];
  double distance;
  OK(tercet_diagonalize(slices[0], slices[1], SMALL_DIM, 0, out, SMALL_DIM * SMALL_DIM, &found));
  OK(tercet_match_components(out, out, SMALL_DIM, found, order, SMALL_RANK, &distance));
  return of_out(SMALL_DIM * found) + digest(order, sizeof order) +
         decomposed(small, SMALL_RANK, paper);
}

static uint64_t gaussian(void) {
  return fitted(tercet_fit_gaussian, rows, COUNT, options) +
         fitted(tercet_fit_gaussian, wide, COUNT, options) +
         fitted(tercet_fit_gaussian, few, 0, options) +
         fitted(tercet_fit_gaussian, few, 3, background);
}

static uint64_t errors(void) {
  tercet_mixture *with_errors;
  OK(tercet_mixture_estimate_errors(truth, &rows, options, &with_errors));
  return of_mixture(with_errors);
}

static uint64_t blind(void) {
  return fitted(tercet_deconvolve, rows, COUNT, options) +
         fitted(tercet_deconvolve, few, 0, options);
}

static uint64_t scores(void) {
  OK(tercet_mixture_posteriors(truth, &rows, options, TERCET_ROW_MAJOR, out, ROWS * COUNT));
  uint64_t sum = of_out(ROWS * COUNT);
  OK(tercet_mixture_project(truth, &rows, options, TERCET_ROW_MAJOR, out, ROWS * COUNT));
  sum += of_out(ROWS);
  OK(tercet_mixture_simulate(truth, ROWS, options, TERCET_ROW_MAJOR, out, ROWS * DIM, NULL, 0));
  return sum + of_out(ROWS * DIM);
}

static uint64_t frames(void) {
  int32_t labels[SCORED];
  OK(tercet_frame_labels(truth, &faulty, labels, SCORED));
  OK(tercet_frame_log_densities(truth, &faulty, out, SCORED));
  OK(tercet_frame_denoise(truth, &faulty, TERCET_COLUMN_MAJOR, out + SCORED, SCORED * DIM));
  return digest(labels, sizeof labels) + of_out(SCORED * (1 + DIM));
}

static tercet_samples part(int64_t index) {
  const double *first = (const double *)rows.data + index * (ROWS / BLOCKS) * DIM;
  return tercet_samples_row_major(first, TERCET_F64, ROWS / BLOCKS, DIM);
}

static int32_t next_part(void *unused, int64_t block, tercet_samples *samples) {
  (void)unused;
  if (block == BLOCKS) return TERCET_STREAM_END;
  *samples = part(block);
  return TERCET_STREAM_BLOCK;
}

static uint64_t streamed(void) {
  tercet_stream stream = {NULL, next_part};
  return fitted(tercet_fit_gaussian, tercet_samples_stream(&stream, DIM), COUNT, options);
}

static int32_t ask_parts(void *unused, const void *request, int64_t size, tercet_replies *replies) {
  (void)unused;
  for (int worker = 0; worker < BLOCKS; worker++) {
    tercet_samples share = part(worker);
    tercet_bytes *reply;
    OK(tercet_answer(&share, request, size, options, &reply));
    OK(tercet_replies_add(replies, tercet_bytes_data(reply), tercet_bytes_size(reply)));
    tercet_bytes_free(reply);
  }
  return 0;
}

static uint64_t clustered(void) {
  tercet_cluster cluster = {NULL, ask_parts};
  return fitted(tercet_fit_gaussian, tercet_samples_cluster(&cluster, DIM), COUNT, options);
}

static uint64_t refusals(void) {
  tercet_mixture *mixture;
  tercet_decomposition *decomposition;
  REFUSED(tercet_fit_gaussian(&faulty, 2, options, &mixture), TERCET_NOT_FINITE, "row 3");
  REFUSED(tercet_mixture_load("damaged", 7, &mixture), TERCET_BAD_BYTES, "");
  REFUSED(tercet_options_set_real(options, "threads", 2.5), TERCET_INVALID_OPTION, "threads");
  REFUSED(tercet_decompose(small, 2, options_with("tolerance", 1e-9), &decomposition),
          TERCET_NOT_CONVERGED, "");
  double residual = tercet_last_error_residual();
  return digest(&residual, sizeof residual) +
         digest(tercet_last_error(), strlen(tercet_last_error()));
}

#define JOB(name) {#name, name}
const job JOBS[] = {JOB(cumulant), JOB(accumulator), JOB(algebra),  JOB(search), JOB(published),
                    JOB(gaussian), JOB(errors),      JOB(blind),    JOB(scores), JOB(frames),
                    JOB(streamed), JOB(clustered),   JOB(refusals), {NULL, NULL}};
