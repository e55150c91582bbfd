#include "backend/buffers.h"

enum {
    WORDS,
    REALS
};

#define SIZE(per_, count_, when_) .per = (per_), .count = (count_), .when = (when_)
#define FIXED .life = LIFE_FIXED
#define SCRATCH .life = LIFE_SCRATCH
#define SIZED_SCRATCH(per, count, when) SCRATCH, SIZE(per, (size_t)(count), when)
#define COMPARED_SCRATCH(per, count, when) SIZED_SCRATCH(per, count, when), .flags = COMPARED
#define STATE(per, count, when, section_, flags_)                                                  \
    .life = LIFE_STATE, SIZE(per, count, when), .section = (section_), .flags = (flags_)

#define DESCRIBE(name_, Record, kind, life)                                                        \
    {.name = #name_, .record_bytes = sizeof(Record), .holds_reals = (kind) == REALS, life},
const BufferInfo BUFFER_INFO[BUFFER_COUNT] = {BUFFERS(DESCRIBE)};

/* OpenCL C fixes these sizes, and a record of one kind of number has no padding. */
_Static_assert(sizeof(int) == 4 && sizeof(short) == 2 && sizeof(float) == 4, "scalar sizes");
_Static_assert(TILE_PARTICLES % MAX_LANES == 0,
               "a tile's last lanes stay clear of its spare record");
_Static_assert(3 * sizeof(float) * TILE_PLANE <= 32768, "a tile fits every GPU's local memory");
