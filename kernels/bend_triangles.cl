/* Bends a mesh's triangles, as Morley's plate element does.
 *
 * A triangle's curvature is the sum over its edges of  a |e| n n^T / area,  where n is the edge's
 * normal in the plane, and a is the angle from the triangle's normal to the cloth's at the middle
 * of the edge. That is a share of the angle between two triangles, plus a tilt which one gains and
 * the other loses. With plain hinges, or with no tilt, stiffness depends on the mesh and on the
 * direction by 30% and more, however fine the mesh. With it, it depends on neither.
 *
 * A tilt has no mass: each substep eases it towards where the moments on its two sides agree.
 *
 * A squashed triangle turns faster for the same move of a corner, which would outrun the step. So
 * with a share s of its area left, the angles at its edges fade by s^2 (3 - 2 s). The forces are
 * the whole gradient of that energy: fading the moments alone would feed the cloth's motion. */
#include "angle.h"
#include "shell.h"

INLINE Vec3 direction_of(Vec3 v)
{
    return scale(v, inverse_root(square(v)));
}

/* At edge k, from rest. Positive where the cloth falls away from its normal. */
INLINE Lane hinge_angle(const Buffers *buffers, Triangles t, int k, Vec3 normal, Vec3 edge)
{
    Vec3 other = gather3(buffers->triangle_work + WORK_NORMAL * MAX_LANES, MAX_LANES,
                         t.links + (LINK_NEIGHBOUR + k) * MAX_LANES);
    Lane sine = dot3(cross3(normal, other), direction_of(edge));
    Lane cosine = dot3(normal, other);
    Lane rest_sine = field(t.rest, REST_SINE + k);
    Lane rest_cosine = field(t.rest, REST_COSINE + k);
    return angle_of(settle(sine * rest_cosine - cosine * rest_sine),
                    settle(cosine * rest_cosine + sine * rest_sine));
}

INLINE Lane neighbours_fade(const Buffers *buffers, Triangles t, int k)
{
    return gather(buffers->triangle_work + WORK_FADE * MAX_LANES,
                  t.links + (LINK_NEIGHBOUR + k) * MAX_LANES);
}

KERNEL(bend_triangles)
{
    Chunk chunk = buffers->chunks[work.task];
    if (is_chunk_idle(buffers, work, chunk)) {
        return;
    }
    Lane viscosity = spread(buffers->fabrics[chunk.cloth].viscosity);
    FOR_LANES (i, chunk.count) {
        Triangles t = triangles_at(buffers, chunk.first + i);
        Vec3 edges[3];
        load_edges(t, edges);
        Vec3 normal = field3(t.work, WORK_NORMAL);
        Lane bends[3];
        UNROLL
        for (int k = 0; k < 3; ++k) {
            Lane angle =
                hinge_angle(buffers, t, k, normal, edges[k]) * neighbours_fade(buffers, t, k);
            set_field(t.work, WORK_ANGLE + k, angle);
            angle = settle(angle * field(t.work, WORK_FADE));
            Lane change = angle - field(t.state, STATE_ANGLE + k);
            set_field(t.state, STATE_ANGLE + k, angle);
            /* It jumps by a whole turn when cloth folds through itself. */
            change = or_zero(magnitude(change) < HALF_TURN, change);
            bends[k] = fused(fused(change, viscosity, angle), field(t.state, STATE_SHARE + k),
                             field(t.state, STATE_TILT + k));
        }
        UNROLL
        for (int k = 0; k < 3; ++k) {
            int next = (k + 1) % 3;
            int last = (k + 2) % 3;
            set_field(t.work, WORK_MOMENT + k,
                      bends[k] * field(t.rest, REST_BEND + k) +
                          bends[next] * field(t.rest, REST_CROSS_BEND + last) +
                          bends[last] * field(t.rest, REST_CROSS_BEND + next));
        }
    }
}

/* Returns the moment about edge k, which both its triangles agree on, and eases its tilt. */
INLINE Lane hinge_moment(const Buffers *buffers, Triangles t, int k)
{
    Lane own = field(t.work, WORK_MOMENT + k);
    Lane other = gather(buffers->triangle_work, t.links + (LINK_MOMENT + k) * MAX_LANES);
    set_field(t.state, STATE_TILT + k,
              fused(other - own, field(t.rest, REST_EASE + k), field(t.state, STATE_TILT + k)));
    return fused(own - other, field(t.state, STATE_SHARE + k), other);
}

/* Adds the forces that turn each triangle by the moments on its edges. */
KERNEL(turn_hinges)
{
    Chunk chunk = buffers->chunks[work.task];
    if (is_chunk_idle(buffers, work, chunk)) {
        return;
    }
    FOR_LANES (i, chunk.count) {
        Triangles t = triangles_at(buffers, chunk.first + i);
        Vec3 edges[3];
        load_edges(t, edges);
        Vec3 torque = zero3();
        Lane energy_per_fade = spread(0);
        UNROLL
        for (int k = 0; k < 3; ++k) {
            Lane moment = hinge_moment(buffers, t, k);
            torque =
                add_scaled(torque, direction_of(edges[k]), moment * neighbours_fade(buffers, t, k));
            energy_per_fade = fused(moment, field(t.work, WORK_ANGLE + k), energy_per_fade);
        }
        Lane squared = square(cross3(edges[1], edges[2]));
        Lane reciprocal = inverse_root(squared);
        Lane left = area_left(t, squared * reciprocal);
        Lane squeeze =
            settle(energy_per_fade) * (6 * left * (1 - left)) * field(t.rest, REST_INVERSE_AREA);
        torque = scale(settle3(torque), reciprocal * field(t.work, WORK_FADE));
        Vec3 normal = field3(t.work, WORK_NORMAL);
        UNROLL
        for (int k = 0; k < 3; ++k) {
            Vec3 force =
                add_scaled(field3(t.work, WORK_FORCE + 3 * k), normal, dot3(edges[k], torque));
            set_field3(t.work, WORK_FORCE + 3 * k,
                       add_scaled(force, cross3(edges[k], normal), squeeze));
        }
    }
}
