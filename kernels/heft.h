/* Contact can be no stiffer than a particle's mass over h^2, so a great load would crush it. A
 * particle that stays squeezed is therefore given more inertia, but no more weight, until it bears
 * the load. Its heft is that factor. Every force on it is divided alike, so what is at rest is
 * unchanged by it. */
#ifndef BAIZE_KERNELS_HEFT_H
#define BAIZE_KERNELS_HEFT_H

#include "buffers.h"

/* A couple squeezes its particles by its depth beyond this share of its thickness. */
#define SQUEEZE_DEPTH REAL(0.05)
#define SQUEEZE_SCALE REAL(0x1p10)
/* Heft falls with no squeeze, and grows with more than this. Between them it stays as it is, or it
 * would keep a heap shaking. */
#define BEARABLE_SQUEEZE REAL(0.2)
#define HEFT_GROWTH REAL(0.3)
#define HEFT_KEPT REAL(0.99)
/* It counts only from 1, so that an impact is mostly over before it does. */
#define FIRST_HEFT REAL(0.125)
#define MOST_HEFT REAL(256.0)

INLINE Lane heft_at(const Buffers *buffers, Work work, int scene, int slot)
{
    return has_quilt(buffers, scene)
               ? most(load(buffers->crowding + CROWDING_HEFT * work.stride + slot), spread(1))
               : spread(1);
}

INLINE Lane next_heft(Lane heft, Lane squeeze)
{
    Lane excess = least(most(squeeze - BEARABLE_SQUEEZE, spread(0)), spread(1));
    Lane factor =
        choose(squeeze > 0, fused(excess, spread(HEFT_GROWTH), spread(1)), spread(HEFT_KEPT));
    return least(most(heft, spread(FIRST_HEFT)) * factor, spread(MOST_HEFT));
}

#endif
