/* What the mouse does. */
#include "base/system.h"
#include "window/view.h"

#define CLICK_POINTS 4.0F /* A press that moves less than this is a click. */
#define ZOOM_A_NOTCH 0.85F
#define WHEEL_REST_MS 200.0

void mouse_describe(Panel *panel)
{
    panel_add(panel, "Click", "read a particle");
    panel_add(panel, "Drag", "on cloth, pull it; on the timeline, rewind; elsewhere, orbit");
    panel_add(panel, "Drag a ball", "back to aim, and let go to strike; with Ctrl, move it");
    panel_add(panel, "Right drag", "orbit");
    panel_add(panel, "Middle drag", "pan; so does Shift with any drag");
    panel_add(panel, "Wheel", "zoom at the pointer");
}

bool mouse_is_busy(const Pointer *pointer)
{
    return pointer->gesture > GESTURE_PRESS || system_ms() - pointer->wheel_ms < WHEEL_REST_MS;
}

static uint32_t side_under_pointer(const View *view)
{
    return view->player.draw_data.side_count == 2 &&
           view->pointer.at.x >= (float)picture_side_width(&view->picture);
}

/* Converts pixels to the screen points of camera.h. */
static vec2s to_screen_point(const View *view, uint32_t side, vec2s pixels)
{
    float half_height = (float)view->picture.size.height / 2;
    float middle = (float)picture_side_width(&view->picture) * ((float)side + 0.5F);
    return (vec2s){{(pixels.x - middle) / half_height, 1 - pixels.y / half_height}};
}

static Ray pointer_ray(const View *view, const Camera *camera)
{
    return camera_ray(camera, to_screen_point(view, side_under_pointer(view), view->pointer.at));
}

static Hit pick_at_pointer(View *view, const Camera *camera)
{
    Hit hit;
    BaizeError error;
    if (pick(&view->player.draw_data, side_under_pointer(view), pointer_ray(view, camera), &hit,
             &error) != BAIZE_OK) {
        notice_post(&view->player.notice, NOTICE_ERROR, "%s", error.message);
    }
    return hit;
}

void mouse_throw_ball(View *view)
{
    const DrawData *draw_data = &view->player.draw_data;
    if (draw_data->def->play_path) {
        notice_post(&view->player.notice, NOTICE_NEWS, "Saved frames cannot take a ball");
        return;
    }
    /* In proportion to the scene, and lobbed from just before it to land under the pointer. */
    float radius = bounds_radius(&draw_data->bounds);
    const Camera *camera = &view->smooth_camera.camera;
    Ray ray = pointer_ray(view, camera);
    float reach = fminf(pick_at_pointer(view, camera).distance, camera->distance + radius);
    float flight = fminf(1.2F * radius, 0.9F * reach);
    float seconds = 0.3F * sqrtf(flight);
    Request request = {.kind = REQUEST_THROW, .ball = BAIZE_BALL_DEF_INIT};
    if (!draw_data->table) {
        request.ball.radius = 0.06 * radius;
        request.ball.mass = 0.15 * radius * radius;
    }
    to_doubles(along(ray.origin, ray.direction, reach - flight), request.ball.position);
    to_doubles(
        along(glms_vec3_scale(ray.direction, flight / seconds), draw_data->gravity, -seconds / 2),
        request.ball.velocity);
    player_request(&view->player, request);
}

void mouse_place_cue_ball(View *view)
{
    cue_control_place_cue_ball(view, pointer_ray(view, &view->smooth_camera.camera));
}

/* On the side where the gesture began, wherever the pointer has gone since. */
static Ray gesture_ray(const View *view)
{
    return camera_ray(&view->smooth_camera.camera,
                      to_screen_point(view, view->pointer.side, view->pointer.at));
}

static void scrub(View *view)
{
    uint32_t frame = timeline_frame_at(view, view->pointer.at.x / view->picture.zoom);
    player_request(&view->player, (Request){.kind = REQUEST_SEEK, .count = frame});
}

static bool is_on_timeline(const View *view)
{
    return timeline_is_shown(view) &&
           view->pointer.at.y / view->picture.zoom >= timeline_box(view).y;
}

static void begin_gesture(View *view, int button, int modifiers)
{
    Pointer *pointer = &view->pointer;
    pointer->button = button;
    pointer->pressed_at = pointer->at;
    pointer->side = side_under_pointer(view);
    if (button == GLFW_MOUSE_BUTTON_MIDDLE || (modifiers & GLFW_MOD_SHIFT)) {
        pointer->gesture = GESTURE_PAN;
    } else if (button != GLFW_MOUSE_BUTTON_LEFT) {
        pointer->gesture = GESTURE_ORBIT;
    } else if (is_on_timeline(view)) {
        pointer->gesture = GESTURE_SCRUB;
        scrub(view);
    } else {
        pointer->gesture = GESTURE_PRESS;
        pointer->hit = pick_at_pointer(view, &view->smooth_camera.camera);
        bool moves_ball = modifiers & GLFW_MOD_CONTROL;
        if (cue_control_take_ball(view, gesture_ray(view), !moves_ball)) {
            pointer->gesture = moves_ball ? GESTURE_MOVE_BALL : GESTURE_AIM;
        }
    }
}

static void click(View *view)
{
    const Pointer *pointer = &view->pointer;
    if (cue_control_has_ball_in_hand(view) && pointer->hit.vertex == NO_VERTEX &&
        isfinite(pointer->hit.distance)) {
        cue_control_place_cue_ball(view, gesture_ray(view));
    } else {
        player_probe(&view->player, pointer->hit.vertex, pointer->side);
    }
}

