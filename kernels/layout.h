/* What the host and the kernels agree on: buffers, their records, and the list of kernels.
 *
 * The includer defines Real. A record holds only Reals or only integers, so that the host can build
 * it in double and narrow it for a float back end without knowing its fields.
 *
 * Kernels measure time in substeps: a velocity is kept as a `move`, the metres covered in one. */
#ifndef BAIZE_KERNELS_LAYOUT_H
#define BAIZE_KERNELS_LAYOUT_H

/* A particle's place in the buffers is its slot. Per-particle vectors are three planes, x, y and z,
 * `stride` slots apart. Slots that hold no particle have this inverse mass; a pin has 0. */
#define EMPTY_SLOT (-1e30f)

/* Lists are padded to this, so that every lane count can run off their ends. */
#define MAX_LANES 16

/* Springs pull from where their ends will be this fraction of a substep from now, which damps the
 * vibrations that are too fast for the step to mean anything. */
#define LOOK_AHEAD 0.125f

enum {
    STRUCTURAL,
    SHEAR,
    BEND,
    FAMILY_COUNT
};

typedef struct SceneInts {
    int substeps;
    int first_collider;
    int collider_count;
    int first_ball;
    int ball_count;
    int first_gust;
    int gust_count;
    int measures_forces;
    int keeps_events;
    int notes_backing;    /* It has balls or ties, which need to know what a particle rests on. */
    int table;            /* -1 if it has none */
    int first_table_part; /* colliders that stand for the table to its cloth */
    int table_part_count;
    int first_shot;
    int shot_count;
    int first_cell;
    int cell_count;     /* of a crowd's grid, a power of two; 0 if it has only a few balls */
    int flies_exactly;  /* No cloth or tie expects its balls to gain a substep's gravity at once. */
    int is_plain_table; /* It has a table and a few free balls, and nothing else. */
} SceneInts;

