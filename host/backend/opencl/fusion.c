#include "backend/opencl/fusion.h"

#include <CL/cl_ext.h>
#include <stdlib.h>
#include <string.h>

/* In one launch, which keeps that short of a watchdog. */
#define MAX_PASSES 64
/* Every substep has the same few lists of passes, so they stay on the device. */
#define KEPT_LISTS 16
/* A pass with more tasks than this for each work-group outlasts its own launch, and is faster with
 * only its own registers. */
#define MAX_TURNS 2

typedef struct PassList {
    int count;
    FusedPass passes[MAX_PASSES + 1];
    cl_mem buffer;
} PassList;

struct Fusion {
    /* Each kernel's fused program, or PROGRAM_COUNT, and its index there. */
    ProgramId programs[KERNEL_COUNT];
    int indices[KERNEL_COUNT];
    cl_mem tickets;
    int parity; /* which of the two Tickets the next launch takes */
    PassList kept[KEPT_LISTS];
    size_t oldest;
    /* What is held back, and the launch that it needs. */
    PassList held;
    Pass launch;
    Work work;
};

/* Since Volta, NVIDIA has specified both a memory model and forward progress. PoCL runs each
 * work-group to its end on a thread of the host. */
const char *fusion_fence(const Device *device)
{
    cl_uint major = 0;
    if (strstr(device->info.platform, "NVIDIA") != NULL &&
        opencl.clGetDeviceInfo(device->id, CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV, sizeof major,
                               &major, NULL) == CL_SUCCESS) {
        return major >= 7 ? "PTX_FENCE" : NULL;
    }
    bool is_pocl = strcmp(device->info.platform, "Portable Computing Language") == 0;
    return is_pocl && device->is_cpu ? "CPU_FENCE" : NULL;
}

BaizeStatus fusion_create(OpenclBackend *cl, BaizeError *error)
{
    Fusion *fusion = cl->fusion = calloc(1, sizeof *fusion);
    if (fusion == NULL) {
        return FAIL_MEMORY(error);
    }
    for (KernelId k = 0; k < KERNEL_COUNT; ++k) {
        fusion->programs[k] = PROGRAM_COUNT;
    }
    for (ProgramId p = 0; p < PROGRAM_COUNT; ++p) {
        const KernelId *kernels = PROGRAM_INFO[p].kernels;
        for (int i = 0; PROGRAM_INFO[p].is_fused && kernels[i] != KERNEL_COUNT; ++i) {
            fusion->programs[kernels[i]] = p;
            fusion->indices[kernels[i]] = i;
        }
    }
    Tickets zeros[2] = {0};
    cl_int code = CL_SUCCESS;
    fusion->tickets = opencl.clCreateBuffer(cl->context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR,
                                            sizeof zeros, zeros, &code);
    return cl_check(code, "clCreateBuffer", error);
}

void fusion_destroy(Fusion *fusion)
{
    if (fusion == NULL) {
        return;
    }
    for (size_t i = 0; i < KEPT_LISTS; ++i) {
        if (fusion->kept[i].buffer != NULL) {
            opencl.clReleaseMemObject(fusion->kept[i].buffer);
        }
    }
    if (fusion->tickets != NULL) {
        opencl.clReleaseMemObject(fusion->tickets);
    }
    free(fusion);
}

bool fusion_takes(const OpenclBackend *cl, const Pass *pass)
{
    return cl->fusion != NULL && cl->fusion->programs[pass->kernel] != PROGRAM_COUNT &&
           pass->tasks <= MAX_TURNS * machine_groups(&cl->base.machine);
}

BaizeStatus fusion_prepare(OpenclBackend *cl, const Pass *pass, BaizeError *error)
{
    ProgramId program = cl->fusion->programs[pass->kernel];
    return opencl_prepare(cl, program, "run_passes", &cl->fused_kernels[program], error);
}

static int larger(int a, int b)
{
    return a > b ? a : b;
}

BaizeStatus fusion_add(OpenclBackend *cl, const Pass *pass, Work work, BaizeError *error)
{
    Fusion *fusion = cl->fusion;
    PassList *held = &fusion->held;
    Pass *launch = &fusion->launch;
    if (held->count == MAX_PASSES ||
        fusion->programs[pass->kernel] != fusion->programs[launch->kernel] ||
        work.frame != fusion->work.frame || work.substep != fusion->work.substep) {
        TRY(fusion_submit(cl, error));
    }
    if (held->count == 0) {
        *launch = (Pass){.kernel = pass->kernel};
        fusion->work = work;
    }
    int groups = machine_groups(&cl->base.machine);
    int tickets = pass->tasks < groups ? pass->tasks : groups;
    int first = held->passes[held->count].first_ticket;
    held->passes[held->count++] = (FusedPass){
        fusion->indices[pass->kernel], work.task, pass->tasks, work.round, first, tickets};
    held->passes[held->count] = (FusedPass){.first_ticket = first + tickets};
    launch->tasks = larger(launch->tasks, tickets);
    launch->items = larger(launch->items, pass->items);
    launch->scratch = larger(launch->scratch, TURN_WORDS + pass->scratch);
    return BAIZE_OK;
}

/* Finds the held passes on the device, or puts them there in place of the oldest list. */
static BaizeStatus upload_held(OpenclBackend *cl, cl_mem *buffer, BaizeError *error)
{
    Fusion *fusion = cl->fusion;
    size_t bytes = (size_t)(fusion->held.count + 1) * sizeof(FusedPass);
    for (const PassList *list = fusion->kept; list < fusion->kept + KEPT_LISTS; ++list) {
        if (list->buffer != NULL && memcmp(list->passes, fusion->held.passes, bytes) == 0) {
            *buffer = list->buffer;
            return BAIZE_OK;
        }
    }
    cl_int code = CL_SUCCESS;
    *buffer = opencl.clCreateBuffer(cl->context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, bytes,
                                    fusion->held.passes, &code);
    TRY(cl_check(code, "clCreateBuffer", error));
    PassList *list = &fusion->kept[fusion->oldest++ % KEPT_LISTS];
    cl_mem old = list->buffer;
    *list = fusion->held;
    list->buffer = *buffer;
    return old != NULL ? cl_check(opencl.clReleaseMemObject(old), "clReleaseMemObject", error)
                       : BAIZE_OK;
}

BaizeStatus fusion_submit(OpenclBackend *cl, BaizeError *error)
{
    Fusion *fusion = cl->fusion;
    if (fusion == NULL || fusion->held.count == 0) {
        return BAIZE_OK;
    }
    cl_mem passes = NULL;
    BaizeStatus uploaded = upload_held(cl, &passes, error);
    fusion->held.count = fusion->held.passes[0].first_ticket = 0;
    TRY(uploaded);
    const Kernel *kernel = &cl->fused_kernels[fusion->programs[fusion->launch.kernel]];
    CL_TRY(clSetKernelArg, (kernel->kernel, PASSES_ARGUMENT, sizeof(cl_mem), &passes), error);
    CL_TRY(clSetKernelArg, (kernel->kernel, TICKETS_ARGUMENT, sizeof(cl_mem), &fusion->tickets),
           error);
    fusion->work.task = fusion->parity;
    TRY(opencl_enqueue(cl, kernel, &fusion->launch, fusion->work, NULL, error));
    fusion->parity = 1 - fusion->parity;
    return BAIZE_OK;
}
