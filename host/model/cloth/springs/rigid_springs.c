#include "model/cloth/springs/rigid_springs.h"

#include "base/maths.h"

#define STRETCH_AIM 0.01
#define STRETCH_TOLERATED 0.015
/* The target strain of the springs at a pin, which carry far more than the mean. */
#define STRETCH_AT_PINS 0.15
/* Beyond this strain, a ball may pass through. */
#define STRETCH_UNDER_BALL 0.5
/* The strain allowed beyond max_stretch: in a jerk, and at a pin. */
#define LIMIT_PASSED_BY 0.007
#define LIMIT_PASSED_AT_PINS 0.03

/* A rigid spring acts like one of stiffness m / h^2. Returns the sheet's resulting modulus in N/m
 * at h = 1 s, or infinity if it has no rigid springs. The factors were measured on a square that
 * swings down from one edge. */
static double rigid_stiffness(const Sheet *sheet)
{
    if (!has_rigid(sheet)) {
        return HUGE_VAL;
    }
    static const double factors[2][2] = {{1.1, 0.27}, {0.78, 0.196}};
    double cell = sheet_cell(sheet);
    double factor = factors[sheet->is_grid][is_rigid(sheet, BEND)];
    return cell > 0 ? sheet->def->material->density * cell * cell / factor : HUGE_VAL;
}

/* Roughly the longest length that could hang. */
static double sheet_length(const Sheet *sheet)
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
    return fmax(fmax(extent[0], extent[1]), fmax(extent[2], vector_length(extent) * M_SQRT1_2));
}

/* Without gravity something else will load the cloth; Earth's is as good a guess as any. */
static double load_of(const BaizeSceneDef *scene)
{
    return vector_length(scene->gravity) > 0 ? vector_length(scene->gravity) : 9.81;
}

/* The rate at which the mean hanging strain, density g L / (2 K), is STRETCH_AIM. Spring joints add
 * their force, as if spread along two edges. */
static double hanging_rate(const Sheet *sheet, const BaizeSceneDef *scene)
{
    double length = sheet_length(sheet);
    double tension = sheet->def->material->density * load_of(scene) * length / 2 +
                     (length > 0 ? sheet->attachments.load / (2 * length) : 0);
    return sqrt(tension / (rigid_stiffness(sheet) * STRETCH_AIM));
}

/* Each pinned vertex carries an equal part of the weight, on a strip one cell wide. */
static double pinned_rate(const Sheet *sheet, const BaizeSceneDef *scene, double stretch)
{
    double mass = 0;
    double pins = sheet->attachments.soft_vertices;
    for (uint32_t v = 0; v < sheet->mesh->vertex_count; ++v) {
        bool is_free = !sheet->pinned[v] && sheet_particle(sheet, v) == v;
        mass += is_free ? 1 / sheet->inverse_masses[v] : 0;
        pins += sheet->pinned[v];
    }
    if (sheet->attachments.smallest_late_pin > 0) {
        pins = pins > 0 ? fmin(pins, sheet->attachments.smallest_late_pin)
                        : sheet->attachments.smallest_late_pin;
    }
    double load =
        sheet->attachments.max_load + (pins > 0 ? mass * vector_length(scene->gravity) / pins : 0);
    return load > 0 && is_rigid(sheet, STRUCTURAL)
               ? sqrt(load / (sheet_cell(sheet) * rigid_stiffness(sheet) * stretch))
               : 0;
}

/* Falling cloth stops with a jerk, and an edge overshoots its limit by about one substep's travel.
 * The factor was measured on a square that swings from one edge. */
static double jerk_rate(const Sheet *sheet, const BaizeSceneDef *scene)
{
    double speed = vector_length(sheet->def->velocity) + sheet->attachments.speed +
                   sqrt(2 * vector_length(scene->gravity) * sheet_length(sheet));
    return 0.3 * speed / (sheet_cell(sheet) * LIMIT_PASSED_BY);
}

