/* Tiling of a grid: a window of it in local memory, and the graph colouring of its springs.
 *
 * Springs go in six stages. A stage covers the grid with quads that share no particle, and a quad's
 * springs are done in registers:
 *
 *     0 --- 1     diagonals (shear), if the quad is one cell: 0-3, 1-2
 *     | \ / |     then sides, if the stage has them: 0-1, 2-3, 0-2, 1-3
 *     | / \ |
 *     2 --- 3     Sides are structural springs in a cell, bend springs in a quad two cells wide.
 *
 * The order is the whole grid's, whatever the windows. A window repeats its neighbours' work on a
 * rim, the halo, and throws that away. A quad that the window's edge cuts spoils its particles; in
 * this order, what is spoiled creeps in by 0, 2, 3, 3, 4, 4 columns and 0, 2, 2, 3, 3, 4 rows.
 *
 * Blocks are numbered row by row, and lanes run over that number. A quad at the end of a row thus
 * wraps to the start of the next: wrong, but only among particles that are spoiled anyway. */
#pragma once

#include "kernels/cloth/predict.h"
#include "kernels/colliders/force_sums.h"

/* The host defines this for a device with less local memory. As a constant, it lets the compiler
 * fold a quad's addresses. */
#ifndef WINDOW_REALS
#define WINDOW_REALS (GPU_SHAPE ? GPU_WINDOW_REALS : CPU_WINDOW_REALS)
#endif

#define NO_SIDES (-1)

/* The arrangement of a quad's four particles. ROW and COLUMN are lines, used by fabrics. */
enum {
    CELL,
    WIDE_CELL,
    ROW,
    COLUMN
};

typedef struct Stage {
    int x, y; /* corner 0 of the first of the four quads that start in a block */
    int form;
    int sides; /* the spring family of the sides */
} Stage;

/* Structural springs go last, since the last solved end up least stretched. */
#define STAGE_COUNT 6
CONSTANT Stage STAGES[STAGE_COUNT] = {
    {0, 0, WIDE_CELL, BEND},  {2, 2, WIDE_CELL, BEND}, {1, 0, CELL, NO_SIDES},
    {1, 1, CELL, STRUCTURAL}, {0, 1, CELL, NO_SIDES},  {0, 0, CELL, STRUCTURAL},
};

/* What is constant over a window. */
typedef struct WindowInfo {
    Prediction prediction;
    Window window;
    ClothInts cloth;
    ClothReals material;
    Fabric fabric;
    int is_idle;
    int measures_forces;
} WindowInfo;

#if GPU_SHAPE
#define INFO_SPACE LOCAL
MUST_FIT(WindowInfo, WINDOW_INFO_REALS);
#else
#define INFO_SPACE
#endif

/* Fills it in place: Intel's compiler keeps a struct that is only passed on in scratch memory. */
INLINE void load_window_info(const Buffers *buffers, Work work, INFO_SPACE WindowInfo *info)
{
    int cloth = buffers->windows[work.task].cloth;
    int scene = buffers->cloth_ints[cloth].scene;
    info->prediction = prediction_of(buffers, work, cloth);
    info->window = buffers->windows[work.task];
    info->cloth = buffers->cloth_ints[cloth];
    info->material = buffers->cloth_reals[cloth];
    info->fabric = buffers->fabrics[cloth];
    info->is_idle = is_idle(buffers, work, scene);
    info->measures_forces = measures_forces(buffers, scene);
    Real ticks = buffers->scene_reals[scene].ticks;
    UNROLL
    for (int family = 0; family < FAMILY_COUNT; ++family) {
        info->material.stiffness[family] *= ticks * ticks;
        info->material.damping[family] *= ticks;
    }
}

/* In the GPU shape, one work-item loads it for the group. */
INLINE WindowInfo shared_window_info(const Buffers *buffers, Work work,
                                     __attribute__((unused)) LOCAL Real *scratch)
{
#if GPU_SHAPE
    if (ITEM == 0) {
        load_window_info(buffers, work, (LOCAL WindowInfo *)scratch);
    }
    BARRIER();
    return *(LOCAL const WindowInfo *)scratch;
#else
    WindowInfo info;
    load_window_info(buffers, work, &info);
    return info;
#endif
}

/* Local memory holds the WindowInfo, each block's origin, then each particle's offset from its
 * block's origin. The offset is small, so one vector holds a position's full precision. */
typedef struct WindowView {
    WindowInfo info;
    int stride; /* between planes */
    int field;  /* from a particle's x to its y, or to its next number */
    LOCAL Real *origins;
    LOCAL Real *offsets;
    LOCAL Real *extra; /* the rest of local memory, for the kernel to use */
} WindowView;

INLINE WindowView view_of(const Buffers *buffers, Work work, LOCAL Real *scratch, int planes)
{
    WindowView view;
    view.info = shared_window_info(buffers, work, scratch);
    view.stride = WINDOW_STRIDE(GPU_SHAPE, WINDOW_REALS, planes);
    view.field = BLOCK_PLACES * view.stride;
    view.origins = scratch + WINDOW_INFO_REALS;
    view.offsets = view.origins + 3 * view.stride;
    view.extra = view.offsets + 3 * view.field;
    return view;
}

/* Up to LANES particles with the same place in neighbouring blocks. */
typedef struct Run {
    int x, y;  /* the first one's block, in the window */
    int block; /* its number */
    int local_index;
    int slot;
    int count; /* none if 0 or less */
} Run;

/* The run that starts in block (x, y), without the particles within `halo` of the window's edge. If
 * that block's own particle is one of those, the run starts in the next block. */
