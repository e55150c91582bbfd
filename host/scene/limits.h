/* Limits on the values in a scene; scene/keys.c gives each key its range. They are far beyond real
 * use, and keep the products and squares that a float solver forms of them finite. */
#pragma once

#include "baize/scene.h"
#include "base/error.h"

#define SCENE_MAX_VERTICES (UINT32_C(1) << 28)
#define SCENE_MAX_BALLS (UINT32_C(1) << 24)
#define SCENE_MAX_BALL_NUMBER 15
#define SCENE_MAX_FRAMES 1000000000 /* PC2 counts frames in 31 bits. */
#define SCENE_MAX_SUBSTEPS 100000
#define SCENE_MAX_COORDINATE 1e6 /* m */
#define SCENE_MIN_LENGTH 1e-6    /* m */
#define SCENE_MIN_DURATION 1e-6  /* s */

/* Both ends included. */
typedef struct Range {
    double low;
    double high;
    const char *unit; /* with a space before it, or "" */
} Range;

#define RANGE_COORDINATE ((Range){-SCENE_MAX_COORDINATE, SCENE_MAX_COORDINATE, " m"})
#define RANGE_LENGTH ((Range){SCENE_MIN_LENGTH, SCENE_MAX_COORDINATE, " m"})
#define RANGE_SCALE ((Range){1e-9, 1e9, ""})
#define RANGE_FPS ((Range){0.01, 1e6, " frames a second"})
#define RANGE_VELOCITY ((Range){-1e6, 1e6, " m/s"})
#define RANGE_GRAVITY ((Range){-1e6, 1e6, " m/s^2"})
#define RANGE_IMPULSE ((Range){-1e15, 1e15, " N s"})
#define RANGE_ANGLE ((Range){-1e6, 1e6, " degrees"})
#define RANGE_FRICTION ((Range){0, 1000, ""})
#define RANGE_GRIP_FORCE ((Range){1e-6, 1000, " N"})
#define RANGE_RESTITUTION ((Range){0, 1, ""})
#define RANGE_SPIN_DECAY ((Range){0, 1e6, " rad/s^2"})
#define RANGE_BALL_MASS ((Range){1e-9, 1e9, " kg"})
#define RANGE_TIME ((Range){0, 1e9, " s"})
#define RANGE_FREQUENCY ((Range){1e-6, 1e6, " Hz"})
#define RANGE_DAMPING_RATIO ((Range){0, 1e6, ""})

/* NaN is in no range. Messages start with the key, which lets a loader put its path in front. */
BaizeStatus scene_check_number(double value, Range range, const char *key, BaizeError *error);
/* The key at fault is "KEY.INDEX". */
BaizeStatus scene_check_numbers(const double *values, int count, Range range, const char *key,
                                BaizeError *error);
/* Checks which fields may go together. Their ranges have been checked. */
BaizeStatus scene_check_softness(const BaizeSoftness *softness, BaizeError *error);

bool scene_can_hold_cache(uint64_t frame_count, uint32_t vertex_count);

/* Whether `time` is at least SCENE_MIN_DURATION after `before`. */
bool scene_is_later(double time, double before);
/* Checks that a span ends after it begins. */
BaizeStatus scene_check_end(double begin, double end, const char *key, BaizeError *error);

#define RANGE_ELAPSED ((Range){0, 1e9, " s"}) /* a time at which to evaluate something */
