/* Threads that share a loop.
 *
 * A loop ends when its tasks are done, not when every thread has come by, as OpenMP's would. There
 * are tens of thousands of loops a second, so waiting for a thread that has lost its core would
 * stall the run whenever the machine is busy. */
#pragma once

#include "base/error.h"

typedef struct Pool Pool;

/* `thread` is below the pool's thread count; the caller's own is 0. */
typedef void PoolTask(void *context, int task, uint32_t thread);

/* `threads` counts the caller. */
BaizeStatus pool_create(uint32_t threads, Pool **pool, BaizeError *error);
void pool_destroy(Pool *pool);

/* Calls `run` for each task below `count`. A thread gets the same part of every loop, which keeps
 * its cache warm, and then helps with the others'. */
void pool_run(Pool *pool, int count, PoolTask *run, void *context);
