/* SVG elements. Lengths are in pixels, and `style` is a string of attributes. These few printf
 * calls spare a dependency on a plotting library. */
#pragma once

#include <stdio.h>

#define INK "#1f2933"
#define FAINT_INK "#5f6b76"

/* Starts a white page. */
void svg_begin(FILE *svg, int width, int height);
void svg_end(FILE *svg);

void svg_line(FILE *svg, double x1, double y1, double x2, double y2, const char *style);
void svg_circle(FILE *svg, double x, double y, double radius, const char *style);
/* `text` is UTF-8, and is escaped here. */
void svg_text(FILE *svg, double x, double y, const char *style, const char *text);
