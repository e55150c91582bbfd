#include "sim/systems/pair_lists.h"

#include "sim/systems/faults.h"

#define MIN_CAPACITY 16384
#define FIRST_PAIRS 128 /* for each patch: what a garment needs */
#define MAX_FIRST_CAPACITY 0x100000
#define FIRST_NEAR_PATCHES 32 /* for each patch */
#define MAX_CAPACITY 0x8000000U
#define PATCH_WORK 4 /* the fixed cost of a patch, in contact pairs */

/* For buffers that kernels write before reading. On a CPU, untouched pages then take no memory.
 * OpenCL gets zeros, because Oclgrind reports memory that the host never wrote as uninitialised. */
static BaizeStatus reserve_scratch(BaizeWorld *world, BufferId buffer, size_t count,
                                   BaizeError *error)
{
    return world->backend->kind == BAIZE_BACKEND_OPENCL
               ? world_clear(world, buffer, count, error)
               : world_reserve(world, buffer, count, error);
}

static BaizeStatus empty_lists(BaizeWorld *world, unsigned capacity, unsigned near_capacity,
                               BaizeError *error)
{
    TRY(reserve_scratch(world, BUFFER_contact_pairs, capacity, error));
    TRY(reserve_scratch(world, BUFFER_pair_reals, capacity, error));
    TRY(world_clear(world, BUFFER_pair_gaps, GAP_FIELDS * (size_t)capacity, error));
    /* Each task pads its last group of contacts, in each scene, and its last block. */
    size_t contacts = capacity + MAX_LANES * world_scene_count(world) +
                      (MAX_LANES + CONTACT_BLOCK) * (size_t)world->model.impulse_sum_copies;
    TRY(reserve_scratch(world, BUFFER_contact_slots, CONTACT_SLOT_FIELDS * contacts, error));
    TRY(reserve_scratch(world, BUFFER_contact_reals, CONTACT_FIELDS * contacts, error));
    TRY(world_clear(world, BUFFER_patch_lists, world->model.patch_count, error));
    if (world->backend->machine.gpu_shape) {
        TRY(world_clear(world, BUFFER_pair_owners, capacity / MAX_LANES, error));
        TRY(world_clear(world, BUFFER_near_patches, near_capacity * world->model.patch_count,
                        error));
    }
    const PairCapacity empty = {.capacity = capacity, .near_capacity = near_capacity};
    return world_write(world, BUFFER_pair_capacity, &empty, 1, error);
}

BaizeStatus pair_lists_create(BaizeWorld *world, BaizeError *error)
{
    const Model *model = &world->model;
    if (model->patch_count == 0) {
        return BAIZE_OK;
    }
    size_t sums = (size_t)model->stride * (size_t)model->impulse_sum_copies;
    TRY(world_clear(world, BUFFER_impulse_sums, sums, error));
    double wanted = fmin(FIRST_PAIRS * (double)model->patch_count, MAX_FIRST_CAPACITY);
    return empty_lists(world, (unsigned)fmax(wanted, MIN_CAPACITY), FIRST_NEAR_PATCHES, error);
}

/* Load balancing on a CPU, where each worker has its own impulse sums. Each gets a contiguous run
 * of patches with about equally many contact pairs, which keeps most particles in one cache. */
static BaizeStatus balance_contact_tasks(BaizeWorld *world, BaizeError *error)
{
    const Pass *pass = world_pass(world, KERNEL_solve_contacts);
    MappedBuffers mapped;
    TRY(MAP_BUFFERS(world->backend, &mapped, error, READING(patch_lists), WRITING(chunks)));
    const PatchList *lists = mapped.patch_lists;
    int count = (int)world->model.patch_count;
    double total = 0;
    for (int p = 0; p < count; ++p) {
        total += lists[p].count + PATCH_WORK;
    }
    double done = 0;
    for (int task = 0, p = 0; task < pass->tasks; ++task) {
        Chunk *chunk = mapped.chunks + pass->first_task + task;
        for (chunk->first = p; p < count && done * pass->tasks < total * (task + 1); ++p) {
            done += lists[p].count + PATCH_WORK;
        }
        chunk->count = p - chunk->first;
    }
    return backend_unmap(&mapped, BAIZE_OK, error);
}

BaizeStatus pair_lists_rebuild(BaizeWorld *world, BaizeError *error)
{
    if (world->model.patch_count == 0 || world->has_pair_lists) {
        return BAIZE_OK;
    }
    TRY(world_clear(world, BUFFER_contact_flags, world_scene_count(world), error));
    for (size_t p = 0; p < world->substep.count; ++p) {
        const Pass *pass = &world->substep.items[p];
        KernelStage stage = KERNEL_INFO[pass->kernel].stage;
        bool is_needed = pass->kernel == KERNEL_pack_particles || stage == STAGE_REFIT ||
                         stage == STAGE_DETECTION;
        Work work = world_work(world, pass);
        work.substep = -1;
        TRY(is_needed && pass->tasks > 0 ? world_launch(world, pass, work, error) : BAIZE_OK);
    }
    world->has_pair_lists = true;
    return world->backend->machine.gpu_shape ? BAIZE_OK : balance_contact_tasks(world, error);
}

static BaizeStatus read_use(BaizeWorld *world, PairCapacity *use, BaizeError *error)
{
    *use = (PairCapacity){0};
    if (world->model.patch_count == 0) {
        return BAIZE_OK;
    }
    MappedBuffers mapped;
    TRY(MAP_BUFFERS(world->backend, &mapped, error, READING(pair_capacity)));
    *use = *mapped.pair_capacity;
    return backend_unmap(&mapped, BAIZE_OK, error);
}

static bool is_overflowing(PairCapacity use)
{
    return use.used > use.capacity || use.near_needed > 0;
}

BaizeStatus pair_lists_note_overflow(BaizeWorld *world, bool *has_overflowed, BaizeError *error)
{
    PairCapacity use;
    TRY(read_use(world, &use, error));
    *has_overflowed = *has_overflowed || is_overflowing(use);
    return BAIZE_OK;
}

BaizeStatus pair_lists_check_capacity(BaizeWorld *world, bool *again, BaizeError *error)
{
    world->has_pair_lists = false;
    PairCapacity use;
    TRY(read_use(world, &use, error));
    unsigned capacity = use.capacity;
    if (!is_overflowing(use)) {
        /* List storage is never freed, so start afresh before abandoned lists fill the buffer. */
        return use.used > capacity / 4 * 3
                   ? empty_lists(world, capacity < MAX_CAPACITY / 2 ? 2 * capacity : capacity,
                                 use.near_capacity, error)
                   : BAIZE_OK;
    }
    bool has_lost = false;
    TRY(faults_check(world, &has_lost, error));
    if (has_lost) { /* The others may well fit without it. */
        *again = true;
        return empty_lists(world, capacity, use.near_capacity, error);
    }
    if (use.used > MAX_CAPACITY || use.near_needed * world->model.patch_count > MAX_CAPACITY) {
        return FAIL(error, BAIZE_OUT_OF_MEMORY,
                    "in frame %u, more parts of cloth are near to touching than a world can hold; "
                    "raise solver.substeps, or make the cloth thinner",
                    world->info.frame);
    }
    /* The search stopped at the overflow, so it underestimates the need. */
    *again = true;
    if (use.used > capacity) {
        capacity = capacity < MAX_CAPACITY / 4 ? 4 * capacity : MAX_CAPACITY;
    }
    return empty_lists(world, capacity,
                       use.near_needed > 0 ? 2 * use.near_needed : use.near_capacity, error);
}
