#include "backend/opencl/opencl.h"

#include <stdlib.h>
#include <string.h>

#include "backend/opencl/fusion.h"
#include "backend/opencl/sharing.h"
#include "backend/opencl/state.h"
#include "base/array.h"
#include "base/system.h"
#include "base/text.h"

/* With less local memory than this, the CPU shape's windows would be mostly halo. */
#define CPU_SHAPE_SCRATCH_BYTES (128 << 10)

static BaizeStatus allocate(Backend *backend, BufferId buffer, size_t bytes, BaizeError *error)
{
    OpenclBackend *cl = (OpenclBackend *)backend;
    TRY(fusion_submit(cl, error));
    cl_int code = CL_SUCCESS;
    cl_mem_flags flags =
        BUFFER_INFO[buffer].life != LIFE_FIXED ? CL_MEM_READ_WRITE : CL_MEM_READ_ONLY;
    cl_mem made = opencl.clCreateBuffer(cl->context, flags, bytes, NULL, &code);
    TRY(cl_check(code, "clCreateBuffer", error));
    cl_mem old[] = {cl->buffers[buffer], cl->backups[buffer]};
    cl->buffers[buffer] = made;
    cl->backups[buffer] = NULL;
    for (size_t i = 0; i < COUNT_OF(old) && old[i] != NULL; ++i) {
        CL_TRY(clReleaseMemObject, (old[i]), error);
    }
    return opencl_rebind(cl, buffer, error);
}

static BaizeStatus map(Backend *backend, BufferId buffer, Access access, void **data,
                       BaizeError *error)
{
    OpenclBackend *cl = (OpenclBackend *)backend;
    TRY(fusion_submit(cl, error));
    ++backend->waits;
    cl_int code = CL_SUCCESS;
    static const cl_map_flags flags[] = {[ACCESS_READ] = CL_MAP_READ,
                                         [ACCESS_CHANGE] = CL_MAP_WRITE,
                                         [ACCESS_OVERWRITE] = CL_MAP_WRITE_INVALIDATE_REGION};
    *data = opencl.clEnqueueMapBuffer(cl->queue, cl->buffers[buffer], CL_TRUE, flags[access], 0,
                                      backend->buffer_bytes[buffer], 0, NULL, NULL, &code);
    return cl_check(code, "clEnqueueMapBuffer", error);
}

static BaizeStatus unmap(Backend *backend, BufferId buffer, void *data, BaizeError *error)
{
    OpenclBackend *cl = (OpenclBackend *)backend;
    CL_TRY(clEnqueueUnmapMemObject, (cl->queue, cl->buffers[buffer], data, 0, NULL, NULL), error);
    return BAIZE_OK;
}

static BaizeStatus clear(Backend *backend, BufferId buffer, BaizeError *error)
{
    OpenclBackend *cl = (OpenclBackend *)backend;
    TRY(fusion_submit(cl, error));
    const cl_ushort zero = 0; /* Every record's size is a multiple of its. */
    CL_TRY(clEnqueueFillBuffer,
           (cl->queue, cl->buffers[buffer], &zero, sizeof zero, 0, backend->buffer_bytes[buffer], 0,
            NULL, NULL),
           error);
    return BAIZE_OK;
}

static BaizeStatus prepare(Backend *backend, const Pass *pass, BaizeError *error)
{
    OpenclBackend *cl = (OpenclBackend *)backend;
    KernelInfo info = KERNEL_INFO[pass->kernel];
    size_t scratch_bytes =
        (size_t)(pass->scratch + (fusion_takes(cl, pass) ? TURN_WORDS : 0)) * sizeof(float);
    if (scratch_bytes > backend->machine.scratch_bytes) {
        return FAIL(error, BAIZE_DEVICE_FAILED, "%s has %zu bytes of local memory; %s needs %zu",
                    backend->device, backend->machine.scratch_bytes, info.name, scratch_bytes);
    }
    return fusion_takes(cl, pass)
               ? fusion_prepare(cl, pass, error)
               : opencl_prepare(cl, info.program, info.name, &cl->kernels[pass->kernel], error);
}

static BaizeStatus time_event(Backend *backend, cl_event event, BaizeError *error)
{
    cl_ulong start = 0;
    cl_ulong end = 0;
    CL_TRY(clWaitForEvents, (1, &event), error);
    CL_TRY(clGetEventProfilingInfo, (event, CL_PROFILING_COMMAND_START, sizeof start, &start, NULL),
           error);
    CL_TRY(clGetEventProfilingInfo, (event, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL),
           error);
    backend->launch_seconds = (double)(end - start) * 1e-9;
    return BAIZE_OK;
}

static BaizeStatus launch(Backend *backend, const Pass *pass, Work work, BaizeError *error)
{
    OpenclBackend *cl = (OpenclBackend *)backend;
    /* Sleep changes the number of tasks, and so which program a pass needs. */
    TRY(prepare(backend, pass, error));
    if (fusion_takes(cl, pass)) {
        return fusion_add(cl, pass, work, error);
    }
    TRY(fusion_submit(cl, error));
    cl_event event = NULL;
    TRY(opencl_enqueue(cl, &cl->kernels[pass->kernel], pass, work,
                       backend->profiles ? &event : NULL, error));
    if (event == NULL) {
        return BAIZE_OK;
    }
    BaizeStatus status = time_event(backend, event, error);
    opencl.clReleaseEvent(event);
    return status;
}

