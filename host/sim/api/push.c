/* Applying an impulse to cloth vertices. */
#include <stdlib.h>

#include "scene/limits.h"
#include "sim/systems/substeps.h"

static size_t scene_of(const BaizeWorld *world, uint32_t vertex)
{
    size_t scene = 0;
    while (lod_representative(&world->model.lod, vertex) >= world_scene(world, scene)->vertex_end) {
        ++scene;
    }
    return scene;
}

/* Gives each unpinned particle the same change of velocity, once, even if several of the vertices
 * share it. `is_pushed` is zeroed scratch, per slot. */
static void apply_impulse(const BaizeWorld *world, const MappedBuffers *mapped,
                          const uint32_t *vertices, uint32_t count, Vec3 impulse, bool *is_pushed)
{
    const Model *model = &world->model;
    double mass = 0;
    for (uint32_t k = 0; k < count; ++k) {
        int slot = model->vertex_slots.items[lod_representative(&model->lod, vertices[k])];
        double inverse_mass = backend_real(world->backend, mapped->inverse_mass, (size_t)slot);
        if (inverse_mass != 0 && !is_pushed[slot]) {
            is_pushed[slot] = true;
            mass += 1 / inverse_mass;
        }
    }
    Vec3 velocity = scale(impulse, mass > 0 ? 1 / mass : 0);
    for (uint32_t k = 0; k < count; ++k) {
        int slot = model->vertex_slots.items[lod_representative(&model->lod, vertices[k])];
        if (is_pushed[slot]) {
            is_pushed[slot] = false;
            double h = world_substep_seconds(world, scene_of(world, vertices[k]));
            Vec3 move = world_slot_vector(world, mapped->move, slot);
            world_set_slot_vector(world, mapped->move, slot, add_scaled(move, velocity, h));
        }
    }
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
    MappedBuffers mapped;
    TRY(MAP_BUFFERS(world->backend, &mapped, error, READING(inverse_mass), WRITING(move)));
    bool *is_pushed = calloc((size_t)world->model.stride, sizeof *is_pushed);
    if (is_pushed == NULL) {
        return backend_unmap(&mapped, FAIL_MEMORY(error), error);
    }
    apply_impulse(world, &mapped, vertices, count, splat3(impulse), is_pushed);
    free(is_pushed);
    return backend_unmap(&mapped, BAIZE_OK, error);
}
