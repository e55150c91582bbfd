#include "backend/self_test.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "backend/cpu/cpu.h"

/* Numbers in each plane. The first gives a denormal product. */
#define SAMPLES 4096

typedef struct Probe {
    float planes[PROBE_PLANES][SAMPLES];
} Probe;

static void fill_inputs(double *planes)
{
    uint64_t state = 1;
    for (int i = 0; i < 3 * SAMPLES; ++i) {
        state = state * 6364136223846793005U + 1442695040888963407U;
        double mantissa = (double)(state >> 40 | 1U << 23);
        planes[i] = ldexp(state >> 39 & 1 ? mantissa : -mantissa, (int)(state >> 33 & 15) - 32);
    }
    /* When c nearly cancels a * b, an unfused multiply-add gives a different result. */
    for (int i = 1; i < SAMPLES; i += 2) {
        planes[PROBE_C * SAMPLES + i] = -planes[i] * planes[PROBE_B * SAMPLES + i];
    }
    planes[PROBE_A * SAMPLES] = planes[PROBE_B * SAMPLES] = 1e-20;
}

static BaizeStatus probe_backend(Backend *backend, const double *inputs, Probe *probe,
                                 BaizeError *error)
{
    if (backend->machine.real_bytes != sizeof(float)) {
        return FAIL(error, BAIZE_INVALID_ARGUMENT, "the self-test is for float back ends");
    }
    for (BufferId buffer = 0; buffer < BUFFER_COUNT; ++buffer) {
        size_t count = buffer == BUFFER_position ? PROBE_PLANES * SAMPLES : 0;
        TRY(backend_reserve(backend, buffer, count, error));
    }
    TRY(backend_write(backend, BUFFER_position, inputs, (size_t)PROBE_PLANES * SAMPLES, error));
    Pass pass = {.kernel = KERNEL_probe_arithmetic, .tasks = 1, .items = 64};
    TRY(backend->ops->prepare(backend, &pass, error));
    TRY(backend->ops->launch(backend, &pass, (Work){.stride = SAMPLES}, error));
    MappedBuffers mapped;
    TRY(MAP_BUFFERS(backend, &mapped, error, READING(position)));
    memcpy(probe, mapped.position, sizeof *probe);
    TRY(backend_unmap(&mapped, BAIZE_OK, error));
    /* A world's buffers must have their own sizes, which its hashes and snapshots depend on. With
     * no capacity on record, each is replaced when it is next reserved. */
    memset(backend->buffer_bytes, 0, sizeof backend->buffer_bytes);
    return BAIZE_OK;
}

static BaizeStatus probe_host(const double *inputs, Probe *probe, BaizeError *error)
{
    BaizeWorldDef def = BAIZE_WORLD_DEF_INIT;
    def.backend = BAIZE_BACKEND_CPU;
    def.simd = "portable";
    def.threads = 1;
    Backend *host = NULL;
    BaizeStatus status = cpu_backend_create(&def, &host, error);
    if (status == BAIZE_OK) {
        status = probe_backend(host, inputs, probe, error);
    }
    backend_destroy(host);
    return status;
}

static uint32_t traits_of(const Probe *device, const Probe *host)
{
    uint32_t faults = device->planes[PROBE_PRODUCT][0] == 0 ? 0 : BAIZE_TRAIT_FLUSHES_DENORMALS;
    for (int i = 1; i < SAMPLES; ++i) {
        float a = host->planes[PROBE_A][i];
        float b = host->planes[PROBE_B][i];
        if (device->planes[PROBE_FMA][i] != fmaf(a, b, host->planes[PROBE_C][i])) {
            faults |= BAIZE_TRAIT_EXACT_FMA | BAIZE_TRAIT_SAME_BITS;
        }
        if (device->planes[PROBE_SOLVER][i] != host->planes[PROBE_SOLVER][i]) {
            faults |= BAIZE_TRAIT_SAME_BITS;
        }
        faults |= device->planes[PROBE_DIVIDE][i] != a / b ? BAIZE_TRAIT_EXACT_DIVIDE : 0;
        faults |= device->planes[PROBE_SQRT][i] != sqrtf(fabsf(a)) ? BAIZE_TRAIT_EXACT_SQRT : 0;
    }
    return ~faults & (2 * BAIZE_TRAIT_FLUSHES_DENORMALS - 1);
}

BaizeStatus self_test_run(Backend *backend, uint32_t *traits, BaizeError *error)
{
    double *inputs = calloc((size_t)PROBE_PLANES * SAMPLES, sizeof *inputs);
    Probe *probes = malloc(2 * sizeof *probes);
    BaizeStatus status = inputs != NULL && probes != NULL ? BAIZE_OK : FAIL_MEMORY(error);
    if (status == BAIZE_OK) {
        fill_inputs(inputs);
        status = probe_backend(backend, inputs, &probes[0], error);
    }
    if (status == BAIZE_OK) {
        status = probe_host(inputs, &probes[1], error);
    }
    if (status == BAIZE_OK) {
        *traits = traits_of(&probes[0], &probes[1]);
    }
    free(inputs);
    free(probes);
    return status;
}
