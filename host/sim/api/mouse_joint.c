/* The mouse joint: grabbing and dragging a patch of cloth. */
#include <stdlib.h>

#include "baize/display.h"
#include "base/maths.h"
#include "sim/api/display.h"
#include "sim/systems/freeze.h"

/* Welded vertices share a slot. */
static bool is_grabbed(const Grabbed *grabbed, size_t count, int slot)
{
    while (count > 0 && grabbed[count - 1].slot != slot) {
        --count;
    }
    return count > 0;
}

/* Lists the unpinned particles of the same cloth within `radius` of a vertex. Returns false if
 * there are more than MAX_GRABBED. */
static bool select_patch(BaizeWorld *world, const void *inverse_masses, uint32_t vertex,
                         double radius, Grabbed *grabbed)
{
    const Model *model = &world->model;
    size_t cloth = 0;
    while (model->cloth_ends.items[cloth] <= vertex) {
        ++cloth;
    }
    const double *center = world->vectors.items + 3 * (size_t)vertex;
    world->mouse_joint.count = 0;
    world->mouse_joint.cloth = cloth;
    for (size_t v = cloth_first_vertex(model, cloth); v < model->cloth_ends.items[cloth]; ++v) {
        const double *position = world->vectors.items + 3 * v;
        int slot = model->vertex_slots.items[v];
        if ((v != vertex && !(point_distance(center, position) < radius)) ||
            backend_real(world->backend, inverse_masses, (size_t)slot) <= 0 ||
            is_grabbed(grabbed, world->mouse_joint.count, slot)) {
            continue;
        }
        if (world->mouse_joint.count == MAX_GRABBED) {
            return false;
        }
        for (int axis = 0; axis < 3; ++axis) {
            world->mouse_joint.offsets[world->mouse_joint.count][axis] =
                position[axis] - center[axis];
        }
        grabbed[world->mouse_joint.count++] = (Grabbed){(int)cloth, slot};
    }
    return true;
}

static BaizeStatus attach(BaizeWorld *world, uint32_t vertex, double radius, Grabbed *grabbed,
                          BaizeError *error)
{
    Backend *backend = world->backend;
    TRY(sleep_thaw(world, error));
    TRY(world_read_positions(world, error));
    MappedBuffers mapped;
    TRY(MAP_BUFFERS(backend, &mapped, error, READING(inverse_mass)));
    while (!select_patch(world, mapped.inverse_mass, vertex, radius, grabbed)) {
        radius = radius > 1e-9 ? 0.7 * radius : 0;
    }
    TRY(backend_unmap(&mapped, BAIZE_OK, error));
    for (size_t i = world->mouse_joint.count; i < MAX_GRABBED; ++i) {
        grabbed[i] = (Grabbed){0, -1};
    }
    TRY(backend_write(backend, BUFFER_grabbed, grabbed, MAX_GRABBED, error));
    TRY(baize_world_drag(world, world->vectors.items + 3 * (size_t)vertex, error));
    Pass *pass = world_pass(world, KERNEL_solve_mouse_joint);
    TRY(backend->ops->prepare(backend, pass, error));
    pass->tasks = (int)(world->mouse_joint.count + GRABBED_PER_TASK - 1) / GRABBED_PER_TASK;
    return BAIZE_OK;
}

BaizeStatus baize_world_grab(BaizeWorld *world, uint32_t vertex, double radius, BaizeError *error)
{
    TRY(world_require_display(world, error));
    if (vertex >= world->info.vertex_count || !(radius >= 0 && radius < 1e9)) {
        return FAIL(error, BAIZE_INVALID_ARGUMENT,
                    "cannot hold vertex %u of %u with a radius of %g m", vertex,
                    world->info.vertex_count, radius);
    }
    baize_world_release(world);
    if (world->mouse_joint.offsets == NULL) {
        world->mouse_joint.offsets = malloc(MAX_GRABBED * sizeof *world->mouse_joint.offsets);
    }
    Grabbed *grabbed = malloc(MAX_GRABBED * sizeof *grabbed);
    BaizeStatus status =
        grabbed != NULL && world->mouse_joint.offsets != NULL
            ? attach(world, lod_representative(&world->model.lod, vertex), radius, grabbed, error)
            : FAIL_MEMORY(error);
    free(grabbed);
    return status;
}

BaizeStatus baize_world_drag(BaizeWorld *world, const double target[3], BaizeError *error)
{
    TRY(world_require_display(world, error));
    REQUIRE(target, error);
    if (!(vector_length(target) < 1e9)) {
        return FAIL(error, BAIZE_INVALID_ARGUMENT, "the target is not a finite point");
    }
    size_t count = 3 * world->mouse_joint.count;
    double *targets = malloc((count + 1) * sizeof *targets);
    if (targets == NULL) {
        return FAIL_MEMORY(error);
    }
    for (size_t i = 0; i < count; ++i) {
        targets[i] = target[i % 3] + world->mouse_joint.offsets[i / 3][i % 3];
    }
    BaizeStatus status =
        backend_write(world->backend, BUFFER_grabbed_targets, targets, count, error);
    free(targets);
    return status;
}

void baize_world_release(BaizeWorld *world)
{
    if (world != NULL) {
        world->mouse_joint.count = 0;
        world_pass(world, KERNEL_solve_mouse_joint)->tasks = 0;
    }
}
