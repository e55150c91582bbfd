/* Fills a viewer's vertex buffer, and changes no state. */
#include "kernels/balls/ball.h"
#include "kernels/colliders/shapes.h"
#include "kernels/display/lod_vertex.h"

/* A point this many cloth radii from a surface, plus a little, is shown as touching it. */
#define NEAR_RADII REAL(1.25)
#define NEAR_EXTRA REAL(1e-4)

INLINE Real contact_at(const Buffers *buffers, int cloth, Point p)
{
    SceneInts scene = buffers->scene_ints[buffers->cloth_ints[cloth].scene];
    Real within = buffers->cloth_reals[cloth].radius * NEAR_RADII + NEAR_EXTRA;
    for (int b = scene.first_ball; b < scene.first_ball + scene.ball_count; ++b) {
        Real distance = vsqrt(square(offset_from(p, ball_point(buffers->balls + b))));
        if (distance < buffers->ball_bodies[b].radius + within) {
            return 2;
        }
    }
    for (int c = 0; c < scene.collider_count + scene.table_part_count; ++c) {
        GLOBAL const Collider *collider = buffers->colliders + cloth_collider(scene, c);
        if (collider_surface(collider, offset_from(p, collider_center(collider))).gap < within) {
            return 1;
        }
    }
    return 0;
}

INLINE Real worse_strain(Real strain, Vec3 edge, Real inverse_rest)
{
    Real other = inverse_rest > 0 ? vsqrt(square(edge)) * inverse_rest - 1 : 0;
    return vabs(other) > vabs(strain) ? other : strain;
}

/* What is drawn of a particle. */
typedef struct Appearance {
    Point point;
    Vec3 normal;
    Vec3 move;
    Real strain;
} Appearance;

MAY_INLINE Appearance appearance_of(const Buffers *buffers, Work work, int slot)
{
    Point p = load_point(buffers, work, slot);
    Vec3 normal = zero3();
    Real strain = 0;
    FOR_CORNERS (k, buffers, slot) {
        Vec3 to_b = offset_from(load_point(buffers, work, buffers->corners[k].slots[0]), p);
        Vec3 to_c = offset_from(load_point(buffers, work, buffers->corners[k].slots[1]), p);
        normal = add(normal, cross3(to_b, to_c));
        strain = worse_strain(strain, to_b, buffers->corner_edges[k].inverse_rest[0]);
        strain = worse_strain(strain, to_c, buffers->corner_edges[k].inverse_rest[1]);
    }
    Appearance result = {p, normalize3(normal), load3(buffers->move + slot, work.stride), strain};
    return result;
}

INLINE Appearance detail_appearance(DetailReals detail, Appearance a, Appearance b, Appearance c)
{
    Vec3 normal = flush_tiny3(detail_blend(detail, a.normal, b.normal, c.normal));
    Vec3 offset = detail_position(detail, zero3(), offset_from(b.point, a.point),
                                  offset_from(c.point, a.point));
    Appearance result = {advance(a.point, offset), normalize3(normal),
                         detail_blend(detail, a.move, b.move, c.move),
                         flush_tiny(a.strain + (b.strain - a.strain) * detail.along[0] +
                                    (c.strain - a.strain) * detail.along[1])};
    return result;
}

INLINE void fill_vertex(const Buffers *buffers, Work work, int index)
{
    Shown shown = buffers->shown[index];
    Appearance result = appearance_of(
        buffers, work, shown.source >= 0 ? shown.source : buffers->triangle_links[~shown.source]);
    if (shown.others[0] >= 0) {
        result = detail_appearance(buffers->shown_details[index], result,
                                   appearance_of(buffers, work, shown.others[0]),
                                   appearance_of(buffers, work, shown.others[1]));
    }
    Vec3 p = result.point.high;
    Real rate = buffers->scene_reals[buffers->cloth_ints[shown.cloth].scene].rate;
    DisplayVertex vertex = {
        {(float)p.x, (float)p.y, (float)p.z},
        {(float)result.normal.x, (float)result.normal.y, (float)result.normal.z},
        (float)result.strain,
        (float)(vsqrt(square(result.move)) * rate),
        (float)contact_at(buffers, shown.cloth, result.point),
        (float)shown.tile};
    buffers->drawn[index] = vertex;
}

KERNEL(fill_display)
{
    Chunk chunk = buffers->chunks[work.task];
    FOR_LANES (i, chunk.count) {
        fill_vertex(buffers, work, chunk.first + i);
    }
}
