#include "cli/common/output/svg.h"

#include <string.h>

void svg_begin(FILE *svg, int width, int height)
{
    fprintf(svg,
            "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' viewBox='0 0 %d %d' "
            "font-family='Helvetica, Arial, sans-serif' font-size='13' fill='" INK "'>\n"
            "<rect width='100%%' height='100%%' fill='white'/>\n",
            width, height, width, height);
}

void svg_end(FILE *svg)
{
    fputs("</svg>\n", svg);
}

void svg_line(FILE *svg, double x1, double y1, double x2, double y2, const char *style)
{
    fprintf(svg, "<line x1='%.1f' y1='%.1f' x2='%.1f' y2='%.1f' %s/>\n", x1, y1, x2, y2, style);
}

void svg_circle(FILE *svg, double x, double y, double radius, const char *style)
{
    fprintf(svg, "<circle cx='%.1f' cy='%.1f' r='%.1f' %s/>\n", x, y, radius, style);
}

void svg_text(FILE *svg, double x, double y, const char *style, const char *text)
{
    fprintf(svg, "<text x='%.1f' y='%.1f' %s>", x, y, style);
    for (; *text; ++text) {
        if (strchr("<>&", *text)) {
            fprintf(svg, "&#%d;", *text);
        } else {
            fputc((unsigned char)*text < ' ' ? ' ' : *text, svg);
        }
    }
    fputs("</text>\n", svg);
}
