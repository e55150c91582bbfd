#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/c_locale.h"

static char *format_list(const char *format, va_list arguments) PRINTF_LIKE(1, 0);

static char *format_list(const char *format, va_list arguments)
{
    char *text = NULL;
    locale_t callers = uselocale(c_locale());
    int length = vasprintf(&text, format, arguments);
    (void)uselocale(callers);
    return length < 0 ? NULL : text;
}

char *text_format(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = format_list(format, arguments);
    va_end(arguments);
    return text;
}

ByteText text_bytes(uint64_t bytes)
{
    static const char *const units[] = {"B", "kB", "MB", "GB", "TB", "PB", "EB"};
    double amount = (double)bytes;
    int unit = 0;
    for (; amount >= 999.95; ++unit) {
        amount /= 1000;
    }
    ByteText result;
    c_locale_print(result.text, sizeof result.text, "%.*f %s", unit > 0, amount, units[unit]);
    return result;
}

BaizeStatus text_list_add(TextList *list, BaizeError *error, const char *format, ...)
{
    char **items = realloc(list->items, (list->count + 1) * sizeof *items);
    if (items == NULL) {
        return FAIL_MEMORY(error);
    }
    list->items = items;
    va_list arguments;
    va_start(arguments, format);
    items[list->count] = format_list(format, arguments);
    va_end(arguments);
    if (items[list->count] == NULL) {
        return FAIL_MEMORY(error);
    }
    ++list->count;
    return BAIZE_OK;
}

const char *text_list_get(const TextList *list, uint32_t index)
{
    return index < list->count ? list->items[index] : NULL;
}

void text_list_free(TextList *list)
{
    for (uint32_t i = 0; i < list->count; ++i) {
        free(list->items[i]);
    }
    free(list->items);
    *list = (TextList){0};
}
