/* The timing loops of frames.py. A call through ctypes would cost more than a short frame. */
#include <math.h>
#include <stdint.h>

#include "tercet.h"

enum { LABELS, POSTERIORS, DENOISE };
enum { MAX_DIM = 64, MAX_COUNT = 64 };

/* Runs through the rows in frames of `length`. Each frame's output follows the last one's. */
tercet_status library_frames(const tercet_mixture *model, const tercet_samples *all,
                             int64_t bytes_per_element, int64_t length, int32_t output, void *out) {
  int64_t count = tercet_mixture_count(model), dim = all->cols;
  tercet_samples frame = *all;
  tercet_status status = TERCET_OK;
  frame.rows = length;
  for (int64_t at = 0; at + length <= all->rows && status == TERCET_OK; at += length) {
    frame.data = (const char *)all->data + at * all->row_stride * bytes_per_element;
    if (output == LABELS) {
      status = tercet_frame_labels(model, &frame, (int32_t *)out + at, length);
    } else if (output == POSTERIORS) {
      status = tercet_frame_posteriors(model, &frame, TERCET_ROW_MAJOR, (double *)out + at * count,
                                       length * count);
    } else {
      status = tercet_frame_denoise(model, &frame, TERCET_ROW_MAJOR, (double *)out + at * dim,
                                    length * dim);
    }
  }
  return status;
}

/* What one would write by hand: the logits are slopes · row + offsets. It checks nothing. */
void plain_frames(const double *slopes, const double *offsets, const double *means, int64_t count,
                  const tercet_samples *all, int32_t output, void *out) {
  int64_t dim = all->cols;
  for (int64_t i = 0; i < all->rows; i++) {
    double row[MAX_DIM], logits[MAX_COUNT], top = -INFINITY, total = 0;
    int32_t best = 0;
    for (int64_t c = 0; c < dim; c++) {
      int64_t at = i * all->row_stride + c * all->col_stride;
      row[c] = all->type == TERCET_I16   ? ((const int16_t *)all->data)[at]
               : all->type == TERCET_F32 ? ((const float *)all->data)[at]
                                         : ((const double *)all->data)[at];
    }
    for (int32_t j = 0; j < count; j++) {
      double logit = offsets[j];
      for (int64_t c = 0; c < dim; c++) logit += slopes[j * dim + c] * row[c];
      best = logit > top ? j : best;
      top = logit > top ? logit : top;
      logits[j] = logit;
    }
    if (output == LABELS) {
      ((int32_t *)out)[i] = best;
      continue;
    }
    for (int64_t j = 0; j < count; j++) total += logits[j] = exp(logits[j] - top);
    if (output == POSTERIORS) {
      for (int64_t j = 0; j < count; j++) ((double *)out)[i * count + j] = logits[j] / total;
      continue;
    }
    for (int64_t c = 0; c < dim; c++) {
      double sum = 0;
      for (int64_t j = 0; j < count; j++) sum += logits[j] * means[j * dim + c];
      ((double *)out)[i * dim + c] = sum / total;
    }
  }
}
