/* What the files of a world share: checks on a caller, and reaching into buffers. */
#include "sim/state/world.h"

BaizeStatus check_index(const char *thing, uint32_t index, size_t count, BaizeError *error)
{
    return index < count ? BAIZE_OK
                         : FAIL(error, BAIZE_INVALID_ARGUMENT,
                                "there is no %s %u; the world has %zu", thing, index, count);
}

BaizeStatus check_room(const void *out, uint32_t given, uint32_t held, const char *things,
                       BaizeError *error)
{
    if (given != held || (out == NULL && held > 0)) {
        return FAIL(error, BAIZE_INVALID_ARGUMENT, "there is room for %u %s, and the world has %u",
                    out != NULL ? given : 0, things, held);
    }
    return BAIZE_OK;
}

BaizeStatus world_require_frame_end(const BaizeWorld *world, BaizeError *error)
{
    REQUIRE(world, error);
    if (world->info.preroll_frames > 0) {
        return FAIL(error, BAIZE_INVALID_ARGUMENT,
                    "the world is in its preroll; step it until preroll_frames is 0");
    }
    return world->info.substep == 0
               ? BAIZE_OK
               : FAIL(error, BAIZE_INVALID_ARGUMENT,
                      "the world is in the middle of a frame; call baize_world_step first");
}

Work world_work(const BaizeWorld *world, const Pass *pass)
{
    const BaizeWorldInfo *info = &world->info;
    int frame =
        info->preroll_frames > 0 ? -(int)info->preroll_frames : (int)(info->frame & INT32_MAX);
    return (Work){pass->first_task, world->model.stride, frame, (int)info->substep, pass->round};
}

BaizeStatus world_launch(BaizeWorld *world, const Pass *pass, Work work, BaizeError *error)
{
    Backend *backend = world->backend;
    TRY(backend->ops->launch(backend, pass, work, error));
    if (backend->profiles) {
        BaizeKernelTime *time = &world->times[pass->kernel];
        time->kernel = KERNEL_INFO[pass->kernel].name;
        time->seconds += backend->launch_seconds;
        ++time->launches;
    }
    return BAIZE_OK;
}

BaizeStatus world_launch_apart(BaizeWorld *world, const Pass *pass, BaizeError *error)
{
    TRY(world->backend->ops->prepare(world->backend, pass, error));
    return world_launch(world, pass, world_work(world, pass), error);
}

Pass *world_pass(BaizeWorld *world, KernelId kernel)
{
    Pass *pass = world->substep.items;
    while (pass->kernel != kernel) {
        ++pass;
    }
    return pass;
}

BaizeStatus world_set_tasks(BaizeWorld *world, KernelId kernel, int first, int end,
                            BaizeError *error)
{
    Pass *pass = world_pass(world, kernel);
    world->info.launches += (uint32_t)((end > first) - (pass->tasks > 0));
    pass->first_task = first;
    pass->tasks = end - first;
    return end > first ? world->backend->ops->prepare(world->backend, pass, error) : BAIZE_OK;
}

BaizeStatus world_reserve(BaizeWorld *world, BufferId buffer, size_t count, BaizeError *error)
{
    size_t before = world->backend->buffer_bytes[buffer];
    TRY(backend_reserve(world->backend, buffer, count, error));
    world->info.buffer_bytes += world->backend->buffer_bytes[buffer] - before;
    return BAIZE_OK;
}

BaizeStatus world_refill(BaizeWorld *world, BufferId buffer, const void *records, size_t count,
                         BaizeError *error)
{
    TRY(world_reserve(world, buffer, count, error));
    return backend_write(world->backend, buffer, records, count, error);
}

BaizeStatus world_clear(BaizeWorld *world, BufferId buffer, size_t count, BaizeError *error)
{
    TRY(world_reserve(world, buffer, count, error));
    return backend_write(world->backend, buffer, NULL, 0, error);
}

Vec3 world_slot_vector(const BaizeWorld *world, const void *planes, int slot)
{
    double xyz[3];
    for (size_t axis = 0; axis < 3; ++axis) {
        xyz[axis] =
            backend_real(world->backend, planes, axis * (size_t)world->model.stride + (size_t)slot);
    }
    return splat3(xyz);
}

void world_set_slot_vector(const BaizeWorld *world, void *planes, int slot, Vec3 v)
{
    double xyz[3];
    store3(xyz, 1, v);
    for (size_t axis = 0; axis < 3; ++axis) {
        backend_set_real(world->backend, planes, axis * (size_t)world->model.stride + (size_t)slot,
                         xyz[axis]);
    }
}

Ball world_ball(const BaizeWorld *world, const void *balls, size_t index)
{
    Ball ball;
    backend_read_record(world->backend, balls, index, &ball, sizeof ball);
    return ball;
}

void world_set_record(const BaizeWorld *world, BufferId buffer, void *data, size_t index,
                      const void *record)
{
    size_t count = BUFFER_INFO[buffer].record_bytes / sizeof(Real);
    for (size_t i = 0; i < count; ++i) {
        Real real = 0;
        memcpy(&real, (const char *)record + i * sizeof real, sizeof real);
        backend_set_real(world->backend, data, index * count + i, real);
    }
}
