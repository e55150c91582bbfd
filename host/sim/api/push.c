/* A caller's impulse on cloth. */
#include <stdlib.h>

#include "scene/limits.h"
#include "sim/state/world.h"
#include "sim/systems/substeps.h"

static size_t scene_of(const BaizeWorld *world, uint32_t vertex)
{
    size_t scene = 0;
    while (lod_stand_in(&world->model.lod, vertex) >=
           world->model.scene_plans.items[scene].vertex_end) {
        ++scene;
    }
    return scene;
}

/* Returns the mass of the free particles among the vertices, and with `moves`, gives each of them
 * `velocity`. `seen` is per slot, and flips for each. */
static double visit_free(const BaizeWorld *world, const uint32_t *vertices, uint32_t count,
                         const void *inverse_masses, bool *seen, void *moves, Vec3 velocity)
{
    double mass = 0;
    for (uint32_t k = 0; k < count; ++k) {
        int slot = world->model.vertex_slots.items[lod_stand_in(&world->model.lod, vertices[k])];
        double inverse_mass = backend_real(world->backend, inverse_masses, (size_t)slot);
        if (inverse_mass == 0 || seen[slot] != (moves != NULL)) {
            continue;
        }
        seen[slot] = moves == NULL;
        mass += 1 / inverse_mass;
        if (moves != NULL) {
            world_set_slot_vector(
                world, moves, slot,
                add_scaled(world_slot_vector(world, moves, slot), velocity,
                           world_substep_seconds(world, scene_of(world, vertices[k]))));
        }
    }
    return mass;
}

BaizeStatus baize_world_push_vertices(BaizeWorld *world, const uint32_t *vertices, uint32_t count,
                                      const double impulse[3], BaizeError *error)
{
    TRY(world_require_frame_end(world, error));
    REQUIRE(vertices, error);
    REQUIRE(impulse, error);
    TRY(scene_check_numbers(impulse, 3, RANGE_IMPULSE, "impulse", error));
    for (uint32_t k = 0; k < count; ++k) {
        TRY(check_index("vertex", vertices[k], world->info.vertex_count, error));
    }
    for (uint32_t k = 0; k < count; ++k) {
        size_t scene = scene_of(world, vertices[k]);
        TRY(k == 0 || scene != scene_of(world, vertices[k - 1]) ? world_disturb(world, scene, error)
                                                                : BAIZE_OK);
    }
    const Mapping mappings[] = {{BUFFER_inverse_mass, ACCESS_READ}, {BUFFER_move, ACCESS_CHANGE}};
    void *data[COUNT_OF(mappings)];
    bool *seen = calloc((size_t)world->model.stride, sizeof *seen);
    BaizeStatus status =
        seen != NULL ? backend_map(world->backend, mappings, COUNT_OF(mappings), data, error)
                     : FAIL_MEMORY(error);
    if (status == BAIZE_OK) {
        double mass = visit_free(world, vertices, count, data[0], seen, NULL, zero3());
        visit_free(world, vertices, count, data[0], seen, data[1],
                   scale(splat3(impulse), mass > 0 ? 1 / mass : 0));
        status = backend_unmap(world->backend, mappings, COUNT_OF(mappings), data, BAIZE_OK, error);
    }
    free(seen);
    return status;
}
