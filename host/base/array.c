#include "base/array.h"

#include <stdlib.h>
#include <string.h>

BaizeStatus array_grow(void *items_pointer, size_t *count, size_t *capacity, size_t added,
                       size_t item_size, BaizeError *error)
{
    if (added == 0) {
        return BAIZE_OK;
    }
    if (added > SIZE_MAX / 2 / item_size - *count) {
        return FAIL_MEMORY(error);
    }
    char *items = NULL;
    memcpy(&items, items_pointer, sizeof items);
    size_t needed = *count + added;
    if (needed > *capacity) {
        size_t larger = needed > *capacity * 2 ? needed : *capacity * 2;
        items = realloc(items, larger * item_size);
        if (items == NULL) {
            return FAIL_MEMORY(error);
        }
        memcpy(items_pointer, &items, sizeof items);
        *capacity = larger;
    }
    memset(items + *count * item_size, 0, added * item_size);
    *count = needed;
    return BAIZE_OK;
}

BaizeStatus array_append(void *items_pointer, size_t *count, size_t *capacity, const void *items,
                         size_t added, size_t item_size, BaizeError *error)
{
    TRY(array_grow(items_pointer, count, capacity, added, item_size, error));
    char *own = NULL;
    memcpy(&own, items_pointer, sizeof own);
    if (added > 0) {
        memcpy(own + (*count - added) * item_size, items, added * item_size);
    }
    return BAIZE_OK;
}
