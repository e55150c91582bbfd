/* A dark panel of text: a title, then rows of a label and a value. */
#pragma once

#include "base/error.h"
#include "draw/canvas.h"

#define PANEL_RGBA 0x15181DEEU
#define TEXT_RGBA 0xF4F5F7FFU
#define FAINT_RGBA 0xA9B1BCFFU
#define PANEL_MARGIN 12.0F  /* around a panel */
#define PANEL_PADDING 10.0F /* within one */
#define PANEL_ROUNDING 6.0F

enum {
    PANEL_ROWS = 28
};

/* Zeroed, it is empty. */
typedef struct Panel {
    char title[128];
    struct {
        const char *label;
        char value[128];
    } rows[PANEL_ROWS];
    int row_count;
} Panel;

void panel_add(Panel *panel, const char *label, const char *format, ...) PRINTF_LIKE(3, 4);

/* Places a box within an area's margins. Across and down, 0 is the start and 1 the end. */
Box panel_place(Box area, float width, float height, float across, float down);

/* Text that the area is too narrow for is cut short. Returns where the panel went. */
Box panel_draw(Canvas *canvas, const Panel *panel, Box area, float across, float down);
