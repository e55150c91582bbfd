/* Opening the window, and saying why if that cannot be done. */
#include <stdlib.h>

#include "window/view.h"

#define RENDER_INSTEAD "'baize render SCENE --out picture.png' needs no display"

static const char *glfw_reason(void)
{
    const char *reason = NULL;
    glfwGetError(&reason);
    return reason ? reason : "no reason given";
}

static bool is_set(const char *variable)
{
    const char *value = getenv(variable);
    return value && *value;
}

static void on_damage(GLFWwindow *window)
{
    View *view = glfwGetWindowUserPointer(window);
    view->needs_drawing = true;
}

static void on_iconify(GLFWwindow *window, int is_iconified)
{
    View *view = glfwGetWindowUserPointer(window);
    view->is_hidden = is_iconified;
}

static bool is_same_camera(const BaizeCameraDef *a, const BaizeCameraDef *b)
{
    bool is_same =
        a->has_position == b->has_position && a->has_target == b->has_target && a->fov == b->fov;
    for (int axis = 0; axis < 3; ++axis) {
        is_same =
            is_same && a->position[axis] == b->position[axis] && a->target[axis] == b->target[axis];
    }
    return is_same;
}

/* The user's camera outlasts a reload, unless it was the scene's camera that was edited. */
void window_place_camera(View *view)
{
    const DrawData *draw_data = &view->player.draw_data;
    view->has_own_camera =
        view->has_own_camera && is_same_camera(&draw_data->camera, &view->scene_camera);
    if (!view->has_own_camera) {
        view->scene_camera = draw_data->camera;
        view->goal = picture_home(&view->picture);
        smooth_camera_unwind(&view->smooth_camera, &view->goal);
    }
}

BaizeStatus window_open(View *view, BaizeError *error)
{
    if (!glfwInit()) {
        if (!is_set("DISPLAY") && !is_set("WAYLAND_DISPLAY")) {
            return FAIL(
                error, BAIZE_NO_DEVICE,
                "there is no display to open a window on (DISPLAY is not set); " RENDER_INSTEAD);
        }
        return FAIL(error, BAIZE_NO_DEVICE, "cannot use the display (%s); " RENDER_INSTEAD,
                    glfw_reason());
    }
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_OPENGL_FORWARD_COMPAT, GLFW_TRUE);
    glfwWindowHint(GLFW_SCALE_TO_MONITOR, !options_given(&view->settings.options, "--size"));
    glfwWindowHintString(GLFW_X11_CLASS_NAME, "baize");
    Settings *settings = &view->settings;
    view->window =
        glfwCreateWindow(settings->size.width, settings->size.height, "baize", NULL, NULL);
    if (!view->window) {
        return FAIL(error, BAIZE_NO_DEVICE,
                    "the viewer needs OpenGL 3.3, and the display's is older or missing "
                    "(%s). " CONTEXT_ADVICE,
                    glfw_reason());
    }
    glfwMakeContextCurrent(view->window);
    glfwSwapInterval(1);
    glfwSetWindowUserPointer(view->window, view);
    glfwSetWindowRefreshCallback(view->window, on_damage);
    glfwSetWindowIconifyCallback(view->window, on_iconify);
    view->needs_drawing = true;
    return context_adopt(glfwGetProcAddress, settings->stage.worlds, settings->stage.world_count,
                         error);
}
