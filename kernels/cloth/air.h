/* Aerodynamics: wind with gusts, and drag, lift and skin friction on a flat element of cloth. */
#pragma once

#include "kernels/buffers.h"

/* Approximates sin(2 pi turns) by two parabolas. */
INLINE Lane wave(Lane turns)
{
    /* Adding this constant rounds to an integer. */
    Real whole = REFERENCE ? REAL(0x1.8p52) : REAL(0x1.8p23);
    Lane phase = turns - ((turns + whole) - whole);
    return phase * vfma(vabs(phase), splat(-16), splat(8));
}

/* The air's move at a point. Gusts are plane waves that drift with the wind. Their phases are
 * wrapping integers, so they are as precise after a day as at the start. */
INLINE Vec3 wind_at(const Buffers *buffers, Work work, int scene, Vec3 p)
{
    SceneInts ints = buffers->scene_ints[scene];
    Real step = buffers->scene_reals[scene].ticks;
    unsigned now = work.frame < 0
                       ? 0
                       : (unsigned)scene_frame(buffers, work, scene) * (unsigned)ints.ticks +
                             (unsigned)(int)((Real)work.substep * step);
    Vec3 wind = splat3(buffers->scene_reals[scene].wind);
    for (int g = ints.first_gust; g < ints.first_gust + ints.gust_count; ++g) {
        GustClock clock = buffers->gust_clocks[g];
        Real turns = (Real)(int)((clock.start + clock.rate * now) >> 8) * REAL(0x1p-24);
        wind = add_scaled(wind, splat3(buffers->gusts[g].amplitude),
                          wave(dot3(splat3(buffers->gusts[g].turns_per_metre), p) + turns) * step);
    }
    return wind;
}

/* Force times h^2 per square metre. `flow` is the air's move relative to the cloth. At an angle a
 * to the normal, drag goes as cos^2 a along the flow and lift as cos a sin a across it, so equal
 * coefficients give a pure pressure. Skin friction goes as sin a, in the plane. */
INLINE Vec3 air_force(const Fabric *fabric, Vec3 flow, Vec3 normal)
{
    Lane squared = square(flow);
    Lane reciprocal = vrsqrt(squared);
    Lane facing = dot3(flow, normal);
    Lane cosine = facing * reciprocal;
    /* Stability limit: above it, one substep would remove more than the whole relative flow. */
    Lane speed = vmin(squared * reciprocal, splat(fabric->max_flow));
    Lane along = vfma(cosine * cosine, splat(fabric->drag - fabric->lift), splat(fabric->skin));
    return add_scaled(scale(flow, speed * along), normal,
                      speed * facing * (fabric->lift - fabric->skin));
}
