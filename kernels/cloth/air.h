/* The force of the air on a flat piece of cloth. */
#pragma once

#include "kernels/buffers.h"

/* Close to sin(2 pi turns): two parabolas. */
INLINE Lane wave(Lane turns)
{
    /* Adding this rounds to a whole number. */
    Real whole = REFERENCE ? REAL(0x1.8p52) : REAL(0x1.8p23);
    Lane phase = turns - ((turns + whole) - whole);
    return phase * vfma(vabs(phase), splat(-16), splat(8));
}

/* The air's move at a point. Gusts are waves that drift with the wind, and their clocks are whole
 * numbers that wrap, so they are as fine after a day as at the start. */
INLINE Vec3 wind_at(const Buffers *buffers, Work work, int scene, Vec3 p)
{
    SceneInts ints = buffers->scene_ints[scene];
    Real step = buffers->scene_reals[scene].ticks;
    unsigned now = work.frame < 0 ? 0
                                  : (unsigned)work.frame * (unsigned)ints.ticks +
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

/* The force times h^2, on each square metre. `flow` is the air's move past the cloth. At an angle a
 * to the normal, drag goes as cos^2 a along the flow, and lift as cos a sin a across it; so with
 * equal coefficients they make a pressure. Skin friction goes as sin a, in the plane. */
INLINE Vec3 air_force(const Fabric *fabric, Vec3 flow, Vec3 normal)
{
    Lane squared = square(flow);
    Lane reciprocal = vrsqrt(squared);
    Lane facing = dot3(flow, normal);
    Lane cosine = facing * reciprocal;
    /* Any faster, and one substep would take away more than the whole flow. */
    Lane speed = vmin(squared * reciprocal, splat(fabric->top_flow));
    Lane along = vfma(cosine * cosine, splat(fabric->drag - fabric->lift), splat(fabric->skin));
    return add_scaled(scale(flow, speed * along), normal,
                      speed * facing * (fabric->lift - fabric->skin));
}
