#include "backend/opencl/opencl.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "backend/opencl/program.h"
#include "backend/opencl/sharing.h"
#include "backend/opencl/state.h"
#include "base/array.h"
#include "base/system.h"
#include "base/text.h"

/* With less local memory than this, the CPU shape's windows would be mostly halo. */
#define CPU_SHAPE_SCRATCH_BYTES (128 << 10)

static BaizeStatus bind(OpenclBackend *cl, KernelId kernel, BufferId buffer, BaizeError *error)
{
    return opencl_bind(cl, kernel, buffer, cl->base.is_unused[buffer] ? NULL : &cl->buffers[buffer],
                       error);
}

static BaizeStatus allocate(Backend *backend, BufferId buffer, size_t bytes, BaizeError *error)
{
    OpenclBackend *cl = (OpenclBackend *)backend;
    cl_int code = CL_SUCCESS;
    cl_mem_flags flags =
        BUFFER_INFO[buffer].life != LIFE_FIXED ? CL_MEM_READ_WRITE : CL_MEM_READ_ONLY;
    cl_mem made = clCreateBuffer(cl->context, flags, bytes, NULL, &code);
    TRY(cl_check(code, "clCreateBuffer", error));
    cl_mem old[] = {cl->buffers[buffer], cl->backups[buffer]};
    cl->buffers[buffer] = made;
    cl->backups[buffer] = NULL;
    for (size_t i = 0; i < COUNT_OF(old) && old[i] != NULL; ++i) {
        CL_TRY(clReleaseMemObject, (old[i]), error);
    }
    for (KernelId k = 0; k < KERNEL_COUNT; ++k) {
        TRY(cl->kernels[k] != NULL ? bind(cl, k, buffer, error) : BAIZE_OK);
    }
    return BAIZE_OK;
}

static BaizeStatus map(Backend *backend, BufferId buffer, Access access, void **data,
                       BaizeError *error)
{
    OpenclBackend *cl = (OpenclBackend *)backend;
    cl_int code = CL_SUCCESS;
    static const cl_map_flags flags[] = {[ACCESS_READ] = CL_MAP_READ,
                                         [ACCESS_CHANGE] = CL_MAP_WRITE,
                                         [ACCESS_OVERWRITE] = CL_MAP_WRITE_INVALIDATE_REGION};
    *data = clEnqueueMapBuffer(cl->queue, cl->buffers[buffer], CL_TRUE, flags[access], 0,
                               backend->buffer_bytes[buffer], 0, NULL, NULL, &code);
    return cl_check(code, "clEnqueueMapBuffer", error);
}

static BaizeStatus unmap(Backend *backend, BufferId buffer, void *data, BaizeError *error)
{
    OpenclBackend *cl = (OpenclBackend *)backend;
    CL_TRY(clEnqueueUnmapMemObject, (cl->queue, cl->buffers[buffer], data, 0, NULL, NULL), error);
    return BAIZE_OK;
}

static BaizeStatus build_program(OpenclBackend *cl, ProgramId program, BaizeError *error)
{
    char options[160];
    /* Denormals never reach a result, and are slow on some devices. */
    snprintf(options, sizeof options,
             "-cl-std=CL1.2 -cl-denorms-are-zero -w -DREFERENCE=0 -DGPU_SHAPE=%d -DLANES=%d"
             " -DWINDOW_REALS=%d",
             cl->base.machine.gpu_shape, PROGRAM_INFO[program].on_lanes ? cl->lanes : 1,
             machine_window_reals(&cl->base.machine));
    ProgramRequest request = {cl->context, cl->device, PROGRAM_INFO[program].source, options,
                              cl->cache_folder};
    return program_build(&request, &cl->programs[program], error);
}