static void on_button(GLFWwindow *window, int button, int action, int modifiers)
{
    View *view = glfwGetWindowUserPointer(window);
    Pointer *pointer = &view->pointer;
    if (action == GLFW_PRESS && pointer->gesture == GESTURE_NONE && view_has_draw_data(view)) {
        begin_gesture(view, button, modifiers);
    } else if (action == GLFW_RELEASE && button == pointer->button) {
        if (pointer->gesture == GESTURE_PRESS) {
            click(view);
        } else if (pointer->gesture == GESTURE_AIM) {
            cue_control_strike(view);
        } else if (pointer->gesture == GESTURE_MOVE_BALL) {
            cue_control_put_down(view, gesture_ray(view));
        }
        view->player.interaction.dragged = NO_VERTEX;
        pointer->gesture = GESTURE_NONE;
    }
}

static void begin_drag(View *view)
{
    Pointer *pointer = &view->pointer;
    Player *player = &view->player;
    if (pointer->hit.vertex >= player->draw_data.surface->vertex_count ||
        player->draw_data.def->play_path) {
        pointer->gesture = GESTURE_ORBIT;
        return;
    }
    pointer->gesture = GESTURE_DRAG;
    player->interaction.dragged = pointer->hit.vertex;
    if (player->is_paused) {
        notice_post(&player->notice, NOTICE_NEWS, "Paused: the cloth follows once it steps");
    }
}

/* The dragged particle follows the pointer at a constant depth. */
static void drag_vertex(View *view)
{
    const Pointer *pointer = &view->pointer;
    vec3s start = pointer->hit.vertex_position;
    vec3s from =
        camera_point_beside(&view->smooth_camera.camera,
                            to_screen_point(view, pointer->side, pointer->pressed_at), start);
    vec3s to = camera_point_beside(&view->smooth_camera.camera,
                                   to_screen_point(view, pointer->side, pointer->at), start);
    view->player.interaction.drag_target = glms_vec3_add(start, glms_vec3_sub(to, from));
}

/* GLFW reports the pointer in screen units, which on some systems are several pixels. */
static vec2s in_pixels(const View *view, double x, double y)
{
    int width = 0;
    glfwGetWindowSize(view->window, &width, NULL);
    double scale = width > 0 ? (double)view->picture.size.width / width : 1;
    return (vec2s){{(float)((x + 0.5) * scale), (float)((y + 0.5) * scale)}};
}

static void on_move(GLFWwindow *window, double x, double y)
{
    View *view = glfwGetWindowUserPointer(window);
    Pointer *pointer = &view->pointer;
    vec2s before = pointer->at;
    pointer->at = in_pixels(view, x, y);
    if (pointer->gesture == GESTURE_PRESS &&
        glms_vec2_distance(pointer->at, pointer->pressed_at) > CLICK_POINTS * view->picture.zoom) {
        begin_drag(view);
        before = pointer->pressed_at;
    }
    if (pointer->gesture == GESTURE_ORBIT || pointer->gesture == GESTURE_PAN) {
        vec2s move =
            glms_vec2_sub(to_screen_point(view, 0, pointer->at), to_screen_point(view, 0, before));
        (pointer->gesture == GESTURE_ORBIT ? camera_orbit : camera_pan)(&view->goal, move);
        view->has_own_camera = true;
    } else if (pointer->gesture == GESTURE_DRAG) {
        drag_vertex(view);
    } else if (pointer->gesture == GESTURE_SCRUB) {
        scrub(view);
    } else if (pointer->gesture == GESTURE_AIM) {
        cue_control_aim(view, gesture_ray(view));
    } else if (pointer->gesture == GESTURE_MOVE_BALL) {
        cue_control_move_ball(view, gesture_ray(view));
    }
}

static void on_wheel(GLFWwindow *window, double across, double up)
{
    (void)across;
    View *view = glfwGetWindowUserPointer(window);
    if (!view_has_draw_data(view)) {
        return;
    }
    Pointer *pointer = &view->pointer;
    if (pointer->gesture == GESTURE_AIM) {
        cue_control_raise(view, (up > 0) - (up < 0));
        return;
    }
    Camera *camera = &view->goal;
    /* Picking is slow on a large cloth, and what is under the pointer stays there while it zooms.
     */
    if (system_ms() - pointer->wheel_ms >= WHEEL_REST_MS) {
        Ray ray = pointer_ray(view, camera);
        float distance = pick_at_pointer(view, camera).distance;
        if (distance < 2 * camera->distance) {
            camera_refocus(camera, along(ray.origin, ray.direction, distance));
        }
    }
    vec2s screen_point = to_screen_point(view, side_under_pointer(view), pointer->at);
    camera_zoom(camera, powf(ZOOM_A_NOTCH, (float)up),
                camera_point_beside(camera, screen_point, camera->target),
                &view->player.draw_data.bounds);
    pointer->wheel_ms = system_ms();
    view->has_own_camera = true;
}

void mouse_listen(View *view)
{
    double x = 0;
    double y = 0;
    glfwGetCursorPos(view->window, &x, &y);
    view->pointer.at = in_pixels(view, x, y);
    glfwSetMouseButtonCallback(view->window, on_button);
    glfwSetCursorPosCallback(view->window, on_move);
    glfwSetScrollCallback(view->window, on_wheel);
}
