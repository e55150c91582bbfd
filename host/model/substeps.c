/* How many substeps a scene needs, and what must give when it has fewer.
 *
 * Elastic springs are integrated explicitly. By Gershgorin's theorem that is stable, however the
 * cloth is stretched or crumpled, if every particle has
 *
 *     (1 + 2 LOOK_AHEAD) h^2 sum(k) / m + 2 h sum(c) / m < 2,
 *
 * summed over its springs. Rigid springs are stable at any step, but give under load. */
#include <stdio.h>
#include <stdlib.h>

#include "base/maths.h"
#include "model/sheet.h"

#define BUDGET 1.96 /* of the 2 above */
/* Substeps a second below which falling and contact lose accuracy that is cheap to keep. */
#define MIN_RATE 1200
#define RIGID_STRETCH_AIM 0.01
#define RIGID_STRETCH_TOLERATED 0.015
#define RIGID_STRETCH_UNDER_BALL 0.2

static const char *const FAMILY_NAMES[FAMILY_COUNT] = {"structural", "shear", "bend"};

/* The springs at a particle, each counted by its share, times its inverse mass. */
typedef struct Load {
    double of[FAMILY_COUNT];
} Load;

typedef struct Demand {
    double rate; /* substeps a second */
    const char *cause;
    const Sheet *sheet;
} Demand;

/* Per vertex; but all of a grid's have the same, since mass and springs both halve at an edge. */
static Load *loads_of(const Sheet *sheet, size_t *count)
{
    *count = is_grid(sheet) ? 1 : sheet->mesh->vertex_count;
    Load *loads = calloc(*count, sizeof *loads);
    if (loads == NULL) {
        return NULL;
    }
    if (is_grid(sheet)) {
        double mass = sheet->def->material->density * grid_cell(sheet, 0) * grid_cell(sheet, 1);
        for (int family = 0; family < FAMILY_COUNT; ++family) {
            loads->of[family] = is_elastic(sheet, family) ? 4 / mass : 0;
        }
    }
    for (size_t i = 0; i < sheet->springs.count; ++i) {
        Spring spring = sheet->springs.items[i];
        if (is_elastic(sheet, spring.family)) {
            loads[spring.a].of[spring.family] += spring.share * sheet->inverse_masses[spring.a];
            loads[spring.b].of[spring.family] += spring.share * sheet->inverse_masses[spring.b];
        }
    }
    return loads;
}

static double total_load(Load load)
{
    return load.of[STRUCTURAL] + load.of[SHEAR] + load.of[BEND];
}

/* The factor on h^2 in the bound, with no spring stiffer than `cap`. */
static double stiffness_term(const Sheet *sheet, Load load, double cap)
{
    double sum = 0;
    for (int family = 0; family < FAMILY_COUNT; ++family) {
        sum += load.of[family] > 0 ? load.of[family] * fmin(sheet->stiffness[family], cap) : 0;
    }
    return (1 + 2 * LOOK_AHEAD) * sum;
}

static double stable_rate(const Sheet *sheet, Load load, double damping)
{
    double half_b = damping * total_load(load);
    return (half_b + sqrt(half_b * half_b + BUDGET * stiffness_term(sheet, load, HUGE_VAL))) /
           BUDGET;
}

static int compare_doubles(const void *first, const void *second)
{
    double x = *(const double *)first;
    double y = *(const double *)second;
    return (x > y) - (x < y);
}

/* The rate that resolves every particle, unless a few slivers ask for far more than the rest. */
static BaizeStatus elastic_rate(const Sheet *sheet, const Load *loads, size_t count, double damping,
                                double *rate, BaizeError *error)
{
    double *rates = malloc(count * sizeof *rates);
    if (rates == NULL) {
        return FAIL_MEMORY(error);
    }
    size_t loaded = 0;
    for (size_t v = 0; v < count; ++v) {
        rates[loaded] = stable_rate(sheet, loads[v], damping);
        loaded += rates[loaded] > 0;
    }
    qsort(rates, loaded, sizeof *rates, compare_doubles);
    *rate = loaded > 0 ? fmin(rates[loaded - 1], 2.5 * rates[loaded * 9 / 10]) : 0;
    free(rates);
    return BAIZE_OK;
}

/* A rigid spring yields like one of stiffness m / h^2. This is the stretch stiffness in N/m that
 * they give a sheet at one substep a second, with the factor measured on a square that swings down
 * from one edge. It is infinite if the sheet has no such springs. */
static double rigid_stiffness(const Sheet *sheet)
{
    if (!is_rigid(sheet, STRUCTURAL) && !is_rigid(sheet, SHEAR) && !is_rigid(sheet, BEND)) {
        return HUGE_VAL;
    }
    double cell = 0;
    double factor = is_rigid(sheet, BEND) ? 0.196 : 0.78;
    if (is_grid(sheet)) {
        cell = fmin(grid_cell(sheet, 0), grid_cell(sheet, 1));
    } else {
        size_t edges = 0;
        for (size_t i = 0; i < sheet->springs.count; ++i) {
            Spring spring = sheet->springs.items[i];
            if (spring.family == STRUCTURAL) {
                cell +=
                    point_distance(sheet_vertex(sheet, spring.a), sheet_vertex(sheet, spring.b));
                ++edges;
            }
        }
        cell /= fmax((double)edges, 1);
        factor = is_rigid(sheet, BEND) ? 0.4 : 0.94;
    }
    return cell > 0 ? sheet->def->material->density * cell * cell / factor : HUGE_VAL;
}

