/* Text and boxes over the picture. Lengths are in points, from the top left. */
#pragma once

#include "gl/programs.h"
#include "gl/target.h"

#define CANVAS_LINE 18.0F /* from one line of text to the next */

/* 0xRRGGBBAA */
typedef uint32_t Rgba;

typedef struct Box {
    float x;
    float y;
    float width;
    float height;
} Box;

typedef struct Canvas Canvas;

BaizeStatus canvas_create(Canvas **canvas, BaizeError *error);
void canvas_destroy(Canvas *canvas);

/* Draws on the bound framebuffer, until canvas_end. `zoom` is pixels to a point. */
BaizeStatus canvas_begin(Canvas *canvas, Programs *programs, Size size, float zoom,
                         BaizeError *error);
void canvas_end(Canvas *canvas);

Box canvas_bounds(const Canvas *canvas);
void canvas_box(Canvas *canvas, Box box, float rounding, Rgba rgba);
void canvas_disc(Canvas *canvas, float x, float y, float diameter, Rgba rgba);
/* Opaque, from red, green and blue between 0 and 1. */
Rgba canvas_rgba(const float rgb[3]);

/* One line of UTF-8, whose top is at y. Latin, Greek and Cyrillic are drawn, and '?' for the rest.
 */
void canvas_text(Canvas *canvas, float x, float y, const char *text, Rgba rgba);
float canvas_text_width(const Canvas *canvas, const char *text);
/* How many bytes make the first line of a text, broken at a space if it is too wide. */
size_t canvas_line_length(const Canvas *canvas, const char *text, float width);
