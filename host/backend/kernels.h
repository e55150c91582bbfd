/* The host's view of kernels/kernel_table.h, and what it takes to launch a kernel. */
#pragma once

#include "backend/buffers.h"

#include "kernels/kernel_table.h"

#define KERNEL_ID(name, program, stage, tasks) KERNEL_##name,
typedef enum KernelId {
    KERNELS(KERNEL_ID) KERNEL_COUNT
} KernelId;

#define PROGRAM_ID(name, on_lanes) PROGRAM_##name,
typedef enum ProgramId {
    PROGRAMS(PROGRAM_ID) PROGRAM_COUNT
} ProgramId;

/* The parts of a substep, in order. One with several rounds launches its kernels in turn. */
typedef enum KernelStage {
    STAGE_FRAME_START, /* only in a frame's first substep */
    STAGE_SHOTS,       /* not in a preroll */
    STAGE_FORCES,
    STAGE_GRID_FILTER, /* as many rounds of the Chebyshev filter as any scene now has */
    STAGE_MESH_FILTER,
    STAGE_CONSTRAINTS,
    STAGE_CONTACT,
    STAGE_CONTACT_ROUNDS, /* as many as any scene now has */
    STAGE_BALL_CONTACT,
    STAGE_BALLS, /* not in a preroll */
    STAGE_ADVANCE,
    STAGE_TEARING,
    STAGE_DETECTION,
    STAGE_ON_DEMAND /* no part of a substep: whatever needs such a kernel launches it */
} KernelStage;

/* What a kernel's tasks are, and so which of them sleeping cloth lets the host leave out. */
typedef enum TaskKind {
    TASKS_OTHER,   /* None is left out. */
    TASKS_WINDOWS, /* of a grid */
    TASKS_TILES,   /* of a mesh */
    TASKS_SLOTS,   /* chunks of a cloth, each left out if its own slots sleep */
    TASKS_CLOTH,   /* the same, but only if the whole cloth sleeps */
    TASKS_SCENE,   /* the same, but only if the whole scene sleeps */
    TASKS_PATCHES, /* chunks of a scene's patches, left out if the scene sleeps */
    TASKS_CONTACTS /* chunks of all scenes' contacts, left out if all those sleep */
} TaskKind;

typedef struct KernelInfo {
    const char *name;
    ProgramId program;
    KernelStage stage;
    TaskKind tasks;
} KernelInfo;

extern const KernelInfo KERNEL_INFO[KERNEL_COUNT];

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
    size_t capacity = machine->scratch_bytes / machine->real_bytes;
    return (int)(capacity < wanted ? capacity : wanted);
}
