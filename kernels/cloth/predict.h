/* Prediction by position Verlet in displacement form:  next = move + g h^2 - drag * move. A move
 * stays small, so float keeps g h^2 where position + g h^2 would round it away. A pin's next move
 * has been set by its path, or stays zero. */
#pragma once

#include "kernels/buffers.h"

typedef struct Prediction {
    Vec3 gravity;
    Lane drag;
    int keeps_move; /* Projection will overwrite `move`, and contact needs it. */
} Prediction;

INLINE Prediction prediction_of(const Buffers *buffers, Work work, int cloth)
{
    int scene = buffers->cloth_ints[cloth].scene;
    Real age = cloth_age(buffers, work, scene);
    /* Initial moves are those of half a tick ago. A first substep of another length corrects for
     * that in its gravity. */
    Real ticks = buffers->scene_reals[scene].ticks;
    Lane factor = age == 0 && ticks != 1 ? (inverse(splat(ticks)) + 1) * REAL(0.5) : splat(1);
    Prediction prediction = {age >= buffers->cloth_reals[cloth].gravity_from
                                 ? scale(splat3(buffers->scene_reals[scene].gravity), factor)
                                 : zero3(),
                             splat(buffers->scene_reals[scene].drag),
                             overwrites_move(buffers->cloth_ints[cloth]) &&
                                 has_bvh(buffers, scene)};
    return prediction;
}

INLINE Vec3 predicted(const Buffers *buffers, Work work, const Prediction *prediction, int slot,
                      Vec3 move, Lane inverse_mass)
{
    Vec3 next =
        vselect3(inverse_mass > 0,
                 add(move, add_scaled(prediction->gravity, move, -prediction->drag)), zero3());
    return any_lane(inverse_mass == 0)
               ? vselect3(inverse_mass == 0, load3(buffers->next + slot, work.stride), next)
               : next;
}

INLINE void keep_move(const Buffers *buffers, Work work, const Prediction *prediction, int slot,
                      Vec3 move, int count)
{
    if (prediction->keeps_move != 0) {
        store3_first(buffers->before + BEFORE_MOVE * work.stride + slot, work.stride, move, count);
    }
}

/* Returns the last move. */
INLINE Vec3 predict_slot(const Buffers *buffers, Work work, const Prediction *prediction, int slot)
{
    Vec3 move = load3(buffers->move + slot, work.stride);
    store3(buffers->next + slot, work.stride,
           predicted(buffers, work, prediction, slot, move, load(buffers->inverse_mass + slot)));
    keep_move(buffers, work, prediction, slot, move, LANES);
    return move;
}
