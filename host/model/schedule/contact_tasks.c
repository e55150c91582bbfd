#include "model/schedule/contact_tasks.h"

#include "model/schedule/passes.h"

#define CPU_PATCHES 16 /* that a task searches for */
#define FEW_PATCHES 4  /* likewise, if the workers would have too few tasks to share out a fold */
#define CPU_LEAVES 256 /* that it refits */
#define TREE_NODES 64  /* that it refits the parents of */

/* Adds tasks for runs of up to `size` patches of cloth. */
static BaizeStatus add_patch_runs(Model *model, Pass pass, int size, BaizeError *error)
{
    for (int s = 0; s < (int)model->bvhs.count; ++s) {
        Bvh bvh = model->bvhs.items[s];
        TRY(add_runs(model, s, bvh.first_patch, bvh.cloth_patches, size, error));
    }
    return end_pass(model, pass, error);
}

static BaizeStatus add_parts(Model *model, int scene, int parts, BaizeError *error)
{
    for (int part = 0; part < parts; ++part) {
        TRY(ARRAY_PUSH(model->chunks, ((Chunk){scene, part, parts}), error));
    }
    return BAIZE_OK;
}

/* Shares about `total` tasks among the scenes, by their patches. Each with patches has at least
 * one. */
static BaizeStatus add_scene_parts(Model *model, Pass pass, int total, BaizeError *error)
{
    for (int s = 0; s < (int)model->bvhs.count; ++s) {
        Bvh bvh = model->bvhs.items[s];
        double parts = fmax(1, floor((double)total * bvh.patch_count / (double)model->patch_count));
        TRY(add_parts(model, s, (int)fmin(parts, bvh.patch_count), error));
    }
    return end_pass(model, pass, error);
}

/* Adds a pass over the pairs or the contacts of all scenes, in the GPU shape. */
static BaizeStatus add_world_parts(Model *model, const Machine *machine, KernelId kernel, int round,
                                   BaizeError *error)
{
    Pass pass = begin_pass(model, kernel, GROUP_ITEMS, 0, round);
    TRY(add_parts(model, 0, (int)fmin(machine_groups(machine), (double)model->patch_count), error));
    return end_pass(model, pass, error);
}

/* A task's patches are all of one surface, so that a static one can be skipped. */
static BaizeStatus add_leaf_pass(Model *model, const Machine *machine, BaizeError *error)
{
    bool gpu = machine->gpu_shape;
    const Patch *patches = model->patches.items;
    int count = (int)model->patch_count;
    int size =
        gpu ? GROUP_ITEMS / LEAF_ITEMS : even_size(machine, count, CPU_LEAVES / 8, CPU_LEAVES);
    Pass pass = begin_pass(model, KERNEL_fit_patches, GROUP_ITEMS,
                           gpu ? GPU_ITEMS * LEAF_BOUNDS_WORDS : 0, 0);
    for (int first = 0, end = 0; first < count; first = end) {
        while (end < count && patches[end].cloth == patches[first].cloth) {
            ++end;
        }
        TRY(add_runs(model, patches[first].scene, first, end - first, size, error));
    }
    return end_pass(model, pass, error);
}

/* The first level of a BVH that is left to one task, with all those above it. */
static int top_level(const Machine *machine, const Bvh *bvh)
{
    int level = 1;
    while (machine->gpu_shape && level < bvh->levels &&
           bvh->first_nodes[level] - bvh->first_nodes[level - 1] > 4 * TREE_NODES) {
        ++level;
    }
    return level;
}

