/* A window of a grid in local memory, and the order in which a grid's springs are visited.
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
 * joins the start of the next: nonsense, but only among particles that are spoiled anyway. */
#ifndef BAIZE_KERNELS_WINDOW_H
#define BAIZE_KERNELS_WINDOW_H

#include "buffers.h"

#define NO_SIDES (-1)

/* How a quad's four particles lie. A fabric also takes them in a line, numbered along it. */
enum {
    CELL,
    WIDE_CELL,
    ROW,
    COLUMN
};

typedef struct Stage {
    int x, y; /* corner 0 of the first of the four quads that start in a block */
    int form;
    int sides; /* their family */
} Stage;

/* Structural springs go last, since the last solved are the least stretched. */
#define STAGE_COUNT 6
CONSTANT Stage STAGES[STAGE_COUNT] = {
    {0, 0, WIDE_CELL, BEND},  {2, 2, WIDE_CELL, BEND}, {1, 0, CELL, NO_SIDES},
    {1, 1, CELL, STRUCTURAL}, {0, 1, CELL, NO_SIDES},  {0, 0, CELL, STRUCTURAL},
};

/* Local memory starts with each block's origin, then each particle's offset from its block's
 * origin. The offset is small, so it holds all of a position's precision in one vector. */
typedef struct View {
    Window window;
    ClothInts cloth;
    int field; /* from a particle's x to its y, or to its next number */
    LOCAL Real *origins;
    LOCAL Real *offsets;
    LOCAL Real *rest; /* the kernel's own */
} View;

INLINE View view_of(const Buffers *buffers, Work work, LOCAL Real *scratch)
{
    View view;
    view.window = buffers->windows[work.task];
    view.cloth = buffers->cloth_ints[view.window.cloth];
    view.field = BLOCK_PLACES * view.window.stride;
    view.origins = scratch;
    view.offsets = view.origins + 3 * view.window.stride;
    view.rest = view.offsets + 3 * view.field;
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

INLINE int runs_per_row(const View *view)
{
    return (view->window.width + LANES - 1) / LANES;
}

/* How many runs hold the first `places` places of every block. */
INLINE int run_count(const View *view, int places)
{
    return runs_per_row(view) * view->window.height * places;
}

/* Run i of those, without the particles within `halo` of the window's edge. */
INLINE Run run_at(const View *view, int i, int places, int halo)
{
    Window window = view->window;
    int row = i / runs_per_row(view);
    /* A GPU wants neighbouring items in neighbouring banks; a CPU reads global memory in order. */
    int place = GPU_SHAPE ? row / window.height : row % places;
    Run run;
    run.y = GPU_SHAPE ? row % window.height : row / places;
    run.x = i % runs_per_row(view) * LANES + (place % BLOCK < halo);
    run.count = window.width - (place % BLOCK >= BLOCK - halo) - run.x;
    int y = run.y * BLOCK + place / BLOCK;
    if (y < halo || y >= window.height * BLOCK - halo) {
        run.count = 0;
    }
    run.block = run.y * window.width + run.x;
    run.local_index = place * window.stride + run.block;
    run.slot = view->cloth.first_slot + GRID_SLOT(GRID_BLOCKS(view->cloth.columns),
                                                  window.x + run.x, window.y + run.y, place);
    return run;
}

INLINE void load_origins(const Buffers *buffers, Work work, const View *view)
{
    for (int i = ITEM; i < run_count(view, 1); i += ITEMS) {
        Run run = run_at(view, i, 1, 0);
        store3_local(view->origins + run.block, view->window.stride,
                     load3(buffers->position + run.slot, work.stride));
    }
}

INLINE Vec3 load_offset(const Buffers *buffers, Work work, const View *view, Run run)
{
    Point p = load_point(buffers, work, run.slot);
    return add(sub(p.high, load3_local(view->origins + run.block, view->window.stride)), p.low);
}

typedef struct Quad {
    int x[4]; /* each corner's column and row, counted from corner 0's block */
    int y[4];
    int block[4];
    int index[4]; /* in a field of local memory */
    Vec3 offset[4];
} Quad;

/* Where corner k is, from its block's first particle. Quads are numbered by which of a block's four
 * they are, then by block. */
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

/* The blocks whose quad ends inside the window. */
INLINE int quad_blocks(const View *view, Stage stage, int which)
{
    int down = corner_y(stage, which, 3) / BLOCK;
    int across = corner_x(stage, which, 3) / BLOCK;
    return (view->window.height - down) * view->window.width - across;
}

INLINE Quad quad_at(const View *view, Stage stage, int which, int block)
{
    Quad quad;
    UNROLL
    for (int k = 0; k < 4; ++k) {
        int x = corner_x(stage, which, k);
        int y = corner_y(stage, which, k);
        quad.x[k] = x;
        quad.y[k] = y;
        quad.block[k] = block + y / BLOCK * view->window.width + x / BLOCK;
        quad.index[k] = (y % BLOCK * BLOCK + x % BLOCK) * view->window.stride + quad.block[k];
        quad.offset[k] = load3_local(view->offsets + quad.index[k], view->field);
    }
    return quad;
}

INLINE Vec3 quad_corner(const View *view, const Quad *quad, int k)
{
    return add(load3_local(view->origins + quad->block[k], view->window.stride), quad->offset[k]);
}

/* From corner a to corner b. */
INLINE Vec3 quad_span(const View *view, const Quad *quad, int a, int b)
{
    Vec3 span = sub(quad->offset[b], quad->offset[a]);
    if (quad->x[a] / BLOCK == quad->x[b] / BLOCK && quad->y[a] / BLOCK == quad->y[b] / BLOCK) {
        return span;
    }
    int stride = view->window.stride;
    return add(span, sub(load3_local(view->origins + quad->block[b], stride),
                         load3_local(view->origins + quad->block[a], stride)));
}

/* Unrolling stages turns a quad's offsets into constants. It is slow to compile, so it is kept for
 * the builds that most people run on a CPU. */
#ifdef SIMD
#define UNROLL_FOR_SIMD UNROLL
#else
#define UNROLL_FOR_SIMD
#endif

/* Runs `visit`, a statement that uses `which` and `block`, for every quad of a stage. */
#if GPU_SHAPE
#define FOR_QUADS(view, stage, visit)                                                              \
    for (int i = ITEM; i < 4 * (view)->window.stride; i += ITEMS) {                                \
        int which = i / (view)->window.stride;                                                     \
        int block = i % (view)->window.stride;                                                     \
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

#endif
