/* Each job of the library on fixed inputs. A job does no arithmetic of its own, so it may run in
 * any floating-point environment, and it returns a digest of the bits of its results. */
#ifndef JOBS_H
#define JOBS_H

#include "support.h"

typedef struct {
  const char *name;
  uint64_t (*run)(void);
} job;

/* The last has no name. */
extern const job JOBS[];

void make_job_inputs(void);

#endif
