/* A plug-in that uses Tercet, as an audio or radio host would load it. Each function returns
 * whether all went well. */
#ifndef PLUGIN_H
#define PLUGIN_H

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

enum { OUTPUT_DOUBLES = 1 << 16 };

typedef struct {
  /* Makes the models. */
  int (*start)(void);
  /* Runs every kind of frame. It writes only to its stack and to OUTPUT_DOUBLES of `output`. */
  int (*process)(double *output);
  /* Runs a job on threads, and then one that fails. */
  int (*work)(void);
  void (*stop)(void);
} plugin;

static inline void require(int holds, const char *claim) {
  if (holds) return;
  printf("not so: %s\n", claim);
  exit(EXIT_FAILURE);
}

static inline const plugin *open_plugin(const char *path, void **library) {
  *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
  const plugin *found = *library ? dlsym(*library, "PLUGIN") : NULL;
  if (!found) require(0, dlerror());
  return found;
}

#endif
