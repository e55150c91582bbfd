/* Records: see kernels/layout.h. Contact between triangles: of cloth with cloth, and with mesh
 * colliders.
 *
 * Surfaces are cut into patches. A scene's patches, and the tree of boxes over them, are its BVH.
 * Each patch of cloth keeps a list of contact pairs: a vertex and a triangle, or two edges, that
 * are near to touching. */
#pragma once

#define PATCH_VERTICES 32
#define PATCH_EDGES 64
#define PATCH_TRIANGLES 32

/* patch_slots has patches in groups of MAX_LANES, vertex after vertex, and then their rims. A
 * patch with fewer vertices repeats its first. */
#define PATCH_AT(patch, row) TRIANGLE_AT(patch, PATCH_VERTICES + 1, row)
#define PATCH_RIM PATCH_VERTICES

/* Whether patches that meet, and lie flat, are sure not to overlap. */
enum {
    RIM_NONE,   /* They are. */
    RIM_OPEN,   /* Two with an edge of the cloth may: they could be the sides of a slit. */
    RIM_TANGLED /* Its normals say nothing. */
};

enum {
    FEATURE_VERTEX,
    FEATURE_EDGE,
    FEATURE_TRIANGLE,
    FEATURE_KINDS
};

/* A feature is the vertices of a triangle of its patch, a byte for each, in their order: a vertex
 * is the first of them, and an edge the first two. One that several patches have is a feature of
 * only one. A grid's edges name no third vertex, and repeat the second. */
typedef struct PatchShape {
    int vertex_count;
    unsigned cross; /* The ends of two lines across it, whose product is near its normals. */
    int counts[FEATURE_KINDS];
    unsigned features[FEATURE_KINDS][PATCH_EDGES];
} PatchShape;

/* A stitched vertex has a place on its seam: where the point that it is sewn to starts, or else
 * where it starts itself. */
enum {
    SEAM_NONE,
    SEAM_PLAIN,
    SEAM_KNOT /* Seams meet at it or beside it, so its place says nothing. */
};

typedef struct Patch {
    int scene;
    int cloth;
    int shape;
    int leaf;          /* its place among the BVH's leaves */
    int first_partner; /* It lists its contact pairs with the leaves from here on. */
    int is_mesh_collider;
    int is_proxy; /* of a shape, which particles meet by themselves */
    int facing;   /* of a mesh collider: 1 or -1 if its normals point out of a solid or into it, or
                     else 0 */
    int sewn;     /* a bit for each vertex of the kind SEAM_KNOT */
    int first_joined; /* In joined_patches: those that it is near to through a seam, or along one.
                       */
    int joined_end;
} Patch;

typedef struct PatchReals {
    Real radius; /* against cloth */
    Real reach; /* against anything; of a mesh collider, the radius of the shape that it is the core
                   of */
    Real delay; /* of a proxy: what thickness would grow by until cloth has got out of the shape */
    Real cell;
    Real min_normal; /* twice the area of its smallest triangle, at the start */
    Real flex;       /* the most that it can be bent by and still count as flat */
    Real middle[3];  /* of a ball that it starts in; with a seam near, all others meet that */
    Real extent;
} PatchReals;

typedef struct CandidateCache {
    Real margin; /* Its list had all contact pairs that were this near to touching. */
    Real slack;  /* what is left of that, plus `splat` */
    Real spread; /* bounds the last move of its vertices, relative to those near them */
} CandidateCache;

enum {
    DUE_NOTHING,
    DUE_CHECK,
    DUE_LIST, /* and then the check */
    DUE_LIST_AGAIN
};

typedef struct PatchList {
    int first; /* These two are multiples of MAX_LANES. */
    int room;
    int count; /* It may pass the room. */
    int due;
    int is_marked; /* A zone may have changed the patch. */
} PatchList;

/* The contact pairs of all patches share one buffer. */
typedef struct PairCapacity {
    unsigned used; /* It may pass the room. */
    unsigned room;
    unsigned contacts; /* in this substep, with what pads them */
} PairCapacity;

