#include "sim/systems/pair_lists.h"

#define MIN_CAPACITY 16384
#define MAX_CAPACITY 0x8000000U
#define PATCH_WORK 4 /* in contact pairs: what a patch costs if it has none yet */

/* Kernels write these before they read them. On a processor, what they never reach takes no memory.
 * Oclgrind takes them for unset unless the host has written them. */
static BaizeStatus reserve_scratch(BaizeWorld *world, BufferId buffer, size_t count,
                                   BaizeError *error)
{
    return world->backend->kind == BAIZE_BACKEND_OPENCL
               ? world_clear(world, buffer, count, error)
               : world_reserve(world, buffer, count, error);
}

static BaizeStatus empty_lists(BaizeWorld *world, unsigned capacity, BaizeError *error)
{
    TRY(reserve_scratch(world, BUFFER_contact_pairs, capacity, error));
    TRY(reserve_scratch(world, BUFFER_pair_reals, capacity, error));
    TRY(world_clear(world, BUFFER_pair_gaps, GAP_FIELDS * (size_t)capacity, error));
    /* Each task pads its last group of contacts, in each scene, and its last block. */
    size_t contacts = capacity + MAX_LANES * world->model.scene_plans.count +
                      (MAX_LANES + CONTACT_BLOCK) * (size_t)world->model.impulse_sum_copies;
    TRY(reserve_scratch(world, BUFFER_contact_slots, CONTACT_SLOT_FIELDS * contacts, error));
    TRY(reserve_scratch(world, BUFFER_contact_reals, CONTACT_FIELDS * contacts, error));
    TRY(world_clear(world, BUFFER_patch_lists, world->model.patch_count, error));
    world->pair_capacity = capacity;
    return world_write(world, BUFFER_pair_capacity, &(PairCapacity){0, capacity, 0}, 1, error);
}

BaizeStatus pair_lists_create(BaizeWorld *world, BaizeError *error)
{
    const Model *model = &world->model;
    if (model->patch_count == 0) {
        return BAIZE_OK;
    }
    size_t sums = (size_t)model->stride * (size_t)model->impulse_sum_copies;
    TRY(world_clear(world, BUFFER_impulse_sums, sums, error));
    return empty_lists(world, MIN_CAPACITY, error);
}

/* A processor's workers each add to sums of their own. They get runs of patches with about as many
 * contact pairs, which keeps most particles to one worker's cache. */
static BaizeStatus balance_contact_tasks(BaizeWorld *world, BaizeError *error)
{
    const Pass *pass = world_pass(world, KERNEL_solve_contacts);
    const Mapping mappings[] = {{BUFFER_patch_lists, ACCESS_READ}, {BUFFER_chunks, ACCESS_CHANGE}};
    void *data[COUNT_OF(mappings)];
    TRY(backend_map(world->backend, mappings, COUNT_OF(mappings), data, error));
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
    return backend_unmap(world->backend, mappings, COUNT_OF(mappings), data, BAIZE_OK, error);
}

BaizeStatus pair_lists_rebuild(BaizeWorld *world, BaizeError *error)
{
    if (world->model.patch_count == 0 || world->has_pair_lists) {
        return BAIZE_OK;
    }
    TRY(world_clear(world, BUFFER_contact_flags, world->model.scene_plans.count, error));
    const KernelId kernels[] = {KERNEL_pack_particles, KERNEL_trace_particles, KERNEL_fit_patches,
                                KERNEL_fit_tree, KERNEL_find_pairs};
    for (size_t k = 0; k < COUNT_OF(kernels); ++k) {
        const Pass *pass = world_pass(world, kernels[k]);
        Work work = world_work(world, pass);
        work.substep = -1;
        TRY(pass->tasks > 0 ? world_launch(world, pass, work, error) : BAIZE_OK);
    }
    world->has_pair_lists = true;
    return world->backend->machine.gpu_shape ? BAIZE_OK : balance_contact_tasks(world, error);
}

BaizeStatus pair_lists_check_capacity(BaizeWorld *world, bool *overflowed, BaizeError *error)
{
    world->has_pair_lists = false;
    if (world->model.patch_count == 0) {
        return BAIZE_OK;
    }
    void *data = NULL;
    TRY(world->backend->ops->map(world->backend, BUFFER_pair_capacity, ACCESS_READ, &data, error));
    unsigned used = ((const PairCapacity *)data)->used;
    TRY(world->backend->ops->unmap(world->backend, BUFFER_pair_capacity, data, error));
    unsigned capacity = world->pair_capacity;
    if (used <= capacity) {
        /* Room is never given back, so this clears out what the lists have grown out of. */
        return used > capacity / 4 * 3
                   ? empty_lists(world, capacity < MAX_CAPACITY / 2 ? 2 * capacity : capacity,
                                 error)
                   : BAIZE_OK;
    }
    TRY(world_check_finite(world, error));
    if (capacity == MAX_CAPACITY) {
        return FAIL(error, BAIZE_OUT_OF_MEMORY,
                    "in frame %u, more parts of cloth are near to touching than a world can hold; "
                    "raise solver.substeps, or make the cloth thinner",
                    world->info.frame);
    }
    /* Listing stopped as they overflowed, so `used` says little of what they need. */
    *overflowed = true;
    return empty_lists(world, capacity < MAX_CAPACITY / 4 ? 4 * capacity : MAX_CAPACITY, error);
}
