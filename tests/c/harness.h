/* A small test runner. Each test runs in a process of its own, so it may crash or set limits. */
#ifndef HARNESS_H
#define HARNESS_H

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "tercet.h"

#define DEFINE_TEST(name, quick)                                   \
  static void name(void);                                          \
  __attribute__((constructor)) static void register_##name(void) { \
    add_test(#name, __FILE__, name, quick);                        \
  }                                                                \
  static void name(void)

#define TEST(name) DEFINE_TEST(name, 0)
/* A test that is also run under valgrind. */
#define QUICK_TEST(name) DEFINE_TEST(name, 1)

#define FAIL(...) fail_at(__FILE__, __LINE__, __VA_ARGS__)
#define EXPECT(condition) ((condition) ? (void)0 : FAIL("expected %s", #condition))
#define EXPECT_NEAR(value, target, within) \
  expect_near(__FILE__, __LINE__, #value, value, target, within)
#define OK(call) expect_status(__FILE__, __LINE__, #call, call, TERCET_OK, "")
/* The call must fail with `status`, and with `words` in its message. */
#define REFUSED(call, status, words) expect_status(__FILE__, __LINE__, #call, call, status, words)

#define LENGTH(array) ((int)(sizeof(array) / sizeof *(array)))

void add_test(const char *name, const char *file, void (*run)(void), int quick);
__attribute__((format(printf, 3, 4))) _Noreturn void fail_at(const char *file, int line,
                                                             const char *format, ...);
void expect_near(const char *file, int line, const char *text, double value, double target,
                 double within);
void expect_status(const char *file, int line, const char *text, tercet_status found,
                   tercet_status wanted, const char *words);
_Noreturn void skip_test(const char *reason);

/* Runs `body` in a child process, and returns its exit status, or minus the signal that ended it.
 */
int in_child(void (*body)(void));

/* Has `release` called on `resource` when the test ends, and returns `resource`. */
void *own(void *resource, void (*release)(void *));
/* Zeroed memory that lasts until the test ends. */
void *scratch(size_t count, size_t size);

#endif
