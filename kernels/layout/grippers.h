/* Records for grippers: see kernels/layout.h. A scene has MAX_GRIPPERS of each, used or not. */
#pragma once

#define MAX_GRIPPERS 8

typedef struct Gripper {
    Real finger; /* the first of its two, in `colliders` */
    Real max_opening;
    Real travel; /* how far the opening can change in a frame */
} Gripper;

typedef struct GripperState {
    /* What it has been told. It reaches the pose at the end of the next frame. */
    Real position[3];
    Real orientation[4];
    Real wanted_opening;
    Real force;

    Real opening;        /* at the end of the frame under way, or else of the last */
    Real retractions[2]; /* of each finger along its length, from that pose */
    Real is_holding;
    /* N on each finger. Together they are `force`, unless the first alone is more. */
    Real resistance; /* of ordinary contact, in the last frame */
    Real pressing;   /* on the stack */
} GripperState;

/* Lattices of rays probe the space between the pads, and that under each fingertip. */
enum {
    LATTICE_PADS,
    LATTICE_TIPS,
    LATTICES = LATTICE_TIPS + 2
};
#define RAYS_ALONG 16
#define RAYS_ACROSS 8
#define STACK_UNIT 0x1p-22f /* m */

typedef struct GripProbe {
    unsigned stacks[LATTICES][RAYS_ALONG * RAYS_ACROSS]; /* the thickness of cloth on each ray */
    unsigned hits;      /* between the pads, of all rays on all triangles */
    unsigned last_hits; /* the same, once all are counted */
} GripProbe;

/* A particle's share of the grip, while it is being added up. */
typedef struct GripSum {
    unsigned load[2]; /* a fixed-point sum */
    unsigned holder;
} GripSum;

/* The planes of `grips`. All are 0 for a particle that is not held. */
enum {
    GRIP_HOLDER = 0, /* 1 + the gripper's number in its scene */
    GRIP_LOAD = 1,   /* N: its share of the force of each finger */
    GRIP_ANCHOR =
        2, /* where it sticks: from the first finger's centre, along its length and width */
    GRIP_PLANES = 4
};
