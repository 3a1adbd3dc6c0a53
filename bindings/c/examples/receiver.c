/* A 16-QAM receiver. It learns its constellation from i16 I/Q samples, decides symbols frame by
 * frame, and follows a slow drift of gain and phase with short warm-started refits.
 *
 *   cc receiver.c $(pkg-config --cflags --libs tercet) -lm
 */
#include <complex.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include <tercet.h>

enum { POINTS = 16, TRAINING = 4096, FRAME = 64, WINDOW = 1024, WINDOWS = 100 };

static void check(tercet_status status) {
  if (status == TERCET_OK) return;
  fprintf(stderr, "receiver: %s\n", tercet_last_error());
  exit(EXIT_FAILURE);
}

static double uniform(void) { return (rand() + 0.5) / (RAND_MAX + 1.0); }

/* The transmitter and the channel. The first symbols are pilots: 0 to 15 in turn. Over the run the
 * gain falls by a third and the phase turns by a radian. */
static void receive(int16_t (*iq)[2], int32_t *sent, int count) {
  static int time;
  for (int i = 0; i < count; i++, time++) {
    double drift = (double)time / (WINDOW * WINDOWS), pi = acos(-1);
    sent[i] = time < POINTS ? time : (int32_t)(POINTS * uniform());
    double complex point = (sent[i] % 4 - 1.5) + I * (sent[i] / 4 - 1.5);
    double complex noise = 400 * sqrt(-2 * log(uniform()));
    noise *= cexp(2 * pi * I * uniform());
    double complex sample = 4000 * (1 - drift / 3) * cexp(I * (0.3 + drift)) * point + noise;
    iq[i][0] = (int16_t)lround(creal(sample));
    iq[i][1] = (int16_t)lround(cimag(sample));
  }
}

/* The fit finds the points, and the pilots say which is which: afterwards a label is a symbol. */
static tercet_mixture *learn(void) {
  static int16_t iq[TRAINING][2];
  static int32_t sent[TRAINING];
  double pilots[2 * POINTS];
  receive(iq, sent, TRAINING);
  for (int i = 0; i < 2 * POINTS; i++) pilots[i] = iq[i / 2][i % 2];

  tercet_samples samples = tercet_samples_row_major(iq, TERCET_I16, TRAINING, 2);
  tercet_mixture *fit, *named;
  check(tercet_fit_gaussian(&samples, POINTS, NULL, &fit));
  check(tercet_mixture_reorder(fit, pilots, 2, POINTS, &named));
  tercet_mixture_free(fit);
  return named;
}

/* The real-time part: no allocation, lock or thread. */
static int errors_in_frame(const tercet_mixture *model, int16_t (*iq)[2], const int32_t *sent) {
  int32_t symbols[FRAME];
  int errors = 0;
  tercet_samples frame = tercet_samples_row_major(iq, TERCET_I16, FRAME, 2);
  check(tercet_frame_labels(model, &frame, symbols, FRAME));
  for (int i = 0; i < FRAME; i++) errors += symbols[i] != sent[i];
  return errors;
}

/* A warm start keeps the order of the points. This allocates, so it belongs on another thread. */
static tercet_mixture *refit(const tercet_mixture *model, int16_t (*iq)[2],
                             tercet_options *options) {
  tercet_samples window = tercet_samples_row_major(iq, TERCET_I16, WINDOW, 2);
  tercet_mixture *moved;
  check(tercet_options_set_start_mixture(options, model));
  check(tercet_fit_gaussian(&window, POINTS, options, &moved));
  return moved;
}

int main(void) {
  tercet_options *options;
  check(tercet_check_version(TERCET_VERSION_NUMBER));
  check(tercet_options_new(&options));
  check(tercet_options_set_int(options, "max_passes", 3));

  tercet_mixture *first = learn(), *model = first;
  int tracking_errors = 0, fixed_errors = 0;
  for (int window = 0; window < WINDOWS; window++) {
    int16_t iq[WINDOW][2];
    int32_t sent[WINDOW];
    for (int at = 0; at < WINDOW; at += FRAME) {
      receive(iq + at, sent + at, FRAME);
      tracking_errors += errors_in_frame(model, iq + at, sent + at);
      fixed_errors += errors_in_frame(first, iq + at, sent + at);
    }
    tercet_mixture *moved = refit(model, iq, options);
    if (model != first) tercet_mixture_free(model);
    model = moved;
  }
  printf("symbols: %d\n", WINDOW * WINDOWS);
  printf("errors with refits: %d\n", tracking_errors);
  printf("errors without: %d\n", fixed_errors);

  tercet_mixture_free(model);
  tercet_mixture_free(first);
  tercet_options_free(options);
  return EXIT_SUCCESS;
}