typedef struct SceneReals {
    Real gravity[3];   /* what gravity adds to a move */
    Real drag;         /* the fraction of a move that drag takes */
    Real ease;         /* how far an overlap is undone in a substep */
    Real bounce_floor; /* an approach under this does not bounce, or nothing would come to rest */
    Real still;        /* a move under this counts as none when a ball's motion is named */
    Real hand_gain;    /* the share of the way to its target that held cloth goes */
    Real hand_limit;   /* and the most */
    Real rate;         /* 1 / h */
    Real wind[3];      /* as a move */
    Real calm_rate;    /* what a ball's calm gains in a substep */
    Real finest_cell;  /* of a crowd's grid */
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

typedef struct ClothInts {
    int scene;
    int first_slot;
    int slots;   /* a multiple of MAX_LANES */
    int columns; /* of a grid; 0 for a mesh */
    int rows;
    int rigid; /* bit f is set if family f is rigid */

    int spare_offset; /* If it tears: a wedge's number plus this is a slot for a new particle. */
} ClothInts;

typedef struct ClothReals {
    Real radius; /* half the thickness */
    Real grip;   /* the square root of the friction, so that a pair's friction is a product */
    Real restitution;
    /* A mesh keeps these spring by spring, and here only says which are zero. */
    Real cell[3];                 /* rest lengths along a row, along a column, and across */
    Real stiffness[FAMILY_COUNT]; /* k h^2; 0 if rigid */
    Real damping[FAMILY_COUNT];   /* c h */
    Real longest; /* over 1 if rigid springs only keep edges under this many rest lengths */
} ClothReals;

/* A cloth's fabric, and what the air does to it. Forces are times h^2, and in units of `mass`,
 * which keeps them clear of `settle`. A grid has the stiffness of each spring here; a mesh, moduli.
 */
typedef struct Fabric {
    Real mass;
    Real stretch[2]; /* warp, weft */
    Real coupling;   /* between them, from Poisson's ratio */
    Real shear;
    Real bend[2];   /* of a grid */
    Real twist;     /* likewise */
    Real viscosity; /* Stresses are those of the strains this many substeps ahead. */
    Real tear;      /* 0 if it never does */
    Real pressure;
    Real drag; /* coefficients, times half the air's density */
    Real lift;
    Real skin;
    Real top_flow; /* 0 without air */
} Fabric;

/* A mesh's triangles are kept in groups of MAX_LANES, field after field. Those of the first group
 * stay zero, and stand for what lies beyond an edge of the cloth. Edge k faces corner k. */
#define TRIANGLE_AT(triangle, fields, field)                                                       \
    (((triangle) / MAX_LANES * (fields) + (field)) * MAX_LANES + (triangle) % MAX_LANES)

enum {
    LINK_SLOT = 0,      /* of each corner */
    LINK_NEIGHBOUR = 3, /* across each edge: where its fields start in triangle_work */
    LINK_MOMENT = 6,    /* and where its moment about that edge is */
    LINK_FIELDS = 9
};

enum {
    REST_WARP = 0, /* the multiples of edges 1 and 2 that add up to a unit of warp */
    REST_WEFT = 2,
    REST_LENGTH = 4, /* of those two: 1, but a triangle with no area has two edges in their place */
    REST_AREA = 6,
    REST_STRETCH_WEIGHT = 7, /* the area, or less where the step cannot resolve it */
    REST_SHEAR_WEIGHT = 8,
    REST_BEND = 9,        /* stiffness of each edge's angle */
    REST_CROSS_BEND = 12, /* between the angles of the other two edges */
    REST_COSINE = 15,     /* of the angle at each edge */
    REST_SINE = 18,
    REST_EASE = 21,         /* what a moment does to a tilt */
    REST_INVERSE_AREA = 24, /* 1 / (2 area); 0 if it has none */
    REST_FIELDS = 25
};

enum {
    STATE_STRAIN = 0, /* warp, weft and shear, at the last substep */
    STATE_ANGLE = 3,  /* at each edge, from rest and faded, at the last substep */
    STATE_SHARE = 6,  /* of that angle, which is this triangle's to bend by; 0 with no neighbour */
    STATE_TILT = 9,   /* and what it bends by besides */
    STATE_FIELDS = 12
};

enum {
    WORK_EDGES = 0, /* 1 and 2 */
    WORK_NORMAL = 6,
    WORK_FADE = 9, /* of bending, as it is squashed */
    WORK_MOMENT = 10,
    WORK_FORCE = 13, /* x, y, z at each corner */
    WORK_ANGLE = 22, /* at each edge, faded by the neighbour alone */
    WORK_FIELDS = 25
};

/* A particle that is stretched enough to tear. */
typedef struct Tear {
    Real strain;  /* 0 if it is not */
    Real yarn[3]; /* It parts across this. */
    Real chosen;
} Tear;

/* Tearing is looked for this often, in substeps: about as long as a wave takes to cross a cell. */
#define TEAR_INTERVAL 4

/* The way out for a cloth that starts in colliders. Times are in substeps from the start. */
typedef struct Escape {
    Real direction[3];
    Real until; /* particles deep inside leave that way; 0 if there is no such way */
    Real carry; /* the whole cloth is shifted that way by this much a substep */
    Real carry_until;
} Escape;

enum {
    SHAPE_PLANE,
    SHAPE_CAPSULE,
    SHAPE_BOX,
    SHAPE_TABLE /* a box with two upright holes, mirrored in x and in z */
};              /* A sphere is a capsule of no length. */

typedef struct Collider {
    Real shape;
    Real center[3];
    Real center_low[3];
    Real axes[3][3];   /* A capsule lies along the first; a plane faces the second. */
    Real half_size[3]; /* extent along each axis */
    Real radius;
    Real grip;
    Real restitution;
    Real rolling_friction;
    Real spin_grip; /* what a load takes from the spin's roll, for each metre of a ball's radius */
    Real mirrored_center[3]; /* of a part of a table */
    Real holes[2][3];        /* likewise: x, z and radius */
    Real is_driven;          /* If not, these two are zero. */
    Real move[3];            /* of the centre, in the coming substep */
    Real turn[3];            /* likewise, in radians */
} Collider;

typedef struct BallBody {
    Real radius;
    Real inverse_mass; /* 0 while a path drives it */
    Real grip;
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
    Real pull[3];         /* Within a substep: what ties have added to its move. */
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
    Real pressed; /* bounds what ties and cloth have added to its move */
    Real is_still;
    Real bend;  /* bounds the change of its move in a substep */
    Real reach; /* bounds the way that it has left to go */
    Real travelled;
    Real turned[3];   /* its roll, summed over the time */
    Real impact_time; /* of its next */
    Real impact_approach;
} BallWork;

/* A lasting contact, kept by one of its balls. */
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
typedef struct Spot {
    Real center[3];
    Real extent;
} Spot;

typedef struct SpotLinks {
    int level;
    int cell[3];
    int next; /* with the same hash */
} SpotLinks;

typedef struct Table {
    Real half_size[2];
    Real clear_size[2]; /* half of a rectangle that no cushion or pocket reaches into */
    Real nose_height;
    Real cushions[POCKETS][4][2]; /* as in BaizeTableLayout */
    Real pockets[POCKETS][2];
    Real pocket_radii[POCKETS];
    Real sliding_friction;
    Real rolling_friction;
    Real spin_grip;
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
    int substep;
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
typedef struct Play {
    int shots_played;
    unsigned is_moving;
    unsigned was_moving;
    unsigned top; /* Within a substep: the longest reach in a crowd, in the units of ball_travel. */
    unsigned levels; /* of its grid: a bit for each that is in use */
} Play;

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

/* What cloth does to a ball in a substep. Sums are integers, so their order cannot matter. */
typedef struct BallSums {
    unsigned move[3][2]; /* low and high words, in units of 2^-52 m */
    unsigned roll[3][2];
    unsigned contacts; /* in units of 1 / CONTACT_UNIT */
    unsigned slipping; /* of those */
} BallSums;

#define CONTACT_UNIT 256

/* `ball_travel` is in units of 2^-24 m. This much has every particle look at the balls. */
#define ANY_TRAVEL 0x40000000U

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

/* A piece of a path, which lasts until the next starts. Pairs are a float and what it leaves out.
 * With u = (now - start) * rate, it is a cubic in s, which is a cubic in u with no constant term;
 * or a spring's target, plus the swing after u radians of its first offset and velocity. */
typedef struct Piece {
    Real start[2];
    Real rate[2]; /* 0 if it stands still */
    Real is_spring;
    Real timing[3][2]; /* the terms of s; or first, twice the spring's damping ratio */
    Real terms[4][3][2];
    Real base[4]; /* For a rotation: its value is a turn, which follows this quaternion. */
} Piece;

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
    GRIP_PIN,
    GRIP_SOFT_PIN,
    GRIP_COLLIDER,
    GRIP_BALL
};

/* A task: a path, and some of the things that it holds. */
typedef struct Grip {
    int kind;
    int scene;
    int cloth; /* of a pin */
    Tracks tracks;
    int first_hold;
    int hold_count;
} Grip;

typedef struct GripReals {
    Softness softness;
    Real axes[3][3]; /* of a collider, before it turns */
} GripReals;

#define HOLDS_PER_TASK 256

/* A held thing is at the anchor, plus the path's position, plus the arm as the path turns it. */
typedef struct Hold {
    Real anchor[3];
    Real anchor_low[3];
    Real arm[3];
    Real mass;
    Real position[3]; /* at the start of the coming substep */
    Real low[3];
    Real move[3];
    Real gain[3]; /* what its move gains in that substep */
} Hold;

enum {
    END_POINT,
    END_BALL,
    END_PARTICLE
};

typedef struct TieEnd {
    int kind;
    int index; /* a ball or a slot */
    int cloth;
} TieEnd;

/* One of a scene's own springs. */
typedef struct Tie {
    TieEnd ends[2];
} Tie;

typedef struct TieReals {
    Real point[3]; /* if an end is one */
    Real point_low[3];
    Real rest;
    Softness softness;
    Real is_rope;
    Real breaking; /* the most pull that it bears; 0 for any */
} TieReals;

typedef struct TieState {
    Real impulse[3]; /* on the second end, times h */
    Real pull;       /* its part along the tie */
    Real drift;      /* bounds the stretch that the last substep's passes left */
    Real is_broken;
} TieState;

/* Ties that are joined through their ends. */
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
    Real begin; /* in substeps from the start */
    Real rate;  /* 1 / the substeps that it takes */
} StitchReals;

