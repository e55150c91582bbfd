/* Growable arrays that report a failed allocation (stb_ds does not). */
#pragma once

#include "base/error.h"

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Zeroed, it is empty; free(items) releases it. */
#define ARRAY(Type)                                                                                \
    struct {                                                                                       \
        Type *items; /* NOLINT(bugprone-macro-parentheses): a type */                              \
        size_t count;                                                                              \
        size_t capacity;                                                                           \
    }

/* Appends `added` zeroed items, and evaluates to a status. */
#define ARRAY_GROW(array, added, error)                                                            \
    array_grow(&(array).items, &(array).count, &(array).capacity, added, sizeof *(array).items,    \
               error)

/* Appends one item, and evaluates to a status. */
#define ARRAY_PUSH(array, item, error)                                                             \
    (ARRAY_GROW(array, 1, error) == BAIZE_OK ? (ARRAY_LAST(array) = (item), BAIZE_OK)              \
                                             : BAIZE_OUT_OF_MEMORY)

/* Appends the items of another array of the same type, and evaluates to a status. */
#define ARRAY_APPEND(array, other, error)                                                          \
    array_append(&(array).items, &(array).count, &(array).capacity, (other).items, (other).count,  \
                 sizeof *(array).items, error)

#define ARRAY_LAST(array) ((array).items[(array).count - 1])

BaizeStatus array_grow(void *items_pointer, size_t *count, size_t *capacity, size_t added,
                       size_t item_size, BaizeError *error);

BaizeStatus array_append(void *items_pointer, size_t *count, size_t *capacity, const void *items,
                         size_t added, size_t item_size, BaizeError *error);
