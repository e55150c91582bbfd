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
} SceneReals;

typedef struct ClothInts {
    int scene;
    int first_slot;
    int slots;   /* a multiple of MAX_LANES */
    int columns; /* of a grid; 0 for a mesh */
    int rows;
    int rigid; /* bit f is set if family f is rigid */

} ClothInts;

typedef struct ClothReals {
    Real radius; /* half the thickness */
    Real grip;   /* the square root of the friction, so that a pair's friction is a product */
    Real restitution;
    /* A mesh keeps these spring by spring, and here only says which are zero. */
    Real cell[3];                 /* rest lengths along a row, along a column, and across */
    Real stiffness[FAMILY_COUNT]; /* k h^2; 0 if rigid */
    Real damping[FAMILY_COUNT];   /* c h */
} ClothReals;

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
    SHAPE_BOX
}; /* A sphere is a capsule of no length. */

typedef struct Collider {
    Real shape;
    Real center[3];
    Real center_low[3];
    Real axes[3][3];   /* A capsule lies along the first; a plane faces the second. */
    Real half_size[3]; /* extent along each axis */
    Real radius;
    Real grip;
    Real restitution;
} Collider;

typedef struct BallBody {
    Real radius;
    Real inverse_mass;
    Real grip;
    Real restitution;
} BallBody;

enum {
    MOTION_REST,
    MOTION_SPINNING,
    MOTION_SLIDING,
    MOTION_ROLLING,
    MOTION_AIRBORNE
};

typedef struct Ball {
    Real position[3];
    Real low[3];
    Real move[3];
    Real roll[3]; /* spin * radius * h: the move of the ball's equator */
    Real orientation[4];
    Real motion;
    Real shift[3]; /* within a substep: what contacts add to the position but not to the move */
} Ball;

/* What cloth does to a ball in a substep. Sums are integers, so their order cannot matter. */
typedef struct BallSums {
    unsigned move[3][2]; /* low and high words, in units of 2^-52 m */
    unsigned roll[3][2];
    unsigned contacts; /* in units of 1 / CONTACT_UNIT */
    unsigned slipping; /* of those */
} BallSums;

#define CONTACT_UNIT 256

/* A task is one work-group's job. A chunk is a run of one cloth's slots. */
typedef struct Chunk {
    int cloth;
    int first_slot;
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

/* Springs of a tile that share no particle. */
typedef struct Colour {
    int first_spring;
    int count;
} Colour;

/* Three records of four floats for each fit 32 KB. Padding springs join the record past the last.
 */
#define TILE_PARTICLES 640
#define TILE_PLANE (4 * (TILE_PARTICLES + 1))

/* The other two corners of a triangle, seen from one of them. */
typedef struct Wedge {
    int slots[2];
} Wedge;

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

typedef struct Shown {
    int vertex;
    int tile;
} Shown;

typedef struct Held {
    int cloth;
    int slot; /* -1 if none */
} Held;

#define HELD_PER_TASK 256
#define MAX_HELD 4096

/* X(name, record, REALS or WORDS, whether it is state, which kernels write) */
#define BUFFERS(X)                                                                                 \
    X(position, Real, REALS, true)                                                                 \
    X(low, Real, REALS, true)       /* what rounding left out of position */                       \
    X(move, Real, REALS, true)      /* over the last substep */                                    \
    X(next, Real, REALS, true)      /* the move being worked out */                                \
    X(push, Real, REALS, true)      /* what balls add to it */                                     \
    X(clearance, Real, REALS, true) /* no ball is nearer to touching than this */                  \
    X(backing, Real, REALS,                                                                        \
      true) /* the normal of a collider that it rests on, and their friction */                    \
    X(balls, Ball, REALS, true)                                                                    \
    X(ball_sums, BallSums, WORDS, true)                                                            \
    X(ball_travel, Real, REALS, true)    /* per scene: bounds its balls' last and next steps */    \
    X(not_finite, unsigned, WORDS, true) /* per scene */                                           \
    X(inverse_mass, Real, REALS, false)                                                            \
    X(scene_ints, SceneInts, WORDS, false)                                                         \
    X(scene_reals, SceneReals, REALS, false)                                                       \
    X(cloth_ints, ClothInts, WORDS, false)                                                         \
    X(cloth_reals, ClothReals, REALS, false)                                                       \
    X(colliders, Collider, REALS, false)                                                           \
    X(escapes, Escape, REALS, false) /* per cloth */                                               \
    X(ball_bodies, BallBody, REALS, false)                                                         \
    X(chunks, Chunk, WORDS, false)                                                                 \
    X(windows, Window, WORDS, false)                                                               \
    X(tiles, Tile, WORDS, false)                                                                   \
    X(tile_slots, int, WORDS, false)                                                               \
    X(colours, Colour, WORDS, false)                                                               \
    X(spring_a, unsigned short, WORDS, false) /* ends, as places in the tile */                    \
    X(spring_b, unsigned short, WORDS, false)                                                      \
    X(spring_rest, Real, REALS, false)                                                             \
    X(spring_stiffness, Real, REALS, false)                                                        \
    X(spring_damping, Real, REALS, false)                                                          \
    X(reach, Real, REALS, false)       /* bounds the edges at a particle */                        \
    X(wedge_starts, int, WORDS, false) /* per slot, and one more */                                \
    X(wedges, Wedge, WORDS, false)                                                                 \
    X(wedge_edges, WedgeEdges, REALS, false)                                                       \
    X(shown, Shown, WORDS, false) /* per slot */                                                   \
    X(held, Held, WORDS, false)                                                                    \
    X(held_targets, Real, REALS, false)   /* x, y, z for each */                                   \
    X(drawn, DisplayVertex, WORDS, false) /* stands in for the viewer's own */

/* X(name, program). A program is a file in programs/, compiled on its own. */
#define CLOTH_KERNELS(X)                                                                           \
    X(predict, cloth)                                                                              \
    X(grid_pull, cloth)                                                                            \
    X(mesh_pull, cloth)                                                                            \
    X(grid_project, cloth)                                                                         \
    X(mesh_project, cloth)                                                                         \
    X(collide_and_advance, cloth)
#define BALL_KERNELS(X)                                                                            \
    X(count_ball_contacts, ball)                                                                   \
    X(push_cloth, ball)                                                                            \
    X(move_balls, ball)
#define DISPLAY_KERNELS(X) X(drag_held, display) X(fill_display, display)
#define PROBE_KERNELS(X) X(probe_arithmetic, probe)
#define KERNELS(X) CLOTH_KERNELS(X) BALL_KERNELS(X) DISPLAY_KERNELS(X) PROBE_KERNELS(X)

/* X(name, whether it runs on lanes) */
#define PROGRAMS(X) X(cloth, true) X(ball, false) X(display, false) X(probe, true)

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