/* A task: a scene's stitches. */
typedef struct Sewing {
    int scene;
    int first_colour;
    int colour_count;
} Sewing;

/* A task is one work-group's job. A chunk is a run of one cloth's slots, or of its triangles. For
 * balls, it is a run of those of the scene in `cloth`; or if that is -1, a run of scenes. */
typedef struct Chunk {
    int cloth;
    int first;
    int count;
} Chunk;

/* A grid is stored in blocks of 4 x 4 particles, with a ring of empty blocks around it. In a row of
 * blocks, the particles with the same place in their block are adjacent, so that springs which can
 * be solved together are loaded together. */
#define BLOCK 4
#define BLOCK_PLACES 16
#define GRID_BLOCKS(particles) (((particles) + BLOCK - 1) / BLOCK + 2)
#define GRID_SLOT(blocks_across, block_x, block_y, place)                                          \
    (((block_y)*BLOCK_PLACES + (place)) * (blocks_across) + (block_x))

/* A rectangle of a grid's blocks, solved in local memory. All but its halo is written back. */
typedef struct Window {
    int cloth;
    int x;
    int y;
    int width;
    int height;
    int stride; /* between planes in local memory; at least width * height */
} Window;

/* The halo in particles, and the planes of local memory that a window needs. */
#define PULL_HALO 2
#define PULL_PLANES (3 + 9 * BLOCK_PLACES + 2 * BLOCK)
#define FABRIC_PLANES (PULL_PLANES + BLOCK_PLACES)
#define PROJECT_HALO 4
#define PROJECT_PLANES (3 + 7 * BLOCK_PLACES)

