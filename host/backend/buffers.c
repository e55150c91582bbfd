#include "backend/buffers.h"

enum {
    WORDS,
    REALS
};

#define DESCRIBE_BUFFER(name, Record, kind, life) {#name, sizeof(Record), (kind) == REALS, life},
const BufferInfo BUFFER_INFO[BUFFER_COUNT] = {BUFFERS(DESCRIBE_BUFFER)};

#define DESCRIBE_KERNEL(name, program) {#name, PROGRAM_##program},
const KernelInfo KERNEL_INFO[KERNEL_COUNT] = {KERNELS(DESCRIBE_KERNEL)};

/* OpenCL C fixes these sizes, and a record of one kind of number has no padding. */
_Static_assert(sizeof(int) == 4 && sizeof(short) == 2 && sizeof(float) == 4, "scalar sizes");
_Static_assert(TILE_PARTICLES % MAX_LANES == 0,
               "a tile's last lanes stay clear of its spare record");
_Static_assert(3 * sizeof(float) * TILE_PLANE <= 32768, "a tile fits every GPU's local memory");

BufferId cloth_tasks_of(KernelId kernel)
{
    ProgramId program = KERNEL_INFO[kernel].program;
    if (kernel == KERNEL_mesh_springs || kernel == KERNEL_mesh_project) {
        return BUFFER_tiles;
    }
    if (kernel == KERNEL_grid_springs || kernel == KERNEL_grid_project ||
        program == PROGRAM_grid_fabric) {
        return BUFFER_windows;
    }
    return program == PROGRAM_cloth || program == PROGRAM_mesh_fabric ||
                   program == PROGRAM_filter || program == PROGRAM_tear ||
                   program == PROGRAM_contact_solve || program == PROGRAM_collision_detection
               ? BUFFER_chunks
               : BUFFER_COUNT;
}
