#include "sim/systems/events.h"

#include <stdlib.h>

#define MIN_ROOM 256

const char *baize_event_name(BaizeEventKind kind)
{
    static const char *const names[] = {"strike", "miscue", "skip",   "impact", "cushion",
                                        "jaw",    "bounce", "pocket", "off",    "rest"};
    _Static_assert((int)BAIZE_EVENT_REST == EVENT_REST, "the kernels' order is the API's");
    return (unsigned)kind < COUNT_OF(names) ? names[kind] : NULL;
}

const BaizeEvent *baize_world_event(const BaizeWorld *world, uint32_t index)
{
    return world != NULL && index < world->log.events.count ? &world->log.events.items[index].event
                                                            : NULL;
}

static BaizeStatus empty_log(BaizeWorld *world, BaizeError *error)
{
    TRY(world_reserve(world, BUFFER_events, world->log.room, error));
    return world_refill(world, BUFFER_event_count, &(EventCount){0, world->log.room}, 1, error);
}

BaizeStatus events_reset(BaizeWorld *world, BaizeError *error)
{
    Log *log = &world->log;
    log->events.count = log->callers.count = 0;
    world->has_start = false;
    if (!world->model.keeps_events) {
        return BAIZE_OK;
    }
    log->room = log->room > MIN_ROOM ? log->room : MIN_ROOM;
    return empty_log(world, error);
}

static int compare_events(const void *first, const void *second)
{
    const Logged *a = first;
    const Logged *b = second;
    const double keys[][2] = {{a->event.scene, b->event.scene},
                              {a->event.time, b->event.time},
                              {a->substep, b->substep},
                              {a->island, b->island},
                              {(double)a->place, (double)b->place}};
    for (size_t k = 0; k < COUNT_OF(keys); ++k) {
        if (keys[k][0] != keys[k][1]) {
            return keys[k][0] < keys[k][1] ? -1 : 1;
        }
    }
    return 0;
}

static BaizeStatus read_events(BaizeWorld *world, const void *data, unsigned count,
                               BaizeError *error)
{
    Log *log = &world->log;
    log->events.count = 0;
    TRY(ARRAY_APPEND(log->events, log->callers, error));
    log->callers.count = 0;
    for (unsigned i = 0; i < count; ++i) {
        Event event;
        backend_read_record(world->backend, data, i, &event, sizeof event);
        const ScenePlan *scene_plan = &world->model.scene_plans.items[(size_t)event.scene];
        double substeps = world->host_state.adaptive_substeps.items[(size_t)event.scene].substeps;
        double rate = scene_plan->fps * substeps;
        Logged logged = {
            {(BaizeEventKind)event.kind,
             (uint32_t)event.scene,
             (int32_t)event.ball,
             (int32_t)event.other,
             ((world->info.frame - 1.0) * substeps + event.substep + event.time) / rate,
             {event.position[0], event.position[1], event.position[2]},
             event.speed * rate},
            event.substep,
            event.island,
            log->events.count};
        TRY(ARRAY_PUSH(log->events, logged, error));
    }
    if (log->events.count > 0) {
        qsort(log->events.items, log->events.count, sizeof(Logged), compare_events);
    }
    return BAIZE_OK;
}

BaizeStatus events_collect(BaizeWorld *world, bool *overflowed, BaizeError *error)
{
    Log *log = &world->log;
    if (!world->model.keeps_events) {
        return BAIZE_OK;
    }
    const Mapping mappings[] = {{BUFFER_event_count, ACCESS_READ}, {BUFFER_events, ACCESS_READ}};
    void *data[COUNT_OF(mappings)];
    TRY(backend_map(world->backend, mappings, COUNT_OF(mappings), data, error));
    unsigned count = ((const EventCount *)data[0])->count;
    *overflowed = *overflowed || count > log->room;
    TRY(backend_unmap(world->backend, mappings, COUNT_OF(mappings), data,
                      *overflowed ? BAIZE_OK : read_events(world, data[1], count, error), error));
    if (count > log->room) {
        log->room = count < UINT32_MAX / 2 ? 2 * count : count;
    }
    return empty_log(world, error);
}

void events_free(Log *log)
{
    free(log->events.items);
    free(log->callers.items);
}
