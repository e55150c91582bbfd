/* The thread that jobs run on, one at a time. From worker_give until worker_take, the job and its
 * stage are that thread's alone; the rest of the time they are the caller's. */
#pragma once

#include <pthread.h>

#include "window/job.h"

/* Zeroed, it is closed. */
typedef struct Worker {
    bool is_open;
    void (*on_done)(void);
    pthread_t thread;
    pthread_mutex_t mutex;
    pthread_cond_t changed;
    Job *waiting; /* These three are under the mutex. */
    bool is_done;
    bool is_closing;
} Worker;

/* The thread calls `on_done` after each job. */
BaizeStatus worker_open(Worker *worker, void (*on_done)(void), BaizeError *error);
void worker_give(Worker *worker, Job *job);
/* Whether the job is done; true only once for each. It never waits. */
bool worker_take(Worker *worker);
/* Waits for a job under way. */
void worker_close(Worker *worker);
