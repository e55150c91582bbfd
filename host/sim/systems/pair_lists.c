/* The host's part in the lists of couples: having them made anew, and finding them room.
 *
 * They are made anew as each frame starts, so they are no part of the state. */
#include "sim/state/world.h"

#define LEAST_ROOM 16384
#define MOST_ROOM 0x8000000U
#define PATCH_WORK 4 /* in couples: what a patch costs if it has none yet */

/* Kernels write these before they read them. On a processor, what they never reach takes no memory.
 * Oclgrind takes them for unset unless the host has written them. */
static BaizeStatus make_room(BaizeWorld *world, BufferId buffer, size_t count, BaizeError *error)
{
    return world->backend->kind == BAIZE_BACKEND_OPENCL
               ? world_clear(world, buffer, count, error)
               : world_reserve(world, buffer, count, error);
}

static BaizeStatus empty_lists(BaizeWorld *world, unsigned room, BaizeError *error)
{
    TRY(make_room(world, BUFFER_couples, room, error));
    TRY(make_room(world, BUFFER_couple_reals, room, error));
    TRY(world_clear(world, BUFFER_couple_gaps, GAP_FIELDS * (size_t)room, error));
    /* Each task pads its last group of contacts, in each scene, and its last block. */
    size_t contacts = room + MAX_LANES * world->model.clocks.count +
                      (MAX_LANES + CONTACT_BLOCK) * (size_t)world->model.press_copies;
    TRY(make_room(world, BUFFER_contact_slots, CONTACT_SLOT_FIELDS * contacts, error));
    TRY(make_room(world, BUFFER_contact_reals, CONTACT_FIELDS * contacts, error));
    TRY(world_clear(world, BUFFER_patch_lists, world->model.patch_count, error));
    world->couple_room = room;
    return world_refill(world, BUFFER_couple_room, &(CoupleRoom){0, room, 0}, 1, error);
}

BaizeStatus couples_create(BaizeWorld *world, BaizeError *error)
{
    const Model *model = &world->model;
    if (model->patch_count == 0) {
        return BAIZE_OK;
    }
    TRY(world_clear(world, BUFFER_packs, (size_t)model->stride * 4 * PACK_RECORDS, error));
    TRY(world_clear(world, BUFFER_traces, (size_t)model->stride * 4 * TRACE_RECORDS, error));
    size_t sums = (size_t)model->stride * (size_t)model->press_copies;
    TRY(world_clear(world, BUFFER_press_sums, sums, error));
    TRY(world_clear(world, BUFFER_quilt_flags, model->clocks.count, error));
    return empty_lists(world, LEAST_ROOM, error);
}

/* A processor's workers each add to sums of their own. They get runs of patches with about as many
 * couples, which keeps most particles to one worker's cache. */
static BaizeStatus share_out_presses(BaizeWorld *world, BaizeError *error)
{
    const Pass *pass = world_pass(world, KERNEL_press_couples);
    const Loan loans[] = {{BUFFER_patch_lists, ACCESS_READ}, {BUFFER_chunks, ACCESS_CHANGE}};
    void *data[COUNT_OF(loans)];
    TRY(backend_borrow(world->backend, loans, COUNT_OF(loans), data, error));
    const PatchList *lists = data[0];
    int count = (int)world->model.patch_count;
    double total = 0;
    for (int p = 0; p < count; ++p) {
        total += lists[p].count + PATCH_WORK;
    }
    double done = 0;
    for (int task = 0, p = 0; task < pass->tasks; ++task) {
        Chunk *chunk = (Chunk *)data[1] + pass->first_task + task;
        for (chunk->first = p; p < count && done * pass->tasks < total * (task + 1); ++p) {
            done += lists[p].count + PATCH_WORK;
        }
        chunk->count = p - chunk->first;
    }
    return backend_give_back(world->backend, loans, COUNT_OF(loans), data, BAIZE_OK, error);
}

BaizeStatus couples_relist(BaizeWorld *world, BaizeError *error)
{
    if (world->model.patch_count == 0 || world->has_lists) {
        return BAIZE_OK;
    }
    TRY(world_clear(world, BUFFER_quilt_flags, world->model.clocks.count, error));
    const KernelId kernels[] = {KERNEL_pack_particles, KERNEL_trace_particles, KERNEL_fit_patches,
                                KERNEL_fit_tree, KERNEL_find_couples};
    for (size_t k = 0; k < COUNT_OF(kernels); ++k) {
        const Pass *pass = world_pass(world, kernels[k]);
        Work work = world_work(world, pass);
        work.substep = -1;
        TRY(pass->tasks > 0 ? world_launch(world, pass, work, error) : BAIZE_OK);
    }
    world->has_lists = true;
    return world->backend->machine.gpu_shape ? BAIZE_OK : share_out_presses(world, error);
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
