/* The machinery of misuse.h. */
#include "misuse.h"

struct outputs out;

static struct outputs untouched;
/* The argument to spoil, which is -1 for the valid call, and the way to spoil it. */
static int target, way;
/* Found during the call. */
static int arguments, ways;
static const char *spoiled;
static void (*release_new)(void *);

static void prepare(void) {
  arguments = 0;
  release_new = NULL;
  memset(&untouched, 0x5a, sizeof untouched);
  memcpy(&out, &untouched, sizeof out);
  REFUSED(tercet_check_version(INT32_MAX), TERCET_INVALID_ARGUMENT, "needs Tercet");
}

void begin_misuse(void) {
  target = -1, way = 0, ways = 1;
  prepare();
}

int judge_misuse(const char *file, int line, tercet_status status) {
  if (target < 0) {
    expect_status(file, line, "the valid call", status, TERCET_OK, "");
    if (release_new) release_new(out.handle);
  } else {
    int refused = status == TERCET_INVALID_ARGUMENT || status == TERCET_SHORT_BUFFER ||
                  status == TERCET_LIMIT_EXCEEDED;
    int explained = !strstr(tercet_last_error(), "needs Tercet");
    int wrote = memcmp(&out, &untouched, sizeof out) != 0;
    if (!refused || !explained || wrote) {
      fail_at(file, line, "%s, spoiled in way %d, gave %s \"%s\"%s", spoiled, way,
              tercet_status_name(status), tercet_last_error(), wrote ? " and wrote an output" : "");
    }
  }
  if (++way == ways) target++, way = 0;
  int done = target == arguments;
  prepare();
  return done;
}

static int is_target(const char *name, int way_count) {
  if (arguments++ != target) return 0;
  spoiled = name, ways = way_count;
  return 1;
}

void *spoil_pointer(const char *name, const void *value, size_t alignment) {
  if (!is_target(name, alignment > 1 ? 2 : 1)) return (void *)value;
  return way == 0 ? NULL : (char *)value + 1;
}

static void *foreign_handle(void) {
  static int64_t something_else[64];
  return something_else;
}

void *spoil_handle(const char *name, const void *value) {
  if (!is_target(name, 2)) return (void *)value;
  return way == 0 ? NULL : foreign_handle();
}

const tercet_options *spoil_options(void) {
  return is_target("options", 1) ? foreign_handle() : NULL;
}

int64_t spoil_size(const char *name, int64_t value) {
  const int64_t sizes[] = {-1, INT64_MIN, INT64_MAX, ((int64_t)1 << 61) + value};
  return is_target(name, LENGTH(sizes)) ? sizes[way] : value;
}

int64_t spoil_capacity(int64_t value) {
  const int64_t capacities[] = {value - 1, 0, -1, INT64_MIN};
  return is_target("capacity", LENGTH(capacities)) ? capacities[way] : value;
}

int32_t spoil_order(void) { return is_target("order", 2) ? 3 * way : TERCET_COLUMN_MAJOR; }

const tercet_samples *spoil_samples(tercet_samples value, int matching) {
  static const tercet_stream no_stream;
  static const tercet_cluster no_cluster;
  static tercet_samples samples;
  samples = value;
  if (!is_target("samples", 19 + matching)) return &samples;
  switch (way) {
    case 0:
      return NULL;
    case 1:
      samples.data = NULL;
      break;
    case 2:
      samples.rows = -1;
      break;
    case 3:
      samples.rows = INT64_MAX;
      break;
    case 4:
      samples.cols = 0;
      break;
    case 5:
      samples.cols = -1;
      break;
    case 6:
      samples.cols = INT64_MAX;
      break;
    case 7:
      samples.cols = INT64_MAX, samples.col_stride = 0;
      break;
    case 8:
      samples.row_stride = INT64_MAX;
      break;
    case 9:
      samples.row_stride = INT64_MIN;
      break;
    case 10:
      samples.col_stride = (int64_t)1 << 61;
      break;
    case 11:
      samples.col_stride = INT64_MIN;
      break;
    case 12:
      samples.type = 0;
      break;
    case 13:
      samples.type = 7;
      break;
    case 14:
      samples.flags = 2;
      break;
    case 15:
      samples.flags = TERCET_INT32_MIN_IS_MISSING;
      break;
    case 16:
      samples = tercet_samples_stream(&no_stream, value.cols);
      break;
    case 17:
      samples = tercet_samples_cluster(&no_cluster, value.cols);
      break;
    case 18:
      samples = tercet_samples_stream(NULL, value.cols);
      break;
    default:
      samples.cols--;
  }
  return &samples;
}

void *spoil_new(void (*release)(void)) {
  release_new = (void (*)(void *))release;
  return spoil_pointer("out", &out.handle, sizeof out.handle);
}
