#include "sim/systems/freeze.h"

#include <stdlib.h>

#include "model/adaptive/sleep_blocks.h"

BaizeStatus sleep_create(BaizeWorld *world, BaizeError *error)
{
    const Model *model = &world->model;
    Sleep *sleep = &world->sleep;
    if (model->sleep_blocks.count == 0) {
        return BAIZE_OK;
    }
    TRY(ARRAY_APPEND(sleep->chunks, model->chunks, error));
    TRY(ARRAY_APPEND(sleep->windows, model->windows, error));
    TRY(ARRAY_APPEND(sleep->tiles, model->tiles, error));
    TRY(ARRAY_APPEND(sleep->tile_slots, model->tile_slots, error));
    TRY(ARRAY_APPEND(sleep->sleep_blocks, model->sleep_blocks, error));
    TRY(ARRAY_APPEND(sleep->bvhs, model->bvhs, error));
    return ARRAY_GROW(sleep->skipped, model->sleep_blocks.count, error);
}

void sleep_free(Sleep *sleep)
{
    free(sleep->passes.items);
    free(sleep->chunks.items);
    free(sleep->windows.items);
    free(sleep->tiles.items);
    free(sleep->tile_slots.items);
    free(sleep->sleep_blocks.items);
    free(sleep->bvhs.items);
    free(sleep->skipped.items);
}

static bool are_skipped(const BaizeWorld *world, int first, int last)
{
    while (first <= last && world->sleep.skipped.items[first]) {
        ++first;
    }
    return first > last;
}

/* For a grid, the range is widened to whole rows of 4 x 4 blocks. */
static bool slots_sleep(const BaizeWorld *world, int cloth, int first, int count)
{
    const ClothPlan *plan = &world->model.cloth_plans.items[cloth];
    int last = first + count - 1;
    if (plan->ints.columns > 0) {
        int across = GRID_BLOCKS(plan->ints.columns);
        first -= (first - plan->ints.first_slot) % across;
        last += across - 1 - (last - plan->ints.first_slot) % across;
    }
    return plan->sleep_block_count > 0 &&
           are_skipped(world, sleep_block_of(plan, first), sleep_block_of(plan, last));
}

static bool window_sleeps(const BaizeWorld *world, Window window)
{
    const ClothPlan *plan = &world->model.cloth_plans.items[window.cloth];
    bool sleeps = plan->sleep_block_count > 0;
    for (int y = window.y; sleeps && y < window.y + window.height; ++y) {
        int first =
            plan->ints.first_slot + GRID_SLOT(GRID_BLOCKS(plan->ints.columns), window.x, y, 0);
        sleeps = are_skipped(world, sleep_block_of(plan, first),
                             sleep_block_of(plan, first + window.width - 1));
    }
    return sleeps;
}

static bool tile_sleeps(const BaizeWorld *world, Tile tile)
{
    if (tile.in_order) {
        return slots_sleep(world, tile.cloth, tile.first, tile.count);
    }
    bool sleeps = true;
    for (int i = 0; sleeps && i < tile.count; ++i) {
        sleeps = slots_sleep(world, tile.cloth, world->sleep.tile_slots.items[tile.first + i], 1);
    }
    return sleeps;
}

static bool cloth_sleeps(const BaizeWorld *world, int cloth)
{
    const ClothPlan *plan = &world->model.cloth_plans.items[cloth];
    return plan->sleep_block_count > 0 &&
           are_skipped(world, plan->first_sleep_block,
                       plan->first_sleep_block + plan->sleep_block_count - 1);
}

static bool scene_sleeps(const BaizeWorld *world, int scene)
{
    const Model *model = &world->model;
    const ScenePlan *plan = &model->scene_plans.items[scene];
    int end = plan->sleep_block_end;
    while (end > plan->first_sleep_block &&
           model->sleep_block_plans.items[end - 1].cloth >= (int)model->cloth_plans.count) {
        --end; /* Skip the blocks of mesh colliders, which never sleep. */
    }
    return end > plan->first_sleep_block && are_skipped(world, plan->first_sleep_block, end - 1);
}

