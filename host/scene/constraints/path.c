/* Copying a caller's path into one block, and checking the pins that follow paths. */
#include "scene/constraints/path.h"

#include <stdlib.h>
#include <string.h>

#include "base/maths.h"
#include "scene/constraints/path_check.h"
#include "scene/keys.h"

/* The lists follow it in memory. Their items all hold doubles, so each list stays aligned. */
typedef struct PathBlock {
    BaizePathDef path;
    BaizePathSpringDef spring;
} PathBlock;

typedef struct ListKind {
    const char *key;
    const char *type_name;
    const KeyTable *table;
    size_t item_size;
} ListKind;

static const ListKind segment_list = {"path.hermite", "BaizeHermiteDef", &HERMITE_KEYS,
                                      sizeof(BaizeHermiteDef)};
static const ListKind key_list = {"path.keys", "BaizeKeyDef", &KEYFRAME_KEYS, sizeof(BaizeKeyDef)};
static const ListKind turn_list = {"path.turn", "BaizeTurnDef", &TURN_KEYS, sizeof(BaizeTurnDef)};

static BaizeStatus copy_list(const ListKind *kind, const void *given, uint32_t count, void *kept,
                             BaizeError *error)
{
    if (count > 0 && given == NULL) {
        return FAIL_KEY(error, kind->key, "%s is NULL, but its count is %u", kind->key, count);
    }
    uint32_t stride = 0;
    for (size_t i = 0; i < count; ++i) {
        const char *from = (const char *)given + i * stride;
        uint32_t size = 0;
        memcpy(&size, from, sizeof size);
        if (i > 0 && size != stride) {
            return FAIL_KEY(error, kind->key,
                            "%s.%zu has a size of %u, and the first item %u; start each from its "
                            "INIT macro",
                            kind->key, i, size, stride);
        }
        stride = size;
        char *to = (char *)kept + i * kind->item_size;
        memcpy(to, kind->table->defaults, kind->item_size);
        TRY(def_adopt(to, from, kind->type_name, error));
    }
    return BAIZE_OK;
}

/* An unused vector must reach neither the solver nor the scene's hash. */
static void clear_unless(bool is_used, double vector[3])
{
    if (!is_used) {
        memset(vector, 0, 3 * sizeof *vector);
    }
}

static BaizeStatus fill_block(const BaizePathDef *given, PathBlock *block, BaizeError *error)
{
    BaizeHermiteDef *segments = (void *)(block + 1);
    BaizeKeyDef *keys = (void *)(segments + given->hermite_count);
    BaizeTurnDef *turns = (void *)(keys + given->key_count);
    *block = (PathBlock){*given, BAIZE_PATH_SPRING_DEF_INIT};
    TRY(copy_list(&segment_list, given->hermite, given->hermite_count, segments, error));
    TRY(copy_list(&key_list, given->keys, given->key_count, keys, error));
    TRY(copy_list(&turn_list, given->turns, given->turn_count, turns, error));
    TRY(def_adopt(&block->spring, given->spring, "BaizePathSpringDef", error));
    for (uint32_t i = 0; i < given->key_count; ++i) {
        clear_unless(keys[i].has_position, keys[i].position);
        clear_unless(keys[i].has_velocity, keys[i].velocity);
        clear_unless(keys[i].has_rotate, keys[i].rotate);
    }
    BaizePathDef *path = &block->path;
    clear_unless(path->has_pivot, path->pivot);
    path->hermite = given->hermite_count > 0 ? segments : NULL;
    path->keys = given->key_count > 0 ? keys : NULL;
    path->turns = given->turn_count > 0 ? turns : NULL;
    path->spring = given->spring != NULL ? &block->spring : NULL;
    return BAIZE_OK;
}

BaizeStatus path_adopt(const BaizePathDef *given, bool is_collider, BaizePathDef **path,
                       BaizeError *error)
{
    *path = NULL;
    if (given == NULL) {
        return BAIZE_OK;
    }
    BaizePathDef def = BAIZE_PATH_DEF_INIT;
    TRY(def_adopt(&def, given, "BaizePathDef", error));
    PathBlock *block =
        calloc(1, sizeof *block + def.hermite_count * sizeof *def.hermite +
                      def.key_count * sizeof *def.keys + def.turn_count * sizeof *def.turns);
    if (block == NULL) {
        return FAIL_MEMORY(error);
    }
    BaizeStatus status = fill_block(&def, block, error);
    if (status == BAIZE_OK) {
        status = path_check(&block->path, is_collider, error);
    }
    if (status != BAIZE_OK) {
        free(block);
        return status;
    }
    *path = &block->path;
    return BAIZE_OK;
}

static BaizeStatus check_box(const BaizePinDef *pin, BaizeError *error)
{
    for (int axis = 0; axis < 3; ++axis) {
        if (pin->box_min[axis] > pin->box_max[axis]) {
            return FAIL_KEY(error, "box",
                            "box selects nothing: its %c runs from %g down to %g; write [[min], "
                            "[max]]",
                            'x' + axis, pin->box_min[axis], pin->box_max[axis]);
        }
    }
    return BAIZE_OK;
}

static BaizeStatus check_ever_holds(const BaizePinDef *pin, BaizeError *error)
{
    BaizePathDef *path = NULL;
    TRY(path_adopt(pin->path, false, &path, error));
    bool holds = path == NULL || path->outside == BAIZE_OUTSIDE_HOLD ||
                 path_runs_within(path, pin->begin, pin->end);
    free(path);
    if (!holds) {
        return FAIL_KEY(error, "path.outside",
                        "path.outside is free, and no part of the path lies between the pin's "
                        "begin and end, so the pin would never hold");
    }
    return BAIZE_OK;
}

BaizeStatus pin_check(const BaizePinDef *pin, BaizeError *error)
{
    TRY(keys_check(&PIN_KEYS, pin, VARIANT(pin->select), "", error));
    if (pin->end != BAIZE_NEVER) {
        TRY(scene_check_end(pin->begin, pin->end, "end", error));
    }
    TRY(scene_check_softness(&pin->softness, error));
    if (pin->select == BAIZE_SELECT_BOX) {
        TRY(check_box(pin, error));
    }
    return check_ever_holds(pin, error);
}

bool pin_region_holds(const BaizePinDef *pin, const double position[3], double slack)
{
    if (pin->select == BAIZE_SELECT_SPHERE) {
        return point_distance(pin->center, position) <= pin->radius + slack;
    }
    for (int axis = 0; axis < 3; ++axis) {
        if (position[axis] < pin->box_min[axis] - slack ||
            position[axis] > pin->box_max[axis] + slack) {
            return false;
        }
    }
    return true;
}
