/* Counts a run's edge-triangle crossings: at its start and end, and optionally in every frame. */
#pragma once

#include <jansson.h>

#include "baize/crossings.h"

/* Start with only `every_frame` set. */
typedef struct CrossingStats {
    bool every_frame;
    bool has_start; /* After a preroll, frame 0 needs a count of its own. */
    bool has_ended; /* with a count of its last frame */
    uint64_t start;
    uint64_t last;
    uint32_t last_frame;
    /* Of the frames counted, frame 0 among them. */
    uint64_t max;
    uint32_t max_frame; /* the first with that many */
    uint32_t crossed_frames;
} CrossingStats;

/* For a world that has been neither stepped nor resumed. */
void crossing_stats_begin(CrossingStats *stats, const BaizeWorld *world);
/* Counts frame 0, if the world has come to it through a preroll. */
BaizeStatus crossing_stats_end_preroll(CrossingStats *stats, BaizeWorld *world, BaizeError *error);
/* Call it after each frame. */
BaizeStatus crossing_stats_add(CrossingStats *stats, BaizeWorld *world, BaizeError *error);
/* A state that is not finite, or a lost device, leaves the end uncounted. */
void crossing_stats_end(CrossingStats *stats, BaizeWorld *world);

/* To and from a checkpoint's note, a JSON object. The first is false when out of memory. */
bool crossing_stats_save(const CrossingStats *stats, json_t *note);
void crossing_stats_resume(CrossingStats *stats, const json_t *note);

/* A new reference, or NULL when out of memory. */
json_t *crossing_stats_to_json(const CrossingStats *stats);
/* One line on standard error, if every frame was counted. */
void crossing_stats_summarize(const CrossingStats *stats);
