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
#include "kernels/cloth/mesh_fabric.h"
#include "kernels/math/angle.h"

/* At each edge, from rest. Positive where the cloth falls away from its normal. `shares` are what
 * the neighbours' areas leave of them. */
INLINE void find_hinge_angles(const Buffers *buffers, Triangles t, Vec3 normal, Lane *angles,
                              Lane *fades)
{
    Vec3 edges[3];
    load_edges(t, edges);
    Lane reciprocals[3];
    UNROLL
    for (int k = 0; k < 3; ++k) {
        reciprocals[k] = vrsqrt(square(edges[k]));
    }
    Lane sines[3];
    Lane cosines[3];
    UNROLL
    for (int k = 0; k < 3; ++k) {
        Record other =
            gather_records(buffers->face_records, t.links + (LINK_NEIGHBOUR + k) * MAX_LANES);
        Lane sine = dot3(cross3(normal, other.v), scale(edges[k], reciprocals[k]));
        Lane cosine = dot3(normal, other.v);
        Lane rest_sine = field(t.rest, REST_SINE + k);
        Lane rest_cosine = field(t.rest, REST_COSINE + k);
        sines[k] = flush_tiny(sine * rest_cosine - cosine * rest_sine);
        cosines[k] = flush_tiny(cosine * rest_cosine + sine * rest_sine);
        fades[k] = other.w;
        set_field(t.work, WORK_LEVER + k, other.w * reciprocals[k]);
    }
    angles_of(sines, cosines, 3, angles);
}

KERNEL(bend_triangles)
{
    Chunk chunk = buffers->chunks[work.task];
    if (is_chunk_idle(buffers, work, chunk)) {
        return;
    }
    Lane viscosity = splat(buffers->fabrics[chunk.cloth].viscosity);
    FOR_LANES (i, chunk.count) {
        Triangles t = triangles_at(buffers, chunk.first + i);
        prefetch_fields(t.rest, REST_FIELDS, REST_BEND, REST_EASE);
        prefetch_fields(t.state, STATE_FIELDS, STATE_ANGLE, STATE_FIELDS);
        prefetch_fields(t.work, WORK_FIELDS, 0, WORK_FIELDS);
        Record face = load_record_run(buffers->face_records + 4 * (chunk.first + i));
        Lane angles[3];
        Lane fades[3];
        find_hinge_angles(buffers, t, face.v, angles, fades);
        Lane bends[3];
        UNROLL
        for (int k = 0; k < 3; ++k) {
            Lane angle = angles[k] * fades[k];
            set_field(t.work, WORK_ANGLE + k, angle);
            angle = flush_tiny(angle * face.w);
            Lane change = angle - field(t.state, STATE_ANGLE + k);
            set_field(t.state, STATE_ANGLE + k, angle);
            /* It jumps by a whole turn when cloth folds through itself. */
            change = or_zero(vabs(change) < HALF_TURN, change);
            bends[k] = vfma(vfma(change, viscosity, angle), field(t.state, STATE_SHARE + k),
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