static int scene_of(const Model *model, int cloth)
{
    size_t cloths = model->cloth_plans.count;
    return (size_t)cloth < cloths ? model->cloth_plans.items[cloth].ints.scene
                                  : model->mesh_colliders.items[(size_t)cloth - cloths].scene;
}

static bool chunk_sleeps(const BaizeWorld *world, KernelId kernel, Chunk chunk)
{
    const Model *model = &world->model;
    bool sleeps = true;
    switch (KERNEL_INFO[kernel].tasks) {
    case TASKS_SLOTS: {
        /* collide_and_advance also updates the ball clearances of sleeping cloth. */
        const ScenePlan *plan = &model->scene_plans.items[scene_of(model, chunk.cloth)];
        return (kernel != KERNEL_collide_and_advance || plan->ball_end == plan->first_ball) &&
               slots_sleep(world, chunk.cloth, chunk.first, chunk.count);
    }
    case TASKS_CLOTH:
        return cloth_sleeps(world, chunk.cloth);
    case TASKS_SCENE:
        return scene_sleeps(world, scene_of(model, chunk.cloth));
    case TASKS_PATCHES:
        return scene_sleeps(world, chunk.cloth);
    case TASKS_CONTACTS:
        for (int s = 0; sleeps && s < (int)model->scene_plans.count; ++s) {
            sleeps = world->sleep.bvhs.items[s].patch_count == 0 || scene_sleeps(world, s);
        }
        return sleeps;
    default:
        return false;
    }
}

/* Appends the awake tasks of `whole` to their list, and points `pass` at them. */
static BaizeStatus pick_tasks(BaizeWorld *world, Pass whole, Pass *pass, BaizeError *error)
{
    Sleep *sleep = &world->sleep;
    TaskKind kind = KERNEL_INFO[whole.kernel].tasks;
    const size_t *count = kind == TASKS_TILES     ? &sleep->tiles.count
                          : kind == TASKS_WINDOWS ? &sleep->windows.count
                                                  : &sleep->chunks.count;
    pass->first_task = (int)*count;
    for (int task = whole.first_task; task < whole.first_task + whole.tasks; ++task) {
        if (kind == TASKS_TILES) {
            Tile tile = sleep->tiles.items[task];
            TRY(tile_sleeps(world, tile) ? BAIZE_OK : ARRAY_PUSH(sleep->tiles, tile, error));
        } else if (kind == TASKS_WINDOWS) {
            Window window = sleep->windows.items[task];
            TRY(window_sleeps(world, window) ? BAIZE_OK
                                             : ARRAY_PUSH(sleep->windows, window, error));
        } else {
            Chunk chunk = sleep->chunks.items[task];
            TRY(chunk_sleeps(world, whole.kernel, chunk) ? BAIZE_OK
                                                         : ARRAY_PUSH(sleep->chunks, chunk, error));
        }
    }
    int tasks = (int)*count - pass->first_task;
    world->info.launches += (uint32_t)((tasks > 0) - (pass->tasks > 0));
    pass->tasks = tasks;
    return BAIZE_OK;
}

/* solve_contacts reads the pair lists of all scenes, so those of sleeping scenes are emptied. */
static BaizeStatus empty_sleeping_lists(BaizeWorld *world, BaizeError *error)
{
    MappedBuffers mapped;
    TRY(MAP_BUFFERS(world->backend, &mapped, error, WRITING(patch_lists)));
    for (int s = 0; s < (int)world->sleep.bvhs.count; ++s) {
        Bvh bvh = world->sleep.bvhs.items[s];
        for (int p = scene_sleeps(world, s) ? 0 : bvh.patch_count; p < bvh.patch_count; ++p) {
            mapped.patch_lists[bvh.first_patch + p].count = 0;
        }
    }
    return backend_unmap(&mapped, BAIZE_OK, error);
}

