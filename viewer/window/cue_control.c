/* Playing pool with the mouse: aiming, striking, and moving a ball. */
#include "window/view.h"

#define GRAB_POINTS 9.0F    /* A ball can be pressed from this far off, however small it looks. */
#define SLACK_POINTS 10.0F  /* A shorter drag plays no shot. */
#define FULL_DRAW_BACK 0.4F /* of the picture's height */
#define SLOWEST 0.05        /* m/s */
#define FASTEST 10.0
#define RESTING_SPEED 0.02F /* m/s. On loose cloth, a ball may never be quite still. */
#define TIP_STEP 0.1        /* radii */
#define WIDEST_TIP 0.7
#define MISCUE_TIP 0.51F /* where the default cue's tip slips */
#define ELEVATION_STEP 5.0
#define STEEPEST 85.0
#define DIAGRAM 76.0F /* points */

static const Primitive *balls_of(const View *view)
{
    return draw_data_balls(&view->player.draw_data, view->pointer.side);
}

static bool can_play(const View *view)
{
    const DrawData *draw_data = &view->player.draw_data;
    return draw_data->table && draw_data->ball_count > 0;
}

static bool is_out_of_play(const View *view, uint32_t ball)
{
    return view->player.draw_data.sides[view->pointer.side].states[ball].motion ==
           BAIZE_BALL_POCKETED;
}

/* A reload can take the table or the ball away in the middle of a gesture. */
static bool has_ball(const View *view)
{
    return can_play(view) && view->cue_control.shot.ball < view->player.draw_data.ball_count;
}

static float metres_a_point(const View *view, float distance)
{
    return 2 * distance * tanf(view->smooth_camera.camera.fov / 2) * view->picture.zoom /
           (float)view->picture.size.height;
}

bool cue_control_take_ball(View *view, Ray ray, bool must_rest)
{
    const Hit *hit = &view->pointer.hit;
    if (!can_play(view) || hit->vertex != NO_VERTEX) {
        return false;
    }
    const DrawData *draw_data = &view->player.draw_data;
    float minimum = INFINITY;
    for (uint32_t i = 0; i < draw_data->ball_count; ++i) {
        const Primitive *ball = &balls_of(view)[i];
        vec3s offset = glms_vec3_sub(ball->center, ray.origin);
        float depth = glms_vec3_dot(offset, ray.direction);
        float miss = glms_vec3_norm(along(offset, ray.direction, -depth));
        float reach = fmaxf(ball->radius, GRAB_POINTS * metres_a_point(view, depth));
        float speed =
            glms_vec3_norm(to_vec3(draw_data->sides[view->pointer.side].states[i].velocity));
        if (depth > 0 && depth < hit->distance + 3 * reach && miss < fminf(reach, minimum) &&
            !is_out_of_play(view, i) && !(must_rest && speed > RESTING_SPEED)) {
            minimum = miss;
            view->cue_control.shot = (BaizeShotDef)BAIZE_SHOT_DEF_INIT;
            view->cue_control.shot.ball = i;
        }
    }
    return isfinite(minimum);
}

/* Where a ray meets the horizontal plane at `height`, or a far point along it if it never does. */
static vec3s level_with(Ray ray, float height)
{
    float distance = (height - ray.origin.y) / ray.direction.y;
    return at_height(along(ray.origin, ray.direction, distance > 0 ? fminf(distance, 1e3F) : 1e3F),
                     height);
}

static void show_shot(View *view)
{
    CueControl *cue_control = &view->cue_control;
    const DrawData *draw_data = &view->player.draw_data;
    if (cue_control->is_drawn_back && has_ball(view)) {
        aim_show_shot(&cue_control->aim, draw_data->table, balls_of(view), draw_data->ball_count,
                      &cue_control->shot);
    } else {
        aim_clear(&cue_control->aim);
    }
}

void cue_control_aim(View *view, Ray ray)
{
    if (!has_ball(view)) {
        return;
    }
    CueControl *cue_control = &view->cue_control;
    vec3s center = balls_of(view)[cue_control->shot.ball].center;
    vec3s direction = glms_vec3_sub(center, level_with(ray, center.y));
    float draw_back = glms_vec2_distance(view->pointer.at, view->pointer.pressed_at) -
                      SLACK_POINTS * view->picture.zoom;
    double fraction = fmin(draw_back / (FULL_DRAW_BACK * (float)view->picture.size.height), 1);
    /* Rounded as they are printed, so that a scene with that line plays the same shot. Squaring
     * gives finer control of soft shots. */
    cue_control->shot.speed =
        round(100 * (SLOWEST + (FASTEST - SLOWEST) * fraction * fraction)) / 100;
    cue_control->shot.aim = (double)lroundf(100 * glm_deg(atan2f(-direction.z, direction.x))) / 100;
    cue_control->is_drawn_back = draw_back > 0;
    show_shot(view);
}

void cue_control_move_tip(View *view, int right, int up)
{
    double *offset = view->cue_control.shot.offset;
    double x = (round(offset[0] / TIP_STEP) + right) / (1 / TIP_STEP);
    double y = (round(offset[1] / TIP_STEP) + up) / (1 / TIP_STEP);
    if (hypot(x, y) <= WIDEST_TIP) {
        offset[0] = x;
        offset[1] = y;
    }
    show_shot(view);
}

void cue_control_raise(View *view, int steps)
{
    double *elevation = &view->cue_control.shot.elevation;
    *elevation = fmin(fmax(*elevation + steps * ELEVATION_STEP, 0), STEEPEST);
    show_shot(view);
}

