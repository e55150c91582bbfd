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

/* A cache line takes 0.2 microseconds from core to core on a large processor, and a small cloth's
 * tasks take 2. So a loop moves one line to each thread that has tasks, and one line back. */
typedef struct Worker {
    /* The tasks still in this thread's part: the first in the low word, the end in the high. */
    _Alignas(CACHE_LINE) atomic_uint_least64_t part;
    /* Read only by a thread that holds a task, so never while the next loop is being set up. */
    PoolTask *run;
    void *context;
    /* The tasks that this thread has finished, in all loops. It wraps around. */
    _Alignas(CACHE_LINE) atomic_uint finished;
    _Alignas(CACHE_LINE) atomic_bool is_asleep;
    Pool *pool;
    pthread_t thread;
} Worker;

struct Pool {
    Worker *workers;
    uint32_t threads;
    uint32_t started;
    bool was_alone; /* The caller ran every task of the last loop. */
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

static bool has_tasks(Worker *worker)
{
    uint_least64_t part = atomic_load(&worker->part);
    return (uint32_t)part < (uint32_t)(part >> 32);
}

static void run_part(Pool *pool, uint32_t self, uint32_t owner)
{
    unsigned done = 0;
    Worker *worker = &pool->workers[owner];
    for (int task = take_task(worker, owner == self); task >= 0;
         task = take_task(worker, owner == self)) {
        worker->run(worker->context, task, self);
        ++done;
    }
    if (done > 0) {
        atomic_uint *finished = &pool->workers[self].finished;
        atomic_store_explicit(finished, atomic_load(finished) + done, memory_order_release);
    }
}

/* A task's data is in its owner's cache, where the next loop needs it again. So a thread steals
 * only after the others have had SPINS tries to finish. */
static void steal_tasks(Pool *pool, uint32_t self)
{
    for (uint32_t i = 1; i < pool->threads; ++i) {
        run_part(pool, self, (self + i) % pool->threads);
    }
}

/* Returns false if the pool is closing. */
static bool wait_for_tasks(Pool *pool, uint32_t self)
{
    Worker *worker = &pool->workers[self];
    for (int tries = 0; tries < SPINS + YIELDS && !atomic_load(&pool->closing); ++tries) {
        if (has_tasks(worker)) {
            return true;
        }
        if (tries == SPINS) {
            steal_tasks(pool, self);
        }
        wait_a_little(tries);
    }
    /* It wakes even if its tasks have been stolen by then, to be ready for the next loop. */
    pthread_mutex_lock(&pool->mutex);
    atomic_store(&worker->is_asleep, true);
    while (atomic_load(&worker->is_asleep) && !has_tasks(worker) && !atomic_load(&pool->closing)) {
        pthread_cond_wait(&pool->wake, &pool->mutex);
    }
    atomic_store(&worker->is_asleep, false);
    pthread_mutex_unlock(&pool->mutex);
    return !atomic_load(&pool->closing);
}

static void *work(void *argument)
{
    Worker *worker = argument;
    Pool *pool = worker->pool;
    uint32_t self = (uint32_t)(worker - pool->workers);
    while (wait_for_tasks(pool, self)) {
        run_part(pool, self, self);
    }
    return NULL;
}

static void wake_sleepers(Pool *pool)
{
    pthread_mutex_lock(&pool->mutex);
    pthread_cond_broadcast(&pool->wake);
    pthread_mutex_unlock(&pool->mutex);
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
    wake_sleepers(pool);
    for (uint32_t i = 1; i < pool->started; ++i) {
        pthread_join(pool->workers[i].thread, NULL);
    }
    pthread_cond_destroy(&pool->wake);
    pthread_mutex_destroy(&pool->mutex);
    free(pool->workers);
    free(pool);
}

int pool_first_task(int count, uint32_t threads, uint32_t thread)
{
    return (int)(((uint64_t)count * thread + threads - 1) / threads);
}

static unsigned count_finished(const Pool *pool)
{
    unsigned finished = 0;
    for (uint32_t i = 0; i < pool->threads; ++i) {
        finished += atomic_load(&pool->workers[i].finished);
    }
    return finished;
}

static void hand_out(Pool *pool, int count, PoolTask *run, void *context)
{
    for (uint32_t i = 0; i < pool->threads; ++i) {
        uint64_t first = (uint64_t)pool_first_task(count, pool->threads, i);
        uint64_t end = (uint64_t)pool_first_task(count, pool->threads, i + 1);
        if (first < end) {
            pool->workers[i].run = run;
            pool->workers[i].context = context;
            atomic_store_explicit(&pool->workers[i].part, end << 32 | first, memory_order_release);
        }
    }
    /* Either a worker sees its tasks before it sleeps, or this sees that it sleeps. */
    atomic_thread_fence(memory_order_seq_cst);
    bool wakes = false;
    for (uint32_t i = 1; i < pool->threads; ++i) {
        if (atomic_load(&pool->workers[i].is_asleep) && has_tasks(&pool->workers[i])) {
            atomic_store(&pool->workers[i].is_asleep, false);
            wakes = true;
        }
    }
    if (wakes) {
        wake_sleepers(pool);
    }
}

void pool_run(Pool *pool, int count, PoolTask *run, void *context)
{
    if (pool->threads == 1 || count == 1) {
        for (int task = 0; task < count; ++task) {
            run(context, task, 0);
        }
        return;
    }
    unsigned goal = count_finished(pool) + (unsigned)count;
    unsigned own_goal = atomic_load(&pool->workers[0].finished) + (unsigned)count;
    hand_out(pool, count, run, context);
    run_part(pool, 0, 0);
    /* Workers that missed the last loop have probably lost their cores, and are not waited for. */
    if (pool->was_alone) {
        steal_tasks(pool, 0);
    }
    for (int tries = 0; count_finished(pool) != goal; tries += tries <= SPINS) {
        if (tries == SPINS) {
            steal_tasks(pool, 0);
        } else {
            wait_a_little(tries);
        }
    }
    /* Waiting workers read this cache line, so it is written only when it changes. */
    if (pool->was_alone != (atomic_load(&pool->workers[0].finished) == own_goal)) {
        pool->was_alone = !pool->was_alone;
    }
}
