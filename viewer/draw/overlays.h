/* Lines and dots on the cloth: wireframe, springs, pins, and the particle being inspected. */
#pragma once

#include "draw/picture.h"
#include "gl/programs.h"

/* Over one side, whose viewport, shot and vertices are bound. */
void overlays_draw(Programs *programs, const Picture *picture, uint32_t side);
