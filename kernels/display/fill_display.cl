/* Writes what a viewer draws. It changes no state. */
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

/* How a particle looks. */
typedef struct Look {
    Point point;
    Vec3 normal;
    Vec3 move;
    Real strain;
} Look;

SHARED Look look_of(const Buffers *buffers, Work work, int slot)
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
    Look look = {p, flush_tiny3(scale(normal, vrsqrt(square(normal)))),
                 load3(buffers->move + slot, work.stride), strain};
    return look;
}

INLINE Look detail_look(DetailReals detail, Look a, Look b, Look c)
{
    Vec3 normal = flush_tiny3(detail_blend(detail, a.normal, b.normal, c.normal));
    Vec3 way = detail_position(detail, zero3(), offset_from(b.point, a.point),
                               offset_from(c.point, a.point));
    Look look = {advance(a.point, way), flush_tiny3(scale(normal, vrsqrt(square(normal)))),
                 detail_blend(detail, a.move, b.move, c.move),
                 flush_tiny(a.strain + (b.strain - a.strain) * detail.along[0] +
                            (c.strain - a.strain) * detail.along[1])};
    return look;
}

INLINE void fill_vertex(const Buffers *buffers, Work work, int index)
{
    Shown shown = buffers->shown[index];
    Look look = look_of(buffers, work,
                        shown.source >= 0 ? shown.source : buffers->triangle_links[~shown.source]);
    if (shown.others[0] >= 0) {
        look = detail_look(buffers->shown_details[index], look,
                           look_of(buffers, work, shown.others[0]),
                           look_of(buffers, work, shown.others[1]));
    }
    Vec3 p = look.point.high;
    Real rate = buffers->scene_reals[buffers->cloth_ints[shown.cloth].scene].rate;
    DisplayVertex vertex = {{(float)p.x, (float)p.y, (float)p.z},
                            {(float)look.normal.x, (float)look.normal.y, (float)look.normal.z},
                            (float)look.strain,
                            (float)(vsqrt(square(look.move)) * rate),
                            (float)contact_at(buffers, shown.cloth, look.point),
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
