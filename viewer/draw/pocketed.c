#include "draw/pocketed.h"

#include <stdio.h>

#define BALL 28.0F
#define PITCH 32.0F
#define IVORY_RGBA 0xF4F0E4FFU

enum {
    COLUMNS = 8,
    MAX_SHOWN = 2 * COLUMNS
};

static void draw_ball(Canvas *canvas, const Primitive *ball, float x, float y)
{
    Rgba rgba = canvas_rgba(ball->color.raw);
    bool is_striped = ball->number > 8;
    canvas_disc(canvas, x, y, BALL + 2, 0x596270FF);
    canvas_disc(canvas, x, y, BALL, is_striped ? IVORY_RGBA : rgba);
    if (is_striped) {
        canvas_box(canvas, (Box){x - BALL / 2, y - 9, BALL, 18}, 7, rgba);
    }
    if (ball->number > 0) {
        char text[16];
        snprintf(text, sizeof text, "%d", (int)ball->number);
        canvas_disc(canvas, x, y, 18, IVORY_RGBA);
        canvas_text(canvas, x - canvas_text_width(canvas, text) / 2, y - CANVAS_LINE / 2, text,
                    0x000000FF);
    }
}

void pocketed_draw(Canvas *canvas, const DrawData *draw_data, uint32_t side, Box area)
{
    const Primitive *balls = draw_data_balls(draw_data, side);
    const Primitive *shown[MAX_SHOWN];
    uint32_t count = 0;
    for (uint32_t i = 0; i < draw_data->ball_count; ++i) {
        if (draw_data->sides[side].states[i].motion == BAIZE_BALL_POCKETED && count++ < MAX_SHOWN) {
            shown[count - 1] = &balls[i];
        }
    }
    if (count == 0) {
        return;
    }
    char title[32];
    snprintf(title, sizeof title, "Out of play: %u", count);
    float width = fmaxf(PITCH * fminf((float)count, COLUMNS), canvas_text_width(canvas, title));
    float height = CANVAS_LINE + PITCH * (count > COLUMNS ? 2.0F : 1.0F);
    Box box = panel_place(area, width + 2 * PANEL_PADDING, height + 2 * PANEL_PADDING, 1, 1);
    canvas_box(canvas, box, PANEL_ROUNDING, PANEL_RGBA);
    canvas_text(canvas, box.x + PANEL_PADDING, box.y + PANEL_PADDING, title, TEXT_RGBA);
    for (uint32_t i = 0; i < count && i < MAX_SHOWN; ++i) {
        draw_ball(canvas, shown[i], box.x + PANEL_PADDING + PITCH * ((float)(i % COLUMNS) + 0.5F),
                  box.y + PANEL_PADDING + CANVAS_LINE + PITCH * (i < COLUMNS ? 0.6F : 1.6F));
    }
}
