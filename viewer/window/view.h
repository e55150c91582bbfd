/* The state of `baize view`, which its window, its input and its drawing share. All of it belongs
 * to the main thread. */
#pragma once

#include <GLFW/glfw3.h>

#include "draw/captions.h"
#include "window/pick.h"
#include "window/player.h"
#include "window/progressive.h"
#include "window/smooth_camera.h"

typedef enum Gesture {
    GESTURE_NONE,
    GESTURE_PRESS, /* The button is down and has not moved: it may yet be a click. */
    GESTURE_ORBIT,
    GESTURE_PAN,
    GESTURE_DRAG,
    GESTURE_SCRUB,
    GESTURE_AIM,
    GESTURE_MOVE_BALL,
} Gesture;

typedef struct Pointer {
    vec2s at; /* pixels from the top left */
    Gesture gesture;
    /* Of the press that began the gesture: */
    int button;
    vec2s pressed_at;
    uint32_t side;
    Hit hit;
    double wheel_ms; /* when the wheel last turned */
} Pointer;

/* The ball that the pointer holds, and the shot that is being aimed at it. */
typedef struct CueControl {
    BaizeShotDef shot;
    bool is_drawn_back; /* far enough to play it */
    Aim aim;
} CueControl;

typedef struct View {
    Settings settings;
    uint32_t history_megabytes;
    Player player;
    Pointer pointer;
    CueControl cue_control;

    GLFWwindow *window;
    Renderer renderer;
    Progressive progressive;
    Canvas *canvas;
    Picture picture; /* as last drawn */
    char title[256];

    Camera goal; /* Input moves this camera, and the one in the picture follows. */
    SmoothCamera smooth_camera;
    BaizeCameraDef scene_camera; /* that it started from */
    bool has_own_camera;         /* The user has moved it. */
    bool shows_help;
    bool wants_screenshot;

    bool is_hidden;
    bool needs_drawing; /* The panels have changed. Progressive finds other changes itself. */
} View;

/* window.c: opens the window, and makes its context current. */
BaizeStatus window_open(View *view, BaizeError *error);
/* Sends the camera to where the scene says, unless the user has moved it. */
void window_place_camera(View *view);

/* keys.c */
void keys_listen(View *view);
void keys_describe(Panel *panel);

/* mouse.c */
void mouse_listen(View *view);
void mouse_describe(Panel *panel);
void mouse_throw_ball(View *view);
void mouse_place_cue_ball(View *view);
/* Whether the user is in the middle of moving something. */
bool mouse_is_busy(const Pointer *pointer);

/* cue_control.c. Rays are the pointer's. Pressing on a ball begins one of two gestures: aim and
 * strike, or move and put down. */
bool cue_control_take_ball(View *view, Ray ray, bool must_rest);
void cue_control_aim(View *view, Ray ray);
/* These two go by steps. */
void cue_control_move_tip(View *view, int right, int up);
void cue_control_raise(View *view, int steps);
void cue_control_strike(View *view);
void cue_control_move_ball(View *view, Ray ray);
void cue_control_put_down(View *view, Ray ray);
void cue_control_cancel(View *view);
/* The cue ball is the scene's first. */
bool cue_control_has_ball_in_hand(const View *view);
void cue_control_place_cue_ball(View *view, Ray ray);
void cue_control_draw(const View *view, Box area);

/* screen.c: draws the window if anything in it has changed. */
BaizeStatus screen_refresh(View *view, BaizeError *error);
/* Whether it should be called again without waiting. */
bool screen_has_work(const View *view);

/* timeline.c. Boxes and places are in the canvas's points. */
bool timeline_is_shown(const View *view);
Box timeline_box(const View *view);
void timeline_draw(const View *view);
uint32_t timeline_frame_at(const View *view, float x);

static inline bool view_has_draw_data(const View *view)
{
    return view->player.draw_data.surface != NULL;
}
