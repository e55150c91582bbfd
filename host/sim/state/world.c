#include "sim/state/world.h"

BaizeStatus check_index(const char *thing, uint32_t index, size_t count, BaizeError *error)
{
    return index < count ? BAIZE_OK
                         : FAIL(error, BAIZE_INVALID_ARGUMENT,
                                "there is no %s %u; the world has %zu", thing, index, count);
}

BaizeStatus check_capacity(const void *out, uint32_t given, uint32_t needed, const char *things,
                           BaizeError *error)
{
    if (given != needed || (out == NULL && needed > 0)) {
        return FAIL(error, BAIZE_INVALID_ARGUMENT, "there is room for %u %s, and the world has %u",
                    out != NULL ? given : 0, things, needed);
    }
    return BAIZE_OK;
}

BaizeStatus check_vectors(const float *xyz, uint32_t given, uint32_t needed, Range range,
                          BaizeError *error)
{
    if (given != needed || (xyz == NULL && needed > 0)) {
        return FAIL_KEY(error, "xyz", "xyz has %u vertices, and needs %u", xyz != NULL ? given : 0,
                        needed);
    }
    for (size_t i = 0; i < 3 * (size_t)given; ++i) {
        if (!(xyz[i] >= range.low && xyz[i] <= range.high)) {
            return FAIL_KEY(error, "xyz", "vertex %zu has %c = %.9g; use %.10g to %.10g%s", i / 3,
                            "xyz"[i % 3], (double)xyz[i], range.low, range.high, range.unit);
        }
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

BaizeStatus world_launch_on_demand(BaizeWorld *world, const Pass *pass, BaizeError *error)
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

BaizeStatus world_write(BaizeWorld *world, BufferId buffer, const void *records, size_t count,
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

Vec3 world_slot_position(const BaizeWorld *world, const MappedBuffers *mapped, int slot)
{
    return add(world_slot_vector(world, mapped->position, slot),
               world_slot_vector(world, mapped->low, slot));
}

Ball world_ball(const BaizeWorld *world, const void *balls, size_t index)
{
    Ball ball;
    backend_read_record(world->backend, balls, index, &ball, sizeof ball);
    return ball;
}

void mapped_set_record(const MappedBuffers *mapped, BufferId buffer, size_t index,
                       const void *record)
{
    size_t count = BUFFER_INFO[buffer].record_bytes / sizeof(Real);
    for (size_t i = 0; i < count; ++i) {
        Real real = 0;
        memcpy(&real, (const char *)record + i * sizeof real, sizeof real);
        backend_set_real(mapped->backend, mapped->data[buffer], index * count + i, real);
    }
}

double scene_now(const BaizeWorld *world, int scene)
{
    double ticks = world_scene(world, scene)->substeps;
    double done = ticks * world->info.substep / world_substeps(world, scene);
    return world->info.preroll_frames > 0
               ? 0
               : scene_frames(world, (size_t)scene) * ticks + fmin(done, ticks);
}

Interval frame_interval(const BaizeWorld *world, size_t scene, uint32_t frame)
{
    double substeps = world_scene(world, scene)->substeps;
    return (Interval){frame * substeps, (frame + 1.0) * substeps};
}

int body_scene(const Model *model, BaizeDriven kind, uint32_t index)
{
    const ScenePlan *plans = model->scene_plans.items;
    int scene = 0;
    while (index >=
           (kind == BAIZE_DRIVEN_BALL ? plans[scene].ball_end : plans[scene].collider_end)) {
        ++scene;
    }
    return scene;
}

double world_substep_seconds(const BaizeWorld *world, size_t scene)
{
    const ScenePlan *plan = world_scene(world, scene);
    uint32_t substeps = world_substeps(world, scene);
    return substeps == plan->substeps ? plan->step : 1 / (plan->fps * substeps);
}

BaizeStatus world_check_finite(BaizeWorld *world, BaizeError *error)
{
    MappedBuffers mapped;
    TRY(MAP_BUFFERS(world->backend, &mapped, error, READING(not_finite)));
    unsigned flags = 0;
    for (size_t scene = 0; !world->is_shared && scene < world_scene_count(world); ++scene) {
        flags |= mapped.not_finite[scene];
    }
    world->not_finite = flags != 0;
    TRY(backend_unmap(&mapped, BAIZE_OK, error));
    return check_finite_flags(flags, world->info.frame, error);
}

BaizeStatus check_finite_flags(unsigned flags, uint32_t frame, BaizeError *error)
{
    if (flags == FLEW_APART) {
        return FAIL(error, BAIZE_NOT_FINITE,
                    "cloth flew apart in frame %u, too fast for contact to follow; check the scene "
                    "for extreme values and pins that jump, or raise solver.substeps",
                    frame);
    }
    if (flags != 0) {
        return FAIL(error, BAIZE_NOT_FINITE,
                    "the state stopped being finite in frame %u; check the scene for extreme "
                    "values, or raise solver.substeps",
                    frame);
    }
    return BAIZE_OK;
}

BaizeStatus world_clear_filter(BaizeWorld *world, BaizeError *error)
{
    TRY(world_clear(world, BUFFER_linear_springs, world->model.linear_spring_reals, error));
    return world_clear(world, BUFFER_iterates, world->model.iterate_reals * ITERATE_ARRAYS, error);
}

BaizeStatus world_wake_balls(BaizeWorld *world, size_t scene, BaizeError *error)
{
    MappedBuffers mapped;
    TRY(MAP_BUFFERS(world->backend, &mapped, error, WRITING(ball_travel)));
    mapped.ball_travel[scene] = ANY_TRAVEL;
    return backend_unmap(&mapped, BAIZE_OK, error);
}

BaizeStatus world_read_planes(BaizeWorld *world, BufferId buffer, int first_plane, bool adding,
                              double *xyz, BaizeError *error)
{
    void *planes = NULL;
    TRY(world->backend->ops->map(world->backend, buffer, ACCESS_READ, &planes, error));
    size_t stride = (size_t)world->model.stride;
    for (size_t v = 0; v < world->info.particle_count; ++v) {
        size_t first = (size_t)first_plane * stride + (size_t)world->model.vertex_slots.items[v];
        for (size_t axis = 0; axis < 3; ++axis) {
            double value = backend_real(world->backend, planes, first + axis * stride);
            xyz[3 * v + axis] = adding ? xyz[3 * v + axis] + value : value;
        }
    }
    return world->backend->ops->unmap(world->backend, buffer, planes, error);
}

BaizeStatus world_read_vectors(BaizeWorld *world, BufferId buffer, int first_plane,
                               BaizeError *error)
{
    size_t needed = 3 * (size_t)world->info.particle_count;
    TRY(ARRAY_GROW(world->vectors, needed - world->vectors.count, error));
    return world_read_planes(world, buffer, first_plane, false, world->vectors.items, error);
}

BaizeStatus world_read_positions(BaizeWorld *world, BaizeError *error)
{
    TRY(world_read_vectors(world, BUFFER_position, 0, error));
    return world_read_planes(world, BUFFER_low, 0, true, world->vectors.items, error);
}

bool world_has_state(const BaizeWorld *world, BufferId buffer)
{
    return BUFFER_INFO[buffer].life == LIFE_STATE &&
           ((BUFFER_INFO[buffer].flags & TOPOLOGY) == 0 || world->model.can_tear);
}

BaizeStatus world_launch_kernel(BaizeWorld *world, KernelId kernel, int round, BaizeError *error)
{
    for (size_t p = 0; p < world->model.passes.count; ++p) {
        Pass pass = world->model.passes.items[p];
        pass.round = round;
        TRY(pass.kernel == kernel ? world_launch_on_demand(world, &pass, error) : BAIZE_OK);
    }
    return BAIZE_OK;
}
