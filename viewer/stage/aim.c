#include "stage/aim.h"

#include "base/array.h"
#include "stage/palette.h"

#define LINE_COLOR 0xFFFFFF
#define LINE_WIDTH 1.5F /* points */
/* In metres. */
#define DASH 0.03F
#define OBJECT_LINE 0.3F
#define CUE_LENGTH 1.47F
#define TIP_RADIUS 0.0065F
#define BUTT_RADIUS 0.015F

void aim_clear(Aim *aim)
{
    aim->cue.count = 0;
    strokes_clear(&aim->lines);
    aim->has_ghost = false;
    ++aim->revision;
}

void aim_show_ghost(Aim *aim, const Primitive *ball, vec3s center)
{
    aim_clear(aim);
    aim->ghost = *ball;
    aim->ghost.center = center;
    aim->ghost.is_hidden = false;
    aim->has_ghost = true;
}

/* Ray cast against a sphere of radius `reach`. `direction` is a unit vector. */
static float distance_to_point(vec3s from, vec3s direction, vec3s point, float reach)
{
    vec3s offset = glms_vec3_sub(point, from);
    float ahead = glms_vec3_dot(offset, direction);
    float slack = reach * reach - glms_vec3_norm2(along(offset, direction, -ahead));
    return ahead > 0 && slack > 0 ? fmaxf(ahead - sqrtf(slack), 0) : INFINITY;
}

/* Ray cast against the horizontal segment ab, inflated by `reach`, at the ray's height. */
static float distance_to_line(vec3s from, vec3s direction, vec3s a, vec3s b, float reach)
{
    vec3s edge = glms_vec3_normalize(glms_vec3_sub(b, a));
    vec3s out = {{edge.z, 0, -edge.x}};
    float gap = glms_vec3_dot(glms_vec3_sub(a, from), out);
    float closing = glms_vec3_dot(direction, out);
    float run = fmaxf(gap - reach, 0) / closing;
    float fraction = glms_vec3_dot(glms_vec3_sub(along(from, direction, run), a), edge);
    bool meets = gap > 0 && closing > 0 && fraction >= 0 && fraction <= glms_vec3_distance(a, b);
    return fminf(meets ? run : INFINITY, fminf(distance_to_point(from, direction, a, reach),
                                               distance_to_point(from, direction, b, reach)));
}

/* To a cushion, a jaw or a hole. */
static float distance_on_table(const Table *table, const Primitive *ball, vec3s direction)
{
    const BaizeTableLayout *layout = &table->layout;
    vec3s from = ball->center;
    float rise = (float)table->def.nose_height - from.y;
    float reach = sqrtf(fmaxf(ball->radius * ball->radius - rise * rise, 0));
    float run = (float)hypot(table->def.length, table->def.width);
    for (int k = 0; k < BAIZE_POCKET_COUNT; ++k) {
        run = fminf(run, distance_to_point(from, direction, table_point(layout->pockets[k], from.y),
                                           (float)layout->pocket_radii[k]));
        for (int i = 0; i < 3; ++i) {
            run = fminf(
                run, distance_to_line(from, direction, table_point(layout->cushions[k][i], from.y),
                                      table_point(layout->cushions[k][i + 1], from.y), reach));
        }
    }
    return run;
}

/* From under a ball, just clear of the bed. `filled` is the fraction of it that is not gaps. */
static void add_line(Aim *aim, const Primitive *ball, vec3s direction, float length, float filled)
{
    vec3s from = ball->center;
    from.y -= 0.85F * ball->radius;
    for (int i = 0; (float)i * DASH < length && i < 1000; ++i) {
        float start = (float)i * DASH;
        strokes_add(&aim->lines,
                    (Stroke){along(from, direction, start),
                             along(from, direction, fminf(start + filled * DASH, length)),
                             palette_rgb(LINE_COLOR), LINE_WIDTH});
    }
}

