/* Usage: reload PLUGIN. Opens and closes a plug-in, while threads that used it live on. */
#include <pthread.h>

#include "plugin.h"

enum { ROUNDS = 5 };

static const plugin *loaded;
static pthread_barrier_t step;

/* The thread ends only after the plug-in is closed. Its thread-local values are destroyed then. */
static void *use_and_outlive(void *unused) {
  require(loaded->work(), "the jobs work on another thread");
  pthread_barrier_wait(&step);
  pthread_barrier_wait(&step);
  return unused;
}

int main(int argc, char **argv) {
  static double output[OUTPUT_DOUBLES];
  require(argc == 2 && pthread_barrier_init(&step, NULL, 2) == 0, "one plug-in is named");
  for (int round = 0; round < ROUNDS; round++) {
    void *library;
    pthread_t thread;
    loaded = open_plugin(argv[1], &library);
    require(pthread_create(&thread, NULL, use_and_outlive, NULL) == 0, "a thread starts");
    pthread_barrier_wait(&step);
    /* Only in the last round, since the main thread's values alone would keep a library loaded. */
    if (round == ROUNDS - 1) {
      require(loaded->start() && loaded->process(output) && loaded->work(), "the plug-in works");
      loaded->stop();
    }
    require(dlclose(library) == 0, "the plug-in closes");
    pthread_barrier_wait(&step);
    require(pthread_join(thread, NULL) == 0, "the thread ends");
  }
  return EXIT_SUCCESS;
}
