/* The host's part in the lists of couples: having them made anew, and finding them room.
 *
 * They are made anew as each frame starts, so they are no part of the state. */
#include "sim/world.h"

#define LEAST_ROOM 16384
#define MOST_ROOM 0x8000000U

static BaizeStatus clear_buffer(BaizeWorld *world, BufferId buffer, size_t count, BaizeError *error)
{
    TRY(world_reserve(world, buffer, count, error));
    return backend_write(world->backend, buffer, NULL, 0, error);
}

static BaizeStatus empty_lists(BaizeWorld *world, unsigned room, BaizeError *error)
{
    TRY(clear_buffer(world, BUFFER_couples, room, error));
    TRY(clear_buffer(world, BUFFER_couple_reals, room, error));
    TRY(clear_buffer(world, BUFFER_couple_gaps, GAP_FIELDS * (size_t)room, error));
    TRY(clear_buffer(world, BUFFER_patch_lists, world->model.patch_count, error));
    world->couple_room = room;
    return world_refill(world, BUFFER_couple_room, &(CoupleRoom){0, room}, 1, error);
}

BaizeStatus couples_create(BaizeWorld *world, BaizeError *error)
{
    const Model *model = &world->model;
    if (model->patch_count == 0) {
        return BAIZE_OK;
    }
    TRY(clear_buffer(world, BUFFER_packs, (size_t)model->stride * 4 * PACK_RECORDS, error));
    TRY(clear_buffer(world, BUFFER_press_sums, (size_t)model->stride * (size_t)model->press_copies,
                     error));
    TRY(clear_buffer(world, BUFFER_quilt_flags, model->clocks.count, error));
    return empty_lists(world, LEAST_ROOM, error);
}

BaizeStatus couples_relist(BaizeWorld *world, BaizeError *error)
{
    if (world->model.patch_count == 0 || world->has_lists) {
        return BAIZE_OK;
    }
    TRY(clear_buffer(world, BUFFER_quilt_flags, world->model.clocks.count, error));
    const KernelId kernels[] = {KERNEL_pack_particles, KERNEL_fit_patches, KERNEL_fit_tree,
                                KERNEL_find_couples};
    for (size_t k = 0; k < COUNT_OF(kernels); ++k) {
        const Pass *pass = world_pass(world, kernels[k]);
        Work work = world_work(world, pass);
        work.substep = -1;
        TRY(world->backend->ops->launch(world->backend, pass, work, error));
    }
    world->has_lists = true;
    return BAIZE_OK;
}

BaizeStatus couples_check_room(BaizeWorld *world, bool *overflowed, BaizeError *error)
{
    world->has_lists = false;
    if (world->model.patch_count == 0) {
        return BAIZE_OK;
    }
    void *data = NULL;
    TRY(world->backend->ops->map(world->backend, BUFFER_couple_room, ACCESS_READ, &data, error));
    unsigned used = ((const CoupleRoom *)data)->used;
    TRY(world->backend->ops->unmap(world->backend, BUFFER_couple_room, data, error));
    unsigned room = world->couple_room;
    if (used <= room) {
        /* Room is never given back, so this clears out what the lists have grown out of. */
        return used > room / 4 * 3
                   ? empty_lists(world, room < MOST_ROOM / 2 ? 2 * room : room, error)
                   : BAIZE_OK;
    }
    TRY(step_check_finite(world, error));
    if (room == MOST_ROOM) {
        return FAIL(error, BAIZE_OUT_OF_MEMORY,
                    "in frame %u, more parts of cloth are near to touching than a world can hold; "
                    "raise solver.substeps, or make the cloth thinner",
                    world->info.frame);
    }
    /* Listing stopped as they overflowed, so `used` says little of what they need. */
    *overflowed = true;
    return empty_lists(world, room < MOST_ROOM / 4 ? 4 * room : MOST_ROOM, error);
}
