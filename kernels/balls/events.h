/* The log of ball events. The host sorts it, and grows it if it has overflowed. */
#pragma once

#include "kernels/buffers.h"

/* The range of EventDef.order, in which a float holds every integer. */
#define FIRST_ORDER (-1)
#define LAST_ORDER (1 << 24)

/* `ball` is a world-wide index, or -1. Simultaneous events are sorted by `order`. Those that tie in
 * it too keep their order in the log, so no two work-items may log them at once. */
typedef struct EventDef {
    int kind;
    int ball;
    int other;
    int order;
    Real time;
    Real speed;
} EventDef;

INLINE void log_event(const Buffers *buffers, Work work, int scene, EventDef def)
{
    if (buffers->scene_ints[scene].keeps_events == 0) {
        return;
    }
    unsigned capacity = buffers->event_count->capacity;
    unsigned index = ATOMIC_ADD(&buffers->event_count->count, 1U);
    if (index >= capacity) {
        return;
    }
    GLOBAL Event *event = buffers->events + index;
    int first = buffers->scene_ints[scene].first_ball;
    event->kind = (Real)def.kind;
    event->scene = (Real)scene;
    event->ball = (Real)(def.ball >= 0 ? def.ball - first : -1);
    event->other = (Real)def.other;
    event->order = (Real)def.order;
    event->substep = (Real)work.substep;
    event->time = flush_tiny(def.time);
    event->speed = flush_tiny(def.speed);
    store3(event->position, 1, def.ball >= 0 ? splat3(buffers->balls[def.ball].position) : zero3());
}