/* Some of a mesh's particles and springs between them. The tiles of one pass share no particle. */
typedef struct Tile {
    int cloth;
    int first; /* the first slot if in_order, else an index into tile_slots */
    int count;
    int in_order; /* true in the first pass, whose tiles cover the cloth */
    int first_colour;
    int colour_count;
} Tile;

/* Springs of a tile, or stitches, that share no particle. */
typedef struct Colour {
    int first_spring;
    int count;
} Colour;

/* Three records of four floats for each fit 32 KB. Padding springs join the record past the last.
 */
#define TILE_PARTICLES 640
#define TILE_PLANE (4 * (TILE_PARTICLES + 1))

/* A triangle, seen from one of its corners. */
typedef struct Wedge {
    int own;      /* that corner's slot */
    int slots[2]; /* the others' */
    int corner;   /* 3 * triangle + corner, if the cloth is made of triangles */
} Wedge;

/* A vertex's wedges. The particles that it has been torn into share them. */
typedef struct WedgeRange {
    int first;
    int end;
} WedgeRange;

typedef struct WedgeEdges {
    Real inverse_rest[2]; /* of the way to each; 0 if that is no edge of the face */
} WedgeEdges;

/* BaizeDisplayVertex. It is in float on every back end. */
typedef struct DisplayVertex {
    float position[3];
    float normal[3];
    float strain;
    float speed;
    float contact;
    float tile;
} DisplayVertex;

/* Where a DisplayVertex comes from. */
typedef struct Shown {
    int cloth;
    int source; /* a slot; or if negative, ~source is where triangle_links has one */
    int tile;
} Shown;

typedef struct Held {
    int cloth;
    int slot; /* -1 if none */
} Held;

#define HELD_PER_TASK 256
#define MAX_HELD 4096

/* X(name, record, REALS or WORDS, life). Kernels never write what is FIXED. STATE lasts from one
 * substep to the next, and SCRATCH does not. TOPOLOGY is state only in a world that can tear.
 * Between substeps, the host may write what it keeps its own record of: see host/sim/rig.h. */
