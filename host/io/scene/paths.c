#include "io/scene/paths.h"

#include <stdlib.h>
#include <string.h>

#include "io/scene/fields.h"

static BaizeStatus read_segments(const Node *path, double begin, PathEntry *entry,
                                 BaizeError *error)
{
    for (const Node *item = fields_first(path, "hermite"); item != NULL; item = fields_next(item)) {
        BaizeHermiteDef segment = BAIZE_HERMITE_DEF_INIT;
        segment.begin = begin;
        if (entry->segments.count > 0) {
            memcpy(segment.x0, ARRAY_LAST(entry->segments).x1, sizeof segment.x0);
        }
        TRY(fields_read(item, &HERMITE_KEYS, &segment, error));
        TRY(ARRAY_PUSH(entry->segments, segment, error));
        begin = segment.end;
    }
    return BAIZE_OK;
}

static BaizeStatus read_keys(const Node *path, PathEntry *entry, BaizeError *error)
{
    for (const Node *item = fields_first(path, "keys"); item != NULL; item = item->next) {
        BaizeKeyDef key = BAIZE_KEY_DEF_INIT;
        TRY(fields_read(item, &KEYFRAME_KEYS, &key, error));
        TRY(ARRAY_PUSH(entry->keys, key, error));
    }
    return BAIZE_OK;
}

static BaizeStatus read_turns(const Node *path, double begin, PathEntry *entry, BaizeError *error)
{
    for (const Node *item = fields_first(path, "turn"); item != NULL; item = fields_next(item)) {
        BaizeTurnDef turn = BAIZE_TURN_DEF_INIT;
        turn.begin = begin;
        TRY(fields_read(item, &TURN_KEYS, &turn, error));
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
    TRY(fields_read(node, &PATH_KEYS, &entry->def, error));
    const Node *spring = fields_find(node, "spring");
    TRY(spring != NULL ? fields_read(spring, &PATH_SPRING_KEYS, &entry->spring, error) : BAIZE_OK);
    TRY(read_segments(node, begin, entry, error));
    TRY(read_keys(node, entry, error));
    TRY(read_turns(node, begin, entry, error));
    BaizePathDef *def = &entry->def;
    def->hermite = entry->segments.items;
    def->hermite_count = (uint32_t)entry->segments.count;
    def->keys = entry->keys.items;
    def->key_count = (uint32_t)entry->keys.count;
    def->turns = entry->turns.items;
    def->turn_count = (uint32_t)entry->turns.count;
    def->spring = spring != NULL ? &entry->spring : NULL;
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