static BaizeStatus append_and_upload(BaizeWorld *world, BaizeError *error)
{
    Sleep *sleep = &world->sleep;
    for (size_t p = 0; p < sleep->passes.count; ++p) {
        Pass whole = sleep->passes.items[p];
        TRY(KERNEL_INFO[whole.kernel].tasks != TASKS_OTHER
                ? pick_tasks(world, whole, &world->substep.items[p], error)
                : BAIZE_OK);
    }
    sleep->frozen_blocks = 0;
    for (size_t b = 0; b < sleep->skipped.count; ++b) {
        SleepBlock block = sleep->sleep_blocks.items[b];
        TRY(sleep->skipped.items[b] ? ARRAY_PUSH(sleep->sleep_blocks, block, error) : BAIZE_OK);
        sleep->frozen_blocks += sleep->skipped.items[b];
    }
    TRY(world_write(world, BUFFER_chunks, sleep->chunks.items, sleep->chunks.count, error));
    TRY(world_write(world, BUFFER_windows, sleep->windows.items, sleep->windows.count, error));
    TRY(world_write(world, BUFFER_tiles, sleep->tiles.items, sleep->tiles.count, error));
    TRY(world_write(world, BUFFER_sleep_blocks, sleep->sleep_blocks.items,
                    sleep->sleep_blocks.count, error));
    return world->model.patch_count > 0 ? empty_sleeping_lists(world, error) : BAIZE_OK;
}

/* Uploads new task lists, and then truncates the host copies to the full lists again. */
static BaizeStatus replan(BaizeWorld *world, BaizeError *error)
{
    Sleep *sleep = &world->sleep;
    TRY(sleep->passes.count == 0 ? ARRAY_APPEND(sleep->passes, world->substep, error) : BAIZE_OK);
    const size_t counts[] = {sleep->chunks.count, sleep->windows.count, sleep->tiles.count};
    BaizeStatus status = append_and_upload(world, error);
    sleep->chunks.count = counts[0];
    sleep->windows.count = counts[1];
    sleep->tiles.count = counts[2];
    sleep->sleep_blocks.count = sleep->skipped.count;
    return status;
}

static BaizeStatus launch_on_frozen(BaizeWorld *world, KernelId kernel, BaizeError *error)
{
    const Pass pass = {
        kernel, (int)world->sleep.sleep_blocks.count, world->sleep.frozen_blocks, GPU_ITEMS, 0, 0};
    return pass.tasks > 0 ? world_launch_on_demand(world, &pass, error) : BAIZE_OK;
}

BaizeStatus sleep_freeze(BaizeWorld *world, BaizeError *error)
{
    Sleep *sleep = &world->sleep;
    if (sleep->is_frozen || sleep->sleep_blocks.count == 0) {
        return BAIZE_OK;
    }
    bool has_changed = false;
    for (size_t b = 0; b < sleep->sleep_blocks.count; ++b) {
        bool sleeps = block_sleeps(world, (int)b);
        has_changed = has_changed || sleeps != sleep->skipped.items[b];
        sleep->skipped.items[b] = sleeps;
    }
    TRY(has_changed ? replan(world, error) : BAIZE_OK);
    sleep->is_frozen = true;
    return launch_on_frozen(world, KERNEL_freeze_blocks, error);
}

BaizeStatus sleep_thaw(BaizeWorld *world, BaizeError *error)
{
    bool is_frozen = world->sleep.is_frozen;
    world->sleep.is_frozen = false;
    return is_frozen ? launch_on_frozen(world, KERNEL_thaw_blocks, error) : BAIZE_OK;
}

bool block_sleeps(const BaizeWorld *world, int block)
{
    int scene = world->model.sleep_block_plans.items[block].scene;
    return world->host_state.rest_frames.items[block] >= world_scene(world, scene)->sleep_frames;
}
