/* Mesh colliders as triangles to draw. */
#pragma once

#include "baize/scene.h"

#include "stage/geometry/creases.h"
#include "stage/geometry/facets.h"

typedef struct Body {
    uint32_t collider;
    bool moves;
    uint32_t corner_count; /* three for each triangle */
    uint32_t *vertices;    /* by corner */
    Share *shares;         /* likewise. Creases stay where they start, and so never flicker. */
} Body;

/* Zeroed, it is empty. */
typedef struct Bodies {
    Body *items;
    uint32_t count;
} Bodies;

/* Free them even after a failure. */
BaizeStatus bodies_list(Bodies *bodies, const BaizeScene *scene, BaizeError *error);
void bodies_free(Bodies *bodies);

/* Replaces `facets` with the body as it is at that time. */
BaizeStatus body_shape(const Body *body, const BaizeScene *scene, double time, Facets *facets,
                       BaizeError *error);
