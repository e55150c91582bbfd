/* A run's crossings: at its start and its end, and if asked in every frame. */
#pragma once

#include <jansson.h>

#include "baize/crossings.h"

/* Start with only `every_frame` set. */
typedef struct CrossingTally {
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
} CrossingTally;

/* For a world that has been neither stepped nor resumed. */
void crossing_tally_begin(CrossingTally *tally, const BaizeWorld *world);
/* Counts frame 0, if the world has come to it through a preroll. */
BaizeStatus crossing_tally_end_preroll(CrossingTally *tally, BaizeWorld *world, BaizeError *error);
/* Call it after each frame. */
BaizeStatus crossing_tally_add(CrossingTally *tally, BaizeWorld *world, BaizeError *error);
/* A state that is not finite, or a lost device, leaves the end uncounted. */
void crossing_tally_end(CrossingTally *tally, BaizeWorld *world);

/* To and from a checkpoint's note, a JSON object. The first is false when out of memory. */
bool crossing_tally_save(const CrossingTally *tally, json_t *note);
void crossing_tally_resume(CrossingTally *tally, const json_t *note);

/* A new reference, or NULL when out of memory. */
json_t *crossing_tally_to_json(const CrossingTally *tally);
/* One line on standard error, if every frame was counted. */
void crossing_tally_summarize(const CrossingTally *tally);
