/* A sheet: one cloth while the model is being built. */
#pragma once

#include "base/maths.h"
#include "mesh/weld.h"
#include "model/model.h"

/* m. An edge shorter than this has no strain. */
#define SHORTEST_EDGE 1e-9

typedef struct Spring {
    uint32_t a; /* vertices of the cloth; a < b */
    uint32_t b;
    int family;
    float share; /* of the family's stiffness and damping: 1/2 along a boundary, else 1 */
} Spring;

/* The most that a spring at some vertex may have, if the step is to stay stable. */
typedef struct SpringLimit {
    double stiffness;
    double damping;
} SpringLimit;

/* A few slivers may raise the substeps to this many times what nine tenths of a cloth need. */
#define SLIVER_RATE 2.5

#define NO_HINGE UINT32_MAX

typedef enum TriangleKind {
    TRIANGLE_WHOLE,
    TRIANGLE_THIN,      /* It has three particles but no area. */
    TRIANGLE_DUPLICATE, /* It is carried along, and does nothing. */
    TRIANGLE_COLLAPSED, /* It has fewer than three particles. */
} TriangleKind;

/* Edge k faces corner k. A sheet's edges and corners are numbered 3 * triangle + k. */
typedef struct Triangle {
    uint32_t vertices[3];
    uint32_t across[3]; /* the neighbour's edge that each is hinged to */
    float warp[3];
    TriangleKind kind;
    bool is_side[3]; /* of the face that it was cut from */
    bool flipped;    /* Corners 1 and 2 have been exchanged. */
    bool is_wound;   /* like its neighbours */
} Triangle;

typedef struct Element Element;

/* What one part of a fabric adds to the squared frequency of a particle, its owner. Part 2 t is the
 * stretching of triangle t, or of a grid, and part 2 t + 1 its bending. */
typedef struct FabricLoad {
    uint32_t owner;
    uint32_t part;
    double rate_squared;
} FabricLoad;

typedef struct LoadBound {
    double worst; /* of the sums of the owners' loads */
    double usual; /* but for slivers */
} LoadBound;

/* In a filtered mesh, bending may take this share of what the step bears. */
#define BEND_SHARE 0.7

typedef struct Sheet {
    const BaizeClothDef *def;
    int index; /* in the model's cloths */
    int first_slot;
    int slots;
    uint32_t first_vertex; /* in the world */
    BaizeMesh *placed;
    const BaizeMeshDef *mesh; /* of `placed` */
    Welds welds;         /* The scene's. A vertex that joins another is in no face of `mesh`. */
    bool is_grid;        /* for the solver: see cloth_is_grid */
    bool is_mesh_fabric; /* Its triangles bear forces: of a fabric, of pressure or of the air. */
    double stiffness[FAMILY_COUNT]; /* A fabric's edges are rigid if it has a max_stretch. */
    double damping;                 /* of the springs */
    BaizeFabricDef fabric;          /* all zero for a spring network */
    ARRAY(Triangle) triangles;      /* A grid has none until something needs them. */
    Element *elements;              /* of a mesh fabric */
    bool *near_slivers; /* per triangle, if a few are slivers: it is one, or is hinged to one */
    ARRAY(FabricLoad) loads;
    struct {
        LoadBound whole;
        LoadBound stretch;
        LoadBound bend;
    } bounds;
    struct {
        double whole;
        double stretch;
    } borne;          /* the worst of those, once it has been softened */
    bool is_filtered; /* at its fewest substeps; as all the cloths of its scene are, or none */
    ARRAY(double) strengths; /* per part: the share of its stiffness that the step allows */
    /* Of a filtered mesh: the shares of bending that the step bears itself, and their bound. */
    ARRAY(double) plain_strengths;
    double plain_bending;
    double *inverse_masses; /* per vertex, pinned or not: any pin may let go */
    bool has_pins;          /* that hold from the start */
    bool *pinned;           /* per vertex: by a hard pin, from the start */
    struct {
        uint32_t fewest;   /* vertices that a pin has which takes hold later; 0 if there is none */
        double speed;      /* m/s: about the fastest that a path moves a pin */
        uint32_t yielding; /* vertices on soft pins, or on springs to fixed points */
        double load;       /* N, of all the scene's springs on it */
        double top_load;   /* and of the hardest */
    } attachments;
    /* The rest is empty for a grid, whose springs are implied, but for one limit. */
    ARRAY(Spring) springs;       /* bend first, structural last */
    ARRAY(SpringLimit) limits;   /* per vertex */
    ARRAY(uint32_t) tile_starts; /* the first pass's tiles, as slots from first_slot; and the end */
} Sheet;

