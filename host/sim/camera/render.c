#include "sim/camera/render.h"

#include <stdlib.h>
#include <string.h>

#include "scene/pinhole.h"
#include "sim/camera/scenery.h"

static BaizeStatus adopt_cameras(const BaizePinholeDef *cameras, uint32_t count,
                                 RenderRequest *request, BaizeError *error)
{
    for (uint32_t c = 0; c < count; ++c) {
        /* The caller's structs may be of another release's size. */
        const void *given = (const char *)cameras + (size_t)c * cameras->size;
        BaizePinholeDef def;
        BaizeError own;
        if (pinhole_adopt(given, &def, &own) != BAIZE_OK) {
            return FAIL_KEY(error, own.key, "camera %u: %.400s", c, own.message);
        }
        if (c > 0 && (def.width != request->width || def.height != request->height)) {
            return FAIL_KEY(error, "cameras",
                            "camera %u has %u x %u pixels, and camera 0 has %u x %u; cameras that "
                            "render together need the same width and height",
                            c, def.width, def.height, request->width, request->height);
        }
        request->width = def.width;
        request->height = def.height;
        request->pinholes[c] = pinhole_of(&def);
    }
    return BAIZE_OK;
}

BaizeStatus render_request_create(const BaizePinholeDef *cameras, uint32_t camera_count,
                                  const BaizeImagesDef *images, size_t scene_count,
                                  RenderRequest *request, BaizeError *error)
{
    *request = (RenderRequest){.images = BAIZE_IMAGES_DEF_INIT};
    if (cameras == NULL || images == NULL) {
        return FAIL(error, BAIZE_INVALID_ARGUMENT, "cameras or images is NULL");
    }
    TRY(def_adopt(&request->images, images, "BaizeImagesDef", error));
    if (camera_count != 1 && camera_count != scene_count) {
        return FAIL_KEY(error, "cameras",
                        "there are %u cameras for %zu scenes; give one for all, or one for each",
                        camera_count, scene_count);
    }
    request->pinholes = calloc(scene_count, sizeof *request->pinholes);
    if (request->pinholes == NULL) {
        return FAIL_MEMORY(error);
    }
    TRY(adopt_cameras(cameras, camera_count, request, error));
    for (size_t s = camera_count; s < scene_count; ++s) {
        request->pinholes[s] = request->pinholes[0];
    }
    uint64_t pixels = (uint64_t)scene_count * request->width * request->height;
    return request->images.pixel_count == pixels
               ? BAIZE_OK
               : FAIL_KEY(error, "pixel_count", "pixel_count is %llu, and the images have %llu",
                          (unsigned long long)request->images.pixel_count,
                          (unsigned long long)pixels);
}

/* For a kernel that takes one of `count` things for each work-item. */
static BaizeStatus launch_over(BaizeWorld *world, KernelId kernel, int count, BaizeError *error)
{
    Pass pass = {.kernel = kernel,
                 .tasks = (count + CAMERA_ITEMS - 1) / CAMERA_ITEMS,
                 .items = CAMERA_ITEMS};
    return count > 0 ? world_launch_on_demand(world, &pass, error) : BAIZE_OK;
}

static BaizeStatus draw(BaizeWorld *world, const RenderJob *job, BaizeError *error)
{
    TRY(launch_over(world, KERNEL_project_vertices, job->vertex_count, error));
    TRY(launch_over(world, KERNEL_project_shapes, job->object_count, error));
    TRY(launch_over(world, KERNEL_bound_clusters, job->cluster_count, error));
    TRY(launch_over(world, KERNEL_smooth_normals, job->wants_color ? job->vertex_count : 0, error));
    Pass tiles = {.kernel = KERNEL_draw_tiles,
                  .tasks = job->scene_tiles * (int)world_scene_count(world),
                  .items = CLUSTER_TRIANGLES,
                  .scratch = 2 * IMAGE_TILE_PIXELS};
    return world_launch_on_demand(world, &tiles, error);
}

