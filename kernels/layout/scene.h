/* Records for a scene, its wind and its colliders. kernels/layout.h has the conventions. */
#pragma once

/* Grippers need the forces on their fingers, even if no caller reads any. */
enum {
    MEASURES_FINGERS = 1,
    MEASURES_ALL = 2
};

typedef struct SceneInts {
    int ticks;    /* per frame. A tick is the shortest substep, except under overload. */
    int substeps; /* in this frame; -1 stops the scene */
    int first_round;
    int rounds; /* of the Chebyshev filter; 0 if the substeps are short enough without it */
    int extra_iterations; /* contact iterations after the first */
    int preroll;          /* frames */
    int lag;              /* frames by which its clock is behind the world's */
    int first_collider;
    int collider_count;
    int gripper_count;
    int first_ball;
    int ball_count;
    int first_gust;
    int gust_count;
    int measures_forces; /* 0, MEASURES_FINGERS or MEASURES_ALL */
    int keeps_events;
    int tracks_support;   /* The `supports` buffer is kept: see its planes below. */
    int may_pinch;        /* It has a mesh collider and another collider that may pinch cloth. */
    int table;            /* -1 if it has none */
    int first_table_part; /* the colliders that represent the table to cloth */
    int table_part_count;
    int first_shot;
    int shot_count;
    int first_cell;
    int cell_count;        /* of the ball hash grid, a power of two; 0 up to FEW_BALLS */
    int is_plain_table;    /* It has a table and a few free balls, and no colliders or joints. */
    int skips_still_balls; /* It has no cloth either, so nothing can disturb balls that are at rest.
                            */
} SceneInts;

typedef struct SceneReals {
    Real ticks;                 /* in a substep */
    Real gravity[3];            /* what gravity adds to a move */
    Real drag;                  /* the fraction of a move that drag takes */
    Real ease;                  /* the depenetration distance per substep */
    Real restitution_threshold; /* restitution threshold: a slower approach does not bounce */
    Real still;                 /* a ball with a smaller move is classified as not moving */
    Real mouse_gain;     /* the fraction of the distance to its target that grabbed cloth goes */
    Real mouse_limit;    /* the longest such move */
    Real rate;           /* 1 / h */
    Real wind[3];        /* as a move */
    Real calm_rate;      /* what Ball.calm gains in a substep */
    Real finest_cell;    /* of the ball hash grid */
    Real sleep_distance; /* Cloth that stays within this distance may sleep. */
    Real force_scale;    /* converts an impulse to the units of a ForceSum */
} SceneReals;

/* One of the waves that make up gusts. */
typedef struct Gust {
    Real amplitude[3];
    Real turns_per_metre[3];
} Gust;

/* Its phase, in units of 2^-32 turns. */
typedef struct GustClock {
    unsigned start;
    unsigned rate;
} GustClock;

typedef struct Collider {
    Real shape; /* a Shape: see colliders/shapes.h */
    Real center[3];
    Real center_low[3];
    Real axes[3][3];   /* A capsule lies along the first; a plane faces the second. */
    Real half_size[3]; /* A box of this half size, rounded by the radius, bounds the shape. */
    Real radius;
    Real sqrt_friction;
    Real restitution;
    Real rolling_friction;
    Real spin_friction;      /* spin deceleration per unit load, and per metre of ball radius */
    Real mirrored_center[3]; /* SHAPE_TABLE only */
    Real holes[2][3];        /* SHAPE_TABLE only: x, z and radius */
    Real is_finger;          /* of a gripper */
    Real is_driven;          /* kinematic; if not, the next two are zero */
    Real move[3];            /* of the centre, in the coming substep */
    Real turn[3];            /* the rotation vector of that substep, in radians */
} Collider;

/* The mean force on a collider or a pin in the frame so far, in units of FORCE_UNIT, and its torque
 * in the same units times a metre. */
typedef struct ForceSum {
    unsigned force[3][2]; /* low and high words */
    unsigned torque[3][2];
    int collider; /* about whose centre: itself, or the one that a pin follows; -1 for no torque */
} ForceSum;

#define FORCE_UNIT 0x1p-40f /* N */

/* The planes of `supports`: the analytic collider that a particle rests on. */
enum {
    SUPPORT_NORMAL = 0,  /* zero if nothing */
    SUPPORT_ADVANCE = 3, /* the surface's move along the normal */
    SUPPORT_COLLIDER = 4,
    SUPPORT_PLANES = 5
};

/* The planes of `pinches`: see kernels/colliders/pinch.h. All are 0 for a free particle. */
enum {
    PINCH_JAWS = 0,    /* the two colliders, plus 1 */
    PINCH_AXIS = 2,    /* from the first to the second */
    PINCH_CLOSED = 5,  /* how far they have closed since they caught it */
    PINCH_DEEPEST = 6, /* the maximum of that */
    PINCH_SLID = 7,    /* how far it has slid on them */
    PINCH_SPAN = 8,    /* distance to the first's centre + 2 * that to the second's; 0 at first */
    PINCH_PLANES = 9
};
