/* The substeps that a fabric needs, and what gives when it has fewer.
 *
 * A particle's loads add up to a bound w^2 on the square of its fastest vibration. With a damping
 * time t, the step h is stable if  w^2 (h^2 + 2 h (t + LOOK_AHEAD h)) < 4  everywhere. */
#include <stdio.h>
#include <stdlib.h>

#include "base/maths.h"
#include "model/sheet.h"

#define BUDGET 3.92 /* of that 4 */
#define CRUMPLED 16
#define AHEAD (1 + 2 * LOOK_AHEAD)

/* A grid is one owner with one load of each kind: its waves of two cells' length. */
BaizeStatus grid_find_loads(Sheet *sheet, BaizeError *error)
{
    const BaizeFabricDef *fabric = &sheet->fabric;
    double x = 1 / (grid_cell(sheet, 0) * grid_cell(sheet, 0));
    double z = 1 / (grid_cell(sheet, 1) * grid_cell(sheet, 1));
    double warp = fabric->stretch[0] * x;
    double weft = fabric->stretch[1] * z;
    double stretch = 4 * fmax(warp + weft, fmax(warp, weft) + fabric->shear * (x + z));
    double bend = 4 * (sqrt(fabric->bend[0]) * x + sqrt(fabric->bend[1]) * z);
    double density = sheet->def->material->density;
    TRY(ARRAY_PUSH(sheet->loads, ((FabricLoad){0, 0, stretch / density}), error));
    return ARRAY_PUSH(sheet->loads, ((FabricLoad){0, 1, bend * bend / density}), error);
}

static size_t owner_count(const Sheet *sheet)
{
    return is_grid(sheet)           ? 1
           : sheet->fabric.tear > 0 ? 3 * sheet->triangles.count
                                    : sheet->mesh->vertex_count;
}

static double stable_rate(double bound, double damping)
{
    double half_b = bound * damping;
    return (half_b + sqrt(half_b * half_b + BUDGET * AHEAD * bound)) / BUDGET;
}

BaizeStatus fabric_find_bounds(Sheet *sheet, BaizeError *error)
{
    size_t count = owner_count(sheet);
    double *totals = calloc(count, sizeof *totals);
    if (totals == NULL) {
        return FAIL_MEMORY(error);
    }
    double bending = 0;
    for (size_t i = 0; i < sheet->loads.count; ++i) {
        FabricLoad load = sheet->loads.items[i];
        totals[load.owner] += load.rate_squared;
        bending += load.part % 2 == 1 ? load.rate_squared : -load.rate_squared;
    }
    for (size_t owner = 0; owner < count; ++owner) {
        sheet->bounds.worst = fmax(sheet->bounds.worst, totals[owner]);
    }
    sheet->bounds.usual = largest_but_slivers(totals, count, SLIVER_RATE * SLIVER_RATE);
    sheet->bounds.is_bending = bending > 0;
    free(totals);
    return BAIZE_OK;
}

double fabric_rate(const Sheet *sheet, const char **cause)
{
    double rate = stable_rate(sheet->bounds.usual, sheet->fabric.damping);
    *cause = rate > 1.5 * stable_rate(sheet->bounds.usual, 0) ? "damping"
             : sheet->bounds.is_bending                       ? "bending stiffness"
                                                              : "stretch stiffness";
    return rate;
}

typedef struct Cap {
    double level;
    double sum;
    double capped; /* how many loads are over the level */
} Cap;

/* The stiffest give first: each owner's loads are cut off at the level where they fill `room`.
 * Newton's method comes at that from below, so stopping early errs on the safe side. */
