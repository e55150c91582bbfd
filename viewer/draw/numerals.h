/* The numbers on pool balls, as a texture: 0 to 15 in four rows of four, from the top left. */
#ifndef BAIZE_VIEWER_NUMERALS_H
#define BAIZE_VIEWER_NUMERALS_H

#include "gl/context.h"

/* It lasts as long as the context. */
BaizeStatus numerals_create(GLuint *texture, BaizeError *error);

#endif
