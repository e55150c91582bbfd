#include "stage/palette.h"

vec3s palette_rgb(uint32_t hex)
{
    vec3s bytes = {{(float)(hex >> 16 & 255), (float)(hex >> 8 & 255), (float)(hex & 255)}};
    return glms_vec3_divs(bytes, 255);
}

static vec3s own_or(const double own[3], uint32_t hex)
{
    return own[0] < 0 ? palette_rgb(hex) : to_vec3(own);
}

vec3s palette_cloth(const BaizeScene *scene, uint32_t index)
{
    return own_or(baize_scene_cloth(scene, index)->color,
                  palette_cloth_hex(index, baize_scene_table(scene) != NULL));
}

vec3s palette_ball(const BaizeScene *scene, uint32_t index)
{
    const BaizeBallDef *ball = baize_scene_ball(scene, index);
    return own_or(ball->color,
                  palette_ball_hex(index, ball->number, baize_scene_table(scene) != NULL));
}

vec3s palette_table(const BaizeTableDef *table)
{
    return own_or(table->color, PALETTE_TABLE);
}

vec3s palette_trail(const BaizeScene *scene, uint32_t ball)
{
    vec3s color = palette_ball(scene, ball);
    const BaizeTableDef *table = baize_scene_table(scene);
    bool is_lost = table && glms_vec3_distance(color, palette_table(table)) < 0.25F;
    return is_lost ? glms_vec3_adds(
                         glms_vec3_scale(color, 0.65F / fmaxf(glms_vec3_max(color), 0.1F)), 0.25F)
                   : color;
}

vec3s palette_collider(const BaizeColliderDef *collider)
{
    return own_or(collider->color,
                  collider->shape == BAIZE_SHAPE_PLANE ? PALETTE_FLOOR : PALETTE_COLLIDER);
}