/* The least elevation, in radians, at which a cue passes over the rail behind its tip. */
static float clearing_elevation(const Table *table, vec3s tip, vec3s direction)
{
    float to_end =
        ((float)table->def.length / 2 + copysignf(1, direction.x) * tip.x) / fabsf(direction.x);
    float to_side =
        ((float)table->def.width / 2 + copysignf(1, direction.z) * tip.z) / fabsf(direction.z);
    float rise = (float)table->layout.rail_height + BUTT_RADIUS - tip.y;
    return atan2f(rise, fmaxf(fminf(to_end, to_side), 0.05F));
}

static void add_cue(Aim *aim, const Table *table, const Primitive *ball, const BaizeShotDef *shot,
                    vec3s direction)
{
    static const struct {
        float end; /* m from the tip */
        uint32_t color;
    } parts[] = {{0.006F, 0x3F74B8}, {0.028F, 0xF6F3EA}, {0.73F, 0xE3C590}, {0.75F, 0xF6F3EA},
                 {1.02F, 0x7C2D1A},  {1.33F, 0x1D1C20},  {1.45F, 0x7C2D1A}, {CUE_LENGTH, 0x1D1C20}};
    float elevation = glm_rad((float)shot->elevation);
    vec3s ahead =
        along(glms_vec3_scale(direction, cosf(elevation)), unit_axis(1), -sinf(elevation));
    vec3s right = glms_vec3_cross(direction, unit_axis(1));
    vec3s spot = along(glms_vec3_scale(right, (float)shot->offset[0]),
                       glms_vec3_cross(right, ahead), (float)shot->offset[1]);
    spot = along(spot, ahead, -sqrtf(1 - glms_vec3_norm2(spot)));
    vec3s contact = along(ball->center, spot, ball->radius);

    elevation = fmaxf(elevation, clearing_elevation(table, contact, direction));
    vec3s back = along(glms_vec3_scale(direction, -cosf(elevation)), unit_axis(1), sinf(elevation));
    vec3s tip = along(contact, back, 0.07F * sqrtf((float)shot->speed));
    vec3s from = tip;
    float from_radius = TIP_RADIUS;
    for (size_t i = 0; i < COUNT_OF(parts); ++i) {
        Material material = {palette_rgb(parts[i].color), FINISH_GLOSS};
        vec3s to = along(tip, back, parts[i].end);
        float radius = glm_lerp(TIP_RADIUS, BUTT_RADIUS, parts[i].end / CUE_LENGTH);
        facets_add_disc(&aim->cue, i == 0 ? from : to, back, i == 0 ? from_radius : radius,
                        material);
        facets_add_tube(&aim->cue, from, from_radius, to, radius, material);
        from = to;
        from_radius = radius;
    }
}

void aim_show_shot(Aim *aim, const Table *table, const Primitive *balls, uint32_t ball_count,
                   const BaizeShotDef *shot)
{
    const Primitive *ball = &balls[shot->ball];
    float radians = glm_rad((float)shot->aim);
    vec3s direction = {{cosf(radians), 0, -sinf(radians)}};
    float run = distance_on_table(table, ball, direction);
    const Primitive *object = NULL;
    for (const Primitive *other = balls; other < balls + ball_count; ++other) {
        float to_other =
            distance_to_point(ball->center, direction, other->center, ball->radius + other->radius);
        if (other != ball && !other->is_hidden && to_other < run) {
            run = to_other;
            object = other;
        }
    }
    aim_show_ghost(aim, ball, along(ball->center, direction, run));
    add_line(aim, ball, direction, run, 0.5F);
    if (object) {
        vec3s onwards =
            glms_vec3_normalize(at_height(glms_vec3_sub(object->center, aim->ghost.center), 0));
        add_line(aim, object, onwards,
                 fminf(OBJECT_LINE, distance_on_table(table, object, onwards)), 1);
    }
    add_cue(aim, table, ball, shot, direction);
}

void aim_free(Aim *aim)
{
    facets_free(&aim->cue);
    strokes_free(&aim->lines);
}
