#include "scene/constraints/path_check.h"

#include <stdio.h>

#include "base/maths.h"
#include "scene/keys.h"

/* One item of a list, such as "path.hermite.2". */
typedef struct Item {
    const char *list;
    uint32_t index;
} Item;

typedef struct KeyText {
    char text[64];
} KeyText;

/* `member` may be "", for the item itself. */
static KeyText key_of(Item item, const char *member)
{
    KeyText key;
    (void)snprintf(key.text, sizeof key.text, "path.%s.%u%s%s", item.list, item.index,
                   member[0] != '\0' ? "." : "", member);
    return key;
}

static BaizeStatus check_item(const KeyTable *table, const void *def, Item item, BaizeError *error)
{
    KeyText prefix;
    (void)snprintf(prefix.text, sizeof prefix.text, "path.%s.%u.", item.list, item.index);
    return keys_check(table, def, 0, prefix.text, error);
}

static BaizeStatus check_span(Item item, double begin, double end, double last_end,
                              BaizeError *error)
{
    KeyText key = key_of(item, "begin");
    if (begin < last_end) {
        return FAIL_KEY(error, key.text,
                        "%s is %.12g, but the one before it ends at %.12g s; list them in the "
                        "order of time, and do not let them overlap",
                        key.text, begin, last_end);
    }
    return scene_check_end(begin, end, key_of(item, "end").text, error);
}

static BaizeStatus check_segments(const BaizePathDef *path, BaizeError *error)
{
    for (uint32_t i = 0; i < path->hermite_count; ++i) {
        const BaizeHermiteDef *segment = &path->hermite[i];
        Item item = {"hermite", i};
        TRY(check_item(&HERMITE_KEYS, segment, item, error));
        TRY(check_span(item, segment->begin, segment->end, i > 0 ? segment[-1].end : 0, error));
    }
    return BAIZE_OK;
}

static BaizeStatus check_key_time(const BaizeKeyDef *keys, Item item, BaizeError *error)
{
    KeyText key = key_of(item, "time");
    double time = keys[item.index].time;
    if (item.index > 0 && !scene_is_later(time, keys[item.index - 1].time)) {
        return FAIL_KEY(error, key.text,
                        "%s is %.12g, but the key before it is at %.12g s; times must rise, by at "
                        "least %g s",
                        key.text, time, keys[item.index - 1].time, SCENE_MIN_DURATION);
    }
    return BAIZE_OK;
}

static BaizeStatus check_keys(const BaizePathDef *path, BaizeError *error)
{
    for (uint32_t i = 0; i < path->key_count; ++i) {
        const BaizeKeyDef *def = &path->keys[i];
        Item item = {"keys", i};
        KeyText velocity = key_of(item, "velocity");
        TRY(check_item(&KEYFRAME_KEYS, def, item, error));
        TRY(check_key_time(path->keys, item, error));
        if (def->has_velocity && !def->has_position) {
            return FAIL_KEY(error, velocity.text, "%s needs a position in the same key",
                            velocity.text);
        }
        if (!def->has_position && !def->has_rotate) {
            KeyText key = key_of(item, "");
            return FAIL_KEY(error, key.text, "%s needs a position, a rotate or both", key.text);
        }
    }
    return BAIZE_OK;
}

static BaizeStatus check_turns(const BaizePathDef *path, BaizeError *error)
{
    for (uint32_t i = 0; i < path->turn_count; ++i) {
        const BaizeTurnDef *turn = &path->turns[i];
        Item item = {"turn", i};
        TRY(check_item(&TURN_KEYS, turn, item, error));
        TRY(check_span(item, turn->begin, turn->end, i > 0 ? turn[-1].end : 0, error));
    }
    return BAIZE_OK;
}

static bool keys_move(const BaizePathDef *path)
{
    for (uint32_t i = 0; i < path->key_count; ++i) {
        if (path->keys[i].has_position) {
            return true;
        }
    }
    return false;
}

static bool keys_rotate(const BaizePathDef *path)
{
    for (uint32_t i = 0; i < path->key_count; ++i) {
        if (path->keys[i].has_rotate) {
            return true;
        }
    }
    return false;
}

