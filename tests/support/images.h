/* For tests that render: cameras, and images that own their memory. */
#pragma once

#include "support/worlds.h"

static inline BaizePinholeDef pinhole_at(double x, double y, double z, uint32_t width,
                                         uint32_t height)
{
    BaizePinholeDef pinhole = BAIZE_PINHOLE_DEF_INIT;
    memcpy(pinhole.position, (const double[]){x, y, z}, sizeof pinhole.position);
    pinhole.width = width;
    pinhole.height = height;
    return pinhole;
}

static inline BaizeImagesDef images_for(const BaizePinholeDef *camera, uint32_t scenes)
{
    size_t count = (size_t)scenes * camera->width * camera->height;
    BaizeImagesDef images = {sizeof images,
                             count,
                             calloc(count, sizeof(float)),
                             calloc(count, sizeof(int32_t)),
                             calloc(count, 3),
                             calloc(count, 3 * sizeof(float))};
    require(images.depth && images.mask && images.color && images.points, "out of memory");
    return images;
}

static inline void images_free(BaizeImagesDef *images)
{
    free(images->depth);
    free(images->mask);
    free(images->color);
    free(images->points);
}

/* Of a world of one scene. */
static inline BaizeImagesDef images_of(BaizeWorld *world, BaizePinholeDef camera)
{
    BaizeImagesDef images = images_for(&camera, 1);
    assert_succeeds(baize_world_render(world, &camera, 1, &images, &error));
    return images;
}

/* Compares `part` with scene number `scene` of `whole`, and frees it. */
static inline void assert_same_images(const BaizeImagesDef *whole, size_t scene,
                                      BaizeImagesDef part)
{
    size_t count = part.pixel_count;
    size_t first = scene * count;
    assert_true(memcmp(whole->mask + first, part.mask, count * sizeof(int32_t)) == 0);
    assert_memory_equal(whole->depth + first, part.depth, count * sizeof(float));
    assert_memory_equal(whole->color + 3 * first, part.color, 3 * count);
    assert_memory_equal(whole->points + 3 * first, part.points, 3 * count * sizeof(float));
    images_free(&part);
}

static inline size_t count_pixels(const BaizeImagesDef *images, int32_t id)
{
    size_t count = 0;
    for (size_t i = 0; i < images->pixel_count; ++i) {
        count += images->mask[i] == id;
    }
    return count;
}
