/* Records: see kernels/layout.h. The points that colliders carry: the vertices of a mesh collider,
 * which kernels call a mesh collider, and the cloth that follows a collider. */
#pragma once

/* A task: a run of points, whose slots are in a row too. posed_points has x, y and z of each,
 * from the collider's centre and along its axes. */
typedef struct PoseTask {
    int scene;
    int collider;
    int frames;
    int frame_points; /* from one frame to the next */
    int first_point;
    int first_slot; /* in posed_slots */
    int count;
} PoseTask;

#define POINTS_PER_POSE_TASK 256

/* Pairs are a float and what it leaves out. */
typedef struct PoseClock {
    Real start[2]; /* of the first frame, in substeps */
    Real rate[2];  /* frames a substep */
} PoseClock;
