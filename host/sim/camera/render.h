/* Rendering the scenes of one world, or of several. */
#pragma once

#include "baize/camera.h"
#include "sim/state/world.h"

/* A caller's request, once it has been checked. */
typedef struct RenderRequest {
    uint32_t width;
    uint32_t height;
    Pinhole *pinholes; /* per scene */
    BaizeImagesDef images;
} RenderRequest;

/* The caller frees request->pinholes, even after a failure. */
BaizeStatus render_request_create(const BaizePinholeDef *cameras, uint32_t camera_count,
                                  const BaizeImagesDef *images, size_t scene_count,
                                  RenderRequest *request, BaizeError *error);

/* Renders a world whose scenes are those of the request from `first_scene` on. */
BaizeStatus render_world(BaizeWorld *world, const RenderRequest *request, size_t first_scene,
                         BaizeError *error);
