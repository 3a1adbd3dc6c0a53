/* Usage: tests [--quick] [WORD]. Runs the tests whose name or file holds WORD. */
#include "harness.h"

#include <stdarg.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_TESTS = 256, MAX_RESOURCES = 1 << 14, SKIPPED = 77 };
/* Only to end a hang: no test comes near it. */
enum { SECONDS_ALLOWED = 300 };

static struct {
  const char *name, *file;
  void (*run)(void);
  int quick;
} tests[MAX_TESTS];
static int test_count;

static struct {
  void *resource;
  void (*release)(void *);
} owned[MAX_RESOURCES];
static int owned_count;

void add_test(const char *name, const char *file, void (*run)(void), int quick) {
  EXPECT(test_count < MAX_TESTS);
  tests[test_count].name = name;
  tests[test_count].file = file;
  tests[test_count].run = run;
  tests[test_count++].quick = quick;
}

void fail_at(const char *file, int line, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  printf("%s:%d: ", file, line);
  vprintf(format, arguments);
  printf("\n");
  va_end(arguments);
  exit(EXIT_FAILURE);
}

void expect_near(const char *file, int line, const char *text, double value, double target,
                 double within) {
  if (fabs(value - target) <= within) return;
  fail_at(file, line, "%s is %.12g, not within %g of %.12g", text, value, within, target);
}

void expect_status(const char *file, int line, const char *text, tercet_status found,
                   tercet_status wanted, const char *words) {
  const char *message = found == TERCET_OK ? "" : tercet_last_error();
  if (found == wanted && strstr(message, words)) return;
  fail_at(file, line, "%s gave %s \"%s\", not %s \"%s\"", text, tercet_status_name(found), message,
          tercet_status_name(wanted), words);
}

void skip_test(const char *reason) {
  printf("skipped: %s\n", reason);
  exit(SKIPPED);
}

void *own(void *resource, void (*release)(void *)) {
  EXPECT(resource && owned_count < MAX_RESOURCES);
  owned[owned_count].resource = resource;
  owned[owned_count++].release = release;
  return resource;
}

void *scratch(size_t count, size_t size) { return own(calloc(count ? count : 1, size), free); }

int in_child(void (*body)(void)) {
  int status;
  fflush(stdout);
  pid_t child = fork();
  EXPECT(child >= 0);
  if (child == 0) {
    alarm(SECONDS_ALLOWED);
    body();
    while (owned_count-- > 0) owned[owned_count].release(owned[owned_count].resource);
    exit(EXIT_SUCCESS);
  }
  EXPECT(waitpid(child, &status, 0) == child);
  return WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
}

int main(int argc, char **argv) {
  int only_quick = argc > 1 && strcmp(argv[1], "--quick") == 0;
  const char *word = argc > 1 + only_quick ? argv[1 + only_quick] : "";
  int passed = 0, failed = 0, skipped = 0;
  for (int i = 0; i < test_count; i++) {
    if (only_quick && !tests[i].quick) continue;
    if (!strstr(tests[i].name, word) && !strstr(tests[i].file, word)) continue;
    int status = in_child(tests[i].run);
    if (status == 0) {
      passed++;
      printf("ok: %s\n", tests[i].name);
    } else if (status == SKIPPED) {
      skipped++;
    } else {
      failed++;
      printf("FAILED: %s %s\n", tests[i].name, status < 0 ? strsignal(-status) : "");
    }
  }
  printf("%d passed, %d failed", passed, failed);
  printf(skipped ? ", %d skipped\n" : "\n", skipped);
  return failed > 0 || passed + skipped == 0;
}
