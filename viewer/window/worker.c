#include "window/worker.h"

#include <string.h>

#include "base/error.h"

/* NULL when it is time to close. */
static Job *await_job(Worker *worker)
{
    pthread_mutex_lock(&worker->mutex);
    while (!worker->waiting && !worker->is_closing) {
        pthread_cond_wait(&worker->changed, &worker->mutex);
    }
    Job *job = worker->is_closing ? NULL : worker->waiting;
    worker->waiting = NULL;
    pthread_mutex_unlock(&worker->mutex);
    return job;
}

static void *work(void *context)
{
    Worker *worker = context;
    for (Job *job = await_job(worker); job; job = await_job(worker)) {
        job_run(job);
        pthread_mutex_lock(&worker->mutex);
        worker->is_done = true;
        pthread_mutex_unlock(&worker->mutex);
        worker->on_done();
    }
    return NULL;
}

BaizeStatus worker_open(Worker *worker, void (*on_done)(void), BaizeError *error)
{
    *worker = (Worker){.on_done = on_done,
                       .mutex = PTHREAD_MUTEX_INITIALIZER,
                       .changed = PTHREAD_COND_INITIALIZER};
    int code = pthread_create(&worker->thread, NULL, work, worker);
    if (code != 0) {
        return FAIL(error, BAIZE_OUT_OF_MEMORY, "cannot start a thread: %s", strerror(code));
    }
    worker->is_open = true;
    return BAIZE_OK;
}

void worker_give(Worker *worker, Job *job)
{
    pthread_mutex_lock(&worker->mutex);
    worker->waiting = job;
    pthread_cond_signal(&worker->changed);
    pthread_mutex_unlock(&worker->mutex);
}

bool worker_take(Worker *worker)
{
    pthread_mutex_lock(&worker->mutex);
    bool is_done = worker->is_done;
    worker->is_done = false;
    pthread_mutex_unlock(&worker->mutex);
    return is_done;
}

void worker_close(Worker *worker)
{
    if (!worker->is_open) {
        return;
    }
    pthread_mutex_lock(&worker->mutex);
    worker->is_closing = true;
    pthread_cond_signal(&worker->changed);
    pthread_mutex_unlock(&worker->mutex);
    pthread_join(worker->thread, NULL);
    worker->is_open = false;
}
