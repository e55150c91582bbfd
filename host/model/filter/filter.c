#include "model/filter/filter.h"

#include <stdlib.h>

#include "baize/seam.h"
#include "base/maths.h"
#include "model/cloth/fabric/limits.h"
#include "model/filter/bounding_springs.h"
#include "model/filter/chebyshev.h"

/* A stitch's stiffness, as a multiple of the scene's largest modulus. On light particles, or those
 * with several stitches, it is reduced so that it needs no extra rounds. A stiffer stitch rattles
 * as it closes, and tangles the seam. */
#define STITCH_STIFFNESS 2
/* A stitch pulls no harder than a cell at this strain, or it would crush folds in the seam. */
#define STITCH_STRAIN 0.5
/* The fraction of a move that air may remove in a substep: see air_rate. */
#define AIR_SLOWING 0.1
/* The fraction of the stability limit left to a grid's bending. More would cost filter rounds. */
#define GRID_BEND_FRACTION 0.3
/* The largest fraction of the stability limit reserved for forces that the filter leaves out. */
#define MAX_REST 0.95

bool scene_may_filter(const BaizeScene *scene, const Sheet *sheets)
{
    bool may = baize_scene_ball_count(scene) + baize_scene_spring_count(scene) == 0;
    for (uint32_t c = 0; c < baize_scene_cloth_count(scene); ++c) {
        const Sheet *sheet = &sheets[c];
        may = may && is_fabric(sheet) && !has_rigid(sheet) && !cloth_tears(sheet->def) &&
              !sheet->def->tethers;
    }
    for (uint32_t p = 0; p < baize_scene_pin_count(scene); ++p) {
        may = may && !is_soft(baize_scene_pin(scene, p)->softness);
    }
    for (uint32_t s = 0; s < baize_scene_seam_count(scene); ++s) {
        const BaizeSeamDef *seam = baize_scene_seam(scene, s);
        may = may && !sheets[seam->cloth].is_grid && !sheets[seam->to_cloth].is_grid;
    }
    return may;
}

/* In units of 1 / h^2: the largest w^2 before filtering, and the largest allowed after it. */
typedef struct Spectrum {
    double reach;
    double peak;
} Spectrum;

/* The highest peak that is stable together with drag, air, and `bending` (as w^2 h^2). */
static double peak_beside(const ScenePlan *plan, const Sheet *sheet, const Fabric *fabric,
                          double bending, double step)
{
    double capacity = fabric_stable_limit(sheet, step) * step * step;
    double slowing = one_minus_exp(plan->drag * step) + (fabric->max_flow > 0 ? AIR_SLOWING : 0);
    return chebyshev_peak(
        capacity, fmin(bending + 2 * slowing / (1 + 2 * fabric->viscosity), MAX_REST * capacity));
}

/* Sets a grid's filter springs. Bending that is too stiff for the step gets springs too: its second
 * differences along rows and columns are at most twice the first differences. */
static void set_fabric_springs(const ScenePlan *plan, const Sheet *sheet, double step,
                               LevelCloth *cloth, Spectrum *spectrum)
{
    const Fabric *fabric = &cloth->fabric;
    FilterReals *springs = &cloth->filter;
    double mass = sheet->def->material->density * grid_cell(sheet, 0) * grid_cell(sheet, 1);
    double roots[2] = {sqrt(fabric->bend[0]), sqrt(fabric->bend[1])};
    double bending = 16 * (roots[0] + roots[1]) * (roots[0] + roots[1]) / mass;
    double capacity = fabric_stable_limit(sheet, step) * step * step;
    double excess =
        bending > GRID_BEND_FRACTION * capacity ? 1 - GRID_BEND_FRACTION * capacity / bending : 0;
    double sums[2];
    for (int axis = 0; axis < 2; ++axis) {
        springs->axial[axis] = fabric->stretch[axis];
        springs->isotropic[axis] = excess * 4 * (roots[0] + roots[1]) * roots[axis];
        sums[axis] = springs->axial[axis] + springs->isotropic[axis];
    }
    springs->axial[2] = 2 * fabric->shear;
    for (int kind = 0; kind < 3; ++kind) {
        springs->per_cell[kind] = 1 / grid_cell(sheet, kind);
    }
    spectrum->reach =
        fmax(spectrum->reach,
             4 * fmax(sums[0] + sums[1], fmax(sums[0], sums[1]) + 2 * springs->axial[2]) / mass);
    spectrum->peak =
        fmin(spectrum->peak, peak_beside(plan, sheet, fabric, (1 - excess) * bending, step));
}

