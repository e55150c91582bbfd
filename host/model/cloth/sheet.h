/* One cloth while the model is being built, and the steps that each have a file of their own. */
#pragma once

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

static inline bool is_grid(const Sheet *sheet)
{
    return sheet->is_grid;
}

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

/* The vertex whose particle this one is: itself, unless it is welded to a lower one. */
static inline uint32_t sheet_particle(const Sheet *sheet, uint32_t vertex)
{
    return sheet->welds.count > 0 ? sheet->welds.lowest[vertex] : vertex;
}

static inline int sheet_slot(const Model *model, const Sheet *sheet, uint32_t vertex)
{
    return model->vertex_slots.items[sheet->first_vertex + vertex];
}

/* sheet.c: `sheet` starts zeroed, and needs closing also after a failure. */
BaizeStatus sheet_open(const BaizeScene *scene, uint32_t cloth, Sheet *sheet, BaizeError *error);
void sheet_close(Sheet *sheet);
/* Whether a cloth takes the path with no indices. A grid that needs more is made a mesh. */
bool cloth_is_grid(const BaizeClothDef *def);
bool cloth_is_mesh_fabric(const BaizeScene *scene, const BaizeClothDef *def);
bool cloth_tears(const BaizeClothDef *def);
uint64_t cloth_triangle_count(const BaizeClothDef *def);

/* triangles.c: the first does nothing if it has been done. The second also winds them alike. */
BaizeStatus sheet_triangulate(Sheet *sheet, BaizeError *error);
BaizeStatus sheet_find_hinges(Sheet *sheet, BaizeError *error);

/* elements.c: and their loads. */
BaizeStatus sheet_find_elements(Sheet *sheet, BaizeError *error);

/* fabric_limits.c */
BaizeStatus grid_find_loads(Sheet *sheet, BaizeError *error);
BaizeStatus fabric_find_bounds(Sheet *sheet, BaizeError *error);
/* The square of the fastest vibration that a step bears. */
double fabric_room(const Sheet *sheet, double step);
/* Substeps a second, and what asks for them. */
double fabric_rate(const Sheet *sheet, bool is_filtered, const char **cause);
/* Sets the strengths, and warns of what they soften. */
BaizeStatus fabric_limit(Model *model, Sheet *sheet, double fps, uint32_t substeps,
                         BaizeError *error);

/* Likewise, with no filter and nothing softened. */
double fabric_plain_rate(const Sheet *sheet);

/* fabric.c: for every cloth, since the air acts on springs too. The first is for a substep of so
 * many ticks. */
Fabric fabric_at(const Sheet *sheet, const BaizeAirDef *air, double tick, double ticks);
BaizeStatus fabric_add(Model *model, Sheet *sheet, const BaizeAirDef *air, double step,
                       BaizeError *error);

/* air.c */
BaizeStatus air_add(Model *model, const BaizeScene *scene, double step, BaizeError *error);
double air_rate(const Sheet *sheet, const BaizeScene *scene);

/* model/constraints/tethers.c */
BaizeStatus tethers_add(Model *model, Sheet *sheet, BaizeError *error);

/* tearing.c */
BaizeStatus tearing_add(Model *model, const Sheet *sheet, const BaizeScene *scene, uint32_t cloth,
                        BaizeError *error);

/* surface.c */
BaizeStatus surface_add(Model *model, const Sheet *sheet, const BaizeScene *scene, uint32_t cloth,
                        BaizeError *error);

/* particles.c */
uint64_t cloth_slot_count(const BaizeScene *scene, uint32_t cloth);
/* Lumps masses by area. */
BaizeStatus sheet_weigh(Sheet *sheet, BaizeError *error);
/* Gives each vertex a slot and fills it. */
BaizeStatus particles_add(Model *model, Sheet *sheet, double step, BaizeError *error);

/* model/constraints/pins.c: sets `pinned` and `attachments`. */
BaizeStatus sheet_find_pins(Sheet *sheet, const BaizeScene *scene, uint32_t cloth,
                            BaizeError *error);

/* springs.c */
/* The rest length of a grid's springs along a row (0), a column (1), or across a cell (2). */
double grid_cell(const Sheet *sheet, int direction);
/* A typical edge: a grid's shorter, or a mesh's mean. */
double sheet_cell(const Sheet *sheet);
BaizeStatus sheet_find_springs(Sheet *sheet, BaizeError *error);
/* Adds a grid's constants, or a mesh's tiles; and the edges that stretch is measured on. */
BaizeStatus springs_add(Model *model, const Sheet *sheet, double step, BaizeError *error);

/* What a scene's frames may have. */
typedef struct SubstepRange {
    uint32_t finest; /* for an overload: `vmax` times a power of two */
    uint32_t maximum;
    uint32_t firm; /* enough for any usual load, but perhaps not for a heap to come to rest */
    uint32_t minimum;
    double plain;   /* Fewer than this need the filter, */
    double unhasty; /* and than this, several rounds of contact. */
} SubstepRange;

