#include "stage/geometry/strokes.h"

#include <stdlib.h>

#include "base/array.h"

void strokes_add(Strokes *strokes, Stroke stroke)
{
    strokes->is_out_of_memory |= ARRAY_PUSH(*strokes, stroke, NULL) != BAIZE_OK;
}

void strokes_clear(Strokes *strokes)
{
    strokes->count = 0;
    strokes->is_out_of_memory = false;
}

void strokes_free(Strokes *strokes)
{
    free(strokes->items);
}
