/* Spoils the arguments of a valid call, one at a time and in every way that can be detected.
 *
 * Inside MISUSE(call), each argument is wrapped in the macro for its kind. The call runs once as
 * it is and must succeed. Every spoiled call must be refused with a message, and write nothing. */
#ifndef MISUSE_H
#define MISUSE_H

#include "support.h"

#define MISUSE(call) \
  for (begin_misuse(); !judge_misuse(__FILE__, __LINE__, call);) continue

#define POINTER(value) ((__typeof__(&*(value)))spoil_pointer(#value, value, sizeof *(value)))
#define BYTES(value) spoil_pointer(#value, value, 1)
#define HANDLE(value) ((__typeof__(value))spoil_handle(#value, value))
#define OPTIONS spoil_options()
#define SIZE(value) spoil_size(#value, value)
#define CAPACITY(value) spoil_capacity(value)
#define ORDER spoil_order()
#define SAMPLES(value) spoil_samples(value, 0)
/* For a call that needs exactly these columns. */
#define MATCHING(value) spoil_samples(value, 1)
#define NEW(kind) ((tercet_##kind **)spoil_new((void (*)(void))tercet_##kind##_free))
/* The status of a function that returns a size. */
#define SIZED(call) ((call) == -1 ? TERCET_INVALID_ARGUMENT : TERCET_OK)

/* Where every call writes. */
extern struct outputs {
  double reals[1024], real, other_real;
  int64_t integers[8], integer;
  int32_t labels[256], label;
  const char *text;
  const double *array;
  const tercet_diagnostic *diagnostics;
  void *handle;
} out;

void begin_misuse(void);
/* Returns whether that was the last way to spoil the call. */
int judge_misuse(const char *file, int line, tercet_status status);

void *spoil_pointer(const char *name, const void *value, size_t alignment);
void *spoil_handle(const char *name, const void *value);
const tercet_options *spoil_options(void);
int64_t spoil_size(const char *name, int64_t value);
int64_t spoil_capacity(int64_t value);
int32_t spoil_order(void);
const tercet_samples *spoil_samples(tercet_samples value, int matching);
void *spoil_new(void (*release)(void));

#endif
