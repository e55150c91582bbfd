#include "model/schedule/tasks.h"

#include "model/schedule/windows.h"

#define BALL_ITEMS 32 /* Balls diverge, so small work-groups finish sooner. */
#define CPU_TABLES 8
#define CPU_BALLS 256
#define CPU_CHUNK 2048
#define CPU_PATCHES 16
#define PATCH_ITEMS 32 /* work-items for one patch's edges or contact pairs */
#define GPU_PATCHES 4
#define GPU_GROUPS 8 /* for each compute unit */
#define GPU_TURNS 8

static BaizeStatus add_pass(Model *model, Pass pass, BaizeError *error)
{
    return pass.tasks > 0 ? ARRAY_PUSH(model->passes, pass, error) : BAIZE_OK;
}

/* Adds a pass with no local memory, whose work-groups have `items` work-items. */
static BaizeStatus add_tasks(Model *model, KernelId kernel, int first, int tasks, int items,
                             BaizeError *error)
{
    return add_pass(model, (Pass){kernel, first, tasks, items, 0, 0}, error);
}

/* Splits a range into chunks of at most `size`. `scene` goes in Chunk.cloth. */
static BaizeStatus add_runs(Model *model, int scene, int first, int count, int size,
                            BaizeError *error)
{
    for (int done = 0; done < count; done += size) {
        Chunk chunk = {scene, first + done, count - done < size ? count - done : size};
        TRY(ARRAY_PUSH(model->chunks, chunk, error));
    }
    return BAIZE_OK;
}

/* The items that a pass iterates over. */
typedef enum Span {
    ALL_SLOTS, /* of cloth */
    UNSTARTED_SLOTS,
    SLOTS_AND_MESH_COLLIDERS,
    PATCHED_AND_MESH_COLLIDERS,
    PATCHED_SLOTS,
    TETHERED_SLOTS,
    MESH_FABRIC_SLOTS,
    FILTERED_SLOTS,
    TEARING_SLOTS,
    TRIANGLES,
    BENDING_TRIANGLES,
    STIFFENING_TRIANGLES,
    STRAIN_EDGES,
    SHOWN,
} Span;

/* A cloth's whole range of those items, which may be empty. */
static Chunk span_of(const Model *model, Span span, int cloth)
{
    ClothInts ints = model->cloth_ints.items[cloth];
    if (ints.collider >= 0 || span == SLOTS_AND_MESH_COLLIDERS) {
        bool is_patched =
            span == PATCHED_AND_MESH_COLLIDERS && model->bvhs.items[ints.scene].patch_count > 0;
        bool meets_balls = span == SLOTS_AND_MESH_COLLIDERS && !ints.is_proxy;
        return (Chunk){cloth, ints.first_slot, meets_balls || is_patched ? ints.slots : 0};
    }
    const ClothPlan *plan = &model->cloth_plans.items[cloth];
    if (span == SHOWN) {
        return (Chunk){0, 0, cloth == 0 ? (int)model->shown.count : 0};
    }
    if (span == STRAIN_EDGES) {
        return (Chunk){cloth, plan->strain.first_edge, plan->strain.edges};
    }
    if (span == STIFFENING_TRIANGLES) {
        return (Chunk){cloth, plan->first_triangle, plan->strain.area > 0 ? plan->triangles : 0};
    }
    if (span == TRIANGLES || span == BENDING_TRIANGLES) {
        return (Chunk){cloth, plan->first_triangle,
                       span == TRIANGLES || plan->bends ? plan->triangles : 0};
    }
    const bool included[] = {[ALL_SLOTS] = true,
                             [UNSTARTED_SLOTS] =
                                 ints.starter == STARTER_PREDICT && plan->triangles == 0,
                             [TETHERED_SLOTS] = plan->is_tethered,
                             [PATCHED_AND_MESH_COLLIDERS] = plan->has_patches,
                             [PATCHED_SLOTS] = plan->has_patches,
                             [MESH_FABRIC_SLOTS] = plan->triangles > 0,
                             [FILTERED_SLOTS] = plan->triangles > 0 && plan->filter_rounds > 0,
                             [TEARING_SLOTS] = plan->torn != NULL};
    return (Chunk){cloth, ints.first_slot, included[span] ? ints.slots : 0};
}

