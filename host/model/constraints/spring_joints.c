#include "model/constraints/spring_joints.h"

#include <stdlib.h>

#include "base/maths.h"
#include "mesh/median_split.h"
#include "model/constraints/softness.h"

/* Keeps the stretch of a rigid chain under about half a percent. */
#define CHAIN_MARGIN 3

static JointEnd end_of(const Model *model, const Sheet *sheets, const BaizeSpringEnd *end,
                       JointReals *reals)
{
    if (end->kind == BAIZE_END_BALL) {
        return (JointEnd){END_BALL, ARRAY_LAST(model->scene_ints).first_ball + (int)end->ball, 0};
    }
    if (end->kind == BAIZE_END_VERTEX) {
        const Sheet *sheet = &sheets[end->cloth];
        return (JointEnd){END_PARTICLE, sheet_slot(model, sheet, end->vertex), sheet->index};
    }
    for (int axis = 0; axis < 3; ++axis) {
        split_coordinate(end->point[axis], &reals->point[axis], &reals->point_low[axis]);
    }
    return (JointEnd){END_POINT, 0, 0};
}

static uint32_t leader_of(uint32_t *leaders, uint32_t spring)
{
    while (leaders[spring] != spring) {
        spring = leaders[spring] = leaders[leaders[spring]];
    }
    return spring;
}

/* Fills `sorted` with the springs, keyed and sorted by island. It needs two entries per spring,
 * because it first sorts their ends to find the shared ones. */
static void find_islands(const BaizeScene *scene, const Sheet *sheets, Keyed *sorted,
                         uint32_t *leaders)
{
    uint32_t count = baize_scene_spring_count(scene);
    uint32_t ends = 0;
    for (uint32_t s = 0; s < count; ++s) {
        const BaizeSpringDef *def = baize_scene_spring(scene, s);
        leaders[s] = s;
        for (int side = 0; side < 2; ++side) {
            const BaizeSpringEnd *end = side == 0 ? &def->a : &def->b;
            if (end->kind == BAIZE_END_BALL) {
                sorted[ends++] = (Keyed){end->ball, s};
            } else if (end->kind == BAIZE_END_VERTEX) {
                uint32_t particle = baize_scene_cloth_first_vertex(scene, end->cloth) +
                                    sheet_particle(&sheets[end->cloth], end->vertex);
                sorted[ends++] = (Keyed){0x1p32 + particle, s};
            }
        }
    }
    sort_keyed(sorted, ends);
    for (size_t i = 1; i < ends; ++i) {
        if (sorted[i].key == sorted[i - 1].key) {
            leaders[leader_of(leaders, sorted[i].index)] = leader_of(leaders, sorted[i - 1].index);
        }
    }
    for (uint32_t s = 0; s < count; ++s) {
        sorted[s] = (Keyed){leader_of(leaders, s), s};
    }
    sort_keyed(sorted, count);
}

static BaizeStatus add_sorted(Model *model, const BaizeScene *scene, const Sheet *sheets,
                              const Keyed *sorted, double step, BaizeError *error)
{
    uint32_t count = baize_scene_spring_count(scene);
    size_t first = model->spring_joints.count;
    TRY(ARRAY_GROW(model->joint_indices, count, error));
    for (uint32_t i = 0; i < count; ++i) {
        const BaizeSpringDef *def = baize_scene_spring(scene, sorted[i].index);
        if (i == 0 || sorted[i].key != sorted[i - 1].key) {
            Island island = {(int)model->scene_ints.count - 1, (int)model->spring_joints.count, 0};
            TRY(ARRAY_PUSH(model->islands, island, error));
        }
        ++ARRAY_LAST(model->islands).count;
        JointReals reals = {
            .rest = def->rest_length,
            .softness = softness_of(def->softness, step),
            .is_rope = def->rope,
            .breaking = def->break_force > 0 ? fmax(def->break_force * step * step, 1e-18) : 0};
        SpringJoint joint;
        joint.ends[0] = end_of(model, sheets, &def->a, &reals);
        joint.ends[1] = end_of(model, sheets, &def->b, &reals);
        model->joint_indices.items[first + sorted[i].index] =
            (JointIndex){model->spring_joints.count, model->scene_plans.count};
        TRY(ARRAY_PUSH(model->spring_joints, joint, error));
        TRY(ARRAY_PUSH(model->joint_reals, reals, error));
    }
    return BAIZE_OK;
}

/* The caller frees *sorted, even after a failure. */
static BaizeStatus sort_springs(const BaizeScene *scene, const Sheet *sheets, Keyed **sorted,
                                BaizeError *error)
{
    size_t count = baize_scene_spring_count(scene);
    *sorted = calloc(2 * count + 1, sizeof **sorted);
    uint32_t *leaders = calloc(count + 1, sizeof *leaders);
    BaizeStatus status = *sorted != NULL && leaders != NULL ? BAIZE_OK : FAIL_MEMORY(error);
    if (status == BAIZE_OK) {
        find_islands(scene, sheets, *sorted, leaders);
    }
    free(leaders);
    return status;
}

BaizeStatus spring_joints_add(Model *model, const BaizeScene *scene, const Sheet *sheets,
                              double step, BaizeError *error)
{
    Keyed *sorted = NULL;
    BaizeStatus status = sort_springs(scene, sheets, &sorted, error);
    if (status == BAIZE_OK) {
        status = add_sorted(model, scene, sheets, sorted, step, error);
    }
    free(sorted);
    return status;
}

/* Under a tension T, a ball of mass m between two links of length L oscillates sideways at up to 2
 * sqrt(T / (m L)), and the solver leaves those links stretched by about T h^2 / (32 m). A pendulum
 * released from the horizontal pulls with three times its weight. */
static double island_rate(const BaizeScene *scene, const Keyed *sorted, size_t count)
{
    double mass = 0;
    double inverse_ml = 0; /* 1 / m L */
    for (size_t i = 0; i < 2 * count; ++i) {
        const BaizeSpringDef *def = baize_scene_spring(scene, sorted[i / 2].index);
        const BaizeSpringEnd *end = i % 2 == 0 ? &def->a : &def->b;
        if (end->kind == BAIZE_END_BALL) {
            const BaizeBallDef *ball = baize_scene_ball(scene, end->ball);
            mass = fmax(mass, ball->mass);
            inverse_ml = fmax(inverse_ml, 1 / (ball->mass * fmax(def->rest_length, ball->radius)));
        }
    }
    double gravity = vector_length(baize_scene_def(scene)->gravity);
    return count > 1 ? CHAIN_MARGIN * sqrt(3 * mass * gravity * inverse_ml) : 0;
}

BaizeStatus spring_joints_rate(const BaizeScene *scene, const Sheet *sheets, double *rate,
                               BaizeError *error)
{
    Keyed *sorted = NULL;
    BaizeStatus status = sort_springs(scene, sheets, &sorted, error);
    size_t count = status == BAIZE_OK ? baize_scene_spring_count(scene) : 0;
    *rate = 0;
    for (size_t first = 0, end = 1; end <= count; ++end) {
        if (end == count || sorted[end].key != sorted[first].key) {
            *rate = fmax(*rate, island_rate(scene, sorted + first, end - first));
            first = end;
        }
    }
    free(sorted);
    return status;
}