static BaizeStatus check_sources(const BaizePathDef *path, BaizeError *error)
{
    bool has_segments = path->hermite_count > 0;
    if (!has_segments && path->key_count == 0 && path->turn_count == 0 && path->spring == NULL) {
        return FAIL_KEY(error, "path", "path is empty; give it hermite, keys, spring or turn");
    }
    if (has_segments + keys_move(path) + (path->spring != NULL) > 1) {
        const char *key = path->spring != NULL ? "path.spring" : "path.keys";
        return FAIL_KEY(error, key, "%s and path.%s both give the position; keep one", key,
                        has_segments ? "hermite" : "keys");
    }
    if (path->turn_count > 0 && keys_rotate(path)) {
        return FAIL_KEY(error, "path.turn",
                        "path.turn and the rotate of path.keys both give the rotation; keep one");
    }
    return BAIZE_OK;
}

static BaizeStatus check_outside(const BaizePathDef *path, bool is_collider, BaizeError *error)
{
    const char *key = "path.outside";
    if (path->outside == BAIZE_OUTSIDE_HOLD) {
        return BAIZE_OK;
    }
    if (is_collider) {
        return FAIL_KEY(error, key, "%s is free, but only its path can move a collider; use hold",
                        key);
    }
    if (!path_runs_within(path, 0, HUGE_VAL)) {
        return FAIL_KEY(error, key, "%s is free, but one key lasts no time; add one, or use hold",
                        key);
    }
    return BAIZE_OK;
}

BaizeStatus path_check(const BaizePathDef *path, bool is_collider, BaizeError *error)
{
    TRY(keys_check(&PATH_KEYS, path, 0, "path.", error));
    TRY(check_sources(path, error));
    TRY(check_segments(path, error));
    TRY(check_keys(path, error));
    TRY(check_turns(path, error));
    if (path->spring != NULL) {
        TRY(keys_check(&PATH_SPRING_KEYS, path->spring, 0, "path.spring.", error));
    }
    return check_outside(path, is_collider, error);
}

static bool spans_overlap(double begin, double end, double other_begin, double other_end)
{
    return fmax(begin, other_begin) < fmin(end, other_end);
}

bool path_runs_within(const BaizePathDef *path, double begin, double end)
{
    bool runs = path->spring != NULL && path->spring->begin < end;
    for (uint32_t i = 0; i < path->hermite_count; ++i) {
        runs = runs || spans_overlap(begin, end, path->hermite[i].begin, path->hermite[i].end);
    }
    for (uint32_t i = 1; i < path->key_count; ++i) {
        runs = runs || spans_overlap(begin, end, path->keys[i - 1].time, path->keys[i].time);
    }
    for (uint32_t i = 0; i < path->turn_count; ++i) {
        runs = runs || spans_overlap(begin, end, path->turns[i].begin, path->turns[i].end);
    }
    return runs;
}

/* One warning, for the first jump. */
static BaizeStatus warn_of_jump(const BaizePathDef *path, const char *owner, TextList *warnings,
                                BaizeError *error)
{
    for (uint32_t i = 1; i < path->hermite_count; ++i) {
        double gap = point_distance(path->hermite[i - 1].x1, path->hermite[i].x0);
        if (gap > SCENE_MIN_LENGTH) {
            return text_list_add(warnings, error,
                                 "%s jumps %g m at %g s: the x0 of path.hermite.%u is not the x1 "
                                 "of the segment before it",
                                 owner, gap, path->hermite[i].begin, i);
        }
    }
    return BAIZE_OK;
}

BaizeStatus path_warn(const BaizePathDef *path, PathOwner owner, TextList *warnings,
                      BaizeError *error)
{
    if (path == NULL || path->hermite_count == 0) {
        return BAIZE_OK;
    }
    char label[100];
    if (owner.name != NULL) {
        (void)snprintf(label, sizeof label, "%s '%.60s'", owner.kind, owner.name);
    } else {
        (void)snprintf(label, sizeof label, "%s %zu", owner.kind, owner.index);
    }
    if (path->outside == BAIZE_OUTSIDE_HOLD) {
        TRY(warn_of_jump(path, label, warnings, error));
    }
    if (owner.is_many && path->mode == BAIZE_PATH_ABSOLUTE && !path->has_pivot &&
        path->turn_count == 0 && !keys_rotate(path)) {
        return text_list_add(warnings, error,
                             "%s has an absolute Hermite path, which takes all its vertices to one "
                             "point, as in SOFA; to keep their shape, give the path a pivot or use "
                             "mode: offset",
                             label);
    }
    return BAIZE_OK;
}
