/* The internal state of the `opencl` back end. */
#pragma once

#include "backend/backend.h"
#include "backend/opencl/devices.h"

/* A kernel object, made on first use. */
typedef struct Kernel {
    cl_kernel kernel;
    ProgramId program;
    size_t max_items;
} Kernel;

typedef struct Fusion Fusion;

typedef struct OpenclBackend {
    Backend base;
    BaizeDeviceList *list;
    const Device *device;
    int lanes;
    char *cache_folder;
    cl_context context;
    cl_command_queue queue;
    cl_mem buffers[BUFFER_COUNT];
    cl_mem backups[BUFFER_COUNT];
    cl_program programs[PROGRAM_COUNT];
    Kernel kernels[KERNEL_COUNT];
    Kernel fused_kernels[PROGRAM_COUNT];
    const char *fence; /* the macro that kernels/tickets.h needs; NULL if the device has none */
    Fusion *fusion;    /* NULL if each pass is a launch */
} OpenclBackend;

typedef struct ProgramInfo {
    const char *source;
    const BufferId *buffers; /* those that its source uses, ended by BUFFER_COUNT */
    const KernelId *kernels; /* those in its source, ended by KERNEL_COUNT */
    bool on_lanes;
    bool is_fused;
} ProgramInfo;

extern const ProgramInfo PROGRAM_INFO[PROGRAM_COUNT];

/* The buffers follow these. Only a fused kernel has the last two. */
enum {
    WORK_ARGUMENT,
    SCRATCH_ARGUMENT,
    PASSES_ARGUMENT,
    TICKETS_ARGUMENT
};

/* Creates a kernel with its buffers, and compiles its program, unless that has been done. */
BaizeStatus opencl_prepare(OpenclBackend *cl, ProgramId program, const char *name, Kernel *kernel,
                           BaizeError *error);

/* Sets a kernel's buffer argument. Does nothing if its program does not use that buffer. */
BaizeStatus opencl_bind(const Kernel *kernel, BufferId buffer, const cl_mem *memory,
                        BaizeError *error);

/* Gives a buffer that has been replaced to all kernels. */
BaizeStatus opencl_rebind(OpenclBackend *cl, BufferId buffer, BaizeError *error);

/* Queues a launch with a work-group for each of the pass's tasks. `event` may be NULL. */
BaizeStatus opencl_enqueue(OpenclBackend *cl, const Kernel *kernel, const Pass *pass, Work work,
                           cl_event *event, BaizeError *error);
