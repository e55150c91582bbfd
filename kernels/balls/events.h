/* The log of what happens to balls. The host sorts it, and grows it if it has overflowed. */
#pragma once

#include "kernels/buffers.h"

/* `ball` is the world's number, or -1. `island` is the first ball that the work-item has. */
typedef struct Happening {
    int kind;
    int ball;
    int other;
    int island;
    Real time;
    Real speed;
} Happening;

INLINE void log_event(const Buffers *buffers, Work work, int scene, Happening happening)
{
    if (buffers->scene_ints[scene].keeps_events == 0) {
        return;
    }
    unsigned room = buffers->event_count->room;
    unsigned index = ATOMIC_ADD(&buffers->event_count->count, 1U);
    if (index >= room) {
        return;
    }
    GLOBAL Event *event = buffers->events + index;
    int first = buffers->scene_ints[scene].first_ball;
    event->kind = (Real)happening.kind;
    event->scene = (Real)scene;
    event->ball = (Real)(happening.ball >= 0 ? happening.ball - first : -1);
    event->other = (Real)happening.other;
    event->island = (Real)(happening.island - first);
    event->substep = (Real)work.substep;
    event->time = flush_tiny(happening.time);
    event->speed = flush_tiny(happening.speed);
    store3(event->position, 1,
           happening.ball >= 0 ? splat3(buffers->balls[happening.ball].position) : zero3());
}
