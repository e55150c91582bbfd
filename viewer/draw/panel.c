#include "draw/panel.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COLUMN_GAP 14.0F
#define TITLE_GAP 4.0F

void panel_add(Panel *panel, const char *label, const char *format, ...)
{
    if (panel->row_count == PANEL_ROWS) {
        abort(); /* A bug, which drawing the panel once would show. */
    }
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(panel->rows[panel->row_count].value, sizeof panel->rows->value, format, arguments);
    va_end(arguments);
    panel->rows[panel->row_count++].label = label;
}

Box panel_place(Box area, float width, float height, float across, float down)
{
    return (Box){area.x + PANEL_MARGIN + across * (area.width - 2 * PANEL_MARGIN - width),
                 area.y + PANEL_MARGIN + down * (area.height - 2 * PANEL_MARGIN - height), width,
                 height};
}

static void draw_within(Canvas *canvas, float x, float y, float width, const char *text)
{
    char cut[160];
    if (canvas_text_width(canvas, text) > width + 0.5F) {
        size_t length = canvas_line_length(canvas, text, width - canvas_text_width(canvas, "..."));
        snprintf(cut, sizeof cut, "%.*s...", (int)length, text);
        text = cut;
    }
    canvas_text(canvas, x, y, text, TEXT_RGBA);
}

Box panel_draw(Canvas *canvas, const Panel *panel, Box area, float across, float down)
{
    float labels = 0;
    float values = 0;
    for (int i = 0; i < panel->row_count; ++i) {
        labels = fmaxf(labels, canvas_text_width(canvas, panel->rows[i].label) + COLUMN_GAP);
        values = fmaxf(values, canvas_text_width(canvas, panel->rows[i].value));
    }
    /* In steps, so that the panel holds still while its figures change. */
    float width = 16 * ceilf(fmaxf(canvas_text_width(canvas, panel->title), labels + values) / 16);
    width = fminf(width, area.width - 2 * (PANEL_MARGIN + PANEL_PADDING));
    float height = CANVAS_LINE * (float)(panel->row_count + 1) + (panel->row_count ? TITLE_GAP : 0);
    Box box =
        panel_place(area, width + 2 * PANEL_PADDING, height + 2 * PANEL_PADDING, across, down);
    canvas_box(canvas, box, PANEL_ROUNDING, PANEL_RGBA);

    float x = box.x + PANEL_PADDING;
    draw_within(canvas, x, box.y + PANEL_PADDING, width, panel->title);
    for (int i = 0; i < panel->row_count; ++i) {
        float y = box.y + PANEL_PADDING + TITLE_GAP + CANVAS_LINE * (float)(i + 1);
        canvas_text(canvas, x, y, panel->rows[i].label, FAINT_RGBA);
        draw_within(canvas, x + labels, y, width - labels, panel->rows[i].value);
    }
    return box;
}
