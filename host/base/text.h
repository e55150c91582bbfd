/* Owned strings, and lists of them. */
#pragma once

#include "base/error.h"

/* A new string for the caller to free; NULL when out of memory. */
char *text_format(const char *format, ...) PRINTF_LIKE(1, 2);

/* "512 B", "3.4 MB", "12.0 GB". */
typedef struct ByteText {
    char text[24];
} ByteText;
ByteText text_bytes(uint64_t bytes);

/* Zeroed, it is empty. */
typedef struct TextList {
    char **items;
    uint32_t count;
} TextList;

BaizeStatus text_list_add(TextList *list, BaizeError *error, const char *format, ...)
    PRINTF_LIKE(3, 4);
/* NULL past the last. */
const char *text_list_get(const TextList *list, uint32_t index);
void text_list_free(TextList *list);