/* model/schedule/substeps.c: picks a scene's substeps, sets its sheets' limits, and warns of what
 * they soften. */
BaizeStatus substeps_choose(Model *model, const BaizeScene *whole, Sheet *sheets,
                            SubstepRange *range, BaizeError *error);

/* model/schedule/levels.c: gives a scene its levels, once its cloths are in. */
BaizeStatus levels_add(Model *model, const BaizeScene *scene, const Sheet *sheets,
                       SubstepRange range, ScenePlan *clock, BaizeError *error);

/* The substeps a second that rigid cloth needs however little it bears. */
double unloaded_rate(const BaizeScene *scene, const Sheet *sheets);

/* model/adaptive/strain_samples.c. The second takes a sample of the model's edges from `first_edge`
 * on. */
bool scene_may_sample_strain(const BaizeScene *scene, const Sheet *sheets);
BaizeStatus strain_samples_add(Model *model, const Sheet *sheet, size_t first_edge,
                               BaizeError *error);

/* The largest of some values, which it sorts, but at most `ratio` times the 90th percentile of
 * those above zero. */
double largest_but_slivers(double *values, size_t count, double ratio);

/* rigid_springs.c: the substeps a second that a sheet's rigid springs need, and warnings if it has
 * too few.
 */
double rigid_rate(const Sheet *sheet, const BaizeSceneDef *scene);
/* The part of that which is for the springs at its pins. */
double rigid_rate_at_pins(const Sheet *sheet, const BaizeSceneDef *scene);
BaizeStatus rigid_warn(Model *model, const Sheet *sheet, const BaizeScene *scene, uint32_t substeps,
                       BaizeError *error);

/* partition.c: orders a mesh's vertices so that the first pass's tiles are compact runs. */
BaizeStatus sheet_partition(Sheet *sheet, int *slots, BaizeError *error);

/* tiles.c: shares out the rigid springs of a mesh, or else the elastic ones. */
BaizeStatus tiles_add(Model *model, const Sheet *sheet, bool rigid, double step, BaizeError *error);

/* corners.c */
BaizeStatus corners_add(Model *model, Sheet *sheet, BaizeError *error);
/* Turns the count of corners in each of these slots' `end` into an empty range with room for them.
 */
BaizeStatus corners_make_room(Model *model, int first_slot, int slots, BaizeError *error);

/* model/constraints/softness.c */
Softness softness_of(BaizeSoftness def, double step);
/* The substeps a second that a scene's springs and soft pins need, and which needs the most. */
#define SOFT_CAUSE_BYTES 32
double soft_rate(const BaizeScene *scene, const Sheet *sheets, char cause[SOFT_CAUSE_BYTES]);
BaizeStatus soft_warn(Model *model, double needed, const char *cause, uint32_t substeps,
                      BaizeError *error);

/* model/constraints/spring_joints.c: the substeps a second that chains of springs need to bear
 * their balls. */
BaizeStatus spring_joints_rate(const BaizeScene *scene, const Sheet *sheets, double *rate,
                               BaizeError *error);
/* After the scene's cloths and balls. */
BaizeStatus spring_joints_add(Model *model, const BaizeScene *scene, const Sheet *sheets,
                              double step, BaizeError *error);

/* model/constraints/seams.c: after the scene's cloths. `rate` is its substeps a second. */
BaizeStatus seams_add(Model *model, const BaizeScene *scene, const Sheet *sheets, double rate,
                      BaizeError *error);
double seams_end(const BaizeScene *scene);

/* model/colliders/analytic_colliders.c */
/* What it turns about, unless its path says otherwise. */
void collider_middle(const BaizeColliderDef *def, double middle[3]);
BaizeStatus colliders_add(Model *model, const BaizeScene *scene, BaizeError *error);
/* As a path has it, given by baize_scene_collider_pose or the like. */
Collider collider_posed(const RestCollider *rest, const BaizePose *pose);
BaizeStatus collider_at(const BaizeScene *scene, uint32_t collider, double time, Collider *posed,
                        BaizeError *error);

/* model/balls/table.c */
bool scene_is_plain_table(const BaizeScene *scene);
BaizeStatus table_add(Model *model, const BaizeScene *scene, double step, BaizeError *error);

/* model/colliders/depenetration.c */
BaizeStatus depenetration_add(Model *model, const Sheet *sheet, BaizeError *error);

/* model/schedule/tasks.c: cuts the finished buffers into tasks, and lists the passes. */
BaizeStatus tasks_add(Model *model, const Machine *machine, BaizeError *error);
/* model/schedule/windows.c: its part for grids. It also says which kernel starts each. */
BaizeStatus windows_add(Model *model, const Machine *machine, BaizeError *error);

/* model/schedule/workload.c: after the tasks are cut. */
void workload_count(Model *model, const Machine *machine);

/* model/display.c: before the tasks are cut, and after. */
BaizeStatus display_add(Model *model, BaizeError *error);
BaizeStatus display_number_tiles(Model *model, BaizeError *error);