/* A vertex and a triangle; or an edge from slot 0 to slot 2, and one from 1 to 3. */
typedef struct ContactPair {
    int slots[4];
} ContactPair;

typedef struct PairReals {
    Real thickness; /* the distance at which they touch */
    Real start;     /* Those that start nearer than that grow to it from here. */
    Real friction;
    Real
        rounding; /* the radius round a proxy's core; negated, and never 0, unless they are edges */
} PairReals;

/* pair_gaps has contact pairs in groups of MAX_LANES, field after field. */
enum {
    GAP_MIN,     /* Less its patch's spread, it bounds the way to touching in the last step. */
    GAP_CUSHION, /* from there to too near */
    GAP_FIELDS
};
#define GAP_AT(pair, field) TRIANGLE_AT(pair, GAP_FIELDS, field)

/* In a scene with long substeps or a great load, the contact pairs that are near are kept as
 * contacts, to be solved in so many more rounds. They are in groups of MAX_LANES, field after
 * field. contact_slots has their four slots, and then their scene, their keys and a block's head.
 */
#define RELAXATIONS 3
#define MAX_RELAXATIONS 8 /* while many of its particles end in zones */
enum {
    CONTACT_WEIGHTS = 0, /* of the four particles */
    CONTACT_PARTS = 4,   /* those, times their inverse masses */
    CONTACT_NORMAL = 8,
    CONTACT_CLOSING = 11, /* the approach that is allowed */
    CONTACT_SLIP = 12,    /* what friction would undo, besides the move */
    CONTACT_FRICTION = 15,
    CONTACT_CARRIED = 16, /* what is left of the impulse that it started from */
    CONTACT_EXCESS = 17,  /* its impulse so far, less what it would not carry on */
    CONTACT_FIELDS = 18
};
enum {
    CONTACT_SCENE = 4,
    CONTACT_KEY = 5,
    CONTACT_BLOCK_HEAD = 6, /* in a block's first group: its copy of the sums, and its count */
    CONTACT_SLOT_FIELDS = 7
};
/* In the CPU shape a task takes room for so many contacts at a time, and goes back to its own in
 * each round. So they stay in its core's cache, and so do their particles. */
#define CONTACT_BLOCK 256

/* Each slot has so many words of `multipliers`: see contact/warm_start.h. */
#define MULTIPLIER_WAYS 8

/* A node of the tree is the boxes of its FANOUT children, in planes. Only the lowest nodes, whose
 * children are the leaves, have the planes from NODE_STEP on. */
#define FANOUT 16
#define MAX_LEVELS 7
enum {
    NODE_PLACE = 0,  /* low x, y, z, then high */
    NODE_STEP = 6,   /* likewise */
    NODE_STILL = 12, /* likewise: where it is now, with no reach */
    NODE_CHANGED = 18,
    NODE_RADIUS = 19, /* as PatchReals has it; for a mesh collider, minus its reach */
    NODE_PLANES = 20
};
#define NODE_AT(node, plane, child) (((node)*NODE_PLANES + (plane)) * FANOUT + (child))
#define FAR_AWAY 1e18f

typedef struct Bvh {
    int first_patch;
    int patch_count; /* a multiple of FANOUT, and that of the leaves too; 0 if it has none */
    int levels;
    int first_nodes[MAX_LEVELS + 1]; /* of each level, from the lowest; and the end */
    int first_slot;                  /* of its cloths */
    int first_proxy;                 /* in cloth_ints */
    int proxy_count;
    int cloth_count; /* with the mesh colliders, in the whole world */
    int copies;      /* of impulse_sums, in the whole world */
} Bvh;

typedef struct BvhReals {
    Real origin[3];   /* near the cloth */
    Real mass_weight; /* what a kilogram counts for in a zone */
    Real swell;       /* how much a thickness grows in a tick */
} BvhReals;

/* This is set in a scene's `not_finite` if the steps within a patch of cloth differ by so many
 * cells and so many metres. */