double rigid_rate_at_pins(const Sheet *sheet, const BaizeSceneDef *scene)
{
    return pinned_rate(sheet, scene, STRETCH_AT_PINS);
}

double rigid_rate(const Sheet *sheet, const BaizeSceneDef *scene)
{
    if (sheet->fabric.max_stretch > 0) {
        return fmax(jerk_rate(sheet, scene), pinned_rate(sheet, scene, LIMIT_PASSED_AT_PINS));
    }
    return fmax(hanging_rate(sheet, scene), rigid_rate_at_pins(sheet, scene));
}

/* The strain under a ball. A ring of cloth as long as its equator carries its weight and the force
 * that stops it: a membrane of radius a pushes back with about K d^3 / a^2 at a depth d. */
static double stretch_under(const Sheet *sheet, const BaizeSceneDef *scene,
                            const BaizeBallDef *ball, double stiffness, double length)
{
    double fall = 0;
    for (int axis = 0; axis < 3; ++axis) {
        fall += scene->gravity[axis] * (sheet_vertex(sheet, 0)[axis] - ball->position[axis]);
    }
    double speed = point_distance(ball->velocity, sheet->def->velocity);
    double energy = ball->mass * (speed * speed / 2 + fmax(fall, 0));
    double stop = sqrt(sqrt(256 * energy * energy * energy * stiffness / (length * length)));
    return (ball->mass * vector_length(scene->gravity) + stop) /
           (2 * M_PI * ball->radius * stiffness);
}

/* With a fixed number of substeps, a ball may be too much for the springs that it lands on. */
static BaizeStatus warn_of_balls(Model *model, const Sheet *sheet, const BaizeScene *scene,
                                 uint32_t substeps, BaizeError *error)
{
    const BaizeSceneDef *def = baize_scene_def(scene);
    double rate = def->fps * substeps;
    double stiffness = rigid_stiffness(sheet) * rate * rate;
    double length = sheet_length(sheet);
    double worst = STRETCH_UNDER_BALL;
    uint32_t heaviest = UINT32_MAX;
    for (uint32_t b = 0; b < baize_scene_ball_count(scene); ++b) {
        double stretch = stretch_under(sheet, def, baize_scene_ball(scene, b), stiffness, length);
        heaviest = stretch > worst ? b : heaviest;
        worst = fmax(worst, stretch);
    }
    if (heaviest == UINT32_MAX) {
        return BAIZE_OK;
    }
    /* The stretch falls with the power 1.5 to 2 of the substeps. */
    double excess = sqrt(worst / STRETCH_UNDER_BALL);
    return text_list_add(&model->warnings, error,
                         "cloth '%s' is softer than asked under ball %u, which may stretch it and "
                         "pass through: its rigid springs need about %.0f substeps to stop that "
                         "ball, and have %u (solver.substeps); or give them a stiffness in N/m",
                         sheet->def->name, heaviest, ceil(substeps * excess * sqrt(excess)),
                         substeps);
}

BaizeStatus rigid_warn(Model *model, const Sheet *sheet, const BaizeScene *scene, uint32_t substeps,
                       BaizeError *error)
{
    const BaizeSceneDef *def = baize_scene_def(scene);
    double needed = rigid_rate(sheet, def) / def->fps;
    if (needed > substeps * sqrt(STRETCH_TOLERATED / STRETCH_AIM)) {
        TRY(text_list_add(&model->warnings, error,
                          "cloth '%s' is softer than asked: %s about %.0f "
                          "substeps to bear its weight, and there are %u (solver.substeps)",
                          sheet->def->name,
                          is_fabric(sheet) ? "its max_stretch needs" : "its rigid springs need",
                          ceil(needed), substeps));
    }
    return is_rigid(sheet, STRUCTURAL) && !is_fabric(sheet) && def->substeps != BAIZE_SUBSTEPS_AUTO
               ? warn_of_balls(model, sheet, scene, substeps, error)
               : BAIZE_OK;
}
