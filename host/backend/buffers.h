/* The host's view of kernels/layout.h: its records in double, and ids for what it lists. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef double Real;

#include "kernels/layout.h"

#define BUFFER_ID(name, Record, kind, life) BUFFER_##name,
typedef enum BufferId {
    BUFFERS(BUFFER_ID) BUFFER_COUNT
} BufferId;

#define KERNEL_ID(name, program) KERNEL_##name,
typedef enum KernelId {
    KERNELS(KERNEL_ID) KERNEL_COUNT
} KernelId;

#define PROGRAM_ID(name, on_lanes) PROGRAM_##name,
typedef enum ProgramId {
    PROGRAMS(PROGRAM_ID) PROGRAM_COUNT
} ProgramId;

typedef enum Life {
    FIXED,
    STATE,
    SCRATCH,
    TOPOLOGY
} Life;

typedef struct BufferInfo {
    const char *name;
    size_t record_bytes; /* on the host */
    bool holds_reals;
    Life life;
} BufferInfo;

typedef struct KernelInfo {
    const char *name;
    ProgramId program;
} KernelInfo;

extern const BufferInfo BUFFER_INFO[BUFFER_COUNT];
extern const KernelInfo KERNEL_INFO[KERNEL_COUNT];

/* The buffer that has the tasks of a kernel for cloth or its contact; BUFFER_COUNT for others. */
BufferId cloth_tasks_of(KernelId kernel);

/* The largest work-group that every GPU has. */
#define GPU_ITEMS 256

/* One launch of a kernel. */
typedef struct Pass {
    KernelId kernel;
    int first_task;
    int tasks;
    int items;   /* how many work-items a task can keep busy */
    int scratch; /* Reals of local memory for each task */
    int round;   /* of a kernel that is launched several times on the same tasks */
} Pass;

/* What the model must know of a back end to cut its tasks. None of it reaches a result. */
typedef struct Machine {
    bool gpu_shape;
    uint32_t workers; /* tasks that run at once */
    size_t real_bytes;
    size_t scratch_bytes;
} Machine;

static inline int machine_window_reals(const Machine *machine)
{
    size_t wanted = machine->gpu_shape ? GPU_WINDOW_REALS : CPU_WINDOW_REALS;
    size_t room = machine->scratch_bytes / machine->real_bytes;
    return (int)(room < wanted ? room : wanted);
}
