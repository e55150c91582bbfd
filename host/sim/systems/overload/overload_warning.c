#include "sim/systems/overload/overload_warning.h"

#include "sim/state/warnings.h"

#define WARN_AFTER 0.1  /* s of continuous overload */
#define REARM_AFTER 1.0 /* s without overload, before another warning */
#define MAX_WARNINGS 16

typedef struct Location {
    size_t cloth;
    Vec3 position;
} Location;

static BaizeStatus find_crushed(BaizeWorld *world, size_t scene, const Load *load, Location *found,
                                BaizeError *error)
{
    const ScenePlan *plan = world_scene(world, scene);
    const ClothPlan *cloths = world->model.cloth_plans.items;
    unsigned flagged = load->contact.crushed > 0 ? load->contact.crushed - 1
                                                 : load->contact.place & ~STUCK_SLOT_BIT;
    int slot = (int)fmax(flagged, cloths[plan->first_cloth].ints.first_slot);
    for (size_t c = plan->first_cloth; c < plan->cloth_end; ++c) {
        found->cloth = cloths[c].ints.first_slot <= slot ? c : found->cloth;
    }
    MappedBuffers mapped;
    TRY(MAP_BUFFERS(world->backend, &mapped, error, READING(position)));
    found->position = world_slot_vector(world, mapped.position, slot);
    return backend_unmap(&mapped, BAIZE_OK, error);
}

static BaizeStatus find_stretched(BaizeWorld *world, const Load *load, Location *found,
                                  BaizeError *error)
{
    const Model *model = &world->model;
    TRY(world_read_positions(world, error));
    found->cloth = load->cloth;
    double worst = 0;
    for (size_t e = 0; e < model->edges.count; ++e) {
        Edge edge = model->edges.items[e];
        Vec3 a = splat3(world->vectors.items + 3 * (size_t)edge.a);
        Vec3 b = splat3(world->vectors.items + 3 * (size_t)edge.b);
        if (edge.a >= cloth_first_vertex(model, load->cloth) &&
            edge.a < model->cloth_ends.items[load->cloth] &&
            length_of(sub(b, a)) > worst * edge.rest) {
            worst = length_of(sub(b, a)) / edge.rest;
            found->position = scale(add(a, b), 0.5);
        }
    }
    return BAIZE_OK;
}

BaizeStatus overload_warn(BaizeWorld *world, size_t scene, const Load *load, bool is_crushed,
                          bool is_stretched, BaizeError *error)
{
    Model *model = &world->model;
    const ScenePlan *plan = &model->scene_plans.items[scene];
    /* The timer counts frames up to `delay`. Above that, it counts down until it rearms. */
    uint32_t *count = &world_adaptive(world, scene)->warning_timer;
    uint32_t delay = (uint32_t)ceil(WARN_AFTER * plan->fps);
    if ((!is_crushed && !is_stretched) || world->info.preroll_frames > 0) {
        *count = *count > delay + 1 ? *count - 1 : 0;
        return BAIZE_OK;
    }
    if (++*count < delay) {
        return BAIZE_OK;
    }
    bool is_new = *count == delay;
    *count = delay + (uint32_t)ceil(REARM_AFTER * plan->fps);
    if (!is_new || warnings_count_later(world, (IndexRange){scene, scene + 1}) >= MAX_WARNINGS) {
        return BAIZE_OK;
    }
    Location found = {0, zero3()};
    TRY(is_stretched ? find_stretched(world, load, &found, error)
                     : find_crushed(world, scene, load, &found, error));
    return world_warn(world, scene, error,
                      "cloth '%s' is %s from about %.3g s, near [%.3g, %.3g, %.3g]: it gives way "
                      "there, and forces on it are too low; check the pins and colliders near it",
                      model->cloth_plans.items[found.cloth].name,
                      is_stretched ? "stretched more than it can bear" : "crushed",
                      fmax((scene_frames(world, scene) + 1.0 - delay) / plan->fps, 0),
                      found.position.x, found.position.y, found.position.z);
}
