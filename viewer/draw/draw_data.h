/* All that is needed to draw a stage, copied from it or already in OpenGL. Drawing reads only this
 * and the stage's surface and table, which never change, so the stage is free to step meanwhile. */
#pragma once

#include "draw/meshes/collider_buffer.h"
#include "gl/vertex_buffer.h"
#include "stage/geometry/wires.h"
#include "stage/guides.h"
#include "stage/measurements.h"

/* Vertices of the scene to be drawn as marks. */
typedef struct Marks {
    GLuint array;
    GLuint buffer;
} Marks;

/* One world, or the saved frames. */
typedef struct Side {
    Feed feed;
    Primitive *primitives; /* the colliders that are such, then the balls */
    uint32_t primitive_count;
    BaizeBallState *states; /* of the balls */
    Wires wires;
    Strokes guides;
    Strokes trails;
    Crossings crossings;
    Marks pins; /* the vertices that are held */
    size_t pin_count;
    char backend[128]; /* "cpu (avx2, 2 threads)" */
    char device[128];
    double frame_ms; /* 0 until it is known */
} Side;

/* Zeroed, it is closed. */
typedef struct Exhibit {
    const StageDef *def;
    const Surface *surface;
    const Table *table; /* NULL for none */
    Bounds bounds;
    BaizeCameraDef camera;
    double fps;
    vec3s gravity;
    Plane *planes;
    uint32_t plane_count;
    BodyMesh *bodies;
    uint32_t body_count;

    GLuint cloth_array;
    GLuint corners;
    GLuint indices;
    GLuint *textures; /* by cloth; 0 for none */
    Marks spring_ends;
    Springs springs; /* their counts alone */

    Side sides[MAX_WORLDS];
    uint32_t side_count;
    uint32_t ball_count;
    Moment moment;
    Readings readings; /* for the owner to keep current */
    uint64_t revision; /* differs whenever anything has moved, also between exhibits */
} Exhibit;

/* Of a stage that has started. Close the exhibit before the stage, even after a failure. */
BaizeStatus exhibit_open(Exhibit *exhibit, Stage *stage, int sharing, BaizeError *error);
void exhibit_close(Exhibit *exhibit);

/* Call one before the stage's worlds are replaced, and the other after. */
void exhibit_detach(Exhibit *exhibit);
BaizeStatus exhibit_attach(Exhibit *exhibit, Stage *stage, int sharing, BaizeError *error);

/* Catches up with the stage, and with its springs and crossings if they have been listed. */
BaizeStatus exhibit_update(Exhibit *exhibit, Stage *stage, BaizeError *error);

/* ball_count of them. */
static inline const Primitive *exhibit_balls(const Exhibit *exhibit, uint32_t side)
{
    return exhibit->sides[side].primitives + exhibit->sides[side].primitive_count -
           exhibit->ball_count;
}

/* With cloth_array bound, and a program in use. */
void exhibit_draw_piece(const Piece *piece);

/* Names the back ends, the routes and the warnings on standard error. */
void exhibit_announce(const Exhibit *exhibit, const Stage *stage);
