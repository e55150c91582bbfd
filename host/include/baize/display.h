/* Rendering a world and interacting with it. Displays and the mouse joint need a world created with
 * BaizeWorldDef.display. The library itself never calls OpenGL. */
#ifndef BAIZE_DISPLAY_H
#define BAIZE_DISPLAY_H

#include "baize/base.h"
#include "baize/world.h"

BAIZE_BEGIN_C

/* A display has one of these for each vertex, in the scene's order. After those, each tearable
 * cloth has one for every corner of baize_mesh_triangulate's triangles, so that an index buffer
 * never changes. BaizeWorldInfo.display_count is the total. */
typedef struct BaizeDisplayVertex {
    float position[3];
    float normal[3]; /* unit, on the side that the faces' winding gives; zero if there is none */
    float strain;    /* L / L0 - 1 of the edge here that is farthest from its rest length */
    float speed;     /* m/s */
    float contact;   /* 0: none, 1: a collider, 2: a ball */
    float tile;      /* the number of the tile or window that solves it */
} BaizeDisplayVertex;

/* How vertices reach the caller's buffer. */
typedef enum BaizeSharing {
    /* The kernel writes a buffer of the device's, which is copied to `memory`. */
    BAIZE_SHARING_COPY = 0,
    /* The kernel writes `memory` directly, for example a persistently mapped OpenGL buffer. An
     * OpenCL driver that cannot reach it copies instead. */
    BAIZE_SHARING_MAPPED = 1,
    /* The kernel writes the OpenGL buffer `gl_buffer`, through cl_khr_gl_sharing. */
    BAIZE_SHARING_GL = 2,
} BaizeSharing;

typedef struct BaizeDisplayDef {
    uint32_t size;
    BaizeSharing sharing;
    void *memory;       /* for display_count vertices; must outlive the display */
    uint32_t gl_buffer; /* of the same size, in the context of BaizeWorldDef */
} BaizeDisplayDef;

#define BAIZE_DISPLAY_DEF_INIT                                                                     \
    {                                                                                              \
        .size = sizeof(BaizeDisplayDef)                                                            \
    }

typedef struct BaizeDisplay BaizeDisplay;

/* Fails with BAIZE_NO_DEVICE, and the reason, if the world does not support the sharing mode. A
 * world may have several displays. Destroy them before the world. */
BAIZE_API BaizeStatus baize_display_create(BaizeWorld *world, const BaizeDisplayDef *def,
                                           BaizeDisplay **display, BaizeError *error);

/* Writes the world's current state, and waits until that is done. OpenGL must have finished with
 * the buffer (glFinish) before the call, and may use it afterwards. */
BAIZE_API BaizeStatus baize_display_fill(BaizeDisplay *display, BaizeError *error);

BAIZE_API void baize_display_destroy(BaizeDisplay *display);

/* Attaches the mouse joint to a vertex and to those within `radius` of it, up to a few thousand,
 * and releases any grabbed before. Pinned vertices stay pinned. Snapshots do not record the
 * joint. */
BAIZE_API BaizeStatus baize_world_grab(BaizeWorld *world, uint32_t vertex, double radius,
                                       BaizeError *error);
/* From the next substep on, the grabbed vertex moves towards `target` at a limited speed. */
BAIZE_API BaizeStatus baize_world_drag(BaizeWorld *world, const double target[3],
                                       BaizeError *error);
BAIZE_API void baize_world_release(BaizeWorld *world);

/* Copies the state of `from` into `world`, which continues from there. Each must be a single scene,
 * at the same precision. The scenes may differ only by balls added at the end, which start as their
 * scene defines. */
BAIZE_API BaizeStatus baize_world_take_over(BaizeWorld *world, BaizeWorld *from, BaizeError *error);

typedef enum BaizeSpringKind {
    BAIZE_SPRING_STRUCTURAL = 0,
    BAIZE_SPRING_SHEAR = 1,
    BAIZE_SPRING_BEND = 2,
} BaizeSpringKind;

typedef void BaizeSpringVisitor(void *context, BaizeSpringKind kind, uint32_t a, uint32_t b);

/* Calls `visit` for each spring of a cloth, with its ends as vertices of the scene. */
BAIZE_API BaizeStatus baize_scene_visit_springs(const BaizeScene *scene, uint32_t cloth,
                                                BaizeSpringVisitor *visit, void *context,
                                                BaizeError *error);

BAIZE_END_C

#endif