/* A chunk size that gives every worker equally many tasks. A worker then has the same part of a
 * cloth in every pass, which stays in its cache. */
static int even_size(const Machine *machine, int count, int maximum)
{
    int workers = (int)machine->workers;
    int tasks = (count + maximum - 1) / maximum;
    tasks = workers > 1 && tasks >= workers ? (tasks + workers - 1) / workers * workers : tasks;
    return tasks > 0 ? (int)pad_to_lanes((size_t)((count + tasks - 1) / tasks)) : maximum;
}

/* A GPU's chunk size. Once there are enough work-groups to fill it, each work-item takes several
 * particles, and loads their shared constants once. */
static int gpu_size(const Model *model, const Machine *machine)
{
    int each = model->stride / (GPU_ITEMS * GPU_GROUPS * (int)machine->workers);
    return GPU_ITEMS * (each < 1 ? 1 : each < GPU_TURNS ? each : GPU_TURNS);
}

static BaizeStatus add_chunks(Model *model, const Machine *machine, Span span, Pass *pass,
                              BaizeError *error)
{
    /* A triangle is far more work than a particle. */
    int maximum = span <= PATCHED_SLOTS ? CPU_CHUNK : CPU_CHUNK / 4;
    *pass = (Pass){.first_task = (int)model->chunks.count, .items = GPU_ITEMS};
    for (int c = 0; c < (int)model->cloth_ints.count; ++c) {
        Chunk whole = span_of(model, span, c);
        int size = machine->gpu_shape ? gpu_size(model, machine)
                                      : even_size(machine, whole.count, maximum);
        TRY(add_runs(model, c, whole.first, whole.count, size, error));
    }
    pass->tasks = (int)model->chunks.count - pass->first_task;
    return BAIZE_OK;
}

/* Appends a pass's chunks with each worker's in reverse order, so that the next pass starts on what
 * this one left in the cache. */
static BaizeStatus add_reversed(Model *model, const Machine *machine, Pass pass, BaizeError *error)
{
    int workers = (int)machine->workers;
    for (int worker = 0; worker < workers; ++worker) {
        for (int task = pass.tasks * (worker + 1) / workers;
             task > pass.tasks * worker / workers;) {
            Chunk chunk = model->chunks.items[pass.first_task + --task];
            TRY(ARRAY_PUSH(model->chunks, chunk, error));
        }
    }
    return BAIZE_OK;
}

static BaizeStatus add_chunk_passes(Model *model, const Machine *machine, BaizeError *error)
{
    static const struct {
        KernelId kernel;
        Span span;
        bool needs_balls;
    } users[] = {
        {KERNEL_predict, UNSTARTED_SLOTS, false},
        {KERNEL_collide_and_advance, ALL_SLOTS, false},
        {KERNEL_find_ball_contacts, SLOTS_AND_MESH_COLLIDERS, true},
        {KERNEL_solve_ball_contacts, SLOTS_AND_MESH_COLLIDERS, true},
        {KERNEL_push_cloth, SLOTS_AND_MESH_COLLIDERS, true},
        {KERNEL_pack_particles, PATCHED_AND_MESH_COLLIDERS, false},
        {KERNEL_trace_particles, PATCHED_AND_MESH_COLLIDERS, false},
        {KERNEL_apply_impulses, PATCHED_SLOTS, false},
        {KERNEL_tether, TETHERED_SLOTS, false},
        {KERNEL_shape_triangles, TRIANGLES, false},
        {KERNEL_triangle_forces, TRIANGLES, false},
        {KERNEL_bend_triangles, BENDING_TRIANGLES, false},
        {KERNEL_start_mesh_fabric, MESH_FABRIC_SLOTS, false},
        {KERNEL_gather_forces, MESH_FABRIC_SLOTS, false},
        {KERNEL_find_tears, TEARING_SLOTS, false},
        {KERNEL_choose_tears, TEARING_SLOTS, false},
        {KERNEL_split_particles, TEARING_SLOTS, false},
        {KERNEL_measure_edges, STRAIN_EDGES, false},
        {KERNEL_measure_yarns, STIFFENING_TRIANGLES, false},
        {KERNEL_fill_display, SHOWN, false},
    };
    Pass pass = {0};
    for (size_t k = 0; k < COUNT_OF(users); ++k) {
        if (k == 0 || users[k].span != users[k - 1].span) {
            TRY(add_chunks(model, machine, users[k].span, &pass, error));
        }
        pass.kernel = users[k].kernel;
        if (pass.kernel == KERNEL_bend_triangles) {
            int first = (int)model->chunks.count;
            TRY(add_reversed(model, machine, pass, error));
            pass.first_task = first;
        }
        TRY(!users[k].needs_balls || model->balls.count > 0 ? add_pass(model, pass, error)
                                                            : BAIZE_OK);
    }
    return BAIZE_OK;
}