/* Sets the stiffness of the stitches from `first` on. `totals` is zeroed scratch, one per slot. */
static void stiffen_stitches(Model *model, const Sheet *sheets, uint32_t count, size_t first,
                             double step, double *totals)
{
    double modulus = 0;
    double force = 0;
    double typical = 0; /* the summed inverse mass of two particles of half a cell each */
    for (const Sheet *sheet = sheets; sheet < sheets + count; ++sheet) {
        const BaizeFabricDef *fabric = &sheet->fabric;
        double own = fmax(fmax(fabric->stretch[0], fabric->stretch[1]), fabric->shear);
        double cell = sheet_cell(sheet);
        typical = fmax(typical, 4 / (sheet->def->material->density * cell * cell + TINY));
        modulus = fmax(modulus, own);
        force = fmax(force, STITCH_STRAIN * own * cell);
    }
    for (int pass = 0; pass < 2; ++pass) {
        for (size_t i = first; i < model->stitches.count; ++i) {
            const int *slots = model->stitches.items[i].slots;
            StitchReals *reals = &model->stitch_reals.items[i];
            const double weights[3] = {1, 1 - reals->along, reals->along};
            double inverse_mass = 0;
            for (int k = 0; k < 3; ++k) {
                totals[slots[k]] += pass == 0 ? weights[k] : 0;
                inverse_mass += weights[k] * totals[slots[k]] * model->inverse_mass.items[slots[k]];
            }
            double stiffness = STITCH_STIFFNESS * modulus * fmin(typical / inverse_mass, 1);
            reals->stiffness = stiffness * step * step;
            reals->max_lag = force / stiffness;
        }
    }
}

static BaizeStatus add_stitches(Model *model, const Sheet *sheets, uint32_t count, size_t first,
                                double step, HalfEdges *edges, BaizeError *error)
{
    double *totals = calloc((size_t)model->stride, sizeof *totals);
    if (totals == NULL) {
        return FAIL_MEMORY(error);
    }
    stiffen_stitches(model, sheets, count, first, step, totals);
    free(totals);
    for (int k = 0; k < ARRAY_LAST(model->seam_tasks).colour_stride; ++k) {
        model->seam_tasks.items[model->seam_tasks.count - 1 - (size_t)k].has_springs = true;
    }
    for (size_t i = first; i < model->stitches.count; ++i) {
        StitchReals reals = model->stitch_reals.items[i];
        TRY(half_edges_add_stitch(model->stitches.items[i], reals, reals.stiffness / (step * step),
                                  edges, error));
    }
    return BAIZE_OK;
}

/* Stores the half-edges of MAX_LANES slots in ELLPACK form, consuming them from `*next` on. */
static BaizeStatus add_rows(Model *model, int first_slot, const HalfEdges *edges, size_t *next,
                            double step, BaizeError *error)
{
    EdgeRows *rows = &model->edge_rows.items[first_slot / MAX_LANES];
    rows->first = rows->end = (int)(model->edge_ends.count / MAX_LANES);
    for (int slot = first_slot; slot < first_slot + MAX_LANES; ++slot) {
        for (int k = 0; *next < edges->count && edges->items[*next].from == slot; ++k) {
            size_t entry = ellpack_entry(rows, slot, k);
            /* A new row starts as padding, which points back to each slot. */
            for (int lane = 0; model->edge_ends.count < (size_t)rows->end * MAX_LANES; ++lane) {
                TRY(ARRAY_PUSH(model->edge_ends, 4 * (first_slot + lane), error));
            }
            TRY(GROW_TO(model->edge_stiffness, EDGE_FIELDS * model->edge_ends.count, error));
            HalfEdge edge = edges->items[(*next)++];
            model->edge_ends.items[entry] = 4 * edge.to;
            Real *fields = model->edge_stiffness.items;
            fields[TRIANGLE_AT(entry, EDGE_FIELDS, EDGE_AXIAL)] = edge.axial * step * step;
            fields[TRIANGLE_AT(entry, EDGE_FIELDS, EDGE_ISOTROPIC)] = edge.isotropic * step * step;
            fields[TRIANGLE_AT(entry, EDGE_FIELDS, EDGE_BEGIN)] = edge.begin;
        }
    }
    return BAIZE_OK;
}

