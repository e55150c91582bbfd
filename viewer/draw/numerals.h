/* The numbers on pool balls, as a texture: 0 to 15 in four rows of four, from the top left. */
#pragma once

#include "gl/context.h"

/* It lasts as long as the context. */
BaizeStatus numerals_create(GLuint *texture, BaizeError *error);
