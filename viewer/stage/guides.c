#include "stage/guides.h"

#include <stdlib.h>

#include "base/error.h"
#include "stage/palette.h"
#include "stage/pins.h"

/* In points. */
#define CURVE_WIDTH 2.5F
#define LINE_WIDTH 1.6F
#define POINT_WIDTH 8.0F
#define HANDLE_WIDTH 5.5F

/* In radii of the bounds. */
#define HALF_AXIS 0.2F
#define ARROW_RADIUS 0.07F

enum {
    ARC_STEPS = 40
};

static void add_stroke(Strokes *guides, GuideKind kind, vec3s from, vec3s to, float width)
{
    static const uint32_t colors[GUIDE_KINDS] = GUIDE_COLORS;
    strokes_add(guides, (Stroke){from, to, palette_rgb(colors[kind]), width});
}

static void add_dot(Strokes *guides, GuideKind kind, vec3s at, float width)
{
    add_stroke(guides, kind, at, at, width);
}

/* From center + x towards center + y. Returns its end. */
static vec3s add_arc(Strokes *guides, GuideKind kind, vec3s center, vec3s x, vec3s y, float radians)
{
    vec3s from = glms_vec3_add(center, x);
    for (int i = 1; i <= ARC_STEPS; ++i) {
        float angle = radians * (float)i / ARC_STEPS;
        vec3s to = along(along(center, x, cosf(angle)), y, sinf(angle));
        add_stroke(guides, kind, from, to, LINE_WIDTH);
        from = to;
    }
    return from;
}

static BaizeStatus add_curve(Strokes *guides, const WorldPath *world_path, BaizeError *error)
{
    PathSamples samples;
    BaizeStatus status = world_path_sample(world_path, &samples, error);
    for (uint32_t i = 1; status == BAIZE_OK && i < samples.curve_count; ++i) {
        add_stroke(guides, GUIDE_CURVE, to_vec3(samples.poses[i - 1].position),
                   to_vec3(samples.poses[i].position), CURVE_WIDTH);
    }
    free(samples.poses);
    return status;
}

/* A third of a tangent reaches the control point of the same cubic as a Bezier curve. */
static void add_tangent(Strokes *guides, vec3s point, vec3s tangent, double times)
{
    vec3s handle = along(point, tangent, (float)times / 3);
    if (!glms_vec3_eqv(handle, point)) {
        add_stroke(guides, GUIDE_TANGENT, point, handle, LINE_WIDTH);
        add_dot(guides, GUIDE_TANGENT, handle, HANDLE_WIDTH);
    }
}

static void add_segment_end(Strokes *guides, const WorldPath *world_path, const double x[3],
                            const double dx[3], double inwards)
{
    vec3s point = glms_vec3_add(world_path->origin, to_vec3(x));
    add_tangent(guides, point, to_vec3(dx), inwards);
    add_dot(guides, GUIDE_CURVE, point, POINT_WIDTH);
}

/* From key `k` to the nearest that has a position, going by `step`; 0 if there is none. */
static double time_to_neighbour(const BaizePathDef *path, uint32_t k, int step)
{
    for (int64_t n = (int64_t)k + step; n >= 0 && n < path->key_count; n += step) {
        if (path->keys[n].has_position) {
            return path->keys[n].time - path->keys[k].time;
        }
    }
    return 0;
}

static void add_key(Strokes *guides, const BaizePathDef *path, uint32_t k, const BaizePose *pose,
                    float size)
{
    const BaizeKeyDef *key = &path->keys[k];
    vec3s point = to_vec3(pose->position);
    for (int axis = 0; key->has_rotate && axis < 3; ++axis) {
        vec3s arm = glms_quat_rotatev(to_quat(pose->orientation), unit_axis(axis));
        add_stroke(guides, GUIDE_TURN, point, along(point, arm, ARROW_RADIUS * size), LINE_WIDTH);
    }
    if (key->has_position) {
        vec3s velocity = to_vec3(key->has_velocity ? key->velocity : pose->velocity);
        add_tangent(guides, point, velocity, time_to_neighbour(path, k, -1));
        add_tangent(guides, point, velocity, time_to_neighbour(path, k, 1));
        add_dot(guides, GUIDE_CURVE, point, POINT_WIDTH);
    }
}

