/* Cuts the work into tasks that suit the machine. How it is cut never changes a result. */
#include "model/sheet.h"

#define GPU_ITEMS 256
#define BALL_ITEMS 32 /* They branch apart, so small groups finish sooner. */
#define CPU_TABLES 8
#define CPU_BALLS 256
#define CPU_CHUNK 2048
#define CPU_PATCHES 16
#define PATCH_ITEMS 32 /* They share the edges of one patch, or its couples. */
#define GPU_PATCHES 4
/* A CPU's window stays in its second-level cache, and its rows are whole vectors. */
#define CPU_WINDOW_WIDTH 32
#define CPU_WINDOW_BYTES (400 << 10)

static BaizeStatus add_pass(Model *model, Pass pass, BaizeError *error)
{
    return pass.tasks > 0 ? ARRAY_PUSH(model->passes, pass, error) : BAIZE_OK;
}

/* What a pass goes through. */
typedef enum Span {
    ALL_SLOTS, /* of cloth */
    SLOTS_AND_HULLS,
    PATCHED_AND_HULLS,
    PATCHED_SLOTS,
    TETHERED_SLOTS,
    SHELL_SLOTS,
    TEARING_SLOTS,
    TRIANGLES,
    BENDING_TRIANGLES,
    SHOWN,
} Span;

/* The whole of a cloth's part in it, which may be empty. */
static Chunk span_of(const Model *model, Span span, int cloth)
{
    ClothInts ints = model->cloth_ints.items[cloth];
    if (ints.collider >= 0 || span == SLOTS_AND_HULLS) {
        bool is_patched =
            span == PATCHED_AND_HULLS && model->quilts.items[ints.scene].patch_count > 0;
        return (Chunk){cloth, ints.first_slot,
                       span == SLOTS_AND_HULLS || is_patched ? ints.slots : 0};
    }
    const ClothPlan *plan = &model->plans.items[cloth];
    if (span == SHOWN) {
        return (Chunk){0, 0, cloth == 0 ? (int)model->shown.count : 0};
    }
    if (span == TRIANGLES || span == BENDING_TRIANGLES) {
        return (Chunk){cloth, plan->first_triangle,
                       span == TRIANGLES || plan->bends ? plan->triangles : 0};
    }
    const bool included[] = {[ALL_SLOTS] = true,
                             [TETHERED_SLOTS] = plan->is_tethered,
                             [PATCHED_AND_HULLS] = plan->has_patches,
                             [PATCHED_SLOTS] = plan->has_patches,
                             [SHELL_SLOTS] = plan->triangles > 0,
                             [TEARING_SLOTS] = plan->torn != NULL};
    return (Chunk){cloth, ints.first_slot, included[span] ? ints.slots : 0};
}

