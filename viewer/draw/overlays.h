/* Lines and dots on the cloth: wireframe, springs, pins, and the particle being inspected. */
#pragma once

#include "draw/picture.h"
#include "gl/programs.h"

/* Needs the side's viewport, uniforms and vertices bound. */
void overlays_draw(Programs *programs, const Picture *picture, uint32_t side);