static BaizeStatus add_keys(Strokes *guides, const WorldPath *world_path, float size,
                            BaizeError *error)
{
    const BaizePathDef *path = world_path->path;
    double *times = calloc(path->key_count, sizeof *times);
    BaizePose *poses = calloc(path->key_count, sizeof *poses);
    if (!times || !poses) {
        free(times);
        free(poses);
        return FAIL_MEMORY(error);
    }
    for (uint32_t k = 0; k < path->key_count; ++k) {
        times[k] = path->keys[k].time;
    }
    BaizeStatus status = world_path_evaluate(world_path, times, path->key_count, poses, error);
    for (uint32_t k = 0; status == BAIZE_OK && k < path->key_count; ++k) {
        add_key(guides, path, k, &poses[k], size);
    }
    free(times);
    free(poses);
    return status;
}

/* The axis, with an arrow round it that shows the sense and, below a full turn, the angle. */
static void add_turn(Strokes *guides, const BaizeTurnDef *turn, vec3s pivot, float size)
{
    vec3s axis = glms_vec3_scale(to_unit_vec3(turn->axis), turn->angle < 0 ? -1.0F : 1.0F);
    add_stroke(guides, GUIDE_TURN, along(pivot, axis, -HALF_AXIS * size),
               along(pivot, axis, HALF_AXIS * size), LINE_WIDTH);
    vec3s center = along(pivot, axis, 0.75F * HALF_AXIS * size);
    vec3s x = glms_vec3_scale(unit_across(axis), ARROW_RADIUS * size);
    float radians = glm_rad((float)fmin(fabs(turn->angle), 330));
    vec3s tip = add_arc(guides, GUIDE_TURN, center, x, glms_vec3_cross(axis, x), radians);
    vec3s outwards = glms_vec3_sub(tip, center);
    vec3s behind = along(tip, glms_vec3_cross(axis, outwards), -0.4F);
    add_stroke(guides, GUIDE_TURN, tip, along(behind, outwards, 0.15F), LINE_WIDTH);
    add_stroke(guides, GUIDE_TURN, tip, along(behind, outwards, -0.3F), LINE_WIDTH);
}

/* The pivot where it is now, with the turn that is under way, or the next, or else the last. */
static BaizeStatus add_pivot(Strokes *guides, const WorldPath *world_path, double time, float size,
                             BaizeError *error)
{
    const BaizePathDef *path = world_path->path;
    BaizePose now;
    TRY(world_path_evaluate(world_path, &time, 1, &now, error));
    uint32_t turn = 0;
    while (turn + 1 < path->turn_count && path->turns[turn].end <= time) {
        ++turn;
    }
    if (path->turn_count > 0) {
        add_turn(guides, &path->turns[turn], to_vec3(now.position), size);
    }
    add_dot(guides, GUIDE_TURN, to_vec3(now.position), POINT_WIDTH);
    return BAIZE_OK;
}

static BaizeStatus add_path(Strokes *guides, const Stage *stage, WorldPath world_path,
                            BaizeError *error)
{
    const BaizePathDef *path = world_path.path;
    float size = bounds_radius(&stage->bounds);
    if (!path) {
        return BAIZE_OK;
    }
    if (path_moves(path)) {
        TRY(add_curve(guides, &world_path, error));
    }
    for (uint32_t i = 0; i < path->hermite_count; ++i) {
        add_segment_end(guides, &world_path, path->hermite[i].x0, path->hermite[i].dx0, 1);
        add_segment_end(guides, &world_path, path->hermite[i].x1, path->hermite[i].dx1, -1);
    }
    if (path->key_count > 0) {
        TRY(add_keys(guides, &world_path, size, error));
    }
    if (path->spring) {
        add_dot(guides, GUIDE_CURVE,
                glms_vec3_add(world_path.origin, to_vec3(path->spring->target)), POINT_WIDTH);
    }
    return path_turns(path) ? add_pivot(guides, &world_path, stage_time(stage), size, error)
                            : BAIZE_OK;
}

