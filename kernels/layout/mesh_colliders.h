/* Records for posing the vertices of mesh colliders, and the cloth vertices that follow a collider.
 * kernels/layout.h has the conventions. */
#pragma once

/* A task: a run of points with consecutive slots. posed_points has x, y and z of each, in the
 * collider's local frame. */
typedef struct PoseTask {
    int scene;
    int collider;
    int frames;
    int frame_points; /* the stride from one cache frame to the next */
    int first_point;
    int first_slot; /* in posed_slots */
    int count;
} PoseTask;

#define POINTS_PER_POSE_TASK 256

/* The timing of a point cache. Pairs are double-floats. */
typedef struct PoseClock {
    Real start[2]; /* of the first frame, in ticks */
    Real rate[2];  /* frames per tick */
} PoseClock;