static BaizeStatus flush(Backend *backend, BaizeError *error)
{
    OpenclBackend *cl = (OpenclBackend *)backend;
    TRY(fusion_submit(cl, error));
    CL_TRY(clFlush, (cl->queue), error);
    return BAIZE_OK;
}

static BaizeStatus back_up(Backend *backend, BufferId buffer, bool back, BaizeError *error)
{
    OpenclBackend *cl = (OpenclBackend *)backend;
    TRY(fusion_submit(cl, error));
    size_t bytes = backend->buffer_bytes[buffer];
    if (cl->backups[buffer] == NULL) {
        cl_int code = CL_SUCCESS;
        cl->backups[buffer] =
            opencl.clCreateBuffer(cl->context, CL_MEM_READ_WRITE, bytes, NULL, &code);
        TRY(cl_check(code, "clCreateBuffer", error));
    }
    cl_mem ends[] = {cl->buffers[buffer], cl->backups[buffer]};
    CL_TRY(clEnqueueCopyBuffer, (cl->queue, ends[back], ends[!back], 0, 0, bytes, 0, NULL, NULL),
           error);
    return BAIZE_OK;
}

/* Errors are ignored, since there is no way to recover from them here. */
static void destroy(Backend *backend)
{
    OpenclBackend *cl = (OpenclBackend *)backend;
    if (cl->queue != NULL) {
        opencl.clFinish(cl->queue);
        fusion_destroy(cl->fusion);
        opencl.clReleaseCommandQueue(cl->queue);
    }
    for (int i = 0; i < KERNEL_COUNT; ++i) {
        if (cl->kernels[i].kernel != NULL) {
            opencl.clReleaseKernel(cl->kernels[i].kernel);
        }
    }
    for (int i = 0; i < PROGRAM_COUNT; ++i) {
        if (cl->fused_kernels[i].kernel != NULL) {
            opencl.clReleaseKernel(cl->fused_kernels[i].kernel);
        }
        if (cl->programs[i] != NULL) {
            opencl.clReleaseProgram(cl->programs[i]);
        }
    }
    for (int i = 0; i < BUFFER_COUNT; ++i) {
        if (cl->buffers[i] != NULL) {
            opencl.clReleaseMemObject(cl->buffers[i]);
        }
        if (cl->backups[i] != NULL) {
            opencl.clReleaseMemObject(cl->backups[i]);
        }
    }
    if (cl->context != NULL) {
        opencl.clReleaseContext(cl->context);
    }
    baize_device_list_destroy(cl->list);
    free(cl->cache_folder);
    free(cl);
}

static void describe(OpenclBackend *cl, BaizeKernelShape shape)
{
    const Device *device = cl->device;
    bool suits_cpu_shape =
        device->is_cpu && device->info.local_memory_bytes >= CPU_SHAPE_SCRATCH_BYTES;
    bool gpu_shape =
        shape == BAIZE_KERNEL_SHAPE_AUTO ? !suits_cpu_shape : shape == BAIZE_KERNEL_SHAPE_GPU;
    cl->lanes = gpu_shape ? 1 : device->vector_width >= 16 ? 16 : 8;
    cl->fence = gpu_shape ? fusion_fence(device) : NULL;
    Backend *backend = &cl->base;
    backend->machine = (Machine){.gpu_shape = gpu_shape,
                                 .shares_tickets = cl->fence != NULL,
                                 .workers = device->info.compute_units,
                                 .real_bytes = sizeof(float),
                                 .scratch_bytes = device->info.local_memory_bytes};
    backend->shares_host_memory = device->is_cpu;
    backend->memory_bytes = device->info.memory_bytes;
    backend->max_buffer_bytes = device->info.max_buffer_bytes;
    backend->device = text_format("%s", device->info.name);
    backend->driver = text_format("%s %s", device->info.platform, device->info.driver);
    backend->layout =
        gpu_shape ? text_format("gpu shape") : text_format("cpu shape, %d lanes", cl->lanes);
}

BaizeStatus opencl_backend_create(const BaizeWorldDef *def, uint32_t device, Backend **backend,
                                  BaizeError *error)
{
    static const BackendOps ops = {allocate,
                                   map,
                                   unmap,
                                   clear,
                                   prepare,
                                   launch,
                                   flush,
                                   back_up,
                                   destroy,
                                   sharing_target_create,
                                   sharing_target_fill,
                                   sharing_target_destroy};
    OpenclBackend *cl = calloc(1, sizeof *cl);
    if (cl == NULL) {
        return FAIL_MEMORY(error);
    }
    cl->base = (Backend){.ops = &ops, .kind = BAIZE_BACKEND_OPENCL, .profiles = def->profile};
    *backend = &cl->base;
    TRY(baize_device_list_create(&cl->list, error));
    TRY(device_by_number(cl->list, device, &cl->device, error));
    describe(cl, def->shape);
    if (def->cache_dir == NULL) {
        cl->cache_folder = system_cache_folder();
    } else if (def->cache_dir[0] != '\0') {
        cl->cache_folder = strdup(def->cache_dir);
    }
    TRY(sharing_create_context(cl, def, error));
    cl_int code = CL_SUCCESS;
    cl->queue = opencl.clCreateCommandQueue(cl->context, cl->device->id,
                                            def->profile ? CL_QUEUE_PROFILING_ENABLE : 0, &code);
    TRY(cl_check(code, "clCreateCommandQueue", error));
    /* A profile needs a launch for each pass. */
    return cl->fence != NULL && !def->profile ? fusion_create(cl, error) : BAIZE_OK;
}
