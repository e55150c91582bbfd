/* A scene's own springs, as ties in islands. */
#include <stdlib.h>

#include "model/sheet.h"

static TieEnd end_of(const Model *model, const Sheet *sheets, const BaizeSpringEnd *end,
                     TieReals *reals)
{
    if (end->kind == BAIZE_END_BALL) {
        return (TieEnd){END_BALL, ARRAY_LAST(model->scene_ints).first_ball + (int)end->ball, 0};
    }
    if (end->kind == BAIZE_END_VERTEX) {
        const Sheet *sheet = &sheets[end->cloth];
        return (TieEnd){END_PARTICLE, sheet_slot(model, sheet, end->vertex), sheet->index};
    }
    for (int axis = 0; axis < 3; ++axis) {
        split_coordinate(end->point[axis], &reals->point[axis], &reals->point_low[axis]);
    }
    return (TieEnd){END_POINT, 0, 0};
}

/* A spring, and what it is sorted by: first each of its ends, and then its island. */
typedef struct Sorted {
    uint64_t key;
    uint32_t spring;
} Sorted;

static int compare_sorted(const void *first, const void *second)
{
    const Sorted *a = first;
    const Sorted *b = second;
    return a->key != b->key ? (a->key > b->key) - (a->key < b->key)
                            : (a->spring > b->spring) - (a->spring < b->spring);
}

static uint32_t leader_of(uint32_t *leaders, uint32_t spring)
{
    while (leaders[spring] != spring) {
        spring = leaders[spring] = leaders[leaders[spring]];
    }
    return spring;
}

/* Leaves the springs in `sorted`, island by island. It has room for two entries a spring. */
static void find_islands(const Model *model, const BaizeScene *scene, const Sheet *sheets,
                         Sorted *sorted, uint32_t *leaders)
{
    uint32_t count = baize_scene_spring_count(scene);
    size_t ends = 0;
    for (uint32_t s = 0; s < count; ++s) {
        const BaizeSpringDef *def = baize_scene_spring(scene, s);
        leaders[s] = s;
        for (int side = 0; side < 2; ++side) {
            TieEnd end = end_of(model, sheets, side == 0 ? &def->a : &def->b, &(TieReals){0});
            if (end.kind != END_POINT) {
                sorted[ends++] = (Sorted){(uint64_t)end.kind << 32 | (uint32_t)end.index, s};
            }
        }
    }
    qsort(sorted, ends, sizeof *sorted, compare_sorted);
    for (size_t i = 1; i < ends; ++i) {
        if (sorted[i].key == sorted[i - 1].key) {
            leaders[leader_of(leaders, sorted[i].spring)] =
                leader_of(leaders, sorted[i - 1].spring);
        }
    }
    for (uint32_t s = 0; s < count; ++s) {
        sorted[s] = (Sorted){leader_of(leaders, s), s};
    }
    qsort(sorted, count, sizeof *sorted, compare_sorted);
}

static BaizeStatus add_sorted(Model *model, const BaizeScene *scene, const Sheet *sheets,
                              const Sorted *sorted, double step, BaizeError *error)
{
    uint32_t count = baize_scene_spring_count(scene);
    size_t first = model->ties.count;
    TRY(ARRAY_GROW(model->tie_states, count, error));
    TRY(ARRAY_GROW(model->tie_places, count, error));
    for (uint32_t i = 0; i < count; ++i) {
        const BaizeSpringDef *def = baize_scene_spring(scene, sorted[i].spring);
        if (i == 0 || sorted[i].key != sorted[i - 1].key) {
            TRY(ARRAY_PUSH(model->islands,
                           ((Island){(int)model->scene_ints.count - 1, (int)model->ties.count, 0}),
                           error));
        }
        ++ARRAY_LAST(model->islands).count;
        TieReals reals = {
            .rest = def->rest_length,
            .softness = softness_of(def->softness, step),
            .is_rope = def->rope,
            .breaking = def->break_force > 0 ? fmax(def->break_force * step * step, 1e-18) : 0};
        Tie tie;
        tie.ends[0] = end_of(model, sheets, &def->a, &reals);
        tie.ends[1] = end_of(model, sheets, &def->b, &reals);
        model->tie_places.items[first + sorted[i].spring] = (TiePlace){model->ties.count, step};
        TRY(ARRAY_PUSH(model->ties, tie, error));
        TRY(ARRAY_PUSH(model->tie_reals, reals, error));
    }
    return BAIZE_OK;
}

BaizeStatus ties_add(Model *model, const BaizeScene *scene, const Sheet *sheets, double step,
                     BaizeError *error)
{
    size_t count = baize_scene_spring_count(scene);
    if (count == 0) {
        return BAIZE_OK;
    }
    Sorted *sorted = calloc(2 * count, sizeof *sorted);
    uint32_t *leaders = calloc(count, sizeof *leaders);
    BaizeStatus status = sorted != NULL && leaders != NULL ? BAIZE_OK : FAIL_MEMORY(error);
    if (status == BAIZE_OK) {
        find_islands(model, scene, sheets, sorted, leaders);
        status = add_sorted(model, scene, sheets, sorted, step, error);
    }
    free(sorted);
    free(leaders);
    return status;
}
