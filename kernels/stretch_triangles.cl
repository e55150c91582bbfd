/* Starts a substep of a mesh's triangles: their shapes, and the forces of stretch, shear, pressure
 * and air on their corners.
 *
 * The strains are the same as a grid's: how much longer the warp and the weft are, and how much
 * longer one bias is than the other. The energy is half the sum of each modulus times its strain
 * squared, so tension stays in proportion to stretch however large that is. */
#include "air.h"
#include "shell.h"

/* Pressure stops gaining on a triangle that has grown this much, so a balloon stays finite. */
#define LARGEST_AREA 9

typedef struct Fibre {
    Vec3 direction;
    Lane length;
} Fibre;

INLINE Fibre fibre_of(Vec3 v)
{
    Lane squared = square(v);
    Lane reciprocal = inverse_root(squared);
    Fibre fibre = {scale(v, reciprocal), squared * reciprocal};
    return fibre;
}

INLINE Lane damped_strain(Triangles t, const Fabric *fabric, int which, Lane strain)
{
    Lane change = strain - field(t.state, STATE_STRAIN + which);
    set_field(t.state, STATE_STRAIN + which, strain);
    return fused(change, spread(fabric->viscosity), strain);
}

INLINE void stretch_forces(Triangles t, const Fabric *fabric, const Vec3 *edges, Vec3 *forces)
{
    Vec3 u = yarn_of(t, edges[1], edges[2], 0);
    Vec3 v = yarn_of(t, edges[1], edges[2], 1);
    Fibre warp = fibre_of(u);
    Fibre weft = fibre_of(v);
    Fibre rising = fibre_of(add(u, v));
    Fibre falling = fibre_of(sub(u, v));
    Lane along = damped_strain(t, fabric, 0, warp.length - field(t.rest, REST_LENGTH));
    Lane across = damped_strain(t, fabric, 1, weft.length - field(t.rest, REST_LENGTH + 1));
    Lane skew = damped_strain(t, fabric, 2, rising.length - falling.length);

    /* The biases are sqrt(2) long, so the shear angle is skew / sqrt(2). */
    Lane shear = skew * (REAL(0.5) * fabric->shear) * field(t.rest, REST_SHEAR_WEIGHT);
    Lane weight = field(t.rest, REST_STRETCH_WEIGHT);
    Vec3 on_u = add_scaled(scale(sub(rising.direction, falling.direction), shear), warp.direction,
                           (along * fabric->stretch[0] + across * fabric->coupling) * weight);
    Vec3 on_v = add_scaled(scale(add(rising.direction, falling.direction), shear), weft.direction,
                           (across * fabric->stretch[1] + along * fabric->coupling) * weight);
    Vec3 tension_1 =
        add_scaled(scale(on_u, field(t.rest, REST_WARP)), on_v, field(t.rest, REST_WEFT));
    Vec3 tension_2 =
        add_scaled(scale(on_u, field(t.rest, REST_WARP + 1)), on_v, field(t.rest, REST_WEFT + 1));
    forces[0] = sub(tension_2, tension_1);
    forces[1] = sub(zero3(), tension_2);
    forces[2] = tension_1;
}

/* What each corner gets of the forces on the whole face. */
INLINE Vec3 face_force(const Buffers *buffers, Work work, int cloth, const Fabric *fabric,
                       Triangles t, Vec3 center, Fibre face)
{
    Lane area = field(t.rest, REST_AREA);
    Real pressure = buffers->tear_counts[cloth] == 0 ? fabric->pressure : 0;
    Vec3 force =
        scale(face.direction, least(face.length * REAL(0.5), area * LARGEST_AREA) * pressure);
    if (fabric->top_flow > 0) {
        Vec3 flow = wind_at(buffers, work, buffers->cloth_ints[cloth].scene, center);
        for (int k = 0; k < 3; ++k) {
            Vec3 move = gather3(buffers->move, work.stride, t.links + (LINK_SLOT + k) * MAX_LANES);
            flow = add_scaled(flow, move, spread(REAL(-1.0) / 3));
        }
        force = add_scaled(force, air_force(fabric, flow, face.direction), area);
    }
    return scale(force, spread(REAL(1.0) / 3));
}

KERNEL(stretch_triangles)
{
    Chunk chunk = buffers->chunks[work.task];
    if (is_chunk_idle(buffers, work, chunk)) {
        return;
    }
    const Fabric fabric = buffers->fabrics[chunk.cloth];
    FOR_LANES (i, chunk.count) {
        Triangles t = triangles_at(buffers, chunk.first + i);
        Point corner = gather_point(buffers, work, t.links + LINK_SLOT * MAX_LANES);
        Point next = gather_point(buffers, work, t.links + (LINK_SLOT + 1) * MAX_LANES);
        Point last = gather_point(buffers, work, t.links + (LINK_SLOT + 2) * MAX_LANES);
        set_field3(t.work, WORK_EDGES, offset_from(corner, last));
        set_field3(t.work, WORK_EDGES + 3, offset_from(next, corner));
        Vec3 edges[3];
        load_edges(t, edges);
        Fibre face = fibre_of(cross3(edges[1], edges[2]));
        set_field3(t.work, WORK_NORMAL, face.direction);
        Lane left = area_left(t, face.length);
        set_field(t.work, WORK_FADE, left * left * fused(left, spread(-2), spread(3)));

        Vec3 forces[3];
        stretch_forces(t, &fabric, edges, forces);
        Vec3 center = add_scaled(corner.high, sub(edges[2], edges[1]), spread(REAL(1.0) / 3));
        Vec3 shared = face_force(buffers, work, chunk.cloth, &fabric, t, center, face);
        UNROLL
        for (int k = 0; k < 3; ++k) {
            set_field3(t.work, WORK_FORCE + 3 * k, add(forces[k], shared));
        }
    }
}
