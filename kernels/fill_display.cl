/* Writes what a viewer draws. It changes no state. */
#include "ball.h"
#include "shapes.h"

/* A point this many cloth radii from a surface, plus a little, is shown as touching it. */
#define NEAR_RADII REAL(1.25)
#define NEAR_EXTRA REAL(1e-4)

INLINE Real contact_at(const Buffers *buffers, int cloth, Point p)
{
    SceneInts scene = buffers->scene_ints[buffers->cloth_ints[cloth].scene];
    Real within = buffers->cloth_reals[cloth].radius * NEAR_RADII + NEAR_EXTRA;
    for (int b = scene.first_ball; b < scene.first_ball + scene.ball_count; ++b) {
        Real distance = root(square(offset_from(p, ball_point(buffers->balls + b))));
        if (distance < buffers->ball_bodies[b].radius + within) {
            return 2;
        }
    }
    for (int c = 0; c < scene.collider_count + scene.table_part_count; ++c) {
        GLOBAL const Collider *collider =
            buffers->colliders +
            cloth_collider(buffers->scene_ints + buffers->cloth_ints[cloth].scene, c);
        if (collider_surface(collider, offset_from(p, collider_center(collider))).gap < within) {
            return 1;
        }
    }
    return 0;
}

INLINE Real worse_strain(Real strain, Vec3 edge, Real inverse_rest)
{
    Real other = inverse_rest > 0 ? root(square(edge)) * inverse_rest - 1 : 0;
    return magnitude(other) > magnitude(strain) ? other : strain;
}

INLINE void fill_vertex(const Buffers *buffers, Work work, int index)
{
    Shown shown = buffers->shown[index];
    int cloth = shown.cloth;
    int slot = shown.source >= 0 ? shown.source : buffers->triangle_links[~shown.source];
    Point p = load_point(buffers, work, slot);
    Vec3 normal = zero3();
    Real strain = 0;
    FOR_WEDGES (k, buffers, slot) {
        Vec3 to_b = offset_from(load_point(buffers, work, buffers->wedges[k].slots[0]), p);
        Vec3 to_c = offset_from(load_point(buffers, work, buffers->wedges[k].slots[1]), p);
        normal = add(normal, cross3(to_b, to_c));
        strain = worse_strain(strain, to_b, buffers->wedge_edges[k].inverse_rest[0]);
        strain = worse_strain(strain, to_c, buffers->wedge_edges[k].inverse_rest[1]);
    }
    normal = settle3(scale(normal, inverse_root(square(normal))));
    Real rate = buffers->scene_reals[buffers->cloth_ints[cloth].scene].rate;
    Real speed = root(square(load3(buffers->move + slot, work.stride))) * rate;
    DisplayVertex vertex = {{(float)p.high.x, (float)p.high.y, (float)p.high.z},
                            {(float)normal.x, (float)normal.y, (float)normal.z},
                            (float)strain,
                            (float)speed,
                            (float)contact_at(buffers, cloth, p),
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