#define BUFFERS(X)                                                                                 \
    X(position, Real, REALS, STATE)                                                                \
    X(low, Real, REALS, STATE)       /* what rounding left out of position */                      \
    X(move, Real, REALS, STATE)      /* over the last substep */                                   \
    X(next, Real, REALS, STATE)      /* the move being worked out */                               \
    X(push, Real, REALS, STATE)      /* what balls add to it */                                    \
    X(clearance, Real, REALS, STATE) /* no ball is nearer to touching than this */                 \
    X(backing, Real, REALS, STATE)                                                                 \
    X(balls, Ball, REALS, STATE)                                                                   \
    X(ball_sums, BallSums, WORDS, STATE)                                                           \
    X(ball_contacts, BallContact, REALS, STATE)                                                    \
    X(plays, Play, WORDS, STATE)           /* per scene */                                         \
    X(ball_travel, unsigned, WORDS, STATE) /* per scene: bounds its balls' last and next steps */  \
    X(not_finite, unsigned, WORDS, STATE)  /* per scene */                                         \
    X(triangle_state, Real, REALS, STATE)                                                          \
    X(tear_counts, unsigned, WORDS, STATE) /* per cloth */                                         \
    X(tie_states, TieState, REALS, STATE)                                                          \
    X(stitch_starts, Real, REALS, STATE) /* its length as it began to draw; -1 before */           \
    X(colliders, Collider, REALS, SCRATCH)                                                         \
    X(holds, Hold, REALS, SCRATCH)                                                                 \
    X(ball_work, BallWork, REALS, SCRATCH)                                                         \
    X(ball_links, BallLinks, WORDS, SCRATCH)                                                       \
    X(spots, Spot, REALS, SCRATCH)                                                                 \
    X(spot_links, SpotLinks, WORDS, SCRATCH)                                                       \
    X(cell_heads, int, WORDS, SCRATCH)                                                             \
    X(neighbours, int, WORDS, SCRATCH)                                                             \
    X(events, Event, REALS, SCRATCH)                                                               \
    X(event_count, EventCount, WORDS, SCRATCH)                                                     \
    X(force_sums, ForceSum, WORDS, SCRATCH) /* colliders, then pins */                             \
    X(triangle_work, Real, REALS, SCRATCH)                                                         \
    X(tears, Tear, REALS, SCRATCH) /* per slot */                                                  \
    X(triangle_links, int, WORDS, TOPOLOGY)                                                        \
    X(wedges, Wedge, WORDS, TOPOLOGY)                                                              \
    X(inverse_mass, Real, REALS, TOPOLOGY)                                                         \
    X(scene_ints, SceneInts, WORDS, FIXED)                                                         \
    X(scene_reals, SceneReals, REALS, FIXED)                                                       \
    X(cloth_ints, ClothInts, WORDS, FIXED)                                                         \
    X(cloth_reals, ClothReals, REALS, FIXED)                                                       \
    X(fabrics, Fabric, REALS, FIXED) /* per cloth */                                               \
    X(triangle_rest, Real, REALS, FIXED)                                                           \
    X(gusts, Gust, REALS, FIXED)                                                                   \
    X(gust_clocks, GustClock, WORDS, FIXED)                                                        \
    X(tether_slots, int, WORDS, FIXED) /* per slot: its pin's */                                   \
    X(tether_lengths, Real, REALS, FIXED)                                                          \
    X(grips, Grip, WORDS, FIXED)                                                                   \
    X(grip_reals, GripReals, REALS, FIXED)                                                         \
    X(pieces, Piece, REALS, FIXED)                                                                 \
    X(hold_targets, int, WORDS, FIXED) /* a slot, a collider or a ball */                          \
    X(holders, int, WORDS, FIXED)      /* per slot: its pin's ForceSum */                          \
    X(ties, Tie, WORDS, FIXED)                                                                     \
    X(tie_reals, TieReals, REALS, FIXED)                                                           \
    X(islands, Island, WORDS, FIXED)                                                               \
    X(stitches, Stitch, WORDS, FIXED)                                                              \
    X(stitch_reals, StitchReals, REALS, FIXED)                                                     \
    X(sewings, Sewing, WORDS, FIXED)                                                               \
    X(escapes, Escape, REALS, FIXED) /* per cloth */                                               \
    X(ball_bodies, BallBody, REALS, FIXED)                                                         \
    X(tables, Table, REALS, FIXED)                                                                 \
    X(shots, Shot, WORDS, FIXED)                                                                   \
    X(cues, Cue, REALS, FIXED) /* per shot */                                                      \
    X(chunks, Chunk, WORDS, FIXED)                                                                 \
    X(windows, Window, WORDS, FIXED)                                                               \
    X(tiles, Tile, WORDS, FIXED)                                                                   \
    X(tile_slots, int, WORDS, FIXED)                                                               \
    X(colours, Colour, WORDS, FIXED)                                                               \
    X(spring_a, unsigned short, WORDS, FIXED) /* ends, as places in the tile */                    \
    X(spring_b, unsigned short, WORDS, FIXED)                                                      \
    X(spring_rest, Real, REALS, FIXED)                                                             \
    X(spring_stiffness, Real, REALS, FIXED)                                                        \
    X(spring_damping, Real, REALS, FIXED)                                                          \
    X(reach, Real, REALS, FIXED)              /* bounds the edges at a particle */                 \
    X(wedge_ranges, WedgeRange, WORDS, FIXED) /* per slot */                                       \
    X(wedge_edges, WedgeEdges, REALS, FIXED)                                                       \
    X(shown, Shown, WORDS, FIXED)                                                                  \
    X(held, Held, WORDS, FIXED)                                                                    \
    X(held_targets, Real, REALS, FIXED)     /* x, y, z for each */                                 \
    X(drawn, DisplayVertex, WORDS, SCRATCH) /* stands in for the viewer's own */

