#include "stage/geometry/strokes.h"

#include <stdlib.h>

void strokes_add(Strokes *strokes, Stroke stroke)
{
    if (strokes->count == strokes->room) {
        size_t room = 2 * strokes->room + 256;
        Stroke *items = realloc(strokes->items, room * sizeof *items);
        if (!items) {
            strokes->is_short = true;
            return;
        }
        strokes->items = items;
        strokes->room = room;
    }
    strokes->items[strokes->count++] = stroke;
}

void strokes_clear(Strokes *strokes)
{
    strokes->count = 0;
    strokes->is_short = false;
}

void strokes_free(Strokes *strokes)
{
    free(strokes->items);
}