static BaizeStatus add_chunks(Model *model, const Machine *machine, Span span, Pass *pass,
                              BaizeError *error)
{
    /* A triangle is far more work than a particle. */
    int size = machine->gpu_shape ? GPU_ITEMS : span <= PATCHED_SLOTS ? CPU_CHUNK : CPU_CHUNK / 4;
    *pass = (Pass){.first_task = (int)model->chunks.count, .items = GPU_ITEMS};
    for (int c = 0; c < (int)model->cloth_ints.count; ++c) {
        Chunk whole = span_of(model, span, c);
        for (int done = 0; done < whole.count; done += size, ++pass->tasks) {
            int left = whole.count - done;
            TRY(ARRAY_PUSH(model->chunks,
                           ((Chunk){c, whole.first + done, left < size ? left : size}), error));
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
        {KERNEL_predict, ALL_SLOTS, false},
        {KERNEL_collide_and_advance, ALL_SLOTS, false},
        {KERNEL_count_ball_contacts, SLOTS_AND_HULLS, true},
        {KERNEL_push_cloth, SLOTS_AND_HULLS, true},
        {KERNEL_pack_particles, PATCHED_AND_HULLS, false},
        {KERNEL_add_presses, PATCHED_SLOTS, false},
        {KERNEL_tether, TETHERED_SLOTS, false},
        {KERNEL_stretch_triangles, TRIANGLES, false},
        {KERNEL_bend_triangles, BENDING_TRIANGLES, false},
        {KERNEL_turn_hinges, BENDING_TRIANGLES, false},
        {KERNEL_gather_forces, SHELL_SLOTS, false},
        {KERNEL_find_tears, TEARING_SLOTS, false},
        {KERNEL_choose_tears, TEARING_SLOTS, false},
        {KERNEL_split_particles, TEARING_SLOTS, false},
        {KERNEL_fill_display, SHOWN, false},
    };
    Pass pass = {0};
    for (size_t k = 0; k < COUNT_OF(users); ++k) {
        if (k == 0 || users[k].span != users[k - 1].span) {
            TRY(add_chunks(model, machine, users[k].span, &pass, error));
        }
        pass.kernel = users[k].kernel;
        TRY(!users[k].needs_balls || model->balls.count > 0 ? add_pass(model, pass, error)
                                                            : BAIZE_OK);
    }
    return BAIZE_OK;
}

typedef struct Sweep {
    KernelId kernel;
    int overlap; /* blocks that neighbouring windows share: both their halos */
    int planes;
} Sweep;

static int divide_up(int a, int b)
{
    return b > 1 ? (a + b - 1) / b : a;
}

static int plane_stride(const Machine *machine, int width, int height)
{
    /* Lanes run off the end of a plane; an odd count of lines spreads planes over the cache. */
    return machine->gpu_shape ? width * height
                              : (divide_up(width * height, MAX_LANES) + 1) * MAX_LANES | MAX_LANES;
}

/* How many blocks each window moves on by, across and down, given how many there are to cover. */
static void choose_steps(const Machine *machine, Sweep sweep, const int cover[2], int steps[2])
{
    size_t room = machine->gpu_shape ? 32 << 10 : CPU_WINDOW_BYTES;
    room = machine->scratch_bytes < room ? machine->scratch_bytes : room;
    /* A row that is only a little too long is not worth a second halo. */
    int columns = cover[0] <= CPU_WINDOW_WIDTH ? 1 : (cover[0] + 24) / CPU_WINDOW_WIDTH;
    steps[0] = machine->gpu_shape ? 8 - sweep.overlap : divide_up(cover[0], columns);
    steps[1] = machine->gpu_shape ? steps[0] : cover[1];
    while (steps[0] * steps[1] > 1 &&
           (size_t)plane_stride(machine, steps[0] + sweep.overlap, steps[1] + sweep.overlap) *
                   (size_t)sweep.planes * machine->real_bytes >
               room) {
        --steps[2 * steps[1] > steps[0] || steps[0] == 1];
    }
    if (machine->gpu_shape) {
        return;
    }
    /* More rows of windows, until every worker gets as many, or their halos would eat the gain. */
    columns = divide_up(cover[0], steps[0]);
    int rows = divide_up(cover[1], steps[1]);
    int workers = (int)machine->workers;
    while (rows * columns % workers != 0 && rows * columns < 4 * workers &&
           cover[1] / (rows + 1) >= 4) {
        ++rows;
    }
    steps[1] = divide_up(cover[1], rows);
}

static BaizeStatus add_cloth_windows(Model *model, const Machine *machine, Sweep sweep, int cloth,
                                     Pass *pass, BaizeError *error)
{
    ClothInts ints = model->cloth_ints.items[cloth];
    const int cover[2] = {GRID_BLOCKS(ints.columns) - sweep.overlap,
                          GRID_BLOCKS(ints.rows) - sweep.overlap};
    int steps[2];
    choose_steps(machine, sweep, cover, steps);
    for (int y = 0; y < cover[1]; y += steps[1]) {
        for (int x = 0; x < cover[0]; x += steps[0]) {
            Window window = {.cloth = cloth, .x = x, .y = y};
            window.width = (cover[0] - x < steps[0] ? cover[0] - x : steps[0]) + sweep.overlap;
            window.height = (cover[1] - y < steps[1] ? cover[1] - y : steps[1]) + sweep.overlap;
            window.stride = plane_stride(machine, window.width, window.height);
            TRY(ARRAY_PUSH(model->windows, window, error));
            int scratch = window.stride * sweep.planes;
            pass->scratch = scratch > pass->scratch ? scratch : pass->scratch;
            ++pass->tasks;
        }
    }
    return BAIZE_OK;
}

static BaizeStatus add_windows(Model *model, const Machine *machine, Sweep sweep, BaizeError *error)
{
    Pass pass = {sweep.kernel, (int)model->windows.count, 0, GPU_ITEMS, 0};
    for (int c = 0; c < (int)model->plans.count; ++c) {
        ClothInts ints = model->cloth_ints.items[c];
        const Real *stiffness = model->cloth_reals.items[c].stiffness;
        bool elastic = stiffness[STRUCTURAL] + stiffness[SHEAR] + stiffness[BEND] > 0;
        bool needed = sweep.kernel == KERNEL_grid_pull     ? elastic
                      : sweep.kernel == KERNEL_grid_fabric ? model->plans.items[c].is_woven
                                                           : ints.rigid != 0;
        if (ints.columns > 0 && needed) {
            TRY(add_cloth_windows(model, machine, sweep, c, &pass, error));
        }
    }
    return add_pass(model, pass, error);
}

/* One launch runs the same pass of every mesh. */
static BaizeStatus add_tiles(Model *model, KernelId kernel, int planes, BaizeError *error)
{
    int last = 0;
    for (int number = 0; number <= last; ++number) {
        Pass pass = {kernel, (int)model->tiles.count, 0, GPU_ITEMS, planes * TILE_PLANE};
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

/* A run of scenes, or with `scene` from 0, of its balls. */
static BaizeStatus add_runs(Model *model, int scene, int first, int count, int size,
                            BaizeError *error)
{
    for (int done = 0; done < count; done += size) {
        TRY(ARRAY_PUSH(model->chunks,
                       ((Chunk){scene, first + done, count - done < size ? count - done : size}),
                       error));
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
    int crowds = (int)model->chunks.count - first - scenes;
    const struct {
        KernelId kernel;
        int first;
        int tasks;
    } passes[] = {
        {KERNEL_play_shots, 0, model->shots.count > 0 || model->keeps_events ? scenes : 0},
        {KERNEL_note_rest, 0, model->keeps_events ? scenes : 0},
        {KERNEL_start_crowd, scenes, crowds},
        {KERNEL_place_crowd, scenes, crowds},
        {KERNEL_link_crowd, scenes, crowds},
        {KERNEL_gather_crowd, scenes, crowds},
        {KERNEL_move_balls, 0, scenes + crowds}};
    for (size_t k = 0; k < COUNT_OF(passes); ++k) {
        TRY(add_pass(
            model,
            (Pass){passes[k].kernel, first + passes[k].first, passes[k].tasks, BALL_ITEMS, 0},
            error));
    }
    return BAIZE_OK;
}

/* `size` is the most patches in a task. */
static BaizeStatus add_patch_pass(Model *model, Pass pass, int size, BaizeError *error)
{
    pass.first_task = (int)model->chunks.count;
    for (int s = 0; s < (int)model->quilts.count; ++s) {
        Quilt quilt = model->quilts.items[s];
        TRY(add_runs(model, s, quilt.first_patch, quilt.patch_count, size, error));
    }
    pass.tasks = (int)model->chunks.count - pass.first_task;
    return add_pass(model, pass, error);
}

static BaizeStatus add_patch_passes(Model *model, const Machine *machine, BaizeError *error)
{
    int count = (int)model->patch_count;
    int scratch = 8 * PATCH_VERTICES; /* for two patches' vertices */
    bool gpu = machine->gpu_shape;
    TRY(add_patch_pass(model, (Pass){KERNEL_fit_patches, 0, 0, GPU_ITEMS, 0}, GPU_ITEMS, error));
    TRY(add_patch_pass(model, (Pass){KERNEL_fit_tree, 0, 0, GPU_ITEMS, 0}, count, error));
    TRY(add_patch_pass(model, (Pass){KERNEL_find_couples, 0, 0, PATCH_ITEMS, scratch},
                       gpu ? GPU_PATCHES : CPU_PATCHES, error));
    TRY(add_patch_pass(model, (Pass){KERNEL_move_zones, 0, 0, PATCH_ITEMS, scratch}, count, error));
    Pass press = {KERNEL_press_couples, (int)model->chunks.count,
                  gpu ? count / GPU_PATCHES : model->press_copies, PATCH_ITEMS, 0};
    for (int task = 0; task < press.tasks; ++task) {
        TRY(ARRAY_PUSH(model->chunks,
                       (gpu ? (Chunk){0, task * GPU_PATCHES, (task + 1) * GPU_PATCHES}
                            : (Chunk){task, task * PRESS_RUN, count}),
                       error));
    }
    return add_pass(model, press, error);
}

BaizeStatus tasks_add(Model *model, const Machine *machine, BaizeError *error)
{
    Sweep pull = {KERNEL_grid_pull, 2 * PULL_HALO / BLOCK, PULL_PLANES};
    Sweep project = {KERNEL_grid_project, 2 * PROJECT_HALO / BLOCK, PROJECT_PLANES};
    Sweep fabric = {KERNEL_grid_fabric, 2 * PULL_HALO / BLOCK, FABRIC_PLANES};
    TRY(add_chunk_passes(model, machine, error));
    TRY(model->patch_count > 0 ? add_patch_passes(model, machine, error) : BAIZE_OK);
    TRY(add_windows(model, machine, fabric, error));
    TRY(add_windows(model, machine, pull, error));
    TRY(add_windows(model, machine, project, error));
    TRY(add_tiles(model, KERNEL_mesh_pull, 3, error));
    TRY(add_tiles(model, KERNEL_mesh_project, 2, error));
    /* Lanes run off the last tile's list, and must find slots there. */
    TRY(ARRAY_GROW(model->tile_slots, MAX_LANES, error));
    /* These get tasks when something takes hold. */
    const KernelId holding[] = {KERNEL_drag_held, KERNEL_drive, KERNEL_pose_hulls,
                                KERNEL_pull_pins};
    for (size_t k = 0; k < COUNT_OF(holding); ++k) {
        TRY(ARRAY_PUSH(model->passes, ((Pass){holding[k], 0, 0, GPU_ITEMS, 0}), error));
    }
    TRY(add_pass(model, (Pass){KERNEL_sew, 0, (int)model->sewings.count, GPU_ITEMS, 0}, error));
    int island_tasks = divide_up((int)model->islands.count, ISLANDS_PER_TASK);
    TRY(ARRAY_GROW(model->islands, (size_t)island_tasks * ISLANDS_PER_TASK - model->islands.count,
                   error));
    TRY(add_pass(model, (Pass){KERNEL_pull_ties, 0, island_tasks, ISLANDS_PER_TASK, 0}, error));
    return model->balls.count > 0 ? add_ball_passes(model, machine, error) : BAIZE_OK;
}
