/* Rendering every member of a batch. */
#include "sim/camera/render.h"

#include <stdlib.h>

#include "batch/batch.h"

static BaizeStatus render_group(BaizeBatch *batch, uint32_t group, void *request, BaizeError *error)
{
    return render_world(batch->groups.items[group].world, request,
                        (size_t)group * batch->group_size, error);
}

BaizeStatus baize_batch_render(BaizeBatch *batch, const BaizePinholeDef *cameras,
                               uint32_t camera_count, const BaizeImagesDef *images,
                               BaizeError *error)
{
    REQUIRE(batch, error);
    RenderRequest request;
    BaizeStatus status =
        render_request_create(cameras, camera_count, images, batch->scenes.count, &request, error);
    if (status == BAIZE_OK) {
        status = batch_run(batch, NULL, render_group, &request, error);
    }
    free(request.pinholes);
    return status;
}
