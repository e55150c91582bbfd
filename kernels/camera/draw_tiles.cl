/* Draws the images. A task keeps the z-buffer of one tile in local memory. It rasterises the
 * triangles whose boxes overlap the tile, casts rays at the analytic shapes, and shades each pixel
 * once. So no triangle costs a work-item more than a tile's pixels, however large it is.
 *
 * Of triangles at the same depth, the first wins. */
#include "kernels/camera/pixel_box.h"
#include "kernels/camera/shade.h"

#define NO_HIT 0x7FFFFFFF

/* A shape hides an earlier surface only if it is nearer by more than rounding. Otherwise cloth that
 * starts in a floor's plane would be speckled. */
#define SHAPE_BIAS REAL(1.000002)

typedef struct ImageTile {
    int scene;
    PixelBox box;
    LOCAL Real *depths;
    LOCAL int *hits; /* a triangle, ~object for a shape, or NO_HIT */
} ImageTile;

/* The work-items of a GPU race for a pixel, and have only 32-bit atomics. So they go over the
 * triangles twice: to find the least depth, and then the first triangle with it. Positive floats
 * are ordered as their bits are. */
INLINE void keep_nearest(ImageTile tile, int pixel, Real depth, int triangle, int sweep)
{
#if GPU_SHAPE
    if (sweep == 0) {
        ATOMIC_MIN((LOCAL int *)tile.depths + pixel, (int)to_bits(depth));
    } else if (depth == tile.depths[pixel]) {
        ATOMIC_MIN(tile.hits + pixel, triangle);
    }
#else
    (void)sweep;
    if (depth < tile.depths[pixel]) {
        tile.depths[pixel] = depth;
        tile.hits[pixel] = triangle;
    }
#endif
}

INLINE void draw_triangle(const Buffers *buffers, ImageTile tile, int triangle, int sweep)
{
    PixelBox box = box_overlap(buffers->triangle_boxes[triangle], tile.box);
    if (!has_pixels(box)) {
        return;
    }
    GLOBAL const Pinhole *pinhole = buffers->pinholes + tile.scene;
    Facet facet = facet_at(buffers, triangle);
    for (int y = box.top; y <= box.bottom; ++y) {
        for (int x = box.left; x <= box.right; ++x) {
            Real depth = facet_depth(facet, pixel_ray(pinhole, x, y));
            if (depth >= pinhole->near_plane && depth < pinhole->far_plane) {
                keep_nearest(tile, (y - tile.box.top) * IMAGE_TILE_SIDE + (x - tile.box.left),
                             depth, triangle, sweep);
            }
        }
    }
}

INLINE void draw_triangles(const Buffers *buffers, ImageTile tile, int sweep)
{
    RenderScene scene = buffers->render_scenes[tile.scene];
    for (int cluster = scene.first_cluster; cluster < scene.cluster_end; ++cluster) {
        if (has_pixels(box_overlap(buffers->cluster_boxes[cluster], tile.box))) {
            FOR_ITEMS (i, CLUSTER_TRIANGLES) {
                draw_triangle(buffers, tile, cluster * CLUSTER_TRIANGLES + i, sweep);
            }
        }
    }
}

/* A pixel belongs to the same work-item here as in write_pixel, so neither needs a barrier. */
INLINE void draw_shape(const Buffers *buffers, ImageTile tile, int object)
{
    PixelBox box = box_overlap(buffers->shape_boxes[object], tile.box);
    if (!has_pixels(box)) {
        return;
    }
    int first = (box.top - tile.box.top) * IMAGE_TILE_SIDE;
    int end = (box.bottom + 1 - tile.box.top) * IMAGE_TILE_SIDE;
    for (int pixel = first - first % ITEMS + ITEM; pixel < end; pixel += ITEMS) {
        int x = tile.box.left + pixel % IMAGE_TILE_SIDE;
        int y = tile.box.top + pixel / IMAGE_TILE_SIDE;
        if (pixel >= first && x >= box.left && x <= box.right) {
            Real depth = shape_depth(buffers, tile.scene, buffers->view_shapes + object,
                                     pixel_ray(buffers->pinholes + tile.scene, x, y));
            if (depth * SHAPE_BIAS < tile.depths[pixel]) {
                tile.depths[pixel] = depth;
                tile.hits[pixel] = ~object;
            }
        }
    }
}

INLINE void write_pixel(const Buffers *buffers, RenderJob job, ImageTile tile, int pixel)
{
    int x = tile.box.left + pixel % IMAGE_TILE_SIDE;
    int y = tile.box.top + pixel / IMAGE_TILE_SIDE;
    if (x >= job.width || y >= job.height) {
        return;
    }
    int at = (tile.scene * job.height + y) * job.width + x;
    int hit = tile.hits[pixel];
    if (job.wants_depth != 0) {
        buffers->depth_image[at] = hit == NO_HIT ? 0 : (float)tile.depths[pixel];
    }
    if (job.wants_mask != 0) {
        int first = buffers->render_scenes[tile.scene].first_object;
        buffers->mask_image[at] =
            hit == NO_HIT ? 0
                          : (hit < 0 ? ~hit : buffers->render_triangles[hit].object) - first + 1;
    }
    if (job.wants_color != 0) {
        GLOBAL const Pinhole *pinhole = buffers->pinholes + tile.scene;
        Vec3 ray = pixel_ray(pinhole, x, y);
        buffers->color_image[at] =
            hit == NO_HIT ? BACKDROP_COLOR
                          : lit_color(pinhole,
                                      hit < 0 ? shape_spot(buffers, ~hit, ray, tile.depths[pixel])
                                              : triangle_spot(buffers, hit, ray),
                                      ray);
    }
}

// NOLINTNEXTLINE(readability-non-const-parameter): the tile writes the scratch
KERNEL(draw_tiles)
{
    RenderJob job = *buffers->render_job;
    int place = work.task % job.scene_tiles;
    int left = place % job.tiles_across * IMAGE_TILE_SIDE;
    int top = place / job.tiles_across * IMAGE_TILE_SIDE;
    PixelBox square = {(short)left, (short)top, (short)(left + IMAGE_TILE_SIDE - 1),
                       (short)(top + IMAGE_TILE_SIDE - 1), 0};
    ImageTile tile = {work.task / job.scene_tiles, box_overlap(square, all_pixels(job, 0)), scratch,
                      (LOCAL int *)(scratch + IMAGE_TILE_PIXELS)};
    FOR_ITEMS (pixel, IMAGE_TILE_PIXELS) {
        tile.depths[pixel] = buffers->pinholes[tile.scene].far_plane;
        tile.hits[pixel] = NO_HIT;
    }
    BARRIER();
    draw_triangles(buffers, tile, 0);
#if GPU_SHAPE
    BARRIER();
    draw_triangles(buffers, tile, 1);
    BARRIER();
#endif
    RenderScene scene = buffers->render_scenes[tile.scene];
    for (int object = scene.first_object; object < scene.object_end; ++object) {
        draw_shape(buffers, tile, object);
    }
    FOR_ITEMS (pixel, IMAGE_TILE_PIXELS) {
        write_pixel(buffers, job, tile, pixel);
    }
}
