#include "base/pool.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#define CACHE_LINE 64
/* A wait spins this many times, then yields its core this many times, and then may sleep. */
#define SPINS 200
#define YIELDS 400

typedef struct Worker {
    /* The tasks still in this thread's part: the first in the low word, the end in the high. */
    _Alignas(CACHE_LINE) atomic_uint_least64_t part;
    Pool *pool;
    pthread_t thread;
} Worker;

struct Pool {
    Worker *workers;
    uint32_t threads;
    uint32_t started;
    /* Read only by a thread that holds a task, so never while the next loop is being set up. */
    PoolTask *run;
    void *context;
    atomic_int unfinished;
    atomic_uint loops;
    atomic_uint sleepers;
    atomic_bool closing;
    pthread_mutex_t mutex;
    pthread_cond_t wake;
};

static void wait_a_little(int tries)
{
    if (tries >= SPINS) {
        sched_yield();
        return;
    }
#if defined(__x86_64__)
    __builtin_ia32_pause();
#endif
}

/* The owner pops from the front and a thief from the back. Returns -1 if the range is empty. */
static int take_task(Worker *worker, bool own)
{
    uint_least64_t part = atomic_load(&worker->part);
    for (;;) {
        uint32_t first = (uint32_t)part;
        uint32_t end = (uint32_t)(part >> 32);
        if (first >= end) {
            return -1;
        }
        if (atomic_compare_exchange_weak(&worker->part, &part,
                                         own ? part + 1 : part - ((uint_least64_t)1 << 32))) {
            return (int)(own ? first : end - 1);
        }
    }
}

static void run_part(Pool *pool, uint32_t self, uint32_t owner)
{
    int done = 0;
    Worker *worker = &pool->workers[owner];
    for (int task = take_task(worker, owner == self); task >= 0;
         task = take_task(worker, owner == self)) {
        pool->run(pool->context, task, self);
        ++done;
    }
    if (done > 0) {
        atomic_fetch_sub(&pool->unfinished, done);
    }
}

/* A task's data is in its owner's cache, where the next loop needs it again. So a thread steals
 * only after the others have had a moment to finish. */
static void run_tasks(Pool *pool, uint32_t self, unsigned loop)
{
    run_part(pool, self, self);
    for (int tries = 0; tries < SPINS; ++tries) {
        if (atomic_load(&pool->unfinished) == 0 || atomic_load(&pool->loops) != loop) {
            return;
        }
        wait_a_little(tries);
    }
    for (uint32_t i = 1; i < pool->threads; ++i) {
        run_part(pool, self, (self + i) % pool->threads);
    }
}

static void wait_for_loop(Pool *pool, unsigned seen)
{
    for (int tries = 0; tries < SPINS + YIELDS; ++tries) {
        if (atomic_load(&pool->loops) != seen) {
            return;
        }
        wait_a_little(tries);
    }
    pthread_mutex_lock(&pool->mutex);
    atomic_fetch_add(&pool->sleepers, 1);
    while (atomic_load(&pool->loops) == seen) {
        pthread_cond_wait(&pool->wake, &pool->mutex);
    }
    atomic_fetch_sub(&pool->sleepers, 1);
    pthread_mutex_unlock(&pool->mutex);
}

static void *work(void *argument)
{
    Worker *worker = argument;
    Pool *pool = worker->pool;
    for (;;) {
        unsigned seen = atomic_load(&pool->loops);
        if (atomic_load(&pool->closing)) {
            return NULL;
        }
        run_tasks(pool, (uint32_t)(worker - pool->workers), seen);
        wait_for_loop(pool, seen);
    }
}

static void announce_loop(Pool *pool)
{
    atomic_fetch_add(&pool->loops, 1);
    if (atomic_load(&pool->sleepers) > 0) {
        pthread_mutex_lock(&pool->mutex);
        pthread_cond_broadcast(&pool->wake);
        pthread_mutex_unlock(&pool->mutex);
    }
}

/* Returns 0 or an errno value. Workers start with signals blocked, so that those reach the
 * program's own threads. */
static int start_workers(Pool *pool)
{
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    int code = 0;
    while (code == 0 && pool->started < pool->threads) {
        Worker *worker = &pool->workers[pool->started];
        worker->pool = pool;
        code = pthread_create(&worker->thread, NULL, work, worker);
        pool->started += code == 0;
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return code;
}

BaizeStatus pool_create(uint32_t threads, Pool **pool, BaizeError *error)
{
    *pool = NULL;
    Pool *made = calloc(1, sizeof *made);
    Worker *workers = aligned_alloc(CACHE_LINE, threads * sizeof *workers);
    if (made == NULL || workers == NULL) {
        free(made);
        free(workers);
        return FAIL_MEMORY(error);
    }
    memset(workers, 0, threads * sizeof *workers);
    made->workers = workers;
    made->threads = threads;
    made->started = 1;
    pthread_mutex_init(&made->mutex, NULL);
    pthread_cond_init(&made->wake, NULL);
    int code = start_workers(made);
    if (code != 0) {
        pool_destroy(made);
        return FAIL(error, BAIZE_OUT_OF_MEMORY, "cannot start %u threads: %s", threads,
                    strerror(code));
    }
    *pool = made;
    return BAIZE_OK;
}

void pool_destroy(Pool *pool)
{
    if (pool == NULL) {
        return;
    }
    atomic_store(&pool->closing, true);
    announce_loop(pool);
    for (uint32_t i = 1; i < pool->started; ++i) {
        pthread_join(pool->workers[i].thread, NULL);
    }
    pthread_cond_destroy(&pool->wake);
    pthread_mutex_destroy(&pool->mutex);
    free(pool->workers);
    free(pool);
}

void pool_run(Pool *pool, int count, PoolTask *run, void *context)
{
    if (pool->threads == 1 || count == 1) {
        for (int task = 0; task < count; ++task) {
            run(context, task, 0);
        }
        return;
    }
    pool->run = run;
    pool->context = context;
    atomic_store(&pool->unfinished, count);
    for (uint64_t i = 0; i < pool->threads; ++i) {
        uint64_t first = i * (uint64_t)count / pool->threads;
        uint64_t end = (i + 1) * (uint64_t)count / pool->threads;
        atomic_store(&pool->workers[i].part, end << 32 | first);
    }
    announce_loop(pool);
    run_tasks(pool, 0, atomic_load(&pool->loops));
    for (int tries = 0; atomic_load(&pool->unfinished) > 0; tries += tries < SPINS) {
        wait_a_little(tries);
    }
}
