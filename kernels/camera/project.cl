/* Takes each scene into its camera's space, and bounds its parts in the image. Offsets from the
 * camera are found in double-floats, so a picture is as precise far from the origin as at it. */
#include "kernels/balls/ball.h"
#include "kernels/camera/pixel_box.h"
#include "kernels/camera/rays.h"
#include "kernels/display/lod_vertex.h"

/* Divides the indices below `count` among the tasks and their work-items. */
// NOLINTBEGIN(bugprone-macro-parentheses): declares the index
#define FOR_SHARE(index, count, work)                                                              \
    for (int index = (work).task * CAMERA_ITEMS + ITEM;                                            \
         index < ((work).task + 1) * CAMERA_ITEMS && index < (count); index += ITEMS)
// NOLINTEND(bugprone-macro-parentheses)

INLINE Vec3 from_camera(GLOBAL const Pinhole *pinhole, Point p)
{
    return flush_tiny3(offset_from(p, point(splat3(pinhole->position), splat3(pinhole->low))));
}

INLINE Point vertex_point(const Buffers *buffers, Work work, GLOBAL const RenderVertex *vertex)
{
    if (vertex->source == FROM_POINT) {
        return point(splat3(buffers->render_reals + vertex->first_real), zero3());
    }
    int slot = vertex->slots[0];
    Point p = load_point(buffers, work,
                         vertex->source == FROM_LINK ? buffers->triangle_links[slot] : slot);
    if (vertex->source != FROM_DETAIL) {
        return p;
    }
    GLOBAL const Real *reals = buffers->render_reals + vertex->first_real;
    DetailReals detail = {{reals[0], reals[1]}, reals[2]};
    return advance(p, detail_position(detail, zero3(),
                                      offset_from(load_point(buffers, work, vertex->slots[1]), p),
                                      offset_from(load_point(buffers, work, vertex->slots[2]), p)));
}

KERNEL(project_vertices)
{
    RenderJob job = *buffers->render_job;
    FOR_SHARE (v, job.vertex_count, work) {
        GLOBAL const RenderVertex *vertex = buffers->render_vertices + v;
        GLOBAL const Pinhole *pinhole = buffers->pinholes + vertex->scene;
        Vec3 p =
            onto_axes(pinhole->axes, from_camera(pinhole, vertex_point(buffers, work, vertex)));
        store3(buffers->view_vertices[v].position, 1, p);
        buffers->vertex_boxes[v] = point_box(job, pinhole, p);
    }
}

KERNEL(bound_clusters)
{
    FOR_SHARE (cluster, buffers->render_job->cluster_count, work) {
        PixelBox whole = no_pixels();
        for (int t = cluster * CLUSTER_TRIANGLES; t < (cluster + 1) * CLUSTER_TRIANGLES; ++t) {
            GLOBAL const RenderTriangle *triangle = buffers->render_triangles + t;
            PixelBox box = box_union(box_union(buffers->vertex_boxes[triangle->vertices[0]],
                                               buffers->vertex_boxes[triangle->vertices[1]]),
                                     buffers->vertex_boxes[triangle->vertices[2]]);
            box = triangle->object >= 0 && has_pixels(box) ? box : no_pixels();
            buffers->triangle_boxes[t] = box;
            whole = box_union(whole, box);
        }
        buffers->cluster_boxes[cluster] = whole;
    }
}

/* Area-weighted. Each face is turned to agree with those before it, since a mesh may be miswound,
 * and shading takes either sign. */
KERNEL(smooth_normals)
{
    FOR_SHARE (v, buffers->render_job->vertex_count, work) {
        GLOBAL const RenderVertex *vertex = buffers->render_vertices + v;
        Vec3 own = splat3(buffers->view_vertices[v].position);
        Vec3 sum = zero3();
        for (int i = vertex->first_corner; i < vertex->corner_end; ++i) {
            int corner = buffers->render_fans[i];
            Facet facet = facet_at(buffers, corner / 3);
            Vec3 hub = corner % 3 == 0 ? facet.a : corner % 3 == 1 ? facet.b : facet.c;
            Vec3 area = facet_area(facet);
            Real sign = dot3(area, sum) < 0 ? -1 : 1;
            /* A corner that has been torn off is somewhere else. */
            sum = add_scaled(sum, area, length_bound(sub(hub, own)) == 0 ? sign : 0);
        }
        store3(buffers->view_vertices[v].normal, 1, normalize3(sum));
    }
}

/* Fills in all but its eye, and returns its centre. */
INLINE Point place_shape(const Buffers *buffers, RenderObject object, GLOBAL ViewShape *view)
{
    GLOBAL const Pinhole *pinhole = buffers->pinholes + object.scene;
    if (object.kind == RENDER_COLLIDER) {
        GLOBAL const Collider *collider = buffers->colliders + object.index;
        view->shape = collider->shape;
        view->radius = collider->radius;
        store3(view->half_size, 1, splat3(collider->half_size));
        for (int k = 0; k < 3; ++k) {
            store3(view->axes[k], 1, onto_axes(pinhole->axes, splat3(collider->axes[k])));
        }
        return collider_center(collider);
    }
    for (int k = 0; k < 3; ++k) {
        store3(view->axes[k], 1, splat3_planes(&pinhole->axes[0][0] + k, 3));
    }
    if (object.kind == RENDER_BALL) {
        view->shape = SHAPE_CAPSULE;
        view->radius = buffers->ball_bodies[object.index].radius;
        store3(view->half_size, 1, zero3());
        return ball_point(buffers->balls + object.index);
    }
    Vec3 half_size = splat3(buffers->render_reals + object.index);
    view->shape = SHAPE_TABLE;
    view->radius = 0;
    store3(view->half_size, 1, half_size);
    return point(vec3(0, -half_size.y, 0), zero3());
}

/* From the corners of its bounding box. */
INLINE PixelBox shape_box(RenderJob job, GLOBAL const Pinhole *pinhole,
                          GLOBAL const ViewShape *view, Vec3 center)
{
    PixelBox box = no_pixels();
    for (int corner = 0; corner < 8; ++corner) {
        Vec3 p = center;
        for (int k = 0; k < 3; ++k) {
            Real extent = view->half_size[k] + view->radius;
            p = add_scaled(p, splat3(view->axes[k]), (corner >> k & 1) != 0 ? extent : -extent);
        }
        box = box_union(box, point_box(job, pinhole, p));
    }
    return box;
}

/* Cloths and mesh colliders have no shape, only triangles. */
KERNEL(project_shapes)
{
    RenderJob job = *buffers->render_job;
    FOR_SHARE (o, job.object_count, work) {
        RenderObject object = buffers->render_objects[o];
        PixelBox box = no_pixels();
        if (object.kind != RENDER_CLOTH) {
            GLOBAL const Pinhole *pinhole = buffers->pinholes + object.scene;
            GLOBAL ViewShape *view = buffers->view_shapes + o;
            Vec3 offset = from_camera(pinhole, place_shape(buffers, object, view));
            Vec3 center = onto_axes(pinhole->axes, offset);
            store3(view->eye, 1,
                   scale(object.kind == RENDER_COLLIDER
                             ? to_local(buffers->colliders + object.index, offset)
                             : offset,
                         -1));
            if (view->shape == SHAPE_PLANE) {
                box = all_pixels(job, 0);
            } else if (view->shape != SHAPE_MESH) {
                box = shape_box(job, pinhole, view, center);
            }
        }
        buffers->shape_boxes[o] = box;
    }
}
