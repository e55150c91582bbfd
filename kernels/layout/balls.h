/* Records for rigid balls and the pool table. kernels/layout.h has the conventions. */
#pragma once

typedef struct BallBody {
    Real radius;
    Real inverse_mass; /* 0 while a path drives it */
    Real sqrt_friction;
    Real restitution;
} BallBody;

enum {
    MOTION_REST,
    MOTION_SPINNING,
    MOTION_SLIDING,
    MOTION_ROLLING,
    MOTION_AIRBORNE,
    MOTION_POCKETED
};

#define POCKETS 6

/* Ball.pocket is one of these, or 1 + the pocket's index, where POCKETS means off the table. */
enum {
    IN_PLAY = 0,
    NOT_IN_PLAY = -1
};

typedef struct Ball {
    Real position[3];
    Real low[3];
    Real move[3];
    Real roll[3]; /* angular velocity * radius * h */
    Real orientation[4];
    Real motion;
    Real support[3];      /* normal of the bed or collider that it rests on, or zero */
    Real support_advance; /* that surface's move along the normal */
    Real joint_move[3];   /* what spring joints have added to `move` in this substep */
    Real calm;            /* rest timer: rises to 1 while the ball stays slow */
    Real contact_count;
    Real pocket;
    Real is_parked; /* pocketed or off a closed table: it collides with nothing */
} Ball;

/* A ball's working state within a substep, over which time runs from 0 to 1. */
typedef struct BallWork {
    Real time;
    Real falls; /* gravity is integrated over the substep, not added at its start */
    Real is_on_bed;
    Real load;    /* the bed's normal impulse in this substep, as a move */
    Real pressed; /* bounds what spring joints and cloth have added to its move */
    Real is_still;
    Real max_acceleration; /* bounds its acceleration, as a change of move per substep */
    Real reach;            /* bounds the distance left to go in this substep */
    Real travelled;
    Real turned[3];   /* the integral of `roll` over time */
    Real impact_time; /* its earliest time of impact */
    Real impact_approach;
    Real slack; /* CCD: the radius of its BallSweep; 0 if no triangle is near */
} BallWork;

/* A persistent contact, stored with one of its balls. */
typedef struct BallContact {
    Real partner;
    Real normal[3];
    Real gap;
    Real carried[3]; /* the move of a collider's surface at the contact point */
    Real friction;
    Real impulse[3];
    Real slips;
} BallContact;

#define BALL_CONTACTS 10

/* A ball's contacts of the last substep, kept for warm starting while its list is rebuilt. */
typedef struct OldContacts {
    Real count;
    Real partners[BALL_CONTACTS];
    Real impulses[BALL_CONTACTS][3];
} OldContacts;

/* The hash grid's finest cell, in radii of the smallest ball. It fits that ball and the distance
 * that an impact may add. */
#define FINEST_CELL REAL(3.3)

#define NO_BALL (-1)

typedef struct BallLinks {
    int next;     /* the next ball of its island */
    int partner;  /* what it hits next */
    int struck;   /* the round after its last impact */
    int changed;  /* the round in which its time of impact is next recomputed */
    int leader;   /* union-find parent: a lower ball of its island, or itself */
    int first;    /* head of the unsorted list of the island that it leads */
    int size;     /* of that island */
    int has_more; /* it has more than NEIGHBOURS neighbours */
} BallLinks;

/* A scene with more balls than this uses the hash grid and islands. */
#define FEW_BALLS 32
#define NEIGHBOURS 16

/* A pile is an island that has over FEW_BALLS, and over 1 / MAX_PILES of its scene's balls. */
#define MAX_PILES 256

/* Entry k of a scene's lists. Each pile has a run of `ball` and `shuffled`. */
typedef struct PileLists {
    int leader;   /* of its k-th pile */
    int first;    /* the start of that pile's run */
    int ball;     /* in the order of their indices */
    int shuffled; /* in the order in which their contacts are solved */
} PileLists;

/* What the work-items of a pile compete for, by atomic minima. */
typedef struct BallBids {
    int reservation; /* the earliest place in a sweep that needs this ball */
    int impact[3];   /* its earliest impact: keys for the time, the approach and the partner */
    int has_impact;  /* It has found an impact, with any of its partners. */
} BallBids;

/* A ball's bounding sphere in the hash grid. */
typedef struct GridEntry {
    Real center[3];
    Real extent;
} GridEntry;

