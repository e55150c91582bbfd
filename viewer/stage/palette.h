/* The colours of objects: the scene's own, or else the viewer's choice. All are sRGB. */
#pragma once

#include "baize/pool.h"

#include "base/palette.h"
#include "stage/geometry/vectors.h"

/* 0xRRGGBB */
vec3s palette_rgb(uint32_t hex);

vec3s palette_cloth(const BaizeScene *scene, uint32_t index);
vec3s palette_ball(const BaizeScene *scene, uint32_t index);
/* The ball's, made paler if it would be lost on the table's cloth. */
vec3s palette_trail(const BaizeScene *scene, uint32_t ball);
vec3s palette_table(const BaizeTableDef *table);
vec3s palette_collider(const BaizeColliderDef *collider);
