/* Saved frames. A file holds only positions, so normals, strain and speed are worked out here. */
#ifndef BAIZE_VIEWER_PLAYBACK_H
#define BAIZE_VIEWER_PLAYBACK_H

#include "baize/output.h"

#include "stage/springs.h"
#include "stage/surface.h"

typedef struct Playback {
    BaizeReader *reader;
    const Surface *surface;
    const Springs *springs;
    double fps;
    uint32_t last_frame;
    /* Of the frame last shown: */
    uint32_t frame;
    vec3s *positions;
    vec3s *velocities;
    BaizeDisplayVertex *vertices;
    BaizeStretch stretch;
} Playback;

/* Start with `surface`, `springs` and `fps` set, and close it even after a failure. */
BaizeStatus playback_open(Playback *playback, const char *path, BaizeError *error);
BaizeStatus playback_show(Playback *playback, uint32_t frame, BaizeError *error);
void playback_close(Playback *playback);

#endif
