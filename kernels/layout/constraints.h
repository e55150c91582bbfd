/* Records: see kernels/layout.h. Paths, and what holds or joins things: pins, spring joints and
 * stitches. */
#pragma once

/* A piece of a path, which lasts until the next starts. Pairs are a float and what it leaves out.
 * With u = (now - start) * rate, it is a cubic in s, which is a cubic in u with no constant term;
 * or a spring's target, plus the swing after u radians of its first offset and velocity. */
typedef struct Segment {
    Real start[2];
    Real rate[2]; /* 0 if it stands still */
    Real is_spring;
    Real timing[3][2]; /* the terms of s; or first, twice the spring's damping ratio */
    Real terms[4][3][2];
    Real base[4]; /* For a rotation: its value is a turn, which follows this quaternion. */
} Segment;

enum {
    TRACK_POSITION,
    TRACK_ROTATION,
    TRACK_COUNT
};

typedef struct Tracks {
    int first[TRACK_COUNT];
    int count[TRACK_COUNT];
} Tracks;

/* A soft constraint gives way by `fixed`, plus `per_inverse_mass` times that of its ends; both are
 * 0 if it is rigid. It undoes the share `bias` of its stretch in a substep. */
typedef struct Softness {
    Real fixed;
    Real per_inverse_mass;
    Real bias;
} Softness;

enum {
    ATTACH_PIN,
    ATTACH_SOFT_PIN,
    ATTACH_COLLIDER,
    ATTACH_BALL
};

/* A task: a path, and some of the things that it holds. */
typedef struct AttachmentTask {
    int kind;
    int scene;
    int cloth; /* of a pin */
    Tracks tracks;
    int first_target;
    int target_count;
} AttachmentTask;

typedef struct AttachmentReals {
    Softness softness;
    Real axes[3][3]; /* of a collider, before it turns */
} AttachmentReals;

#define TARGETS_PER_TASK 256

/* A held thing is at the anchor, plus the path's position, plus the arm as the path turns it. */
typedef struct KinematicTarget {
    Real anchor[3];
    Real anchor_low[3];
    Real arm[3];
    Real mass;
    Real position[3]; /* at the start of the coming substep */
    Real low[3];
    Real move[3];
    Real gain[3]; /* what its move gains in that substep */
} KinematicTarget;

enum {
    END_POINT,
    END_BALL,
    END_PARTICLE
};

typedef struct JointEnd {
    int kind;
    int index; /* a ball or a slot */
    int cloth;
} JointEnd;

/* One of a scene's own springs. */
typedef struct SpringJoint {
    JointEnd ends[2];
} SpringJoint;

typedef struct JointReals {
    Real point[3]; /* if an end is one */
    Real point_low[3];
    Real rest;
    Softness softness;
    Real is_rope;
    Real breaking; /* the most pull that it bears; 0 for any */
} JointReals;

typedef struct JointState {
    Real impulse[3]; /* on the second end, times h */
    Real tension;    /* its part along the spring joint */
    Real drift;      /* bounds the stretch that the last substep's passes left */
    Real is_broken;
} JointState;

/* Spring joints that are joined through their ends. */
typedef struct Island {
    int scene;
    int first;
    int count;
} Island;

#define ISLANDS_PER_TASK 64

/* Joins the first slot to a point between the other two. */
typedef struct Stitch {
    int slots[3];
    int cloths[2]; /* of the first, and of the others */
} Stitch;

typedef struct StitchReals {
    Real along;
    Real begin; /* in ticks from the start */
    Real rate;  /* 1 / the ticks that it takes */
    Real max_lag;
    Real stretch;   /* how far contact may stretch it before it pays out */
    Real stiffness; /* k h^2, where h is a tick, if it is a spring; 0 if it is projected */
} StitchReals;

typedef struct StitchState {
    Real start;      /* its length as it began to draw; -1 before */
    Real allowed;    /* its length by rights, in the last substep */
    Real lag;        /* how much longer than that the sweeps left it */
    Real preload[3]; /* A spring pulls as if it were this much longer. */
} StitchState;

/* A task: a scene's stitches. */
typedef struct SeamTask {
    int scene;
    int has_springs;
    int first_colour;
    int colour_count;
} SeamTask;