INLINE Run run_at(const WindowView *view, int x, int y, int place, int halo)
{
    Window window = view->info.window;
    Run run;
    run.y = y;
    run.x = x + (place % BLOCK < halo);
    run.count = window.width - (place % BLOCK >= BLOCK - halo) - run.x;
    int row = y * BLOCK + place / BLOCK;
    if (row < halo || row >= window.height * BLOCK - halo) {
        run.count = 0;
    }
    run.block = y * window.width + run.x;
    run.local_index = place * view->stride + run.block;
    run.slot = view->info.cloth.first_slot + GRID_SLOT(GRID_BLOCKS(view->info.cloth.columns),
                                                       window.x + run.x, window.y + y, place);
    return run;
}

/* Loops over the runs that hold the first `places` places of every block, less a halo. The order
 * gives a GPU's adjacent items adjacent banks, and a CPU sequential reads. */
// NOLINTBEGIN(bugprone-macro-parentheses): declares run
#if GPU_SHAPE
#define FOR_RUNS(run, view, places, halo)                                                          \
    for (int i = ITEM; i < (view)->stride * (places); i += ITEMS)                                  \
        for (Run run =                                                                             \
                 run_at(view, i % (view)->stride % (view)->info.window.width,                      \
                        i % (view)->stride / (view)->info.window.width, i / (view)->stride, halo); \
             run.count > 0; run.count = 0)
#else
#define FOR_RUNS(run, view, places, halo)                                                          \
    for (int y = 0; y < (view)->info.window.height; ++y)                                           \
        for (int place = 0; place < (places); ++place)                                             \
            for (Run run = run_at(view, 0, y, place, halo); run.count > 0; run.count -= LANES,     \
                     run.x += LANES, run.block += LANES, run.local_index += LANES,                 \
                     run.slot += LANES)
#endif
// NOLINTEND(bugprone-macro-parentheses)

INLINE void load_origins(const Buffers *buffers, Work work, const WindowView *view)
{
    FOR_RUNS (run, view, 1, 0) {
        store3_local(view->origins + run.block, view->stride,
                     load3(buffers->position + run.slot, work.stride));
    }
}

INLINE Vec3 load_offset(const Buffers *buffers, Work work, const WindowView *view, Run run)
{
    Point p = load_point(buffers, work, run.slot);
    return add(sub(p.high, load3_local(view->origins + run.block, view->stride)), p.low);
}

typedef struct Quad {
    int x[4]; /* each corner's column and row, counted from corner 0's block */
    int y[4];
    int block[4];
    int index[4]; /* in a field of local memory */
    Vec3 offset[4];
} Quad;

/* Corner k's column and row, from its block's first particle. `which` picks one of the four quads
 * that start in a block. */
INLINE int corner_x(Stage stage, int which, int k)
{
    int in_cell = stage.form == CELL ? (which & 1) * 2 + (k & 1) : (which & 1) + (k & 1) * 2;
    return stage.x + (stage.form == ROW ? k : stage.form == COLUMN ? which : in_cell);
}

INLINE int corner_y(Stage stage, int which, int k)
{
    int in_cell = stage.form == CELL ? (which & 2) + (k >> 1) : (which >> 1) + (k & 2);
    return stage.y + (stage.form == ROW ? which : stage.form == COLUMN ? k : in_cell);
}

/* The number of blocks whose quad ends inside the window. */
INLINE int quad_blocks(const WindowView *view, Stage stage, int which)
{
    int down = corner_y(stage, which, 3) / BLOCK;
    int across = corner_x(stage, which, 3) / BLOCK;
    return (view->info.window.height - down) * view->info.window.width - across;
}

INLINE Quad quad_at(const WindowView *view, Stage stage, int which, int block)
{
    Quad quad;
    UNROLL
    for (int k = 0; k < 4; ++k) {
        int x = corner_x(stage, which, k);
        int y = corner_y(stage, which, k);
        quad.x[k] = x;
        quad.y[k] = y;
        quad.block[k] = block + y / BLOCK * view->info.window.width + x / BLOCK;
        quad.index[k] = (y % BLOCK * BLOCK + x % BLOCK) * view->stride + quad.block[k];
        quad.offset[k] = load3_local(view->offsets + quad.index[k], view->field);
    }
    return quad;
}

INLINE Vec3 quad_corner(const WindowView *view, const Quad *quad, int k)
{
    return add(load3_local(view->origins + quad->block[k], view->stride), quad->offset[k]);
}

/* From corner a to corner b. */
INLINE Vec3 quad_span(const WindowView *view, const Quad *quad, int a, int b)
{
    Vec3 span = sub(quad->offset[b], quad->offset[a]);
    if (quad->x[a] / BLOCK == quad->x[b] / BLOCK && quad->y[a] / BLOCK == quad->y[b] / BLOCK) {
        return span;
    }
    int stride = view->stride;
    return add(span, sub(load3_local(view->origins + quad->block[b], stride),
                         load3_local(view->origins + quad->block[a], stride)));
}

/* Runs `visit`, a statement that uses `which` and `block`, for every quad of a stage. */
#if GPU_SHAPE
#define FOR_QUADS(view, stage, visit)                                                              \
    for (int i = ITEM; i < 4 * (view)->stride; i += ITEMS) {                                       \
        int which = i / (view)->stride;                                                            \
        int block = i % (view)->stride;                                                            \
        if (block < quad_blocks(view, stage, which)) {                                             \
            visit;                                                                                 \
        }                                                                                          \
    }
#else
#define FOR_QUADS(view, stage, visit)                                                              \
    UNROLL_FOR_SIMD                                                                                \
    for (int which = 0; which < 4; ++which) {                                                      \
        FOR_LANES (block, quad_blocks(view, stage, which)) {                                       \
            visit;                                                                                 \
        }                                                                                          \
    }
#endif
