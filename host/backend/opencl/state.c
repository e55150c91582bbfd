#include "backend/opencl/state.h"

/* Made by cmake/embed.cmake. */
#define DECLARE_SOURCE(name, on_lanes)                                                             \
    extern const char baize_source_##name[];                                                       \
    extern const BufferId baize_buffers_##name[];
PROGRAMS(DECLARE_SOURCE)

#define DESCRIBE_PROGRAM(name, on_lanes) {baize_source_##name, baize_buffers_##name, on_lanes},
const ProgramInfo PROGRAM_INFO[PROGRAM_COUNT] = {PROGRAMS(DESCRIBE_PROGRAM)};

BaizeStatus opencl_bind(OpenclBackend *cl, KernelId kernel, BufferId buffer, const cl_mem *memory,
                        BaizeError *error)
{
    const BufferId *buffers = PROGRAM_INFO[KERNEL_INFO[kernel].program].buffers;
    for (cl_uint i = 0; buffers[i] != BUFFER_COUNT; ++i) {
        if (buffers[i] == buffer) {
            CL_TRY(clSetKernelArg,
                   (cl->kernels[kernel], FIRST_BUFFER_ARGUMENT + i, sizeof(cl_mem), memory), error);
        }
    }
    return BAIZE_OK;
}
