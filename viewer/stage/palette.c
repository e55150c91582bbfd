#include "stage/palette.h"

#include "base/array.h"

vec3s palette_rgb(uint32_t hex)
{
    vec3s bytes = {{(float)(hex >> 16 & 255), (float)(hex >> 8 & 255), (float)(hex & 255)}};
    return glms_vec3_divs(bytes, 255);
}

static vec3s own_or(const double own[3], uint32_t hex)
{
    return own[0] < 0 ? palette_rgb(hex) : to_vec3(own);
}

/* The first colour is the green of a pool table, so it is skipped in scenes with one. */
vec3s palette_cloth(const BaizeScene *scene, uint32_t index)
{
    static const uint32_t colors[] = {0x14805A, 0xB5372F, 0x2F62A8, 0xD39A26, 0x7A4A9C, 0x1E8C9C};
    uint32_t first = baize_scene_table(scene) ? 1 : 0;
    return own_or(baize_scene_cloth(scene, index)->color,
                  colors[first + index % (COUNT_OF(colors) - first)]);
}

/* In the order of pool balls: by its number, or else by its place in the scene. On a table, a first
 * ball with no number is the cue ball. */
vec3s palette_ball(const BaizeScene *scene, uint32_t index)
{
    static const uint32_t colors[] = {0xF0B81C, 0x1F4FB8, 0xD62B24, 0x5B2E91,
                                      0xEE7A1E, 0x147A45, 0x80222A, 0x1C1C20};
    const BaizeBallDef *ball = baize_scene_ball(scene, index);
    uint32_t number = ball->number ? ball->number : baize_scene_table(scene) ? index : index + 1;
    return own_or(ball->color, number ? colors[(number - 1) % COUNT_OF(colors)] : 0xF6F3E8);
}

vec3s palette_table(const BaizeTableDef *table)
{
    return own_or(table->color, 0x1F8A66);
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
    return own_or(collider->color, collider->shape == BAIZE_SHAPE_PLANE ? PALETTE_FLOOR : 0xBCC2CB);
}