void cue_control_cancel(View *view)
{
    view->cue_control.is_drawn_back = false;
    view->pointer.gesture = GESTURE_NONE;
    aim_clear(&view->cue_control.aim);
}

void cue_control_strike(View *view)
{
    const BaizeShotDef *shot = &view->cue_control.shot;
    if (view->cue_control.is_drawn_back && has_ball(view)) {
        player_request(&view->player, (Request){.kind = REQUEST_STRIKE, .shot = *shot});
        printf("- {ball: %u, speed: %g, aim: %g, elevation: %g, offset: [%g, %g]}\n", shot->ball,
               shot->speed, shot->aim, shot->elevation, shot->offset[0], shot->offset[1]);
        fflush(stdout);
    }
    cue_control_cancel(view);
}

/* The nearest place to a ray at which a ball is on the bed and clear of the cushions. */
static vec3s place_on_bed(const View *view, uint32_t ball, Ray ray)
{
    const BaizeTableDef *table = &view->player.draw_data.table->def;
    float radius = balls_of(view)[ball].radius;
    vec3s maximum = {{(float)table->length / 2 - radius, radius, (float)table->width / 2 - radius}};
    return glms_vec3_minv(glms_vec3_maxv(level_with(ray, radius), glms_vec3_negate(maximum)),
                          maximum);
}

static void place_ball(View *view, uint32_t ball, Ray ray)
{
    const Primitive *balls = balls_of(view);
    Request request = {
        .kind = REQUEST_PLACE, .count = ball, .position = place_on_bed(view, ball, ray)};
    for (uint32_t i = 0; i < view->player.draw_data.ball_count; ++i) {
        if (i != ball && !balls[i].is_hidden &&
            primitive_distance(&balls[i], request.position) < balls[ball].radius) {
            notice_post(&view->player.notice, NOTICE_NEWS, "Another ball is in the way");
            return;
        }
    }
    player_request(&view->player, request);
}

void cue_control_move_ball(View *view, Ray ray)
{
    if (has_ball(view)) {
        uint32_t ball = view->cue_control.shot.ball;
        aim_show_ghost(&view->cue_control.aim, &balls_of(view)[ball],
                       place_on_bed(view, ball, ray));
    }
}

void cue_control_put_down(View *view, Ray ray)
{
    if (view->cue_control.aim.has_ghost && has_ball(view)) {
        place_ball(view, view->cue_control.shot.ball, ray);
    }
    cue_control_cancel(view);
}

void cue_control_place_cue_ball(View *view, Ray ray)
{
    if (can_play(view)) {
        place_ball(view, 0, ray);
    } else {
        notice_post(&view->player.notice, NOTICE_NEWS, "There is no cue ball on a table to move");
    }
}

bool cue_control_has_ball_in_hand(const View *view)
{
    return can_play(view) && is_out_of_play(view, 0);
}

/* The ball as the player sees it, with the tip's spot; and under it the speed, as a bar. */
static void draw_diagram(Canvas *canvas, const BaizeShotDef *shot, Box panel)
{
    Box box = {panel.x - DIAGRAM - 2 * PANEL_PADDING - PANEL_MARGIN / 2, panel.y,
               DIAGRAM + 2 * PANEL_PADDING, panel.height};
    float x = box.x + box.width / 2;
    float y = box.y + PANEL_PADDING + DIAGRAM / 2;
    canvas_box(canvas, box, PANEL_ROUNDING, PANEL_RGBA);
    canvas_disc(canvas, x, y, DIAGRAM, 0xCFCBC0FF);
    canvas_disc(canvas, x, y, MISCUE_TIP * DIAGRAM, 0xFAF7EEFF);
    canvas_box(canvas, (Box){x - DIAGRAM / 2, y - 0.5F, DIAGRAM, 1}, 0, 0x00000040);
    canvas_box(canvas, (Box){x - 0.5F, y - DIAGRAM / 2, 1, DIAGRAM}, 0, 0x00000040);
    canvas_disc(canvas, x + (float)shot->offset[0] * DIAGRAM / 2,
                y - (float)shot->offset[1] * DIAGRAM / 2, 12, 0x2F6FD0FF);
    Box bar = {x - DIAGRAM / 2, box.y + box.height - PANEL_PADDING - 6, DIAGRAM, 6};
    canvas_box(canvas, bar, 3, 0x596270FF);
    bar.width = fmaxf(bar.width * (float)sqrt(shot->speed / FASTEST), 6);
    canvas_box(canvas, bar, 3, 0xF59B23FF);
}

void cue_control_draw(const View *view, Box area)
{
    const BaizeShotDef *shot = &view->cue_control.shot;
    if (view->cue_control.is_drawn_back) {
        Panel panel = {.title = "Let go to strike; Esc cancels"};
        panel_add(&panel, "speed", "%.2f m/s", shot->speed);
        panel_add(&panel, "aim", "%.2f\u00B0", shot->aim);
        panel_add(&panel, "tip (arrows)", "%+.1f, %+.1f", shot->offset[0], shot->offset[1]);
        panel_add(&panel, "elevation (wheel)", "%.0f\u00B0", shot->elevation);
        draw_diagram(view->canvas, shot, panel_draw(view->canvas, &panel, area, 1, 0));
    } else if (can_play(view) && timeline_is_shown(view) && !view->player.notice.text[0]) {
        Panel hint = {0};
        snprintf(hint.title, sizeof hint.title, "%s",
                 cue_control_has_ball_in_hand(view) ? "Ball in hand: click the table to place it"
                                                    : "Drag back from a ball to strike it");
        panel_draw(view->canvas, &hint, area, 0, 1);
    }
}
