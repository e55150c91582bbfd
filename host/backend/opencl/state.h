/* The internal state of the `opencl` back end. */
#pragma once

#include "backend/backend.h"
#include "backend/opencl/devices.h"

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
    cl_kernel kernels[KERNEL_COUNT];
    size_t max_items[KERNEL_COUNT];
} OpenclBackend;

typedef struct ProgramInfo {
    const char *source;
    const BufferId *buffers; /* those that its source uses, ended by BUFFER_COUNT */
    bool on_lanes;
} ProgramInfo;

extern const ProgramInfo PROGRAM_INFO[PROGRAM_COUNT];

enum {
    WORK_ARGUMENT,
    SCRATCH_ARGUMENT,
    FIRST_BUFFER_ARGUMENT
};

/* Sets a kernel's buffer argument. Does nothing if its program does not use that buffer. */
BaizeStatus opencl_bind(OpenclBackend *cl, KernelId kernel, BufferId buffer, const cl_mem *memory,
                        BaizeError *error);
