/* One cloth while the model is being built, and the steps that each have a file of their own. */
#ifndef BAIZE_MODEL_SHEET_H
#define BAIZE_MODEL_SHEET_H

#include "model/model.h"
#include "model/weld.h"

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

typedef struct Sheet {
    const BaizeClothDef *def;
    int index; /* in the model's cloths */
    int first_slot;
    int slots;
    uint32_t first_vertex; /* in the world */
    BaizeMesh *placed;
    const BaizeMeshDef *mesh; /* of `placed` */
    Welds welds; /* The scene's. A vertex that joins another is in no face of `mesh`. */
    double stiffness[FAMILY_COUNT];
    double *inverse_masses; /* per vertex */
    /* The rest is empty for a grid, whose springs are implied, but for one limit. */
    ARRAY(Spring) springs;       /* bend first, structural last */
    ARRAY(SpringLimit) limits;   /* per vertex */
    ARRAY(uint32_t) tile_starts; /* the first pass's tiles, as slots from first_slot; and the end */
} Sheet;

static inline bool is_grid(const Sheet *sheet)
{
    return sheet->def->mesh == NULL;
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

/* particles.c */
uint64_t cloth_slot_count(const BaizeScene *scene, uint32_t cloth);
/* Lumps masses by area, and applies the pins. */
BaizeStatus sheet_weigh(Sheet *sheet, const BaizeScene *scene, uint32_t cloth, BaizeError *error);
/* Gives each vertex a slot and fills it. */
BaizeStatus particles_add(Model *model, Sheet *sheet, double step, BaizeError *error);

/* network.c */
/* The rest length of a grid's springs along a row (0), a column (1), or across a cell (2). */
double grid_cell(const Sheet *sheet, int direction);
/* A typical edge: a grid's shorter, or a mesh's mean. */
double sheet_cell(const Sheet *sheet);
BaizeStatus sheet_find_springs(Sheet *sheet, BaizeError *error);
/* Adds a grid's constants, or a mesh's tiles; and the edges that stretch is measured on. */
BaizeStatus springs_add(Model *model, const Sheet *sheet, double step, BaizeError *error);

/* substeps.c: picks a scene's substeps, sets its sheets' limits, and warns of what they soften. */
BaizeStatus substeps_choose(Model *model, const BaizeScene *whole, Sheet *sheets,
                            uint32_t *substeps, BaizeError *error);

/* rigid.c: the substeps a second that a sheet's rigid springs need, and warnings if it has too few.
 */
double rigid_rate(const Sheet *sheet, const BaizeSceneDef *scene);
BaizeStatus rigid_warn(Model *model, const Sheet *sheet, const BaizeScene *scene, uint32_t substeps,
                       BaizeError *error);

/* partition.c: orders a mesh's vertices so that the first pass's tiles are compact runs. */
BaizeStatus sheet_partition(Sheet *sheet, int *slots, BaizeError *error);

/* tiles.c: shares out the rigid springs of a mesh, or else the elastic ones. */
BaizeStatus tiles_add(Model *model, const Sheet *sheet, bool rigid, double step, BaizeError *error);

/* wedges.c: the triangles at each particle, for balls to touch and viewers to shade. */
BaizeStatus wedges_add(Model *model, const Sheet *sheet, BaizeError *error);

/* solids.c */
BaizeStatus colliders_add(Model *model, const BaizeScene *scene, BaizeError *error);
BaizeStatus colliders_warn(Model *model, const Sheet *sheet, const BaizeScene *scene,
                           BaizeError *error);
BaizeStatus balls_add(Model *model, const BaizeScene *scene, double step, BaizeError *error);

/* escapes.c */
BaizeStatus escapes_add(Model *model, const Sheet *sheet, BaizeError *error);

/* tasks.c: cuts the finished buffers into tasks, and lists the passes. */
BaizeStatus tasks_add(Model *model, const Machine *machine, BaizeError *error);

/* display.c */
BaizeStatus display_add(Model *model, BaizeError *error);

#endif
