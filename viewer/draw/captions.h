/* What a picture says about itself, in a window or a file alike: figures and legends. */
#pragma once

#include "cli/common/output/format.h"
#include "draw/panel.h"
#include "draw/renderer.h"

/* The pixels to a point that leave room for the panels. `preferred` is the screen's own. */
float captions_zoom(Size size, float preferred);

/* `area` is the part of the canvas that is free for them. */
void captions_draw(Canvas *canvas, const Picture *picture, Box area);

/* "frame 12", or within a frame "frame 12 + 3/40". */
ShortText captions_playhead(Playhead playhead);