#define FLEW_APART 0x80000000U
#define WILDEST_STEP 32
#define WILDEST_WAY 0.25f

#define STUCK_PLACE 0x80000000U

typedef struct ContactFlags {
    unsigned has_pairs;
    unsigned is_stale; /* Something has torn or jumped since its contact pairs were listed. */
    unsigned impact_zones_grew;
    unsigned members;         /* of zones */
    unsigned member_substeps; /* those, summed over the frame's substeps so far */
    unsigned stuck;           /* likewise, those whose zones have reached ZONE_ANCHORS */
    unsigned jammed;          /* likewise, the shut stitches that contact holds open */
    unsigned crushed;         /* 1 more than the highest slot whose jaws have overlapped; or 0 */
    unsigned place; /* the highest slot of those, or else of any member; see STUCK_PLACE */
    /* Depths of contact pairs, as shares of their thickness. */
    unsigned squeeze;   /* the deepest under a ball in the frame so far, in LOAD_UNITS */
    unsigned pinch;     /* likewise with a mesh collider or a pin */
    unsigned depths[2]; /* all at the frame's end, in LOAD_UNITS, as a low and a high word */
    /* Means by mass, in (m/s)^2, as sums of math/fixed_point_sum.h. They are measured at a frame's
     * end. */
    unsigned motion[2]; /* the square of a particle's speed */
    unsigned jitter[2]; /* and of how much that changed in the last substep, if it is in contact */
} ContactFlags;

/* A particle as contact pairs see it, in records of four Reals. */
enum {
    PACK_PLACE, /* and its inverse mass, times the shares that it is split into */
    PACK_MOVE,  /* and its inverse mass */
    PACK_LAST,  /* likewise */
    PACK_STUCK, /* and its tag, which is negative if it has multipliers */
    PACK_RECORDS
};
#define PACK_REALS (4 * PACK_RECORDS)

/* A particle as the search for contact pairs sees it, once it has moved; likewise. */
enum {
    TRACE_PLACE, /* and 1 if a zone has just changed it */
    TRACE_STEP,  /* that took it there */
    TRACE_RECORDS
};

/* The planes of `before`, and of `contact_history`. */
enum {
    BEFORE_POSITION = 0,
    BEFORE_MOVE = 3, /* where springs write over `move` */
    BEFORE_PLANES = 6
};
enum {
    HISTORY_STUCK = 0, /* the slip that static friction has yet to undo */
    HISTORY_SHARES = 3,
    HISTORY_WARM = 4, /* above 0 if it may have multipliers */
    HISTORY_PLANES = 5
};

/* What contact pairs do to a particle, as two records of integers. */
enum {
    SUM_MOVE = 0,
    SUM_NEAR = 3,
    SUM_STUCK = 4,
    SUM_ANCHORED = 7, /* the shares of those that press it against a mesh collider or a pin */
    SUM_WORDS = 8
};
typedef struct ImpulseSum {
    unsigned words[SUM_WORDS];
} ImpulseSum;

/* A zone takes the mean of the last of these that it has. */
enum {
    ZONE_FREE,    /* the moves of its members */
    ZONE_BACKED,  /* of those that rest on a collider */
    ZONE_SLIDES,  /* of the pins and mesh colliders that they have met, with their own slip along
                     those */
    ZONE_ANCHORS, /* likewise with none, once that has not been enough */
    ZONE_SUMS
};

/* Particles that are made to move as one, since they would have crossed. Sums are x, y, z and a
 * weight, each as a low and a high word. */
typedef struct ImpactZone {
    int leader;
    unsigned is_joined;
    int roll;      /* A scene's first records list the slots that have joined, in any order. */
    unsigned size; /* with its leader: the members */
    unsigned
        seen; /* that, when this member last took the zone's move; and its rank in the top bits */
    unsigned touches[2]; /* the highest, and the complement of the lowest: see
                            contact/impact_zone_jaws.h */
    int jaws[2];         /* with its leader: the touches that close on it, plus 1 */
    unsigned sums[ZONE_SUMS][4][2];
} ImpactZone;
