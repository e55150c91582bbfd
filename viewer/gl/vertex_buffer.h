/* The OpenGL buffer that a world's kernel writes its vertices to, and the route they take. */
#pragma once

#include "baize/display.h"

#include "gl/context.h"

/* A BaizeSharing, or this for the best that passes its self-test. */
enum {
    SHARING_AUTO = BAIZE_SHARING_GL + 1
};

/* By BaizeSharing, then "auto", then NULL. */
extern const char *const SHARING_NAMES[];

/* Zeroed, it is closed. */
typedef struct Feed {
    GLuint buffer;
    GLuint texture; /* the buffer as shaders read it; see vertices.glsl */
    size_t bytes;
    BaizeSharing sharing;
    void *staging; /* of the copy route */
    BaizeDisplay *display;
    char refusals[512]; /* why each better route was passed over; may be empty */
} Feed;

/* Leaves the world's present state in the buffer. Close the feed even after a failure. */
BaizeStatus feed_open(Feed *feed, BaizeWorld *world, int sharing, BaizeError *error);
BaizeStatus feed_fill(Feed *feed, BaizeError *error);

/* A feed with no world, for feed_write. */
BaizeStatus feed_open_plain(Feed *feed, uint32_t vertex_count, BaizeError *error);
void feed_write(const Feed *feed, const BaizeDisplayVertex *vertices);

void feed_read(const Feed *feed, uint32_t first, uint32_t count, BaizeDisplayVertex *vertices);

/* Lets go of the world, so that it can be destroyed. The buffer can still be drawn. */
void feed_detach(Feed *feed);
void feed_close(Feed *feed);