static inline bool is_fabric(const Sheet *sheet)
{
    return sheet->def->material->fabric != NULL;
}

static inline size_t whole_lanes(size_t count)
{
    return (count + MAX_LANES - 1) / MAX_LANES * MAX_LANES;
}

static inline bool is_rigid(const Sheet *sheet, int family)
{
    return sheet->stiffness[family] == BAIZE_RIGID;
}

static inline bool has_rigid(const Sheet *sheet)
{
    return is_rigid(sheet, STRUCTURAL) || is_rigid(sheet, SHEAR) || is_rigid(sheet, BEND);
}

static inline bool is_elastic(const Sheet *sheet, int family)
{
    return sheet->stiffness[family] > 0 && !is_rigid(sheet, family);
}

static inline const double *sheet_vertex(const Sheet *sheet, uint32_t vertex)
{
    return sheet->mesh->positions + 3 * (size_t)vertex;
}

static inline Vec3 rest_point(const Sheet *sheet, uint32_t vertex)
{
    return splat3(sheet_vertex(sheet, vertex));
}

static inline double rest_distance(const Sheet *sheet, uint32_t a, uint32_t b)
{
    return point_distance(sheet_vertex(sheet, a), sheet_vertex(sheet, b));
}

/* The vertex whose particle this one is: itself, unless it is welded to a lower one. */
static inline uint32_t sheet_particle(const Sheet *sheet, uint32_t vertex)
{
    return welded_vertex(sheet->welds, vertex);
}

static inline int sheet_slot(const Model *model, const Sheet *sheet, uint32_t vertex)
{
    return model->vertex_slots.items[sheet->first_vertex + vertex];
}

/* Whether a cloth takes the path with no indices. A grid that needs more is made a mesh. */
bool cloth_is_grid(const BaizeClothDef *def);
bool cloth_is_mesh_fabric(const BaizeScene *scene, const BaizeClothDef *def);
bool cloth_tears(const BaizeClothDef *def);
uint64_t cloth_triangle_count(const BaizeClothDef *def);

/* The rest length of a grid's springs along a row (0), a column (1), or across a cell (2). */
double grid_cell(const Sheet *sheet, int direction);
/* A typical edge: a grid's shorter, or a mesh's mean. */
double sheet_cell(const Sheet *sheet);

/* What a scene's frames may have. */
typedef struct SubstepRange {
    uint32_t finest; /* for an overload: `vmax` times a power of two */
    uint32_t maximum;
    uint32_t firm; /* enough for any usual load, but perhaps not for a heap to come to rest */
    uint32_t minimum;
    double plain;   /* Fewer than this need the filter, */
    double unhasty; /* and than this, several rounds of contact. */
} SubstepRange;

/* The largest of some values, which it sorts, but at most `ratio` times the 90th percentile of
 * those above zero. */
double largest_but_slivers(double *values, size_t count, double ratio);

/* ELLPACK: the index of a slot's k-th entry. Extends `rows` to hold it. */
static inline size_t ellpack_entry(EdgeRows *rows, int slot, int k)
{
    rows->end = rows->first + k < rows->end ? rows->end : rows->first + k + 1;
    return (size_t)(rows->first + k) * MAX_LANES + (size_t)(slot % MAX_LANES);
}
