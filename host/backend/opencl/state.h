/* The inside of the `opencl` back end. */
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
    cl_mem spares[BUFFER_COUNT];
    cl_program programs[PROGRAM_COUNT];
    cl_kernel kernels[KERNEL_COUNT];
    size_t max_items[KERNEL_COUNT];
} OpenclBackend;

/* opencl.c. It does nothing if the kernel's program does not use that buffer. */
BaizeStatus opencl_bind(OpenclBackend *cl, KernelId kernel, BufferId buffer, const cl_mem *memory,
                        BaizeError *error);

/* sharing.c */
/* Makes the context: one that shares with def's OpenGL context, or else sets no_gl_reason. */
BaizeStatus sharing_create_context(OpenclBackend *cl, const BaizeWorldDef *def, BaizeError *error);
BaizeStatus sharing_target_create(Backend *backend, const BaizeDisplayDef *def, size_t bytes,
                                  Target **target, BaizeError *error);
BaizeStatus sharing_target_fill(Backend *backend, Target *target, const Pass *pass, Work work,
                                BaizeError *error);
void sharing_target_destroy(Target *target);