/* X(name, program). A program is a file in programs/, compiled on its own. */
#define CLOTH_KERNELS(X)                                                                           \
    X(predict, cloth)                                                                              \
    X(grid_pull, cloth)                                                                            \
    X(mesh_pull, cloth)                                                                            \
    X(grid_project, cloth)                                                                         \
    X(mesh_project, cloth)                                                                         \
    X(tether, cloth)                                                                               \
    X(collide_and_advance, cloth)
#define WEAVE_KERNELS(X) X(grid_fabric, weave)
#define SHELL_KERNELS(X)                                                                           \
    X(stretch_triangles, shell)                                                                    \
    X(bend_triangles, shell) X(turn_hinges, shell) X(gather_forces, shell)
#define TEAR_KERNELS(X) X(find_tears, tear) X(choose_tears, tear) X(split_particles, tear)
#define BALL_KERNELS(X)                                                                            \
    X(count_ball_contacts, ball)                                                                   \
    X(push_cloth, ball)
#define POOL_KERNELS(X) X(play_shots, pool) X(move_balls, pool) X(note_rest, pool)
#define CROWD_KERNELS(X)                                                                           \
    X(start_crowd, crowd) X(place_crowd, crowd) X(link_crowd, crowd) X(gather_crowd, crowd)
#define DRIVE_KERNELS(X) X(drive, drive) X(pull_pins, drive) X(pull_ties, drive)
#define SEAM_KERNELS(X) X(sew, seam)
#define DISPLAY_KERNELS(X) X(drag_held, display) X(fill_display, display)
#define PROBE_KERNELS(X) X(probe_arithmetic, probe)
#define KERNELS(X)                                                                                 \
    CLOTH_KERNELS(X)                                                                               \
    WEAVE_KERNELS(X)                                                                               \
    SHELL_KERNELS(X)                                                                               \
    TEAR_KERNELS(X)                                                                                \
    BALL_KERNELS(X)                                                                                \
    POOL_KERNELS(X)                                                                                \
    CROWD_KERNELS(X) DRIVE_KERNELS(X) SEAM_KERNELS(X) DISPLAY_KERNELS(X) PROBE_KERNELS(X)

/* X(name, whether it runs on lanes) */
#define PROGRAMS(X)                                                                                \
    X(cloth, true)                                                                                 \
    X(weave, true)                                                                                 \
    X(shell, true)                                                                                 \
    X(tear, false)                                                                                 \
    X(ball, false)                                                                                 \
    X(pool, false) X(crowd, false) X(drive, false) X(seam, false) X(display, false) X(probe, true)

/* The planes of `position` in probe_arithmetic. */
enum {
    PROBE_A,
    PROBE_B,
    PROBE_C,
    PROBE_FMA,
    PROBE_DIVIDE,
    PROBE_SQRT,
    PROBE_PRODUCT,
    PROBE_SOLVER,
    PROBE_PLANES
};

/* What a kernel is told besides the buffers. */
typedef struct Work {
    int task; /* The host gives a launch's first; each work-group gets its own. */
    int stride;
    int frame;
    int substep;
} Work;

#endif
