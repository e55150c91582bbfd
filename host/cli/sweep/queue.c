#include "cli/sweep/queue.h"

#include <signal.h>
#include <stdlib.h>
#include <time.h>

#include "base/system.h"
#include "cli/common/signals.h"
#include "cli/common/status.h"

typedef struct Queue {
    const JobSettings *settings;
    uint32_t next_run;
    uint32_t stride;
    uint32_t skipped;
    BaizeStatus status;
    BaizeError *error;
} Queue;

static void report_job(Queue *queue, Slot *slot, BaizeStatus status)
{
    queue->status = status_first(queue->status, status);
    const Job *job = &slot->job;
    if (job->state == JOB_FINISHED && status == BAIZE_OK) {
        fprintf(stderr, "%s %s in %s, on %s\n", job->folder.name,
                job->resumes ? "was resumed, and finished" : "finished",
                format_duration((system_ms() - job->start_ms) / 1000).text, slot->backend);
    } else if (job->state == JOB_FAILED) {
        status_warn("%s failed: %s", job->folder.name, job->failure.message);
    }
    queue->skipped += job->state == JOB_SKIPPED;
}

/* Returns whether the slot is busy. */
static bool poll_slot(Queue *queue, Slot *slot)
{
    Job *job = &slot->job;
    if (job->state == JOB_RUNNING) {
        report_job(queue, slot, job_poll(job, error_unless_failed(queue->status, queue->error)));
    }
    if (job->state == JOB_OUTDATED && queue->status == BAIZE_OK && !signals_caught()) {
        status_warn("%s cannot be resumed, and starts again: %s", job->folder.name,
                    job->failure.message);
        report_job(queue, slot,
                   job_start(job, queue->settings, job->run, slot->backend, queue->error));
    }
    while (job->state != JOB_RUNNING && queue->next_run < queue->settings->plan->run_count &&
           queue->status == BAIZE_OK && !signals_caught()) {
        report_job(queue, slot,
                   job_start(job, queue->settings, queue->next_run, slot->backend, queue->error));
        queue->next_run += queue->stride;
    }
    return job->state == JOB_RUNNING;
}

BaizeStatus queue_work(const JobSettings *settings, const BaizeWorldDef *def, const Ranks *ranks,
                       uint32_t jobs, BaizeError *error)
{
    uint32_t runs = (settings->plan->run_count + ranks->size - 1 - ranks->rank) / ranks->size;
    Slot *slots = NULL;
    uint32_t count = 0;
    TRY(slots_create(settings->plan->example, def, ranks, jobs, runs, &slots, &count, error));
    signal(SIGCHLD, SIG_DFL); /* If a parent ignored it, the runs' endings would be lost. */
    signals_catch();
    Queue queue = {
        .settings = settings, .next_run = ranks->rank, .stride = ranks->size, .error = error};
    for (bool is_busy = true; is_busy;) {
        is_busy = false;
        for (uint32_t i = 0; i < count; ++i) {
            is_busy |= poll_slot(&queue, &slots[i]);
        }
        nanosleep(&(struct timespec){.tv_nsec = 2000000}, NULL);
    }
    if (queue.skipped > 0) {
        fprintf(stderr, "Skipped %s that had finished before\n",
                format_count(queue.skipped, "run").text);
    }
    free(slots);
    return queue.status;
}
