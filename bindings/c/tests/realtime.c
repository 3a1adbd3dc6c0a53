/* Usage: realtime PLUGIN allocations|locks|calls. Shows that frames make none of these, in a
 * library that was opened at run time. Each check first shows that it can see them in a job. */
#include <limits.h>
#include <link.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stddef.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "plugin.h"

/* The allocator of the whole process counts its calls, and never uses memory twice. */
enum { HEAP_BYTES = 256 << 20, LARGEST_PAGE = 1 << 16, ALIGNMENT = 16 };

static _Alignas(LARGEST_PAGE) char heap[HEAP_BYTES];
static atomic_size_t heap_used, heap_calls;

void *aligned_alloc(size_t alignment, size_t size) {
  heap_calls++;
  if (alignment < ALIGNMENT) alignment = ALIGNMENT;
  size_t start = atomic_fetch_add(&heap_used, size + 2 * alignment);
  start = (start + sizeof size + alignment - 1) / alignment * alignment;
  if (start + size > HEAP_BYTES) abort();
  memcpy(heap + start - sizeof size, &size, sizeof size);
  return heap + start;
}

void *malloc(size_t size) { return aligned_alloc(ALIGNMENT, size); }

void *calloc(size_t count, size_t size) { return aligned_alloc(ALIGNMENT, count * size); }

int posix_memalign(void **out, size_t alignment, size_t size) {
  *out = aligned_alloc(alignment, size);
  return 0;
}

void *realloc(void *old, size_t size) {
  size_t old_size = old ? ((size_t *)old)[-1] : 0;
  void *moved = aligned_alloc(ALIGNMENT, size);
  return old ? memcpy(moved, old, old_size < size ? old_size : size) : moved;
}

void free(void *memory) { heap_calls += memory != NULL; }

/* What docs/embedding.md promises to a real-time thread. */
enum { FRAME_STACK_BYTES = 64 << 10 };

static const plugin *loaded;
static double output[OUTPUT_DOUBLES];

static void *count_allocations(void *unused) {
  size_t before = heap_calls;
  require(loaded->process(output), "the frames are right");
  require(heap_calls == before, "frames allocate nothing, even as a thread's first calls");
  return unused;
}

static void check_allocations(void) {
  pthread_attr_t attributes;
  pthread_t thread;
  size_t before = heap_calls, stack = FRAME_STACK_BYTES;
  if (stack < (size_t)PTHREAD_STACK_MIN) stack = PTHREAD_STACK_MIN;
  require(loaded->work() && heap_calls > before + 10, "a job's allocations are counted");
  require(!pthread_attr_init(&attributes) && !pthread_attr_setstacksize(&attributes, stack) &&
              !pthread_create(&thread, &attributes, count_allocations, NULL) &&
              !pthread_join(thread, NULL),
          "a thread runs");
}

static int freeze_library(struct dl_phdr_info *library, size_t size, void *frozen) {
  (void)size;
  if (!strstr(library->dlpi_name, "libtercet") && !strstr(library->dlpi_name, "plugin")) return 0;
  uintptr_t page = sysconf(_SC_PAGESIZE);
  for (const ElfW(Phdr) *part = library->dlpi_phdr; part < library->dlpi_phdr + library->dlpi_phnum;
       part++) {
    if (part->p_type != PT_LOAD || !(part->p_flags & PF_W)) continue;
    uintptr_t start = library->dlpi_addr + part->p_vaddr, first_page = start / page * page;
    require(!mprotect((void *)first_page, start - first_page + part->p_memsz, PROT_READ),
            "data freeze");
    ++*(int *)frozen;
  }
  return 0;
}

/* Taking a lock writes to memory that other threads can see: the heap, or the library's data. */
static void forbid_shared_writes(void) {
  int frozen = 0;
  dl_iterate_phdr(freeze_library, &frozen);
  require(frozen > 0 && mprotect(heap, HEAP_BYTES, PROT_READ) == 0, "the heap freezes");
}

enum { UNSUPPORTED = 77 };

static void forbid_system_calls(void) {
  struct sock_filter rules[] = {
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_exit_group, 0, 1),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_TRAP),
  };
  struct sock_fprog filter = {sizeof rules / sizeof *rules, rules};
  if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) || prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter))
    _exit(UNSUPPORTED);
}

/* The wait status of a child that restricts itself and then runs the frames, or a job. */
static int restricted(void (*forbid)(void), int frames) {
  int status = 0;
  pid_t child = fork();
  if (child == 0) {
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    forbid();
    _exit(!(frames ? loaded->process(output) : loaded->work()));
  }
  require(child > 0 && waitpid(child, &status, 0) == child, "a child runs");
  if (WIFEXITED(status) && WEXITSTATUS(status) == UNSUPPORTED) exit(UNSUPPORTED);
  return status;
}

static void check_without(void (*forbid)(void), int signal) {
  int status = restricted(forbid, 0);
  require(WIFSIGNALED(status) && WTERMSIG(status) == signal, "the restriction stops a job");
  require(restricted(forbid, 1) == 0, "the frames run under the restriction");
}

int main(int argc, char **argv) {
  void *library;
  require(argc == 3, "a plug-in and a check are named");
  loaded = open_plugin(argv[1], &library);
  require(loaded->start(), "the models are made");
  if (strcmp(argv[2], "allocations") == 0) {
    check_allocations();
  } else if (strcmp(argv[2], "locks") == 0) {
    check_without(forbid_shared_writes, SIGSEGV);
  } else {
    require(strcmp(argv[2], "calls") == 0, "the check is known");
    check_without(forbid_system_calls, SIGSYS);
  }
  return EXIT_SUCCESS;
}