/* Stores a cloth's half-edges, and reserves its part of linear_springs and `iterates`. */
static BaizeStatus add_springs(Model *model, const Sheet *sheet, const HalfEdges *edges,
                               size_t *next, double step, BaizeError *error)
{
    FilterInts *ints = &model->filter_ints.items[sheet->index];
    ints->first_spring = (int)model->linear_spring_reals;
    ints->first_row = (int)(model->edge_ends.count / MAX_LANES);
    TRY(sheet->is_grid ? BAIZE_OK : GROW_TO(model->edge_rows, model->stride / MAX_LANES, error));
    for (int slot = 0; !sheet->is_grid && slot < sheet->slots; slot += MAX_LANES) {
        TRY(add_rows(model, sheet->first_slot + slot, edges, next, step, error));
    }
    const uint32_t *particles = sheet->def->grid_particles;
    size_t reals =
        sheet->is_grid ? GRID_SPANS((size_t)particles[0], particles[1]) * SPAN_REALS(1) : 0;
    size_t half_edges = model->edge_ends.count - (size_t)ints->first_row * MAX_LANES;
    /* A mesh indexes its iterates by slot. */
    ints->first_iterate =
        (int)model->iterate_reals - (sheet->is_grid ? 0 : ITERATE_FIELDS * sheet->first_slot);
    model->iterate_reals += ITERATE_FIELDS * (sheet->is_grid ? reals : (size_t)sheet->slots);
    model->linear_spring_reals += SPRINGS_FIELDS * reals + SPRING_FIELDS * half_edges;
    return model->linear_spring_reals < INT32_MAX / 2
               ? BAIZE_OK
               : FAIL(error, BAIZE_OUT_OF_MEMORY, "the fabrics have more edges than a world holds");
}

/* A scene's cloths share one polynomial, since seams join them. `bound` is the largest w^2 of its
 * meshes' springs. */
static BaizeStatus add_polynomial(Model *model, const Sheet *sheets, const ScenePlan *plan,
                                  double bound, StepLevel *level, BaizeError *error)
{
    double step = 1 / (plan->fps * level->substeps);
    Spectrum spectrum = {bound * step * step, HUGE_VAL};
    for (uint32_t c = 0; c < plan->cloth_end - plan->first_cloth; ++c) {
        const Sheet *sheet = &sheets[c];
        LevelCloth *cloth = &model->level_cloths.items[level->first_cloth + c];
        if (sheet->is_grid) {
            set_fabric_springs(plan, sheet, step, cloth, &spectrum);
        } else {
            double bending = sheet->explicit_bending * step * step;
            spectrum.peak =
                fmin(spectrum.peak, peak_beside(plan, sheet, &cloth->fabric, bending, step));
        }
    }
    Chebyshev polynomial = chebyshev_fit(spectrum.peak, spectrum.reach);
    level->first_round = (int)model->chebyshev_rounds.count;
    level->rounds = polynomial.rounds;
    TRY(ARRAY_GROW(model->chebyshev_rounds, (size_t)polynomial.rounds, error));
    chebyshev_list_rounds(polynomial, model->chebyshev_rounds.items + level->first_round);
    return BAIZE_OK;
}

static BaizeStatus add_scene(Model *model, const Sheet *sheets, const ScenePlan *plan,
                             size_t first_stitch, HalfEdges *edges, BaizeError *error)
{
    uint32_t count = plan->cloth_end - plan->first_cloth;
    double bound = 0;
    for (uint32_t c = 0; c < count; ++c) {
        TRY(sheets[c].is_grid ? BAIZE_OK : half_edges_add_fabric(model, &sheets[c], edges, error));
    }
    if (first_stitch < model->stitches.count && edges->count > 0) {
        TRY(add_stitches(model, sheets, count, first_stitch, plan->step, edges, error));
    }
    half_edges_merge(edges);
    TRY(half_edges_bound(model, edges, &bound, error));
    int rounds = 0;
    for (size_t i = plan->first_level; i < plan->level_end; ++i) {
        StepLevel *level = &model->levels.items[i];
        TRY(level->is_filtered ? add_polynomial(model, sheets, plan, bound, level, error)
                               : BAIZE_OK);
        rounds = level->rounds > rounds ? level->rounds : rounds;
    }
    size_t next = 0;
    for (const Sheet *sheet = sheets; sheet < sheets + count; ++sheet) {
        model->cloth_plans.items[sheet->index].filter_rounds = rounds;
        TRY(add_springs(model, sheet, edges, &next, plan->step, error));
    }
    return BAIZE_OK;
}

BaizeStatus filter_add(Model *model, const Sheet *sheets, const ScenePlan *plan,
                       size_t first_stitch, BaizeError *error)
{
    if (!ARRAY_LAST(model->levels).is_filtered) {
        return BAIZE_OK;
    }
    TRY(GROW_TO(model->filter_ints, model->cloth_plans.count, error));
    TRY(GROW_TO(model->filter_reals, model->cloth_plans.count, error));
    HalfEdges edges = {0};
    BaizeStatus status = add_scene(model, sheets, plan, first_stitch, &edges, error);
    free(edges.items);
    for (size_t c = 0; c < model->filter_ints.count; ++c) {
        model->filter_ints.items[c].iterate_reals = (int)model->iterate_reals;
    }
    return status;
}
