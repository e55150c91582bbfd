/* Parallel grippers, which close to a set force and hold cloth by friction.
 *
 *        |#|   |#|      Unrotated, the fingers point down and close along x.
 *        |#|   |#|      A gripper's position is midway between their tips.
 *        |#| + |#|
 *
 * In a batch, grippers are numbered through all the scenes. docs/robotics.md has the model. */
#ifndef BAIZE_GRIPPER_H
#define BAIZE_GRIPPER_H

#include "baize/base.h"
#include "baize/world.h"

BAIZE_BEGIN_C

typedef struct BaizeGripperDef {
    uint32_t size;
    const char *name;      /* NULL: "gripper0", "gripper1", ... */
    double position[3];    /* m */
    double rotate[3];      /* degrees about the fixed x, then y, then z */
    double finger_size[3]; /* m: thickness, length and width */
    double max_opening;    /* m between the fingers; it starts fully open */
    double speed;          /* m/s: how fast the opening changes */
    double force;          /* N, with which each finger presses */
    double friction;       /* of the fingers */
    double color[3];
    /* A scene stores here the number of the first finger among its colliders. */
    uint32_t first_finger;
} BaizeGripperDef;

#define BAIZE_GRIPPER_DEF_INIT                                                                     \
    {                                                                                              \
        .size = sizeof(BaizeGripperDef), .finger_size = {0.012, 0.06, 0.025}, .max_opening = 0.05, \
        .speed = 0.15, .force = 10, .friction = 1.5, .color = BAIZE_COLOR_AUTO                     \
    }

/* Also adds its fingers, as two box colliders named NAME.left and NAME.right. Their forces can be
 * read like any collider's, but only the gripper moves them. */
BAIZE_API BaizeStatus baize_scene_add_gripper(BaizeScene *scene, const BaizeGripperDef *def,
                                              BaizeError *error);
BAIZE_API uint32_t baize_scene_gripper_count(const BaizeScene *scene);
/* The stored definition, valid until the scene changes; NULL for an index out of range. */
BAIZE_API const BaizeGripperDef *baize_scene_gripper(const BaizeScene *scene, uint32_t index);

/* Moves `count` grippers to these poses, at constant speed over the next frame. An orientation is a
 * quaternion x, y, z, w, where 0, 0, 0, 1 points down. Either array may be NULL, for no change. A
 * gripper stops short where its fingertips meet an analytic collider, or press cloth on one. */
BAIZE_API BaizeStatus baize_world_move_grippers(BaizeWorld *world, const uint32_t *grippers,
                                                const double *positions, const double *orientations,
                                                uint32_t count, BaizeError *error);

/* Commands `count` grippers. From now on, each goes towards its opening (m) at its own speed. If it
 * meets cloth first, it stops there and presses with its force (N). Either array may be NULL, for
 * no change. */
BAIZE_API BaizeStatus baize_world_command_grippers(BaizeWorld *world, const uint32_t *grippers,
                                                   const double *openings, const double *forces,
                                                   uint32_t count, BaizeError *error);

typedef struct BaizeGripperState {
    uint32_t size;
    bool is_holding; /* It has stopped on cloth, and is pressing. */
    BaizePose pose;
    double opening; /* m */
    double force;   /* N, with which each finger is pressing; 0 unless it is holding */
} BaizeGripperState;

#define BAIZE_GRIPPER_STATE_INIT                                                                   \
    {                                                                                              \
        .size = sizeof(BaizeGripperState)                                                          \
    }

/* Reads every gripper of the world, whose number `count` must be. Start the first state from
 * BAIZE_GRIPPER_STATE_INIT: its `size` is the array's stride. */
BAIZE_API BaizeStatus baize_world_read_grippers(BaizeWorld *world, BaizeGripperState *states,
                                                uint32_t count, BaizeError *error);

BAIZE_END_C

#endif
