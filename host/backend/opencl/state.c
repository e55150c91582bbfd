#include "backend/opencl/state.h"

#include <stdio.h>
#include <string.h>

#include "backend/opencl/program.h"

/* Made by cmake/embed.cmake. */
#define DECLARE_FUSED_SOURCE(name)                                                                 \
    extern const char baize_source_##name[];                                                       \
    extern const BufferId baize_buffers_##name[];                                                  \
    extern const KernelId baize_kernels_##name[];
#define DECLARE_SOURCE(name, on_lanes) DECLARE_FUSED_SOURCE(name)
PROGRAMS(DECLARE_SOURCE)
FUSED_PROGRAMS(DECLARE_FUSED_SOURCE)

#define EMBEDDED(name) baize_source_##name, baize_buffers_##name, baize_kernels_##name
#define DESCRIBE_PROGRAM(name, on_lanes) {EMBEDDED(name), on_lanes, false},
#define DESCRIBE_FUSED_PROGRAM(name) {EMBEDDED(name), false, true},
const ProgramInfo PROGRAM_INFO[PROGRAM_COUNT] = {PROGRAMS(DESCRIBE_PROGRAM)
                                                     FUSED_PROGRAMS(DESCRIBE_FUSED_PROGRAM)};

BaizeStatus opencl_bind(const Kernel *kernel, BufferId buffer, const cl_mem *memory,
                        BaizeError *error)
{
    const ProgramInfo *info = &PROGRAM_INFO[kernel->program];
    cl_uint first = (info->is_fused ? TICKETS_ARGUMENT : SCRATCH_ARGUMENT) + 1;
    for (cl_uint i = 0; kernel->kernel != NULL && info->buffers[i] != BUFFER_COUNT; ++i) {
        if (info->buffers[i] == buffer) {
            CL_TRY(clSetKernelArg, (kernel->kernel, first + i, sizeof(cl_mem), memory), error);
        }
    }
    return BAIZE_OK;
}

static BaizeStatus bind_own(const OpenclBackend *cl, const Kernel *kernel, BufferId buffer,
                            BaizeError *error)
{
    return opencl_bind(kernel, buffer, cl->base.is_unused[buffer] ? NULL : &cl->buffers[buffer],
                       error);
}

BaizeStatus opencl_rebind(OpenclBackend *cl, BufferId buffer, BaizeError *error)
{
    for (KernelId k = 0; k < KERNEL_COUNT; ++k) {
        TRY(bind_own(cl, &cl->kernels[k], buffer, error));
    }
    for (ProgramId p = 0; p < PROGRAM_COUNT; ++p) {
        TRY(bind_own(cl, &cl->fused_kernels[p], buffer, error));
    }
    return BAIZE_OK;
}

static BaizeStatus build_program(OpenclBackend *cl, ProgramId program, BaizeError *error)
{
    /* llvmpipe takes minutes to compile a program with its own fma. */
    bool lacks_fma = strstr(cl->device->info.name, "llvmpipe") != NULL;
    char options[200];
    /* Denormals never reach a result, and are slow on some devices. */
    snprintf(options, sizeof options,
             "-cl-std=CL1.2 -cl-denorms-are-zero -w -DREFERENCE=0 -DGPU_SHAPE=%d -DLANES=%d"
             " -DWINDOW_REALS=%d -D%s%s",
             cl->base.machine.gpu_shape, PROGRAM_INFO[program].on_lanes ? cl->lanes : 1,
             machine_window_reals(&cl->base.machine), cl->fence != NULL ? cl->fence : "NO_FENCE",
             lacks_fma ? " -DSOFTWARE_FMA" : "");
    ProgramRequest request = {cl->context, cl->device, PROGRAM_INFO[program].source, options,
                              cl->cache_folder};
    return program_build(&request, &cl->programs[program], error);
}

static BaizeStatus set_up(const OpenclBackend *cl, const char *name, Kernel *kernel,
                          BaizeError *error)
{
    for (BufferId buffer = 0; buffer < BUFFER_COUNT; ++buffer) {
        TRY(bind_own(cl, kernel, buffer, error));
    }
    if (!cl->base.machine.gpu_shape) {
        return BAIZE_OK;
    }
    size_t items = 0;
    CL_TRY(clGetKernelWorkGroupInfo,
           (kernel->kernel, cl->device->id, CL_KERNEL_WORK_GROUP_SIZE, sizeof items, &items, NULL),
           error);
    kernel->max_items = items < cl->device->max_items ? items : cl->device->max_items;
    /* The broad phase has a work-item for each child of a node. */
    return kernel->max_items >= FANOUT
               ? BAIZE_OK
               : FAIL(error, BAIZE_DEVICE_FAILED,
                      "%s allows %s only %zu items in a work-group, and baize needs %d",
                      cl->base.device, name, kernel->max_items, FANOUT);
}

BaizeStatus opencl_prepare(OpenclBackend *cl, ProgramId program, const char *name, Kernel *kernel,
                           BaizeError *error)
{
    if (kernel->kernel != NULL) {
        return BAIZE_OK;
    }
    TRY(cl->programs[program] == NULL ? build_program(cl, program, error) : BAIZE_OK);
    cl_int code = CL_SUCCESS;
    Kernel made = {opencl.clCreateKernel(cl->programs[program], name, &code), program, 1};
    TRY(cl_check(code, "clCreateKernel", error));
    BaizeStatus status = set_up(cl, name, &made, error);
    if (status == BAIZE_OK) {
        *kernel = made;
    } else {
        opencl.clReleaseKernel(made.kernel);
    }
    return status;
}

BaizeStatus opencl_enqueue(OpenclBackend *cl, const Kernel *kernel, const Pass *pass, Work work,
                           cl_event *event, BaizeError *error)
{
    size_t items =
        (size_t)pass->items < kernel->max_items ? (size_t)pass->items : kernel->max_items;
    size_t all_items = items * (size_t)pass->tasks;
    size_t scratch_bytes = (size_t)(pass->scratch > 0 ? pass->scratch : 4) * sizeof(float);
    cl_int8 words = {{work.task, work.stride, work.frame, work.substep, work.round}};
    CL_TRY(clSetKernelArg, (kernel->kernel, WORK_ARGUMENT, sizeof words, &words), error);
    CL_TRY(clSetKernelArg, (kernel->kernel, SCRATCH_ARGUMENT, scratch_bytes, NULL), error);
    CL_TRY(clEnqueueNDRangeKernel,
           (cl->queue, kernel->kernel, 1, NULL, &all_items, &items, 0, NULL, event), error);
    ++cl->base.launches;
    return BAIZE_OK;
}
