#include "model/schedule/workload.h"

/* The cost of an item or a task. */
typedef struct Cost {
    double reals; /* read and written in global memory */
    double flops; /* A fused multiply-add is two. */
} Cost;

/* A window reads its halo too, and solves it. */
static Cost window_cost(const Model *model, KernelId kernel, Window window)
{
    ClothInts ints = model->cloth_ints.items[window.cloth];
    const Real *stiffness = model->cloth_reals.items[window.cloth].stiffness;
    bool projects = kernel == KERNEL_grid_project;
    int families = 0;
    for (int family = 0; family < FAMILY_COUNT; ++family) {
        families += projects ? ints.rigid >> family & 1 : stiffness[family] > 0;
    }
    int halo = projects ? PROJECT_HALO : FORCE_HALO;
    double read = window.width * window.height * BLOCK_PLACES;
    double written = (window.width * BLOCK - 2 * halo) * (window.height * BLOCK - 2 * halo);
    double flops = kernel == KERNEL_grid_fabric ? 345 : 15 + families * (projects ? 80 : 95);
    return (Cost){(10 + 3.0 / BLOCK_PLACES) * read + 3 * written, flops * read};
}

static Cost tile_cost(const Model *model, KernelId kernel, Tile tile)
{
    double springs = 0;
    for (int c = 0; c < tile.colour_count; ++c) {
        springs += model->colours.items[tile.first_colour + c].count;
    }
    double particle_reals = tile.in_order ? 13 : 26; /* Later passes look their slots up. */
    return kernel == KERNEL_mesh_project ? (Cost){particle_reals * tile.count + 2 * 2 * springs,
                                                  6 * tile.count + 2 * 38 * springs}
                                         : (Cost){(particle_reals + 3) * tile.count + 4 * springs,
                                                  18 * tile.count + 45 * springs};
}

static Cost chunk_cost(const Model *model, const Machine *machine, KernelId kernel, Chunk chunk)
{
    static const Cost costs[KERNEL_COUNT] = {[KERNEL_predict] = {7, 9},
                                             [KERNEL_collide_and_advance] = {18, 14},
                                             [KERNEL_start_mesh_fabric] = {25, 9},
                                             [KERNEL_shape_triangles] = {38, 55},
                                             [KERNEL_bend_triangles] = {58, 320},
                                             [KERNEL_triangle_forces] = {84, 400},
                                             [KERNEL_gather_forces] = {50, 30},
                                             [KERNEL_linearize_grid] = {50, 150},
                                             [KERNEL_linearize_mesh] = {95, 250},
                                             [KERNEL_filter_grid] = {29, 160},
                                             [KERNEL_filter_mesh] = {75, 145}};
    bool has_spans = kernel == KERNEL_linearize_grid || kernel == KERNEL_filter_grid;
    double count = chunk.count * (has_spans ? SPAN_REALS(1) : 1);
    if (has_spans && !machine->gpu_shape) {
        /* A band is some rows, and they stay in the cache through all the rounds. */
        Cost first = costs[KERNEL_linearize_grid];
        int spans = ROW_SPANS(model->cloth_ints.items[chunk.cloth].columns);
        count *= spans;
        int rounds = model->cloth_plans.items[chunk.cloth].filter_rounds;
        return (Cost){first.reals * count, (first.flops + costs[kernel].flops * rounds) * count};
    }
    return (Cost){costs[kernel].reals * count, costs[kernel].flops * count};
}

void workload_count(Model *model, const Machine *machine)
{
    for (size_t p = 0; p < model->passes.count; ++p) {
        Pass pass = model->passes.items[p];
        TaskKind tasks = KERNEL_INFO[pass.kernel].tasks;
        for (int t = pass.first_task; tasks != TASKS_OTHER && t < pass.first_task + pass.tasks;
             ++t) {
            Cost cost = tasks == TASKS_WINDOWS
                            ? window_cost(model, pass.kernel, model->windows.items[t])
                        : tasks == TASKS_TILES
                            ? tile_cost(model, pass.kernel, model->tiles.items[t])
                            : chunk_cost(model, machine, pass.kernel, model->chunks.items[t]);
            model->substep_bytes += cost.reals * (double)machine->real_bytes;
            model->substep_flops += cost.flops;
        }
    }
}