/* Adds the linearisation, and a pass per filter round. Cloths with fewer rounds skip the extra. */
static BaizeStatus add_rounds(Model *model, const Machine *machine, Pass pass, KernelId linearize,
                              KernelId filter, BaizeError *error)
{
    pass.kernel = linearize;
    TRY(add_pass(model, pass, error));
    const int firsts[2] = {(int)model->chunks.count, pass.first_task};
    TRY(add_reversed(model, machine, pass, error));
    pass.kernel = filter;
    for (int task = firsts[1]; task < firsts[1] + pass.tasks; ++task) {
        for (; pass.round < model->cloth_plans.items[model->chunks.items[task].cloth].filter_rounds;
             ++pass.round) {
            pass.first_task = firsts[pass.round % 2];
            TRY(add_pass(model, pass, error));
        }
    }
    return BAIZE_OK;
}

/* Splits a grid's rows into a band per worker, or fewer if they would be too thin for the rounds.
 * With `gaps`, it adds the tasks that fill the gaps between bands instead: see filter_grid.cl. */
static BaizeStatus add_bands(Model *model, const Machine *machine, int cloth, bool gaps,
                             BaizeError *error)
{
    int rows = model->cloth_ints.items[cloth].rows;
    int maximum = rows / (2 * model->cloth_plans.items[cloth].filter_rounds + 4);
    int bands = maximum < 1 ? 1 : maximum < (int)machine->workers ? maximum : (int)machine->workers;
    for (int band = gaps; band < bands; ++band) {
        int first = rows * band / bands;
        Chunk chunk = {cloth, first, gaps ? 0 : rows * (band + 1) / bands - first};
        TRY(ARRAY_PUSH(model->chunks, chunk, error));
    }
    return BAIZE_OK;
}

static BaizeStatus add_filter_passes(Model *model, const Machine *machine, BaizeError *error)
{
    Pass pass = {0};
    TRY(add_chunks(model, machine, FILTERED_SLOTS, &pass, error));
    TRY(add_rounds(model, machine, pass, KERNEL_linearize_mesh, KERNEL_filter_mesh, error));
    for (int gaps = 0; gaps < (machine->gpu_shape ? 1 : 2); ++gaps) {
        pass = (Pass){.kernel = KERNEL_filter_grid,
                      .first_task = (int)model->chunks.count,
                      .items = GPU_ITEMS};
        for (int c = 0; c < (int)model->cloth_plans.count; ++c) {
            ClothInts ints = model->cloth_ints.items[c];
            if (model->cloth_plans.items[c].filter_rounds > 0 && ints.columns > 0) {
                TRY(machine->gpu_shape ? add_runs(model, c, 0, ROW_SPANS(ints.columns) * ints.rows,
                                                  GPU_ITEMS / MAX_LANES, error)
                                       : add_bands(model, machine, c, gaps, error));
            }
        }
        pass.tasks = (int)model->chunks.count - pass.first_task;
        TRY(machine->gpu_shape
                ? add_rounds(model, machine, pass, KERNEL_linearize_grid, KERNEL_filter_grid, error)
                : add_pass(model, pass, error));
    }
    return BAIZE_OK;
}

