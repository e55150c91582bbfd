#include "sim/systems/events.h"

#include <stdlib.h>

#define MIN_CAPACITY 256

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

static BaizeStatus clear_buffer(BaizeWorld *world, BaizeError *error)
{
    TRY(world_reserve(world, BUFFER_events, world->log.capacity, error));
    return world_write(world, BUFFER_event_count, &(EventCount){0, world->log.capacity}, 1, error);
}

BaizeStatus events_reset(BaizeWorld *world, BaizeError *error)
{
    EventLog *log = &world->log;
    log->events.count = log->pending.count = 0;
    world->has_frame_start = false;
    if (!world->model.keeps_events) {
        return BAIZE_OK;
    }
    log->capacity = log->capacity > MIN_CAPACITY ? log->capacity : MIN_CAPACITY;
    return clear_buffer(world, error);
}

static int compare_events(const void *first, const void *second)
{
    const LoggedEvent *a = first;
    const LoggedEvent *b = second;
    const double keys[][2] = {{a->event.scene, b->event.scene},
                              {a->event.time, b->event.time},
                              {a->substep, b->substep},
                              {a->order, b->order},
                              {(double)a->sequence, (double)b->sequence}};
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
    EventLog *log = &world->log;
    log->events.count = 0;
    TRY(ARRAY_APPEND(log->events, log->pending, error));
    log->pending.count = 0;
    for (unsigned i = 0; i < count; ++i) {
        Event event;
        backend_read_record(world->backend, data, i, &event, sizeof event);
        const ScenePlan *plan = world_scene(world, (size_t)event.scene);
        double substeps = world_substeps(world, (size_t)event.scene);
        double rate = plan->fps * substeps;
        LoggedEvent logged = {{(BaizeEventKind)event.kind,
                               (uint32_t)event.scene,
                               (int32_t)event.ball,
                               (int32_t)event.other,
                               ((scene_frames(world, (size_t)event.scene) - 1.0) * substeps +
                                event.substep + event.time) /
                                   rate,
                               {event.position[0], event.position[1], event.position[2]},
                               event.speed * rate},
                              event.substep,
                              event.order,
                              log->events.count};
        TRY(ARRAY_PUSH(log->events, logged, error));
    }
    if (log->events.count > 0) {
        qsort(log->events.items, log->events.count, sizeof(LoggedEvent), compare_events);
    }
    return BAIZE_OK;
}

BaizeStatus events_collect(BaizeWorld *world, bool *again, BaizeError *error)
{
    EventLog *log = &world->log;
    if (!world->model.keeps_events) {
        return BAIZE_OK;
    }
    MappedBuffers mapped;
    TRY(MAP_BUFFERS(world->backend, &mapped, error, READING(event_count), READING(events)));
    unsigned count = mapped.event_count->count;
    *again = *again || count > log->capacity;
    TRY(backend_unmap(&mapped, *again ? BAIZE_OK : read_events(world, mapped.events, count, error),
                      error));
    if (count > log->capacity) {
        log->capacity = count < UINT32_MAX / 2 ? 2 * count : count;
    }
    return clear_buffer(world, error);
}

void events_free(EventLog *log)
{
    free(log->events.items);
    free(log->pending.items);
}