static void find_caps(const Sheet *sheet, double room, Cap *caps)
{
    for (int round = 0; round < 16; ++round) {
        for (size_t i = 0; i < sheet->loads.count; ++i) {
            FabricLoad load = sheet->loads.items[i];
            Cap *cap = &caps[load.owner];
            cap->sum += fmin(load.rate_squared, cap->level);
            cap->capped += load.rate_squared > cap->level;
        }
        for (Cap *cap = caps; cap < caps + owner_count(sheet); ++cap) {
            *cap = (Cap){.level = cap->capped > 0 ? cap->level + (room - cap->sum) / cap->capped
                                                  : HUGE_VAL};
        }
    }
}

static BaizeStatus soften(Sheet *sheet, double room, BaizeError *error)
{
    Cap *caps = calloc(owner_count(sheet), sizeof *caps);
    if (caps == NULL) {
        return FAIL_MEMORY(error);
    }
    find_caps(sheet, room, caps);
    for (size_t i = 0; i < sheet->loads.count; ++i) {
        FabricLoad load = sheet->loads.items[i];
        double *strength = &sheet->strengths.items[load.part];
        if (load.rate_squared > caps[load.owner].level) {
            *strength = fmin(*strength, caps[load.owner].level / load.rate_squared);
        }
    }
    free(caps);
    return BAIZE_OK;
}

static BaizeStatus warn_of_softening(Model *model, const Sheet *sheet, double needed,
                                     uint32_t substeps, BaizeError *error)
{
    size_t softened = 0;
    double weakest = 1;
    for (size_t part = 0; part < sheet->strengths.count; part += 2) {
        double strength = fmin(sheet->strengths.items[part], sheet->strengths.items[part + 1]);
        softened += strength < 1;
        weakest = fmin(weakest, strength);
    }
    char where[64] = "";
    if (!is_grid(sheet)) {
        snprintf(where, sizeof where, " in %zu of its %zu triangles", softened,
                 sheet->triangles.count);
    }
    return text_list_add(&model->warnings, error,
                         "cloth '%s' is softer than asked%s: it gets as little as %.2g%% of its "
                         "stiffness, since it needs %.0f substeps and has %u (solver.substeps)",
                         sheet->def->name, where, 100 * weakest, needed, substeps);
}

BaizeStatus fabric_limit(Model *model, Sheet *sheet, double fps, uint32_t substeps,
                         BaizeError *error)
{
    TRY(ARRAY_GROW(sheet->strengths, is_grid(sheet) ? 2 : 2 * sheet->triangles.count, error));
    for (size_t part = 0; part < sheet->strengths.count; ++part) {
        sheet->strengths.items[part] = 1;
    }
    double step = 1 / (fps * substeps);
    double budget = BUDGET * (1 + 1e-9);
    double asked = sheet->fabric.damping;
    double needed = ceil(stable_rate(sheet->bounds.worst, asked) / fps);
    /* Stiffness comes first, and damping gets what is left. */
    if (asked > 0 && stable_rate(sheet->bounds.usual, asked) * step > 1 + 1e-9) {
        sheet->fabric.damping = fmax((budget / (sheet->bounds.usual * step) - AHEAD * step) / 2, 0);
        TRY(text_list_add(&model->warnings, error,
                          "cloth '%s' is less damped than asked: it gets %.3g s, since it needs "
                          "%.0f substeps and has %u (solver.substeps)",
                          sheet->def->name, sheet->fabric.damping, needed, substeps));
    }
    double room = budget * (1 + 1e-9) / (step * (AHEAD * step + 2 * sheet->fabric.damping));
    if (sheet->bounds.worst <= room) {
        return BAIZE_OK;
    }
    /* A mesh that is softened all over crumples, and a sharp fold in a squashed triangle is far
     * stiffer than the bound, which is taken at rest. */
    for (size_t i = 0; !is_grid(sheet) && sheet->bounds.usual > room && i < sheet->loads.count;
         ++i) {
        sheet->loads.items[i].rate_squared *= sheet->loads.items[i].part % 2 == 1 ? CRUMPLED : 1;
    }
    TRY(soften(sheet, room, error));
    return warn_of_softening(model, sheet, needed, substeps, error);
}
