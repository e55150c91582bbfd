/* Records: see ../layout.h. A scene, its weather, its colliders and the forces on them. */
#pragma once

typedef struct SceneInts {
    int ticks; /* Time is counted in these: a frame's substeps, at their most but for an overload.
                */
    int substeps; /* in this frame */
    int first_round;
    int rounds;  /* of the Chebyshev filter; 0 if the substeps are short enough without it */
    int relaxes; /* the rounds that its contacts get after the first */
    int preroll; /* frames */
    int first_collider;
    int collider_count;
    int first_ball;
    int ball_count;
    int first_gust;
    int gust_count;
    int measures_forces;
    int keeps_events;
    int notes_backing;    /* It has balls or spring joints, which need to know what a particle rests
                             on. */
    int may_pinch;        /* It has a mesh collider and another collider, which cloth may be caught
                             between. */
    int table;            /* -1 if it has none */
    int first_table_part; /* colliders that stand for the table to its cloth */
    int table_part_count;
    int first_shot;
    int shot_count;
    int first_cell;
    int cell_count;     /* of a crowd's grid, a power of two; 0 if it has only a few balls */
    int flies_exactly;  /* No cloth or spring joint expects its balls to gain a substep's gravity at
                           once. */
    int is_plain_table; /* It has a table and a few free balls, and nothing else. */
} SceneInts;

typedef struct SceneReals {
    Real ticks;        /* in a substep */
    Real gravity[3];   /* what gravity adds to a move */
    Real drag;         /* the fraction of a move that drag takes */
    Real ease;         /* how far an overlap is undone in a substep */
    Real bounce_floor; /* an approach under this does not bounce, or nothing would come to rest */
    Real still;        /* a move under this counts as none when a ball's motion is named */
    Real mouse_gain;   /* the share of the way to its target that held cloth goes */
    Real mouse_limit;  /* and the most */
    Real rate;         /* 1 / h */
    Real wind[3];      /* as a move */
    Real calm_rate;    /* what a ball's calm gains in a substep */
    Real finest_cell;  /* of a crowd's grid */
    Real calm_way;     /* Cloth that stays this near to where it lay may sleep. */
    Real force_share;  /* what an impulse adds to a ForceSum */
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

enum {
    SHAPE_PLANE,
    SHAPE_CAPSULE,
    SHAPE_BOX,
    SHAPE_TABLE, /* a box with two upright holes, mirrored in x and in z */
    SHAPE_MESH   /* only a pose: its mesh collider has the surface */
};               /* A sphere is a capsule of no length. */

/* The half size of SHAPE_MESH. Taken for a box, it is then far from everything, so a ball needs no
 * test to pass it over. */
#define NO_EXTENT (-1e8f)

typedef struct Collider {
    Real shape;
    Real center[3];
    Real center_low[3];
    Real axes[3][3];   /* A capsule lies along the first; a plane faces the second. */
    Real half_size[3]; /* extent along each axis */
    Real radius;
    Real sqrt_friction;
    Real restitution;
    Real rolling_friction;
    Real spin_friction; /* what a load takes from the spin's roll, for each metre of a ball's radius
                         */
    Real mirrored_center[3]; /* of a part of a table */
    Real holes[2][3];        /* likewise: x, z and radius */
    Real is_driven;          /* If not, these two are zero. */
    Real move[3];            /* of the centre, in the coming substep */
    Real turn[3];            /* likewise, in radians */
} Collider;

/* The mean force on a collider or a pin in the frame so far, in units of FORCE_UNIT. */
typedef struct ForceSum {
    unsigned force[3][2]; /* low and high words */
} ForceSum;

#define FORCE_UNIT 0x1p-40f /* N */

/* What a particle rests on, in planes of `backing`. */
enum {
    BACKING_NORMAL = 0,  /* zero if nothing */
    BACKING_ADVANCE = 3, /* of the surface, along that */
    BACKING_COLLIDER = 4,
    BACKING_PLANES = 5
};

/* What a particle that two colliders pinch remembers, in planes of `pinches`; all 0 if none do. */
enum {
    PINCH_JAWS = 0,    /* the two colliders, plus 1 */
    PINCH_AXIS = 2,    /* from the first to the second */
    PINCH_CLOSED = 5,  /* how far they have closed since they caught it */
    PINCH_DEEPEST = 6, /* and the most that they have */
    PINCH_SLID = 7,    /* how far it has slid on them */
    PINCH_SPAN = 8, /* its way to the first's centre, and twice that to the second's; 0 at first */
    PINCH_PLANES = 9
};
