/* A piece of work on a stage, which may take long enough to need a thread of its own. */
#pragma once

#include <stdatomic.h>

#include "stage/measurements.h"

typedef enum OrderKind {
    ORDER_LOOK,    /* only takes readings */
    ORDER_START,   /* makes the first worlds */
    ORDER_RELOAD,  /* makes a new stage from the files, and leaves the old one alone */
    ORDER_RUN,     /* up to `count` frames, as time allows */
    ORDER_FORWARD, /* `count` frames; the rest of one under way counts */
    ORDER_BACK,    /* likewise */
    ORDER_SUBSTEP,
    ORDER_SEEK, /* to frame `count` */
    ORDER_RESTART,
    ORDER_THROW,  /* `ball` */
    ORDER_STRIKE, /* `shot` */
    ORDER_PLACE,  /* ball `count`, on the bed under `place` */
} OrderKind;

typedef struct Order {
    OrderKind kind;
    uint32_t count;
    BaizeBallDef ball;
    BaizeShotDef shot;
    vec3s place;
} Order;

/* What the user is pointing at, or holding. */
typedef struct Touch {
    uint32_t probed; /* a vertex, or NO_VERTEX */
    uint32_t probed_side;
    uint32_t pulled; /* likewise */
    vec3s pulled_to;
} Touch;

typedef struct Job {
    Stage *stage;
    Order order;
    Touch touch;
    double run_ms; /* ORDER_RUN starts no frame after this long */
    bool wants_springs;
    bool wants_paths;
    bool wants_trails;
    bool wants_crossings;
    bool wants_readings;
    atomic_bool *should_stop; /* asks stepping to end soon */

    BaizeStatus status;
    BaizeError error;
    Stage *reloaded; /* the caller's to destroy */
    bool is_settled; /* as stage_is_settled says */
    bool has_readings;
    Readings readings;
    double readings_ms; /* that they took */
} Job;

void job_run(Job *job);