/* Back-projects one image. That is no more work than fetching the points from a device would be. */
static void write_points(const RenderRequest *request, const Pinhole *pinhole, const float *depths,
                         float *xyz)
{
    Vec3 eye = add(splat3(pinhole->position), splat3(pinhole->low));
    Vec3 step = scale(splat3(pinhole->axes[0]), pinhole->pixel_size);
    for (uint32_t y = 0; y < request->height; ++y) {
        Vec3 middle = add_scaled(splat3(pinhole->axes[2]), splat3(pinhole->axes[1]),
                                 (y - pinhole->principal[1]) * pinhole->pixel_size);
        for (uint32_t x = 0; x < request->width; ++x, ++depths, xyz += 3) {
            Vec3 p = add_scaled(eye, add_scaled(middle, step, x - pinhole->principal[0]), *depths);
            xyz[0] = *depths > 0 ? (float)p.x : NAN;
            xyz[1] = *depths > 0 ? (float)p.y : NAN;
            xyz[2] = *depths > 0 ? (float)p.z : NAN;
        }
    }
}

static void deliver(const MappedBuffers *mapped, const RenderRequest *request, size_t first_scene,
                    size_t scenes)
{
    const BaizeImagesDef *images = &request->images;
    size_t area = (size_t)request->width * request->height;
    size_t first = first_scene * area;
    if (images->depth != NULL) {
        memcpy(images->depth + first, mapped->depth_image, scenes * area * sizeof(float));
    }
    if (images->mask != NULL) {
        memcpy(images->mask + first, mapped->mask_image, scenes * area * sizeof(int32_t));
    }
    for (size_t i = 0; images->color != NULL && i < scenes * area; ++i) {
        int color = mapped->color_image[i];
        uint8_t *rgb = images->color + 3 * (first + i);
        rgb[0] = (uint8_t)(color >> 16);
        rgb[1] = (uint8_t)(color >> 8);
        rgb[2] = (uint8_t)color;
    }
    for (size_t s = 0; images->points != NULL && s < scenes; ++s) {
        write_points(request, &request->pinholes[first_scene + s], mapped->depth_image + s * area,
                     images->points + 3 * (first + s * area));
    }
}

BaizeStatus render_world(BaizeWorld *world, const RenderRequest *request, size_t first_scene,
                         BaizeError *error)
{
    const BaizeImagesDef *images = &request->images;
    size_t scenes = world_scene_count(world);
    uint64_t pixels = (uint64_t)scenes * request->width * request->height;
    if (pixels > INT32_MAX) {
        return FAIL(error, BAIZE_OUT_OF_MEMORY, "%llu pixels are more than one world can render",
                    (unsigned long long)pixels);
    }
    TRY(world->has_scenery ? BAIZE_OK : scenery_upload(world, error));
    RenderJob job = world->render_job;
    job.width = (int)request->width;
    job.height = (int)request->height;
    job.tiles_across = (job.width + IMAGE_TILE_SIDE - 1) / IMAGE_TILE_SIDE;
    job.scene_tiles = job.tiles_across * ((job.height + IMAGE_TILE_SIDE - 1) / IMAGE_TILE_SIDE);
    job.wants_depth = images->depth != NULL || images->points != NULL;
    job.wants_mask = images->mask != NULL;
    job.wants_color = images->color != NULL;

    const BufferId buffers[] = {BUFFER_depth_image, BUFFER_mask_image, BUFFER_color_image};
    const int is_wanted[] = {job.wants_depth, job.wants_mask, job.wants_color};
    Mapping mappings[COUNT_OF(buffers) + 1];
    size_t count = 0;
    for (size_t k = 0; k < COUNT_OF(buffers); ++k) {
        if (is_wanted[k]) {
            TRY(world_reserve(world, buffers[k], (size_t)pixels, error));
            mappings[count++] = (Mapping){buffers[k], ACCESS_READ};
        }
    }
    mappings[count] = READING(COUNT);
    TRY(world_write(world, BUFFER_render_job, &job, 1, error));
    TRY(world_write(world, BUFFER_pinholes, request->pinholes + first_scene, scenes, error));
    TRY(draw(world, &job, error));
    MappedBuffers mapped;
    TRY(backend_map(world->backend, mappings, &mapped, error));
    deliver(&mapped, request, first_scene, scenes);
    return backend_unmap(&mapped, BAIZE_OK, error);
}

BaizeStatus baize_world_render(BaizeWorld *world, const BaizePinholeDef *cameras,
                               uint32_t camera_count, const BaizeImagesDef *images,
                               BaizeError *error)
{
    REQUIRE(world, error);
    RenderRequest request;
    BaizeStatus status = render_request_create(cameras, camera_count, images,
                                               world_scene_count(world), &request, error);
    status = status == BAIZE_OK ? render_world(world, &request, 0, error) : status;
    free(request.pinholes);
    return status;
}
