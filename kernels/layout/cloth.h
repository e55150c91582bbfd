/* Records: see ../layout.h. A cloth: its material, its triangles, and how its springs are cut into
 * tasks. */
#pragma once

/* Springs pull from where their ends will be this fraction of a substep from now, which damps the
 * vibrations that are too fast for the step to mean anything. */
#define LOOK_AHEAD 0.125f

enum {
    STRUCTURAL,
    SHEAR,
    BEND,
    FAMILY_COUNT
};

/* The kernel that starts a cloth's substep. A grid's first window does, which spares a sweep. */
enum {
    STARTER_PREDICT,
    STARTER_SPRINGS,
    STARTER_FABRIC,
    STARTER_PROJECT
};

typedef struct ClothInts {
    int scene;
    int first_slot;
    int slots;   /* a multiple of MAX_LANES */
    int columns; /* of a grid; 0 for a mesh */
    int rows;
    int rigid; /* bit f is set if family f is rigid */
    int starter;
    int spare_offset; /* If it tears: a corner's number plus this is a slot for a new particle. */
    int collider;     /* that a mesh collider stands for; -1 for real cloth */
    int has_cache;    /* of a mesh collider */
    int is_proxy; /* The mesh collider stands for a box, a capsule or a sphere. Balls do not meet
                     it. */
} ClothInts;

typedef struct ClothReals {
    Real radius; /* half the thickness */
    Real
        sqrt_friction; /* the square root of the friction, so that a pair's friction is a product */
    Real restitution;
    Real compression; /* m/s^2: the pressure that squeezes it flat, over its density */
    Real weighs_from; /* its age in ticks, before which gravity leaves it alone */
    /* A mesh keeps these spring by spring, and here only says which are zero. */
    Real cell[3];                 /* rest lengths along a row, along a column, and across */
    Real stiffness[FAMILY_COUNT]; /* k h^2, where h is a tick; 0 if rigid */
    Real damping[FAMILY_COUNT];   /* c h */
    Real longest; /* over 1 if rigid springs only keep edges under this many rest lengths */
} ClothReals;

/* A cloth's fabric, and what the air does to it. Forces are times h^2, and in units of `mass`,
 * which keeps them clear of `flush_tiny`. A grid has the stiffness of each spring here; a mesh,
 * moduli.
 */
typedef struct Fabric {
    Real mass;
    Real stretch[2]; /* warp, weft */
    Real coupling;   /* between them, from Poisson's ratio */
    Real shear;
    Real stress[3]; /* of a mesh: the moduli of warp, weft and shear, as shares of the greatest */
    Real bend[2];   /* A mesh keeps these by triangle, and here only says whether they are zero. */
    Real twist;     /* of a grid */
    Real viscosity; /* Stresses are those of the strains this many substeps ahead. */
    Real stiffen_from;  /* See ../cloth/stiffening.h. */
    Real stiffen_span;  /* 0 if it does not, or if the step leaves no room */
    Real stiffening[2]; /* of warp and weft */
    Real tear;          /* 0 if it never does */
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
    LINK_NEIGHBOUR = 3, /* the triangle across each edge */
    LINK_MOMENT = 6,    /* and where triangle_work has its moment about that edge */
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
    WORK_MOMENT = 6,
    WORK_ANGLE = 9,  /* at each edge, faded by the neighbour alone */
    WORK_LEVER = 12, /* the neighbour's fade, over the length of the edge */
    WORK_FIELDS = 15
};

/* corner_records has the corners of MAX_LANES triangles in turn. */
#define CORNER_AT(triangle, corner) TRIANGLE_AT(triangle, 3, corner)

/* The arrays of vertex_records, each of four Reals a slot. */
enum {
    VERTEX_HIGH, /* and how stressed its triangles are */
    VERTEX_LOW,
    VERTEX_MOVE,
    VERTEX_ARRAYS
};

/* A particle that is stretched enough to tear. */
typedef struct Tear {
    Real strain;  /* 0 if it is not */
    Real yarn[3]; /* It parts across this. */
    Real chosen;
} Tear;

/* Tearing is looked for this often, in substeps: about as long as a wave takes to cross a cell. */
#define TEAR_INTERVAL 4

/* The way out for a cloth that starts in colliders. Times are in ticks from the start. */
typedef struct Depenetration {
    Real direction[3];
    Real until; /* particles deep inside leave that way; 0 if there is no such way */
    Real shift; /* the whole cloth is shifted that way by this much a tick */
    Real shift_until;
} Depenetration;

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

} Window;

/* The halo in particles, and the planes of local memory that a window needs. */
#define FORCE_HALO 2
#define FORCE_PLANES (3 + 9 * BLOCK_PLACES + 2 * BLOCK)
#define FABRIC_PLANES (FORCE_PLANES + BLOCK_PLACES)
#define PROJECT_HALO 4
#define PROJECT_PLANES (3 + 7 * BLOCK_PLACES)

/* The most Reals that a window takes. A processor's stays in its second-level cache. */
#define GPU_WINDOW_REALS 8192
#define CPU_WINDOW_REALS 122880
/* Of those, what is not in planes. */
#define BRIEF_REALS 64
/* From plane to plane. An odd count of cache lines spreads a processor's over its cache. */
#define WINDOW_STRIDE(gpu_shape, reals, planes)                                                    \
    PLANE_STRIDE(gpu_shape, ((reals)-BRIEF_REALS) / (planes))
#define PLANE_STRIDE(gpu_shape, room)                                                              \
    ((room) < 64 ? (room) : (gpu_shape) ? 64 : (((room) / MAX_LANES - 1) | 1) * MAX_LANES)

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
typedef struct Corner {
    int own;      /* that corner's slot */
    int slots[2]; /* the others' */
    int corner;   /* 3 * triangle + corner, if the cloth is made of triangles */
} Corner;

/* A vertex's corners. The particles that it has been torn into share them. */
typedef struct CornerRange {
    int first;
    int end;
} CornerRange;

typedef struct CornerEdges {
    Real inverse_rest[2]; /* of the way to each; 0 if that is no edge of the face */
} CornerEdges;