static BaizeStatus add_tree_passes(Model *model, const Machine *machine, BaizeError *error)
{
    for (int level = 1; level < MAX_LEVELS; ++level) {
        Pass pass = begin_pass(model, KERNEL_fit_tree, GROUP_ITEMS, 0, level);
        for (int s = 0; s < (int)model->bvhs.count; ++s) {
            const Bvh *bvh = &model->bvhs.items[s];
            int top = bvh->patch_count > 0 ? top_level(machine, bvh) : 0;
            int nodes = bvh->first_nodes[level] - bvh->first_nodes[level - 1];
            TRY(level == top ? ARRAY_PUSH(model->chunks, ((Chunk){s, 0, 0}), error)
                             : add_runs(model, s, 0, level < top ? nodes : 0, TREE_NODES, error));
        }
        TRY(end_pass(model, pass, error));
    }
    return BAIZE_OK;
}

static BaizeStatus add_gpu_search(Model *model, const Machine *machine, BaizeError *error)
{
    int groups = machine_groups(machine);
    int queries = 0;
    for (size_t s = 0; s < model->bvhs.count; ++s) {
        queries += model->bvhs.items[s].cloth_patches;
    }
    int each = queries / groups + 1;
    TRY(add_patch_runs(model,
                       begin_pass(model, KERNEL_find_pairs, GROUP_ITEMS, BROAD_PHASE_WORDS, 0),
                       each < QUERY_PATCHES ? each : QUERY_PATCHES, error));
    for (int round = 0; round < 2; ++round) {
        TRY(add_scene_parts(
            model, begin_pass(model, KERNEL_list_pairs, GROUP_ITEMS, MID_PHASE_WORDS, round),
            groups, error));
    }
    TRY(add_patch_runs(model, begin_pass(model, KERNEL_grow_lists, GROUP_ITEMS, 0, 0), GROUP_ITEMS,
                       error));
    return add_world_parts(model, machine, KERNEL_ccd_lists, 1, error);
}

static BaizeStatus add_detection_passes(Model *model, const Machine *machine, BaizeError *error)
{
    bool gpu = machine->gpu_shape;
    bool has_few =
        machine->workers > 1 && model->patch_count < (size_t)machine->workers * 4 * CPU_PATCHES;
    TRY(add_leaf_pass(model, machine, error));
    TRY(add_tree_passes(model, machine, error));
    TRY(gpu ? add_gpu_search(model, machine, error)
            : add_patch_runs(model, begin_pass(model, KERNEL_find_pairs, 1, 0, 0),
                             has_few ? FEW_PATCHES : CPU_PATCHES, error));
    /* Zones have many phases with little work, so they take only half the groups. */
    Pass zones = begin_pass(model, KERNEL_move_impact_zones, GROUP_ITEMS,
                            ZONE_TICKET_WORDS + (gpu ? MID_PHASE_WORDS : 0), 0);
    return add_scene_parts(model, zones, machine->shares_tickets ? machine_groups(machine) / 2 : 1,
                           error);
}

/* The CPU shape has a task for each copy of the impulse sums. Those of solve_contacts are given
 * their patches at the start of each frame. */
static BaizeStatus add_solve_pass(Model *model, const Machine *machine, KernelId kernel, int round,
                                  BaizeError *error)
{
    if (machine->gpu_shape) {
        return add_world_parts(model, machine, kernel, round, error);
    }
    Pass pass = begin_pass(model, kernel, 1, 0, round);
    for (int copy = 0; copy < model->impulse_sum_copies; ++copy) {
        TRY(ARRAY_PUSH(model->chunks, ((Chunk){copy, 0, 0}), error));
    }
    return end_pass(model, pass, error);
}

BaizeStatus contact_tasks_add(Model *model, const Machine *machine, BaizeError *error)
{
    TRY(add_solve_pass(model, machine, KERNEL_solve_contacts, 0, error));
    Pass add = {0};
    TRY(add_chunks(model, machine, PATCHED_SLOTS, &add, error));
    for (add.kernel = KERNEL_add_relaxations; add.round < MAX_EXTRA_ITERATIONS; ++add.round) {
        TRY(add_solve_pass(model, machine, KERNEL_relax_contacts, add.round, error));
        TRY(add_pass(model, add, error));
    }
    return add_detection_passes(model, machine, error);
}
