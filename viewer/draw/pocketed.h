/* The caption that shows the balls that are out of play. */
#pragma once

#include "draw/draw_data.h"
#include "draw/panel.h"

/* Of one side, if it has any: at the bottom right of the area. */
void pocketed_draw(Canvas *canvas, const DrawData *draw_data, uint32_t side, Box area);
