/* The bar along the bottom of the window, which spans the frames that can be gone back to. */
#include "window/view.h"

#define HEIGHT 30.0F
#define LEFT_WIDTH 150.0F /* for the state and the first frame */
#define RIGHT_WIDTH 150.0F
#define KNOB 12.0F
#define TRACK_RGBA 0x596270FFU
#define PLAYED_RGBA 0x4FD1A0FFU

bool timeline_is_shown(const View *view)
{
    return view_has_draw_data(view) && (view->settings.draw_options.overlays & OVERLAY_STATS);
}

Box timeline_box(const View *view)
{
    Box all = canvas_bounds(view->canvas);
    return (Box){0, all.height - HEIGHT, all.width, HEIGHT};
}

static Box track_box(const View *view)
{
    Box bar = timeline_box(view);
    return (Box){LEFT_WIDTH, bar.y + HEIGHT / 2 - 2, fmaxf(bar.width - LEFT_WIDTH - RIGHT_WIDTH, 1),
                 4};
}

static uint32_t frames_spanned(Playhead playhead)
{
    return playhead.cached_count > 0 ? playhead.cached_count - 1 : 0;
}

uint32_t timeline_frame_at(const View *view, float x)
{
    Playhead playhead = view->player.draw_data.playhead;
    Box track = track_box(view);
    double fraction = glm_clamp((x - track.x) / track.width, 0, 1);
    return playhead.first_cached + (uint32_t)round(fraction * frames_spanned(playhead));
}

static void draw_track(Canvas *canvas, Box track, Playhead playhead, float text_y)
{
    char number[16];
    snprintf(number, sizeof number, "%u", playhead.first_cached);
    canvas_text(canvas, track.x - KNOB - canvas_text_width(canvas, number), text_y, number,
                FAINT_RGBA);
    snprintf(number, sizeof number, "%u", playhead.first_cached + frames_spanned(playhead));
    canvas_text(canvas, track.x + track.width + KNOB, text_y, number, FAINT_RGBA);
    canvas_box(canvas, track, 2, TRACK_RGBA);
    float played = (float)(playhead.frame - playhead.first_cached);
    track.width *= fminf(played / fmaxf((float)frames_spanned(playhead), 1), 1);
    canvas_box(canvas, track, 2, PLAYED_RGBA);
    canvas_box(canvas, (Box){track.x + track.width - KNOB / 2, track.y + 2 - KNOB / 2, KNOB, KNOB},
               KNOB / 2, TEXT_RGBA);
}

void timeline_draw(const View *view)
{
    static const char hint[] = "H for help";
    Canvas *canvas = view->canvas;
    Box bar = timeline_box(view);
    float y = bar.y + (HEIGHT - CANVAS_LINE) / 2;
    canvas_box(canvas, bar, 0, PANEL_RGBA);
    canvas_text(canvas, PANEL_MARGIN, y, view->player.is_paused ? "Paused" : "Running", TEXT_RGBA);
    canvas_text(canvas, bar.width - PANEL_MARGIN - canvas_text_width(canvas, hint), y, hint,
                FAINT_RGBA);
    if (view->player.draw_data.playhead.cached_count > 0) {
        draw_track(canvas, track_box(view), view->player.draw_data.playhead, y);
    }
}
