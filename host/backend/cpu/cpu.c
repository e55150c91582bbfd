#include "backend/cpu/cpu.h"

#include <stdlib.h>
#include <string.h>

#ifdef __SSE__
#include <xmmintrin.h>
#endif

#include "backend/cpu/builds.h"
#include "base/pool.h"
#include "base/system.h"
#include "base/text.h"

#define ALIGNMENT 64

typedef struct CpuBackend {
    Backend base;
    const Build *build;
    Pool *pool;
    void *buffers[BUFFER_COUNT];
    void *backups[BUFFER_COUNT];
    void *bound[BUFFER_COUNT]; /* the pointers that kernels get: NULL for an unused buffer */
    char *scratch;
    size_t scratch_bytes; /* for each thread */
    /* The current launch. */
    NativeKernel *kernel;
    Work work;
} CpuBackend;

uint32_t baize_cpu_cores(void)
{
    return system_cores();
}

static size_t aligned_size(size_t bytes)
{
    return (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
}

static BaizeStatus allocate(Backend *backend, BufferId buffer, size_t bytes, BaizeError *error)
{
    CpuBackend *cpu = (CpuBackend *)backend;
    void *made = aligned_alloc(ALIGNMENT, aligned_size(bytes));
    if (made == NULL) {
        return FAIL_MEMORY(error);
    }
    free(cpu->buffers[buffer]);
    free(cpu->backups[buffer]);
    cpu->backups[buffer] = NULL;
    cpu->buffers[buffer] = made;
    cpu->bound[buffer] = backend->is_unused[buffer] ? NULL : made;
    return BAIZE_OK;
}

static BaizeStatus map(Backend *backend, BufferId buffer, Access access, void **data,
                       BaizeError *error)
{
    (void)access, (void)error;
    *data = ((CpuBackend *)backend)->buffers[buffer];
    return BAIZE_OK;
}

/* Buffers are host memory and launches are synchronous, so unmap and flush do nothing. */
static BaizeStatus unmap(Backend *backend, BufferId buffer, void *data, BaizeError *error)
{
    (void)backend, (void)buffer, (void)data, (void)error;
    return BAIZE_OK;
}

static BaizeStatus flush(Backend *backend, BaizeError *error)
{
    (void)backend, (void)error;
    return BAIZE_OK;
}

static BaizeStatus back_up(Backend *backend, BufferId buffer, bool back, BaizeError *error)
{
    CpuBackend *cpu = (CpuBackend *)backend;
    size_t bytes = backend->buffer_bytes[buffer];
    void *backup = cpu->backups[buffer] != NULL ? cpu->backups[buffer] : malloc(bytes);
    if (backup == NULL) {
        return FAIL_MEMORY(error);
    }
    cpu->backups[buffer] = backup;
    memcpy(back ? cpu->buffers[buffer] : backup, back ? backup : cpu->buffers[buffer], bytes);
    return BAIZE_OK;
}

static BaizeStatus prepare(Backend *backend, const Pass *pass, BaizeError *error)
{
    CpuBackend *cpu = (CpuBackend *)backend;
    size_t bytes = aligned_size((size_t)pass->scratch * backend->machine.real_bytes + 1);
    if (bytes <= cpu->scratch_bytes) {
        return BAIZE_OK;
    }
    char *scratch = aligned_alloc(ALIGNMENT, bytes * backend->threads);
    if (scratch == NULL) {
        return FAIL_MEMORY(error);
    }
    memset(scratch, 0, bytes * backend->threads);
    free(cpu->scratch);
    cpu->scratch = scratch;
    cpu->scratch_bytes = bytes;
    return BAIZE_OK;
}

static void run_task(void *context, int task, uint32_t thread)
{
    const CpuBackend *cpu = context;
    Work work = cpu->work;
    work.task += task;
#ifdef __SSE__
    /* Round to nearest whatever the caller's mode, and flush denormals, which are slow. */
    unsigned before = _mm_getcsr();
    _mm_setcsr(_MM_MASK_MASK | _MM_FLUSH_ZERO_ON | 0x40 /* and read them as zero */);
#endif
    cpu->kernel(cpu->bound, work, cpu->scratch + thread * cpu->scratch_bytes);
#ifdef __SSE__
    _mm_setcsr(before);
#endif
}

static BaizeStatus launch(Backend *backend, const Pass *pass, Work work, BaizeError *error)
{
    (void)error;
    CpuBackend *cpu = (CpuBackend *)backend;
    cpu->kernel = cpu->build->kernels[pass->kernel];
    cpu->work = work;
    double start = backend->profiles ? system_seconds() : 0;
    pool_run(cpu->pool, pass->tasks, run_task, cpu);
    backend->launch_seconds = backend->profiles ? system_seconds() - start : 0;
    return BAIZE_OK;
}

/* Kernels write the caller's memory directly, so a target is just that pointer. */
static BaizeStatus target_create(Backend *backend, const BaizeDisplayDef *def, size_t bytes,
                                 Target **target, BaizeError *error)
{
    (void)backend, (void)bytes, (void)error;
    *target = def->memory;
    return BAIZE_OK;
}

static BaizeStatus target_fill(Backend *backend, Target *target, const Pass *pass, Work work,
                               BaizeError *error)
{
    void **display = &((CpuBackend *)backend)->bound[BUFFER_drawn];
    void *own = *display;
    *display = target;
    BaizeStatus status = launch(backend, pass, work, error);
    *display = own;
    return status;
}

static void target_destroy(Target *target)
{
    (void)target;
}

static void destroy(Backend *backend)
{
    CpuBackend *cpu = (CpuBackend *)backend;
    pool_destroy(cpu->pool);
    for (int buffer = 0; buffer < BUFFER_COUNT; ++buffer) {
        free(cpu->buffers[buffer]);
        free(cpu->backups[buffer]);
    }
    free(cpu->scratch);
    free(cpu);
}

static BaizeStatus choose_build(const BaizeWorldDef *def, const Build **build, BaizeError *error)
{
    if (def->backend == BAIZE_BACKEND_REFERENCE) {
        *build = reference_build();
        return BAIZE_OK;
    }
    for (uint32_t i = 0; (*build = float_build(i)) != NULL; ++i) {
        if (def->simd == NULL || strcmp(def->simd, (*build)->name) == 0) {
            return BAIZE_OK;
        }
    }
    return FAIL(error, BAIZE_INVALID_ARGUMENT,
                "this processor has no SIMD set '%s'; its best is '%s', and 'portable' runs on any",
                def->simd, baize_cpu_simd(0));
}

BaizeStatus cpu_backend_create(const BaizeWorldDef *def, Backend **backend, BaizeError *error)
{
    static const BackendOps ops = {allocate, map,           unmap,       NULL,
                                   prepare,  launch,        flush,       back_up,
                                   destroy,  target_create, target_fill, target_destroy};
    if (def->threads > POOL_MAX_THREADS) {
        return FAIL(error, BAIZE_INVALID_ARGUMENT, "threads is %u; use %d or fewer", def->threads,
                    POOL_MAX_THREADS);
    }
    const Build *build = NULL;
    TRY(choose_build(def, &build, error));
    CpuBackend *cpu = calloc(1, sizeof *cpu);
    if (cpu == NULL) {
        return FAIL_MEMORY(error);
    }
    uint32_t threads = def->threads > 0 ? def->threads : system_cores();
    bool reference = def->backend == BAIZE_BACKEND_REFERENCE;
    uint64_t memory = system_memory_bytes();
    cpu->build = build;
    cpu->base = (Backend){
        .ops = &ops,
        .kind = def->backend,
        .machine = {.workers = threads,
                    .real_bytes = reference ? sizeof(double) : sizeof(float),
                    .scratch_bytes = SIZE_MAX},
        .threads = threads,
        .shares_host_memory = true,
        .profiles = def->profile,
        .no_gl_reason = "only the opencl back end can write an OpenGL buffer",
        .memory_bytes = memory,
        .max_buffer_bytes = memory,
        .device = system_processor_name(),
        .driver = text_format("native, compiler %s", __VERSION__),
        .layout = text_format("%s, %u thread%s", build->name, threads, threads == 1 ? "" : "s"),
    };
    *backend = &cpu->base;
    return pool_create(threads, &cpu->pool, error);
}