static void add_region(Strokes *guides, const BaizePinDef *pin)
{
    Bounds box = {to_vec3(pin->box_min), to_vec3(pin->box_max)};
    for (int axis = 0; axis < 3; ++axis) {
        for (int corner = 0; pin->select == BAIZE_SELECT_BOX && corner < 8; ++corner) {
            if (!(corner >> axis & 1)) {
                add_stroke(guides, GUIDE_GRASP, bounds_corner(&box, corner),
                           bounds_corner(&box, corner | 1 << axis), LINE_WIDTH);
            }
        }
        if (pin->select == BAIZE_SELECT_SPHERE) {
            add_arc(guides, GUIDE_GRASP, to_vec3(pin->center),
                    glms_vec3_scale(unit_axis(axis), (float)pin->radius),
                    glms_vec3_scale(unit_axis((axis + 1) % 3), (float)pin->radius), 2 * GLM_PIf);
        }
    }
}

/* A ball that is free outside its path's time span joins the path wherever it then is. Only the
 * ball's position reveals that origin, so the path is drawn through the ball, and not at all after
 * it ends. */
static BaizeStatus add_ball(Strokes *guides, const Stage *stage, const BaizeBallDef *ball,
                            const BaizeBallState *state, BaizeError *error)
{
    const BaizePathDef *path = ball->path;
    WorldPath world_path = world_path_create(path, to_vec3(ball->position));
    if (state && path && path->outside == BAIZE_OUTSIDE_FREE && !path->has_pivot &&
        path->mode == BAIZE_PATH_OFFSET) {
        double time = stage_time(stage);
        Span span = path_span(path);
        double joined = fmax(time, span.begin);
        BaizePose offset;
        TRY(baize_path_evaluate(path, &joined, 1, &offset, error));
        world_path =
            world_path_create(time <= span.end ? path : NULL,
                              glms_vec3_sub(to_vec3(state->position), to_vec3(offset.position)));
    }
    return add_path(guides, stage, world_path, error);
}

BaizeStatus guides_update(Strokes *guides, Stage *stage, uint32_t side, const BaizeBallState *balls,
                          BaizeError *error)
{
    const BaizeScene *scene = stage->scene;
    strokes_clear(guides);
    for (uint32_t i = 0; i < baize_scene_pin_count(scene); ++i) {
        if (stage_time(stage) <= baize_scene_pin(scene, i)->begin) {
            add_region(guides, baize_scene_pin(scene, i));
        }
        WorldPath world_path;
        TRY(pins_world_path(stage, side, i, &world_path, error));
        TRY(add_path(guides, stage, world_path, error));
    }
    for (uint32_t i = 0; i < baize_scene_collider_count(scene); ++i) {
        const BaizeColliderDef *collider = baize_scene_collider(scene, i);
        WorldPath world_path =
            world_path_create(collider->path, primitive_of_collider(collider).center);
        TRY(add_path(guides, stage, world_path, error));
    }
    /* A ball whose throw failed is in the scene, but in no world. */
    uint32_t ball_count =
        balls ? baize_world_info(stage->worlds[side])->ball_count : baize_scene_ball_count(scene);
    for (uint32_t i = 0; i < ball_count; ++i) {
        TRY(add_ball(guides, stage, baize_scene_ball(scene, i), balls ? &balls[i] : NULL, error));
    }
    return guides->is_out_of_memory ? FAIL_MEMORY(error) : BAIZE_OK;
}
