/* The colours of objects that are given none, in the viewer and in cameras, as 0xRRGGBB in sRGB. */
#pragma once

#include "base/array.h"

#define PALETTE_FLOOR 0xDAD6CE
#define PALETTE_COLLIDER 0xBCC2CB
#define PALETTE_TABLE 0x1F8A66

/* The first colour is the green of a pool table, so it is skipped in scenes with one. */
static inline uint32_t palette_cloth_hex(uint32_t index, bool has_table)
{
    static const uint32_t colors[] = {0x14805A, 0xB5372F, 0x2F62A8, 0xD39A26, 0x7A4A9C, 0x1E8C9C};
    uint32_t first = has_table ? 1 : 0;
    return colors[first + index % (COUNT_OF(colors) - first)];
}

/* In the order of pool balls: by its number, or else by its place in the scene. On a table, a first
 * ball with no number is the cue ball. */
static inline uint32_t palette_ball_hex(uint32_t index, uint32_t number, bool has_table)
{
    static const uint32_t colors[] = {0xF0B81C, 0x1F4FB8, 0xD62B24, 0x5B2E91,
                                      0xEE7A1E, 0x147A45, 0x80222A, 0x1C1C20};
    number = number ? number : has_table ? index : index + 1;
    return number ? colors[(number - 1) % COUNT_OF(colors)] : 0xF6F3E8;
}
