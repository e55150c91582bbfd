/* The scene's spring joints as shapes to draw. */
#pragma once

#include "stage/stage.h"

/* wire.vert has the same numbers. */
typedef enum WireShape {
    WIRE_COIL,
    WIRE_ROPE,
    WIRE_ROD,
    WIRE_ANCHOR, /* a bead at the first end */
} WireShape;

/* The inputs of wire.vert. */
typedef struct Wire {
    struct WireEnd {
        vec3s point;
        float radius; /* of the ball there, at whose surface the wire starts */
    } ends[2];
    uint32_t vertices[2]; /* Each takes the place of its point, unless it is NO_VERTEX. */
    uint32_t shape;
    float rest_length;
    float radius; /* of a coil; the other shapes are in proportion */
} Wire;

typedef ARRAY(Wire) Wires;

/* Replaces them with those of one side, as it is now. `balls` is NULL for saved frames, which have
 * none, and which do not say what has broken. */
BaizeStatus wires_update(Wires *wires, Stage *stage, uint32_t side, const BaizeBallState *balls,
                         BaizeError *error);