/* The mean stretch of such a sheet when it hangs, sigma g L / 2 K. */
static double rigid_stretch(const Sheet *sheet, const BaizeSceneDef *scene)
{
    double extent[3];
    for (int axis = 0; axis < 3; ++axis) {
        double low = HUGE_VAL;
        double high = -HUGE_VAL;
        for (uint32_t v = 0; v < sheet->mesh->vertex_count; ++v) {
            low = fmin(low, sheet_vertex(sheet, v)[axis]);
            high = fmax(high, sheet_vertex(sheet, v)[axis]);
        }
        extent[axis] = high - low;
    }
    double length =
        fmax(fmax(extent[0], extent[1]), fmax(extent[2], vector_length(extent) * M_SQRT1_2));
    /* Without gravity something else will load the cloth; Earth's is as good a guess as any. */
    double gravity = vector_length(scene->gravity) > 0 ? vector_length(scene->gravity) : 9.81;
    return sheet->def->material->density * gravity * length / (2 * rigid_stiffness(sheet));
}

static void raise_demand(Demand *demand, double rate, const char *cause, const Sheet *sheet)
{
    if (rate > demand->rate) {
        *demand = (Demand){rate, cause, sheet};
    }
}

static BaizeStatus add_demands(const Sheet *sheet, const BaizeSceneDef *scene, Demand *demand,
                               BaizeError *error)
{
    size_t count = 0;
    Load *loads = loads_of(sheet, &count);
    if (loads == NULL) {
        return FAIL_MEMORY(error);
    }
    double undamped = 0;
    double rate = 0;
    BaizeStatus status = elastic_rate(sheet, loads, count, 0, &undamped, error);
    if (status == BAIZE_OK) {
        status =
            elastic_rate(sheet, loads, count, sheet->def->material->springs->damping, &rate, error);
    }
    free(loads);
    int stiffest = STRUCTURAL;
    for (int family = SHEAR; family < FAMILY_COUNT; ++family) {
        if (is_elastic(sheet, family) && (!is_elastic(sheet, stiffest) ||
                                          sheet->stiffness[family] > sheet->stiffness[stiffest])) {
            stiffest = family;
        }
    }
    raise_demand(demand, rate, rate > 1.5 * undamped ? "damping of the" : FAMILY_NAMES[stiffest],
                 sheet);
    raise_demand(demand, sqrt(rigid_stretch(sheet, scene) / RIGID_STRETCH_AIM), "rigid", sheet);
    return status;
}

/* Stiffness comes first, and damping gets what is left. The stiffest springs give first. */
static SpringLimit limit_at(const Sheet *sheet, Load load, double step)
{
    double room = BUDGET * (1 + 1e-9) / (step * step);
    double wanted = stiffness_term(sheet, load, HUGE_VAL);
    if (wanted <= room) {
        return (SpringLimit){HUGE_VAL, wanted > 0 ? (room - wanted) * step / (2 * total_load(load))
                                                  : HUGE_VAL};
    }
    /* The term is concave in the cap and has three pieces, so Newton's method from zero ends. */
    double cap = 0;
    for (int round = 0; round < FAMILY_COUNT; ++round) {
        double slope = 0;
        for (int family = 0; family < FAMILY_COUNT; ++family) {
            slope += sheet->stiffness[family] > cap ? (1 + 2 * LOOK_AHEAD) * load.of[family] : 0;
        }
        cap += (room - stiffness_term(sheet, load, cap)) / slope;
    }
    return (SpringLimit){cap, 0};
}

static BaizeStatus warn_of_limits(Model *model, const Sheet *sheet, const Load *loads,
                                  const BaizeSceneDef *scene, uint32_t substeps, BaizeError *error)
{
    double damping = sheet->def->material->springs->damping;
    size_t softened = 0;
    size_t underdamped = 0;
    double needed = 0;
    SpringLimit lowest = {HUGE_VAL, HUGE_VAL};
    for (size_t v = 0; v < sheet->limits.count; ++v) {
        SpringLimit limit = sheet->limits.items[v];
        softened += limit.stiffness < HUGE_VAL;
        underdamped += limit.damping < damping;
        lowest.stiffness = fmin(lowest.stiffness, limit.stiffness);
        lowest.damping = fmin(lowest.damping, limit.damping);
        needed = fmax(needed, ceil(stable_rate(sheet, loads[v], damping) / scene->fps));
    }
    if (softened + underdamped == 0) {
        return BAIZE_OK;
    }
    char where[64] = "";
    if (!is_grid(sheet)) {
        snprintf(where, sizeof where, " at %zu of its %zu vertices",
                 softened > 0 ? softened : underdamped, sheet->limits.count);
    }
    return text_list_add(
        &model->warnings, error,
        "cloth '%s' is %s than asked%s: its springs get as little as %.3g %s, since they need "
        "%.0f substeps and have %u (solver.substeps)",
        sheet->def->name, softened > 0 ? "softer" : "less damped", where,
        softened > 0 ? lowest.stiffness : lowest.damping, softened > 0 ? "N/m" : "N s/m", needed,
        substeps);
}

