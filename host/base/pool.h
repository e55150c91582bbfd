/* A work-stealing thread pool for parallel loops.
 *
 * A loop ends when its tasks are done. OpenMP's barrier would also wait for every thread. With tens
 * of thousands of loops a second, one descheduled thread would then stall the run. */
#pragma once

#include "base/error.h"

#define POOL_MAX_THREADS 1024

typedef struct Pool Pool;

/* `thread` is below the pool's thread count; the caller's own is 0. */
typedef void PoolTask(void *context, int task, uint32_t thread);

/* `threads` counts the caller. */
BaizeStatus pool_create(uint32_t threads, Pool **pool, BaizeError *error);
void pool_destroy(Pool *pool);

/* Calls `run` for each task below `count`. A thread gets the same range of every loop, which keeps
 * its cache warm, and then steals from the others. */
void pool_run(Pool *pool, int count, PoolTask *run, void *context);
/* Where that thread's range starts. The caller has one however few the tasks are. */
int pool_first_task(int count, uint32_t threads, uint32_t thread);