/* One launch runs the same pass of every mesh. */
static BaizeStatus add_tiles(Model *model, KernelId kernel, int planes, BaizeError *error)
{
    int last = 0;
    for (int number = 0; number <= last; ++number) {
        Pass pass = {kernel, (int)model->tiles.count, 0, GPU_ITEMS, planes * TILE_PLANE, 0};
        for (size_t i = 0; i < model->pending_tiles.count; ++i) {
            PendingTile pending = model->pending_tiles.items[i];
            last = pending.pass > last ? pending.pass : last;
            if (pending.kernel == kernel && pending.pass == number) {
                TRY(ARRAY_PUSH(model->tiles, pending.tile, error));
                ++pass.tasks;
            }
        }
        TRY(add_pass(model, pass, error));
    }
    return BAIZE_OK;
}

static BaizeStatus add_ball_passes(Model *model, const Machine *machine, BaizeError *error)
{
    int first = (int)model->chunks.count;
    TRY(add_runs(model, -1, 0, (int)model->scene_ints.count,
                 machine->gpu_shape ? BALL_ITEMS : CPU_TABLES, error));
    int scenes = (int)model->chunks.count - first;
    for (int s = 0; s < (int)model->scene_ints.count; ++s) {
        SceneInts ints = model->scene_ints.items[s];
        TRY(add_runs(model, s, ints.first_ball, ints.cell_count > 0 ? ints.ball_count : 0,
                     machine->gpu_shape ? BALL_ITEMS : CPU_BALLS, error));
    }
    int groups = (int)model->chunks.count - first - scenes;
    const struct {
        KernelId kernel;
        int first;
        int tasks;
    } passes[] = {
        {KERNEL_play_shots, 0, model->shots.count > 0 || model->keeps_events ? scenes : 0},
        {KERNEL_note_rest, 0, model->keeps_events ? scenes : 0},
        {KERNEL_clear_ball_grid, scenes, model->cloth_ints.count > 0 ? groups : 0},
        {KERNEL_fill_ball_grid, scenes, model->cloth_ints.count > 0 ? groups : 0},
        {KERNEL_start_ball_islands, scenes, groups},
        {KERNEL_hash_balls, scenes, groups},
        {KERNEL_link_ball_islands, scenes, groups},
        {KERNEL_gather_ball_islands, scenes, groups},
        {KERNEL_move_balls, 0, scenes + groups}};
    for (size_t k = 0; k < COUNT_OF(passes); ++k) {
        TRY(add_tasks(model, passes[k].kernel, first + passes[k].first, passes[k].tasks, BALL_ITEMS,
                      error));
    }
    Pass piles = {KERNEL_list_piles, (int)model->chunks.count, 0, GPU_ITEMS, GPU_ITEMS, 0};
    for (int s = 0; s < (int)model->scene_ints.count; ++s) {
        int most = model->scene_ints.items[s].ball_count / (FEW_BALLS + 1);
        TRY(add_runs(model, s, 0, most < MAX_PILES ? most : MAX_PILES, 1, error));
    }
    piles.tasks = (int)model->chunks.count - piles.first_task;
    TRY(add_pass(model, piles, error));
    piles.kernel = KERNEL_move_piles;
    return add_pass(model, piles, error);
}

/* `size` is the most patches in a task. */
static BaizeStatus add_patch_pass(Model *model, KernelId kernel, int items, int size,
                                  BaizeError *error)
{
    int first = (int)model->chunks.count;
    for (int s = 0; s < (int)model->bvhs.count; ++s) {
        Bvh bvh = model->bvhs.items[s];
        TRY(add_runs(model, s, bvh.first_patch, bvh.patch_count, size, error));
    }
    return add_tasks(model, kernel, first, (int)model->chunks.count - first, items, error);
}

static BaizeStatus add_iteration_passes(Model *model, const Machine *machine, BaizeError *error)
{
    Pass add = {0};
    TRY(add_chunks(model, machine, PATCHED_SLOTS, &add, error));
    add.kernel = KERNEL_add_relaxations;
    int tasks = machine->gpu_shape ? (int)model->patch_count / FANOUT : model->impulse_sum_copies;
    Pass relax = {KERNEL_relax_contacts, (int)model->chunks.count, tasks, GPU_ITEMS, 0, 0};
    for (int task = 0; task < tasks; ++task) {
        TRY(ARRAY_PUSH(model->chunks, ((Chunk){machine->gpu_shape ? 0 : task, task, tasks}),
                       error));
    }
    for (; add.round < MAX_EXTRA_ITERATIONS; relax.round = ++add.round) {
        TRY(add_pass(model, relax, error));
        TRY(add_pass(model, add, error));
    }
    return BAIZE_OK;
}

