/* Measures a back end's peak memory bandwidth and arithmetic throughput. */

#include "backend/create.h"
#include "base/system.h"

#define MAX_BYTES (256 << 20) /* more than a cache holds */
#define SHORTEST_TRIAL 0.02   /* s */
#define TRIALS 3

static BaizeStatus time_launches(Backend *backend, const Pass *pass, int count, double *seconds,
                                 BaizeError *error)
{
    double start = system_seconds();
    for (int i = 0; i < count; ++i) {
        TRY(backend->ops->launch(backend, pass, (Work){0}, error));
    }
    MappedBuffers mapped;
    TRY(MAP_BUFFERS(backend, &mapped, error, READING(not_finite)));
    *seconds = system_seconds() - start;
    return backend_unmap(&mapped, BAIZE_OK, error);
}

static BaizeStatus best_rate(Backend *backend, Pass pass, double per_task, double *rate,
                             BaizeError *error)
{
    double seconds = 0;
    TRY(backend->ops->prepare(backend, &pass, error));
    TRY(time_launches(backend, &pass, 1, &seconds, error));
    for (int trials = 0, count = 1; trials < TRIALS;) {
        TRY(time_launches(backend, &pass, count, &seconds, error));
        double own = per_task * pass.tasks * count / seconds;
        *rate = own > *rate ? own : *rate;
        trials += seconds >= SHORTEST_TRIAL;
        count *= seconds >= SHORTEST_TRIAL ? 1 : 2;
    }
    return BAIZE_OK;
}

static BaizeStatus measure(Backend *backend, BaizePeaks *peaks, BaizeError *error)
{
    uint64_t bytes = backend->max_buffer_bytes < MAX_BYTES ? backend->max_buffer_bytes : MAX_BYTES;
    size_t run_bytes = PROBE_RUN * backend->machine.real_bytes;
    int runs = (int)(bytes / run_bytes);
    for (BufferId buffer = 0; buffer < BUFFER_COUNT; ++buffer) {
        TRY(backend_reserve(backend, buffer,
                            buffer == BUFFER_position ? (size_t)runs * PROBE_RUN : 0, error));
        TRY(backend_write(backend, buffer, NULL, 0, error));
    }
    TRY(best_rate(backend, (Pass){KERNEL_probe_bandwidth, 0, runs, GPU_ITEMS, 0, 0},
                  2.0 * (double)run_bytes, &peaks->bytes_per_second, error));
    int tasks = 64 * (int)backend->machine.workers;
    tasks = tasks < runs * (PROBE_RUN / PROBE_WIDTH) ? tasks : runs * (PROBE_RUN / PROBE_WIDTH);
    return best_rate(backend, (Pass){KERNEL_probe_flops, 0, tasks, GPU_ITEMS, 0, 0},
                     2.0 * PROBE_WIDTH * PROBE_FMAS, &peaks->flops_per_second, error);
}

BaizeStatus baize_backend_measure_peaks(const BaizeWorldDef *def, BaizePeaks *peaks,
                                        BaizeError *error)
{
    Backend *backend = NULL;
    TRY(backend_create(def, NULL, &backend, NULL, error));
    BaizePeaks found = {.size = sizeof found};
    BaizeStatus status = measure(backend, &found, error);
    backend_destroy(backend);
    return status == BAIZE_OK ? result_deliver(peaks, &found, "BaizePeaks", error) : status;
}
