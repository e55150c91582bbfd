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

/* The stages of a substep, in order. A stage with rounds runs all of its kernels in each. */
typedef enum KernelStage {
    STAGE_FRAME_START, /* only in a frame's first substep */
    STAGE_SHOTS,       /* not in a preroll */
    STAGE_FORCES,
    STAGE_GRID_FILTER, /* Chebyshev filter: as many rounds as any scene now needs */
    STAGE_MESH_FILTER,
    STAGE_CONSTRAINTS,
    STAGE_CONTACT,
    STAGE_CONTACT_ROUNDS, /* extra contact iterations: as many as any scene now needs */
    STAGE_BALL_CONTACT,
    STAGE_BALLS, /* not in a preroll */
    STAGE_ADVANCE,
    STAGE_TEARING,
    STAGE_DETECTION,
    STAGE_ON_DEMAND /* not in a substep: launched by the system that needs it */
} KernelStage;

/* What a kernel's tasks cover, which decides when sleeping lets the host skip them. */
typedef enum TaskKind {
    TASKS_OTHER,   /* never skipped */
    TASKS_WINDOWS, /* of a grid */
    TASKS_TILES,   /* of a mesh */
    TASKS_SLOTS,   /* chunks of a cloth, each skipped if its own slots sleep */
    TASKS_CLOTH,   /* the same, but only if the whole cloth sleeps */
    TASKS_SCENE,   /* the same, but only if the whole scene sleeps */
    TASKS_PATCHES, /* chunks of a scene's patches, skipped if the scene sleeps */
    TASKS_CONTACTS /* chunks of all scenes' contacts, skipped if every scene sleeps */
} TaskKind;

typedef struct KernelInfo {
    const char *name;
    ProgramId program;
    KernelStage stage;
    TaskKind tasks;
} KernelInfo;

extern const KernelInfo KERNEL_INFO[KERNEL_COUNT];

/* The largest work-group size that every GPU supports. */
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

/* What the model needs of a back end to divide work into tasks. None of it affects results. */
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
