#include "batch/readings.h"

#include <stdlib.h>

#include "sim/systems/events.h"

/* Sets `first`, and returns the count of all forces. */
static size_t lay_out_forces(const BaizeWorld *world, Readings *readings)
{
    size_t count = 0;
    for (size_t s = 0; world->model.reports_forces && s < world_scene_count(world); ++s) {
        readings->first.items[s] = count;
        if (readings->is_kept.items[s]) {
            count += world_scene(world, s)->collider_end - scene_first_collider(world, s) +
                     world->host_state.tallies.items[s].pin_count;
        }
    }
    return count;
}

static void move_force(Readings *readings, size_t scene, Force *force, bool back)
{
    if (readings->is_kept.items[scene]) {
        Force *kept = &readings->forces.items[readings->next.items[scene]++];
        *(back ? force : kept) = *(back ? kept : force);
    }
}

/* The world's numbers for colliders and pins may have changed, but their order in a scene has not.
 * A lost scene may have come back with fewer pins. */
static void move_forces(BaizeWorld *world, Readings *readings, bool back)
{
    if (readings->forces.count == 0) {
        return;
    }
    memcpy(readings->next.items, readings->first.items, readings->first.count * sizeof(size_t));
    Force *forces = world->forces.items;
    for (size_t s = 0; s < world_scene_count(world); ++s) {
        for (size_t c = scene_first_collider(world, s); c < world_scene(world, s)->collider_end;
             ++c) {
            move_force(readings, s, &forces[c], back);
        }
    }
    FOR_ATTACHMENTS (attachment, &world->host_state) {
        if (attachment->kind == BAIZE_DRIVEN_PIN) {
            move_force(readings, (size_t)attachment->scene,
                       &forces[world->info.collider_count + attachment->index], back);
        }
    }
}

static BaizeStatus copy_events(const Readings *readings, const EventLog *from, EventLog *to,
                               BaizeError *error)
{
    for (size_t i = 0; i < from->events.count; ++i) {
        LoggedEvent logged = from->events.items[i];
        TRY(readings->is_kept.items[logged.event.scene] ? ARRAY_PUSH(to->events, logged, error)
                                                        : BAIZE_OK);
    }
    for (size_t i = 0; i < from->pending.count; ++i) {
        LoggedEvent logged = from->pending.items[i];
        logged.sequence = to->pending.count;
        TRY(readings->is_kept.items[logged.event.scene] ? ARRAY_PUSH(to->pending, logged, error)
                                                        : BAIZE_OK);
    }
    return BAIZE_OK;
}

BaizeStatus readings_take(BaizeWorld *world, Readings *readings, BaizeError *error)
{
    TRY(ARRAY_GROW(readings->first, world_scene_count(world), error));
    TRY(ARRAY_GROW(readings->next, world_scene_count(world), error));
    TRY(ARRAY_GROW(readings->forces, lay_out_forces(world, readings), error));
    move_forces(world, readings, false);
    return copy_events(readings, &world->log, &readings->log, error);
}

BaizeStatus readings_give(Readings *readings, BaizeWorld *world, BaizeError *error)
{
    move_forces(world, readings, true);
    return copy_events(readings, &readings->log, &world->log, error);
}

void readings_free(Readings *readings)
{
    free(readings->is_kept.items);
    free(readings->first.items);
    free(readings->next.items);
    free(readings->forces.items);
    events_free(&readings->log);
}