typedef struct GridEntryLinks {
    int level;
    int cell[3];
    int next; /* the next entry in its hash bucket */
} GridEntryLinks;

typedef struct Table {
    Real half_size[2];
    Real clear_size[2]; /* half size of a rectangle clear of all cushions and pockets */
    Real nose_height;
    Real cushions[POCKETS][4][2]; /* as in BaizeTableLayout */
    Real pockets[POCKETS][2];
    Real pocket_radii[POCKETS];
    Real sliding_friction;
    Real rolling_friction;
    Real spin_friction;
    Real restitution;
    Real cushion_friction;
    Real cushion_restitution;
    Real ball_friction[3]; /* a + b exp(-c slip) */
    Real hop;              /* the least upward move with which a ball leaves the bed */
    Real liner_speed;
    Real is_open;
} Table;

#define TABLE_PARTS 3

typedef struct Shot {
    int ball;
    int frame; /* -1: once all is at rest */
    int tick;
} Shot;

/* A cue stroke. Its vectors have unit length. */
typedef struct Cue {
    Real along[3];
    Real right[3];
    Real tip[3]; /* direction from the ball's centre to the point struck */
    Real speed;
    Real mass_ratio; /* ball mass / cue mass */
    Real end_ratio;  /* ball mass / the cue's end mass */
    Real friction;
    Real restitution;
} Cue;

/* The state of a scene's ball system. */
typedef struct BallSystemState {
    int shots_played;
    unsigned is_moving;
    unsigned was_moving;
    unsigned top;    /* the largest BallWork.reach in this substep, in the units of ball_travel */
    unsigned levels; /* a bit for each level of the hash grid that is in use */
} BallSystemState;

enum {
    EVENT_STRIKE,
    EVENT_MISCUE,
    EVENT_SKIP,
    EVENT_IMPACT,
    EVENT_CUSHION,
    EVENT_JAW,
    EVENT_BOUNCE,
    EVENT_POCKET,
    EVENT_OFF,
    EVENT_REST
};

typedef struct Event {
    Real kind;
    Real scene;
    Real ball;
    Real other;
    Real order; /* see EventDef */
    Real substep;
    Real time;
    Real speed;
    Real position[3];
} Event;

typedef struct EventCount {
    unsigned count; /* may exceed the capacity, if the log has overflowed */
    unsigned capacity;
} EventCount;

/* Summary of the hash grid, for queries from cloth and mesh colliders. */
typedef struct BallGrid {
    int bounds[2][3]; /* AABB of the centres: the minimum, and the negated maximum */
    unsigned fill;    /* the largest ball extent / cell width, in the units of ball_travel */
    unsigned levels;  /* a bit for each level that is in use */
} BallGrid;

/* Flags of BallSums. */
enum {
    BALL_IS_NEAR = 1,
    BALL_TOUCHES = 2,
    BALL_STICKS = 4
};

/* What triangle contacts do to a ball in a substep, summed in integers so that order cannot matter.
 * Only `last_depth` and `load` outlast the substep. */
typedef struct BallSums {
    unsigned move[3][2]; /* low and high words, in units of 2^-52 m */
    unsigned roll[3][2];
    unsigned shift[3][2];
    unsigned claims[2];
    unsigned flags;
    unsigned depth; /* of its deepest contact, in units of 2^-32 m */
    unsigned last_depth;
    unsigned load; /* the frame's greatest depth in free cloth that lasted two substeps */
    /* For CCD: maxima over its contacts, in the units of `ball_travel`. */
    unsigned driven;  /* the triangle's move */
    unsigned sunk;    /* penetration, as a fraction of its radius */
    unsigned blocked; /* the fraction of its move that is not known to be clear */
} BallSums;

#define DEEPEST_TOUCH 0x40000000U

/* What ball contacts do to a particle, summed as in BallSums. */
typedef struct PushSums {
    unsigned move[3][2];
    unsigned shift[3][2];
    unsigned claims[2];
    int ball;         /* the ball that its triangles touch */
    unsigned corners; /* a bit for each of its corners whose triangle touches */
} PushSums;

/* CCD: the axis of the capsule in which a ball's step must end. */
typedef struct BallSweep {
    Real start[3];
    Real start_low[3];
    Real axis[3];
} BallSweep;

/* `ball_travel` is in units of 2^-24 m. This value makes every particle query the balls again. */
#define ANY_TRAVEL 0x40000000U
