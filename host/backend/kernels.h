/* The host's view of kernels/kernel_table.h, and what it takes to launch a kernel. */
#pragma once

#include "backend/buffers.h"

#include "kernels/kernel_table.h"

#define KERNEL_ID(name, program, stage, tasks) KERNEL_##name,
typedef enum KernelId {
    KERNELS(KERNEL_ID) KERNEL_COUNT
} KernelId;

#define PROGRAM_ID(name, on_lanes) PROGRAM_##name,
#define FUSED_PROGRAM_ID(name) PROGRAM_##name,
typedef enum ProgramId {
    PROGRAMS(PROGRAM_ID) FUSED_PROGRAMS(FUSED_PROGRAM_ID) PROGRAM_COUNT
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
    STAGE_REFIT,
    STAGE_DETECTION,
    STAGE_IMPACT_ZONES,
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

/* One run of a kernel over some tasks. */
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
    bool shares_tickets; /* Work-groups may wait for each other: see kernels/tickets.h. */
    uint32_t workers;    /* threads, or compute units */
    size_t real_bytes;
    size_t scratch_bytes;
} Machine;

/* The work-groups that keep a GPU full, for work that a fixed number of them divide up. A compute
 * unit holds four of 128 items, at the 128 registers that the largest kernels use. */
static inline int machine_groups(const Machine *machine)
{
    return 4 * (int)machine->workers;
}

static inline int machine_window_reals(const Machine *machine)
{
    size_t wanted = machine->gpu_shape ? GPU_WINDOW_REALS : CPU_WINDOW_REALS;
    size_t capacity = machine->scratch_bytes / machine->real_bytes;
    return (int)(capacity < wanted ? capacity : wanted);
}
