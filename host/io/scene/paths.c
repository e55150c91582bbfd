#include "io/scene/paths.h"

#include <stdlib.h>
#include <string.h>

#include "io/scene/fields.h"

static const Field segment_keys[] = {
    VALUE("begin", field_number, BaizeHermiteDef, begin),
    REQUIRED("end", field_number, BaizeHermiteDef, end),
    VALUE("x0", field_vector, BaizeHermiteDef, x0),
    VALUE("dx0", field_vector, BaizeHermiteDef, dx0),
    VALUE("x1", field_vector, BaizeHermiteDef, x1),
    VALUE("dx1", field_vector, BaizeHermiteDef, dx1),
    VALUE("sx0", field_pair, BaizeHermiteDef, sx0),
    VALUE("sx1", field_pair, BaizeHermiteDef, sx1),
    {0},
};

static const Field keyframe_keys[] = {
    REQUIRED("time", field_number, BaizeKeyDef, time),
    VALUE("position", field_vector, BaizeKeyDef, position),
    VALUE("velocity", field_vector, BaizeKeyDef, velocity),
    VALUE("rotate", field_vector, BaizeKeyDef, rotate),
    {0},
};

static const Field turn_keys[] = {
    VALUE("axis", field_vector, BaizeTurnDef, axis),
    REQUIRED("angle", field_number, BaizeTurnDef, angle),
    VALUE("begin", field_number, BaizeTurnDef, begin),
    REQUIRED("end", field_number, BaizeTurnDef, end),
    VALUE("ease", field_flag, BaizeTurnDef, ease),
    {0},
};

static const Field path_spring_keys[] = {
    REQUIRED("target", field_vector, PathEntry, spring.target),
    VALUE("frequency", field_number, PathEntry, spring.frequency),
    VALUE("damping_ratio", field_number, PathEntry, spring.damping_ratio),
    VALUE("begin", field_number, PathEntry, spring.begin),
    {0},
};

static BaizeStatus read_mode(const Node *node, void *value, BaizeError *error)
{
    bool absolute = false;
    TRY(field_either(node, "offset", "absolute", &absolute, error));
    *(BaizePathMode *)value = absolute ? BAIZE_PATH_ABSOLUTE : BAIZE_PATH_OFFSET;
    return BAIZE_OK;
}

static BaizeStatus read_outside(const Node *node, void *value, BaizeError *error)
{
    bool is_free = false;
    TRY(field_either(node, "hold", "free", &is_free, error));
    *(BaizePathOutside *)value = is_free ? BAIZE_OUTSIDE_FREE : BAIZE_OUTSIDE_HOLD;
    return BAIZE_OK;
}

static const Field path_keys[] = {
    {"hermite", .read = field_later},
    {"keys", .read = field_later},
    {"spring", .fields = path_spring_keys},
    {"turn", .read = field_later},
    VALUE("pivot", field_vector, PathEntry, def.pivot),
    VALUE("mode", read_mode, PathEntry, def.mode),
    VALUE("outside", read_outside, PathEntry, def.outside),
    {0},
};

/* One map stands for a list of one. `items` may be NULL. */
static const Node *first_item(const Node *items)
{
    return items != NULL && items->kind == NODE_LIST ? items->first : items;
}

static const Node *next_item(const Node *item)
{
    return item->parent->kind == NODE_LIST ? item->next : NULL;
}

static BaizeStatus read_segments(const Node *items, double begin, PathEntry *entry,
                                 BaizeError *error)
{
    for (const Node *item = first_item(items); item != NULL; item = next_item(item)) {
        BaizeHermiteDef segment = BAIZE_HERMITE_DEF_INIT;
        segment.begin = begin;
        if (entry->segments.count > 0) {
            memcpy(segment.x0, ARRAY_LAST(entry->segments).x1, sizeof segment.x0);
        }
        TRY(fields_read(item, segment_keys, &segment, error));
        TRY(ARRAY_PUSH(entry->segments, segment, error));
        begin = segment.end;
    }
    return BAIZE_OK;
}

static BaizeStatus read_keys(const Node *list, PathEntry *entry, BaizeError *error)
{
    const Node *first = NULL;
    if (list != NULL) {
        TRY(field_list(list, &first, error));
    }
    for (const Node *item = first; item != NULL; item = item->next) {
        BaizeKeyDef key = BAIZE_KEY_DEF_INIT;
        TRY(fields_read(item, keyframe_keys, &key, error));
        key.has_position = fields_find(item, "position") != NULL;
        key.has_velocity = fields_find(item, "velocity") != NULL;
        key.has_rotate = fields_find(item, "rotate") != NULL;
        TRY(ARRAY_PUSH(entry->keys, key, error));
    }
    return BAIZE_OK;
}

static BaizeStatus read_turns(const Node *items, double begin, PathEntry *entry, BaizeError *error)
{
    for (const Node *item = first_item(items); item != NULL; item = next_item(item)) {
        BaizeTurnDef turn = BAIZE_TURN_DEF_INIT;
        turn.begin = begin;
        TRY(fields_read(item, turn_keys, &turn, error));
        TRY(ARRAY_PUSH(entry->turns, turn, error));
        begin = turn.end;
    }
    return BAIZE_OK;
}

BaizeStatus path_entry_read(const Node *owner, double begin, PathEntry *entry,
                            const BaizePathDef **path, BaizeError *error)
{
    *entry = (PathEntry){.def = BAIZE_PATH_DEF_INIT, .spring = BAIZE_PATH_SPRING_DEF_INIT};
    *path = NULL;
    const Node *node = fields_find(owner, "path");
    if (node == NULL) {
        return BAIZE_OK;
    }
    entry->spring.begin = begin;
    TRY(fields_read(node, path_keys, entry, error));
    TRY(read_segments(fields_find(node, "hermite"), begin, entry, error));
    TRY(read_keys(fields_find(node, "keys"), entry, error));
    TRY(read_turns(fields_find(node, "turn"), begin, entry, error));
    BaizePathDef *def = &entry->def;
    def->hermite = entry->segments.items;
    def->hermite_count = (uint32_t)entry->segments.count;
    def->keys = entry->keys.items;
    def->key_count = (uint32_t)entry->keys.count;
    def->turns = entry->turns.items;
    def->turn_count = (uint32_t)entry->turns.count;
    def->spring = fields_find(node, "spring") != NULL ? &entry->spring : NULL;
    def->has_pivot = fields_find(node, "pivot") != NULL;
    *path = def;
    return BAIZE_OK;
}

void path_entry_free(PathEntry *entry)
{
    free(entry->segments.items);
    free(entry->keys.items);
    free(entry->turns.items);
}

static void drop_index(char *text, const char *list)
{
    size_t length = strlen(list);
    if (strncmp(text, list, length) == 0 && strncmp(text + length, ".0", 2) == 0) {
        memmove(text + length, text + length + 2, strlen(text + length + 2) + 1);
    }
}

void path_respell_error(const Node *owner, BaizeError *error)
{
    static const char *const lists[] = {"path.hermite", "path.turn"};
    for (size_t i = 0; i < COUNT_OF(lists); ++i) {
        if (node_nearest(owner, lists[i])->kind == NODE_MAP) {
            drop_index(error->key, lists[i]);
            drop_index(error->message, lists[i]);
        }
    }
}
