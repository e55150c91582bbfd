/* Records: see ../layout.h. Balls, and the table that they are played on. */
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

/* A ball's `pocket` is one of these, or 1 more than its pocket; POCKETS stands for off the table.
 */
enum {
    IN_PLAY = 0,
    NOT_IN_GAME = -1
};

typedef struct Ball {
    Real position[3];
    Real low[3];
    Real move[3];
    Real roll[3]; /* spin * radius * h: the move of the ball's equator */
    Real orientation[4];
    Real motion;
    Real support[3];      /* the normal of the bed or a collider that it rests on, or zero */
    Real support_advance; /* of that surface, along it */
    Real joint_move[3];   /* Within a substep: what spring joints have added to its move. */
    Real calm;            /* It rises to 1 while the ball stays slow. */
    Real contact_count;
    Real pocket;
    Real is_parked; /* It has been put away, and touches nothing. */
} Ball;

/* A ball within a substep, whose time goes from 0 to 1. */
typedef struct BallWork {
    Real time;
    Real falls; /* It gains its gravity evenly, and not at the start. */
    Real is_on_bed;
    Real load;    /* what the bed takes from its move in the substep */
    Real pressed; /* bounds what spring joints and cloth have added to its move */
    Real is_still;
    Real bend;  /* bounds the change of its move in a substep */
    Real reach; /* bounds the way that it has left to go */
    Real travelled;
    Real turned[3];   /* its roll, summed over the time */
    Real impact_time; /* of its next */
    Real impact_approach;
    Real slack; /* the radius of its BallSweep; 0 if no triangle is near */
} BallWork;

/* A persistent contact, kept by one of its balls. */
typedef struct BallContact {
    Real partner;
    Real normal[3];
    Real gap;
    Real carried[3]; /* the move of a collider's surface there */
    Real friction;
    Real impulse[3];
    Real slips;
} BallContact;

#define BALL_CONTACTS 10

/* A crowd's finest cell, in radii of the smallest ball: room for it, and for all that it may gain
 * by being struck. */
#define FINEST_CELL REAL(3.3)

#define NO_BALL (-1)

typedef struct BallLinks {
    int next;     /* in its island */
    int partner;  /* in its next impact */
    int changed;  /* the round in which it is next to be looked at */
    int leader;   /* In a crowd: a lower ball of its island, or itself. */
    int first;    /* of the island that it leads, unsorted */
    int has_more; /* neighbours than its list holds */
} BallLinks;

/* More than this many are a crowd. */
#define FEW_BALLS 32
#define NEIGHBOURS 16

/* A ball of a crowd, as the grid has it. */
typedef struct GridEntry {
    Real center[3];
    Real extent;
} GridEntry;

typedef struct GridEntryLinks {
    int level;
    int cell[3];
    int next; /* with the same hash */
} GridEntryLinks;

typedef struct Table {
    Real half_size[2];
    Real clear_size[2]; /* half of a rectangle that no cushion or pocket reaches into */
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
    Real hop;              /* the slowest that a ball leaves the bed after an impact */
    Real liner_speed;
    Real is_open;
} Table;

#define TABLE_PARTS 3

typedef struct Shot {
    int ball;
    int frame; /* -1: once all is at rest */
    int tick;
} Shot;

/* Its vectors have a length of 1. */
typedef struct Cue {
    Real along[3];
    Real right[3];
    Real tip[3]; /* from the ball's centre */
    Real speed;
    Real mass_ratio; /* the ball's mass over the cue's */
    Real end_ratio;  /* and over that of the cue's end */
    Real friction;
    Real restitution;
} Cue;

/* How a scene's game stands. */
typedef struct BallSystemState {
    int shots_played;
    unsigned is_moving;
    unsigned was_moving;
    unsigned top; /* Within a substep: the longest reach in a crowd, in the units of ball_travel. */
    unsigned levels; /* of its grid: a bit for each that is in use */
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
    Real island;
    Real substep;
    Real time;
    Real speed;
    Real position[3];
} Event;

typedef struct EventCount {
    unsigned count; /* It may pass the room. */
    unsigned room;
} EventCount;

/* A crowd's grid, as cloth and mesh colliders search it. */
typedef struct BallGrid {
    int bounds[2][3]; /* of the centres: the least, and the greatest negated */
    unsigned fill;    /* the greatest extent of a ball for the width of its cell, as ball_travel */
    unsigned levels;  /* a bit for each that is in use */
} BallGrid;

/* Flags of BallSums. */
enum {
    BALL_IS_NEAR = 1,
    BALL_TOUCHES = 2,
    BALL_GRIPS = 4
};

/* What triangles do to a ball in a substep. Sums are integers, so their order cannot matter. Only
 * `last_depth` and `load` outlast the substep. */
typedef struct BallSums {
    unsigned move[3][2]; /* low and high words, in units of 2^-52 m */
    unsigned roll[3][2];
    unsigned shift[3][2];
    unsigned claims[2];
    unsigned flags;
    unsigned depth; /* of its deepest touch, in units of 2^-32 m */
    unsigned last_depth;
    unsigned load; /* the frame's greatest depth in loose cloth that lasted two substeps */
    /* These are the greatest over its touches, in the units of `ball_travel`. */
    unsigned driven;  /* the triangle's move */
    unsigned sunk;    /* a share of its radius */
    unsigned blocked; /* a share of its move */
} BallSums;

#define DEEPEST_TOUCH 0x40000000U

/* The same for what balls do to a particle. */
typedef struct PushSums {
    unsigned move[3][2];
    unsigned shift[3][2];
    unsigned claims[2];
    int ball;         /* that it found touching, */
    unsigned corners; /* and where */
} PushSums;

/* The capsule in which a ball's step must end. */
typedef struct BallSweep {
    Real start[3];
    Real start_low[3];
    Real way[3];
} BallSweep;

/* `ball_travel` is in units of 2^-24 m. This much has every particle look at the balls. */
#define ANY_TRAVEL 0x40000000U
