/* The inside of a world. */
#ifndef BAIZE_SIM_WORLD_H
#define BAIZE_SIM_WORLD_H

#include "backend/backend.h"
#include "model/model.h"

struct BaizeWorld {
    Backend *backend;
    Model model;         /* less its buffers, which the back end has */
    ARRAY(Pass) substep; /* the launches of one, in order */
    BaizeWorldInfo info;
    bool not_finite;
    bool has_torn; /* and has said so */
    BaizeDifference difference;
    ARRAY(double) vectors; /* room for one vector a vertex */
    struct {
        double (*offsets)[3]; /* of each held vertex, from the one that was grabbed */
        size_t count;
    } hand;
};

/* step.c */
BaizeStatus step_plan(BaizeWorld *world, BaizeError *error);
BaizeStatus step_launch(BaizeWorld *world, size_t launch, BaizeError *error);
/* Waits for the launches so far. */
BaizeStatus step_check_finite(BaizeWorld *world, BaizeError *error);
/* Call it after a substep's last launch. */
BaizeStatus step_end_substep(BaizeWorld *world, BaizeError *error);

/* read.c: puts the precise positions in world->vectors. */
BaizeStatus world_read_into_vectors(BaizeWorld *world, BaizeError *error);

/* torn.c: the positions of all slots, and the triangles' links. The caller frees both, also after a
 * failure. */
typedef struct Torn {
    double *positions;
    int *links;
} Torn;

BaizeStatus torn_read(BaizeWorld *world, Torn *torn, BaizeError *error);

/* display.c */
BaizeStatus world_require_display(const BaizeWorld *world, BaizeError *error);

/* Returns from the calling function if a pointer that it was given is NULL. */
#define REQUIRE(pointer, error)                                                                    \
    TRY((pointer) != NULL                                                                          \
            ? BAIZE_OK                                                                             \
            : FAIL(error, BAIZE_INVALID_ARGUMENT, "%s: " #pointer " is NULL", __func__))

#endif