static BaizeStatus add_patch_passes(Model *model, const Machine *machine, BaizeError *error)
{
    int count = (int)model->patch_count;
    bool gpu = machine->gpu_shape;
    TRY(add_patch_pass(model, KERNEL_fit_patches, GPU_ITEMS,
                       gpu ? GPU_ITEMS : even_size(machine, count, GPU_ITEMS), error));
    TRY(add_patch_pass(model, KERNEL_fit_tree, GPU_ITEMS, count, error));
    TRY(add_patch_pass(model, KERNEL_find_pairs, PATCH_ITEMS, gpu ? GPU_PATCHES : CPU_PATCHES,
                       error));
    TRY(add_patch_pass(model, KERNEL_move_impact_zones, PATCH_ITEMS, count, error));
    int first = (int)model->chunks.count;
    int tasks = gpu ? count / GPU_PATCHES : model->impulse_sum_copies;
    /* On a CPU, patches are assigned to these tasks at the start of each frame. */
    for (int task = 0; task < tasks; ++task) {
        Chunk chunk = gpu ? (Chunk){0, task * GPU_PATCHES, GPU_PATCHES} : (Chunk){task, 0, 0};
        TRY(ARRAY_PUSH(model->chunks, chunk, error));
    }
    TRY(add_tasks(model, KERNEL_solve_contacts, first, tasks, PATCH_ITEMS, error));
    return add_iteration_passes(model, machine, error);
}

BaizeStatus tasks_add(Model *model, const Machine *machine, BaizeError *error)
{
    Pass friction = {KERNEL_inner_friction,
                     0,
                     (int)model->clusters.count,
                     CLUSTER_PARTIAL_SUMS,
                     CLUSTER_PARTIAL_SUMS * CLUSTER_MOMENTS,
                     0};
    TRY(add_pass(model, friction, error));
    int buckling = (int)(model->imperfections.count / IMPERFECTIONS_PER_TASK);
    TRY(add_tasks(model, KERNEL_seed_buckling, 0, buckling, IMPERFECTIONS_PER_TASK, error));
    TRY(windows_add(model, machine, error));
    TRY(add_chunk_passes(model, machine, error));
    TRY(add_filter_passes(model, machine, error));
    TRY(model->patch_count > 0 ? add_patch_passes(model, machine, error) : BAIZE_OK);
    TRY(add_tiles(model, KERNEL_mesh_springs, 3, error));
    TRY(add_tiles(model, KERNEL_mesh_project, 2, error));
    /* SIMD loads past the end of the last tile must read valid slots. */
    TRY(ARRAY_GROW(model->tile_slots, MAX_LANES, error));
    /* These passes start empty, and get tasks when something is attached. */
    const KernelId attaching[] = {KERNEL_solve_mouse_joint, KERNEL_drive,
                                  KERNEL_pose_mesh_colliders, KERNEL_solve_soft_pins};
    for (size_t k = 0; k < COUNT_OF(attaching); ++k) {
        TRY(ARRAY_PUSH(model->passes, ((Pass){attaching[k], 0, 0, GPU_ITEMS, 0, 0}), error));
    }
    int seams = (int)model->seam_tasks.count;
    TRY(add_tasks(model, KERNEL_sew, 0, seams, GPU_ITEMS, error));
    bool has_springs = false;
    for (size_t s = 0; s < model->seam_tasks.count; ++s) {
        has_springs = has_springs || model->seam_tasks.items[s].has_springs;
    }
    TRY(add_tasks(model, KERNEL_close_seams, 0, has_springs ? seams : 0, GPU_ITEMS, error));
    int island_tasks = ((int)model->islands.count + ISLANDS_PER_TASK - 1) / ISLANDS_PER_TASK;
    TRY(GROW_TO(model->islands, (size_t)island_tasks * ISLANDS_PER_TASK, error));
    TRY(add_tasks(model, KERNEL_solve_spring_joints, 0, island_tasks, ISLANDS_PER_TASK, error));
    return model->balls.count > 0 ? add_ball_passes(model, machine, error) : BAIZE_OK;
}