/* Balls never change the substeps, so one may be too heavy for the rigid springs that it lands on.
 * Its weight is borne by a ring of cloth as long as its equator. */
static BaizeStatus warn_of_balls(Model *model, const Sheet *sheet, const BaizeScene *scene,
                                 uint32_t substeps, BaizeError *error)
{
    const BaizeSceneDef *def = baize_scene_def(scene);
    double rate = def->fps * substeps;
    double stiffness = rigid_stiffness(sheet) * rate * rate;
    double worst = RIGID_STRETCH_UNDER_BALL;
    uint32_t heaviest = UINT32_MAX;
    for (uint32_t b = 0; b < baize_scene_ball_count(scene); ++b) {
        const BaizeBallDef *ball = baize_scene_ball(scene, b);
        double stretch =
            ball->mass * vector_length(def->gravity) / (2 * M_PI * ball->radius * stiffness);
        heaviest = stretch > worst ? b : heaviest;
        worst = fmax(worst, stretch);
    }
    if (heaviest == UINT32_MAX || !is_rigid(sheet, STRUCTURAL)) {
        return BAIZE_OK;
    }
    return text_list_add(&model->warnings, error,
                         "cloth '%s' is softer than asked under ball %u, which may stretch it and "
                         "fall through: its rigid springs need about %.0f substeps to bear that "
                         "weight, and have %u (solver.substeps); or give them a stiffness in N/m",
                         sheet->def->name, heaviest,
                         ceil(substeps * sqrt(worst / RIGID_STRETCH_UNDER_BALL)), substeps);
}

static BaizeStatus limit_sheet(Model *model, Sheet *sheet, const BaizeSceneDef *scene,
                               uint32_t substeps, BaizeError *error)
{
    double step = 1 / (scene->fps * substeps);
    double stretch = rigid_stretch(sheet, scene) * step * step;
    if (stretch > RIGID_STRETCH_TOLERATED) {
        TRY(text_list_add(&model->warnings, error,
                          "cloth '%s' is softer than asked: its rigid springs need about %.0f "
                          "substeps to hang with 1%% stretch, and have %u (solver.substeps)",
                          sheet->def->name, ceil(substeps * sqrt(stretch / RIGID_STRETCH_AIM)),
                          substeps));
    }
    size_t count = 0;
    Load *loads = loads_of(sheet, &count);
    if (loads == NULL) {
        return FAIL_MEMORY(error);
    }
    BaizeStatus status = ARRAY_GROW(sheet->limits, count, error);
    if (status == BAIZE_OK) {
        for (size_t v = 0; v < count; ++v) {
            sheet->limits.items[v] = limit_at(sheet, loads[v], step);
        }
        status = warn_of_limits(model, sheet, loads, scene, substeps, error);
    }
    free(loads);
    return status;
}

static char *reason_for(const BaizeSceneDef *scene, Demand demand, bool capped)
{
    if (scene->substeps != BAIZE_SUBSTEPS_AUTO) {
        return text_format("solver.substeps");
    }
    if (demand.sheet == NULL) {
        return text_format("%s", capped ? "solver.max_substeps" : "the least for accurate motion");
    }
    return text_format("%sthe %s springs of cloth '%s'",
                       capped ? "solver.max_substeps, which is too few for " : "", demand.cause,
                       demand.sheet->def->name);
}

BaizeStatus substeps_choose(Model *model, const BaizeScene *whole, Sheet *sheets,
                            uint32_t *substeps, BaizeError *error)
{
    const BaizeSceneDef *scene = baize_scene_def(whole);
    uint32_t count = baize_scene_cloth_count(whole);
    Demand demand = {.rate = MIN_RATE};
    for (uint32_t c = 0; c < count; ++c) {
        TRY(add_demands(&sheets[c], scene, &demand, error));
    }
    double wanted = ceil(demand.rate / scene->fps);
    *substeps = scene->substeps != BAIZE_SUBSTEPS_AUTO
                    ? scene->substeps
                    : (uint32_t)fmin(wanted, scene->max_substeps);
    for (uint32_t c = 0; c < count; ++c) {
        TRY(limit_sheet(model, &sheets[c], scene, *substeps, error));
        TRY(warn_of_balls(model, &sheets[c], whole, *substeps, error));
    }
    if (*substeps <= model->substeps) {
        return BAIZE_OK;
    }
    model->substeps = *substeps;
    free(model->substeps_reason);
    model->substeps_reason = reason_for(scene, demand, wanted > scene->max_substeps);
    return model->substeps_reason != NULL ? BAIZE_OK : FAIL_MEMORY(error);
}
