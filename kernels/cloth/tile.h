/* Loads and stores of a mesh tile's particles, between the buffers and local memory. */
#pragma once

#include "kernels/buffers.h"
#include "kernels/math/records.h"

/* Loads a value for each of the tile's particles from i on. */
INLINE Lane tile_load(const Buffers *buffers, Tile tile, GLOBAL const Real *plane, int i)
{
    if (tile.in_order) {
        return load(plane + tile.first + i);
    }
    return gather(plane, buffers->tile_slots + tile.first + i);
}

INLINE Vec3 tile_load3(const Buffers *buffers, Work work, Tile tile, GLOBAL const Real *from, int i)
{
    return vec3(tile_load(buffers, tile, from, i), tile_load(buffers, tile, from + work.stride, i),
                tile_load(buffers, tile, from + 2 * work.stride, i));
}

INLINE void tile_store3(const Buffers *buffers, Work work, Tile tile, GLOBAL Real *to, int i,
                        Vec3 v)
{
    if (tile.in_order) {
        store3_first(to + tile.first + i, work.stride, v, tile.count - i);
        return;
    }
    GLOBAL const int *slots = buffers->tile_slots + tile.first + i;
    scatter(to, slots, flush_tiny(v.x), tile.count - i);
    scatter(to + work.stride, slots, flush_tiny(v.y), tile.count - i);
    scatter(to + 2 * work.stride, slots, flush_tiny(v.z), tile.count - i);
}

/* Positions are relative to the tile's first particle, which keeps them small and so precise. */
INLINE Vec3 tile_origin(const Buffers *buffers, Work work, Tile tile)
{
    GLOBAL const Real *x =
        buffers->position + (tile.in_order ? tile.first : buffers->tile_slots[tile.first]);
    return vec3(splat(x[0]), splat(x[work.stride]), splat(x[2 * work.stride]));
}

INLINE Vec3 tile_offset(const Buffers *buffers, Work work, Tile tile, Vec3 origin, int i)
{
    return add(sub(tile_load3(buffers, work, tile, buffers->position, i), origin),
               tile_load3(buffers, work, tile, buffers->low, i));
}

INLINE Indices tile_slots_from(const Buffers *buffers, Tile tile, int i)
{
    return tile.in_order ? counting_from(tile.first + i)
                         : indices_at(buffers->tile_slots + tile.first + i);
}

INLINE Indices spring_ends(GLOBAL const unsigned short *ends)
{
    Indices indices;
    UNROLL
    for (int i = 0; i < LANES; ++i) {
        indices.at[i] = ends[i];
    }
    return indices;
}