static BaizeStatus prepare(Backend *backend, const Pass *pass, BaizeError *error)
{
    OpenclBackend *cl = (OpenclBackend *)backend;
    KernelInfo info = KERNEL_INFO[pass->kernel];
    size_t scratch_bytes = (size_t)pass->scratch * sizeof(float);
    if (scratch_bytes > backend->machine.scratch_bytes) {
        return FAIL(error, BAIZE_DEVICE_FAILED, "%s has %zu bytes of local memory; %s needs %zu",
                    backend->device, backend->machine.scratch_bytes, info.name, scratch_bytes);
    }
    if (cl->kernels[pass->kernel] != NULL) {
        return BAIZE_OK;
    }
    if (cl->programs[info.program] == NULL) {
        TRY(build_program(cl, info.program, error));
    }
    cl_int code = CL_SUCCESS;
    cl_kernel kernel = clCreateKernel(cl->programs[info.program], info.name, &code);
    TRY(cl_check(code, "clCreateKernel", error));
    cl->kernels[pass->kernel] = kernel;
    for (BufferId buffer = 0; buffer < BUFFER_COUNT; ++buffer) {
        TRY(bind(cl, pass->kernel, buffer, error));
    }
    size_t items = 0;
    CL_TRY(clGetKernelWorkGroupInfo,
           (kernel, cl->device->id, CL_KERNEL_WORK_GROUP_SIZE, sizeof items, &items, NULL), error);
    items = items < cl->device->max_items ? items : cl->device->max_items;
    cl->max_items[pass->kernel] = backend->machine.gpu_shape ? items : 1;
    return BAIZE_OK;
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
    cl_kernel kernel = cl->kernels[pass->kernel];
    size_t items = cl->max_items[pass->kernel];
    items = (size_t)pass->items < items ? (size_t)pass->items : items;
    size_t all_items = items * (size_t)pass->tasks;
    size_t scratch_bytes = (size_t)(pass->scratch > 0 ? pass->scratch : 4) * sizeof(float);
    cl_int8 words = {{work.task, work.stride, work.frame, work.substep, work.round}};
    CL_TRY(clSetKernelArg, (kernel, WORK_ARGUMENT, sizeof words, &words), error);
    CL_TRY(clSetKernelArg, (kernel, SCRATCH_ARGUMENT, scratch_bytes, NULL), error);
    cl_event event = NULL;
    CL_TRY(clEnqueueNDRangeKernel,
           (cl->queue, kernel, 1, NULL, &all_items, &items, 0, NULL,
            backend->profiles ? &event : NULL),
           error);
    if (event == NULL) {
        return BAIZE_OK;
    }
    BaizeStatus status = time_event(backend, event, error);
    clReleaseEvent(event);
    return status;
}

static BaizeStatus flush(Backend *backend, BaizeError *error)
{
    CL_TRY(clFlush, (((OpenclBackend *)backend)->queue), error);
    return BAIZE_OK;
}

static BaizeStatus back_up(Backend *backend, BufferId buffer, bool back, BaizeError *error)
{
    OpenclBackend *cl = (OpenclBackend *)backend;
    size_t bytes = backend->buffer_bytes[buffer];
    if (cl->backups[buffer] == NULL) {
        cl_int code = CL_SUCCESS;
        cl->backups[buffer] = clCreateBuffer(cl->context, CL_MEM_READ_WRITE, bytes, NULL, &code);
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
        clFinish(cl->queue);
        clReleaseCommandQueue(cl->queue);
    }
    for (int i = 0; i < KERNEL_COUNT; ++i) {
        if (cl->kernels[i] != NULL) {
            clReleaseKernel(cl->kernels[i]);
        }
    }
    for (int i = 0; i < PROGRAM_COUNT; ++i) {
        if (cl->programs[i] != NULL) {
            clReleaseProgram(cl->programs[i]);
        }
    }
    for (int i = 0; i < BUFFER_COUNT; ++i) {
        if (cl->buffers[i] != NULL) {
            clReleaseMemObject(cl->buffers[i]);
        }
        if (cl->backups[i] != NULL) {
            clReleaseMemObject(cl->backups[i]);
        }
    }
    if (cl->context != NULL) {
        clReleaseContext(cl->context);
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
    Backend *backend = &cl->base;
    backend->machine = (Machine){.gpu_shape = gpu_shape,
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
    cl->queue = clCreateCommandQueue(cl->context, cl->device->id,
                                     def->profile ? CL_QUEUE_PROFILING_ENABLE : 0, &code);
    return cl_check(code, "clCreateCommandQueue", error);
}
