/* A log scale has no place for zero, which is the answer we hope for, or for NaN. So each gets a
 * row of its own, beyond a break in the axis:
 *
 *     not finite -|              NOT_FINITE_Y, only when needed
 *                 ~
 *           1e-3 -|     __/      LOG_TOP
 *           1e-9 -|    /         LOG_BOTTOM
 *                 ~   |
 *              0 -|___|          ZERO_Y
 *                 +---------     AXIS_Y
 */
#include "cli/compare/plot.h"

#include <math.h>
#include <string.h>

#include "base/array.h"
#include "cli/common/output/format.h"
#include "cli/common/output/svg.h"

enum {
    WIDTH = 880,
    HEIGHT = 540,
    MARGIN = 24,
    LEFT = 96,
    RIGHT = WIDTH - 36,
    LEGEND_Y = 112,
    NOT_FINITE_Y = 132,
    LOG_TOP = 140,
    LOG_BOTTOM = 436,
    ZERO_Y = 468,
    AXIS_Y = 480,
    BREAK_HEIGHT = 32,
    MAX_TICKS = 10,
    NAME_LIMIT = 112, /* bytes of a run's name that fit across the picture */
};

#define GRID "#e2e6ea"
/* Blue and orange stay apart under the common kinds of colour blindness. */
#define MAX_COLOUR "#d55e00"
#define RMS_COLOUR "#0072b2"
#define MAX_STROKE "stroke='" MAX_COLOUR "' stroke-width='3.5'"
#define RMS_STROKE "stroke='" RMS_COLOUR "' stroke-width='1.75'"
#define TOLERANCE_STROKE "stroke='" INK "' stroke-width='1.25' stroke-dasharray='7 4'"
#define MARK_STROKE "stroke='" FAINT_INK "' stroke-width='1.25' stroke-dasharray='2 3'"

typedef struct Plot {
    FILE *svg;
    const Distances *data;
    int low; /* powers of ten at the ends of the log scale */
    int high;
    int decades_per_tick;
    double log_top;
    bool has_not_finite;
} Plot;

static void choose_scale(Plot *plot)
{
    const Distances *data = plot->data;
    double minimum = data->tolerance > 0 ? data->tolerance : INFINITY;
    double maximum = data->tolerance;
    for (uint32_t i = 0; i < data->frames.count; ++i) {
        const double values[] = {data->frames.items[i].max, data->frames.items[i].rms};
        for (size_t k = 0; k < COUNT_OF(values); ++k) {
            if (!isfinite(values[k])) {
                plot->has_not_finite = true;
            } else if (values[k] > 0) {
                minimum = fmin(minimum, values[k]);
                maximum = fmax(maximum, values[k]);
            }
        }
    }
    /* With nothing to scale by, show the range that a difference would have been in. */
    plot->low = maximum > 0 ? (int)floor(log10(minimum)) : -9;
    int decades = maximum > 0 ? (int)floor(log10(maximum)) + 1 - plot->low : 9;
    plot->decades_per_tick = (decades + MAX_TICKS - 1) / MAX_TICKS;
    int ticks = (decades + plot->decades_per_tick - 1) / plot->decades_per_tick;
    plot->high = plot->low + ticks * plot->decades_per_tick;
    plot->log_top = plot->has_not_finite ? NOT_FINITE_Y + BREAK_HEIGHT : LOG_TOP;
}

static double x_of(const Plot *plot, double frame)
{
    return LEFT + (RIGHT - LEFT) * (frame - plot->data->first_frame) /
                      fmax((double)plot->data->frames.count - 1, 1);
}

static double y_of_power(const Plot *plot, double power)
{
    double fraction = (power - plot->low) / (plot->high - plot->low);
    return LOG_BOTTOM - (LOG_BOTTOM - plot->log_top) * fraction;
}

static double y_of(const Plot *plot, double distance)
{
    if (!isfinite(distance)) {
        return NOT_FINITE_Y;
    }
    return distance > 0 ? y_of_power(plot, log10(distance)) : ZERO_Y;
}

static void draw_heading(const Plot *plot)
{
    const Distances *data = plot->data;
    char text[NAME_LIMIT + 16];
    if (data->differs) {
        snprintf(text, sizeof text, "The runs differ from frame %u", data->first_different_frame);
    } else if (data->largest == 0) {
        snprintf(text, sizeof text, "The runs are equal in every frame");
    } else {
        snprintf(text, sizeof text, "The runs stay within %g m of each other", data->tolerance);
    }
    svg_text(plot->svg, MARGIN, 36, "font-size='19' font-weight='bold'", text);
    for (int side = 0; side < 2; ++side) {
        const char *name = data->names[side];
        snprintf(text, sizeof text, "%c: %.*s%s", "ab"[side], NAME_LIMIT, name,
                 strlen(name) > NAME_LIMIT ? "..." : "");
        utf8_sanitize(text);
        svg_text(plot->svg, MARGIN, 60 + 19 * side, "fill='" FAINT_INK "'", text);
    }
}

static void draw_legend(const Plot *plot)
{
    const struct {
        const char *label;
        const char *stroke;
        int width;
        bool shown;
    } entries[] = {
        {"maximum", MAX_STROKE, 124, true},
        {"RMS", RMS_STROKE, 88, true},
        {"tolerance", TOLERANCE_STROKE, 122, plot->data->tolerance > 0},
        {"first difference", MARK_STROKE, 0, plot->data->differs},
    };
    int x = LEFT;
    for (size_t i = 0; i < COUNT_OF(entries); ++i) {
        if (entries[i].shown) {
            svg_line(plot->svg, x, LEGEND_Y - 4.5, x + 28, LEGEND_Y - 4.5, entries[i].stroke);
            svg_text(plot->svg, x + 35, LEGEND_Y, "", entries[i].label);
            x += entries[i].width;
        }
    }
}

static void draw_row(const Plot *plot, double y, const char *label)
{
    svg_line(plot->svg, LEFT, y, RIGHT, y, "stroke='" GRID "'");
    svg_text(plot->svg, LEFT - 10, y + 4.5, "text-anchor='end'", label);
}

static void draw_axis_break(const Plot *plot, double y)
{
    svg_line(plot->svg, LEFT, y - 2.5, LEFT, y + 2.5, "stroke='white' stroke-width='3'");
    svg_line(plot->svg, LEFT - 6, y, LEFT + 6, y - 5, "stroke='" FAINT_INK "'");
    svg_line(plot->svg, LEFT - 6, y + 5, LEFT + 6, y, "stroke='" FAINT_INK "'");
}

static void draw_distance_axis(const Plot *plot)
{
    for (int power = plot->low; power <= plot->high; power += plot->decades_per_tick) {
        char label[16];
        snprintf(label, sizeof label, power ? "1e%d" : "1", power);
        draw_row(plot, y_of_power(plot, power), label);
    }
    draw_row(plot, ZERO_Y, "0");
    svg_line(plot->svg, LEFT, y_of(plot, INFINITY), LEFT, AXIS_Y, "stroke='" FAINT_INK "'");
    draw_axis_break(plot, ZERO_Y - BREAK_HEIGHT / 2.0);
    if (plot->has_not_finite) {
        draw_row(plot, NOT_FINITE_Y, "not finite");
        draw_axis_break(plot, NOT_FINITE_Y + BREAK_HEIGHT / 2.0);
    }
    svg_text(plot->svg, -(LOG_TOP + ZERO_Y) / 2.0, MARGIN + 10,
             "text-anchor='middle' transform='rotate(-90)'", "distance (m)");
}

/* 1, 2, 5, 10, 20, ...: the least that keeps the labels apart. */
static uint64_t frames_per_tick(size_t last)
{
    static const uint64_t factors[] = {1, 2, 5};
    for (uint64_t power = 1;; power *= 10) {
        for (size_t i = 0; i < COUNT_OF(factors); ++i) {
            if (factors[i] * power * MAX_TICKS >= last) {
                return factors[i] * power;
            }
        }
    }
}

static void draw_frame_axis(const Plot *plot)
{
    uint64_t step = frames_per_tick(plot->data->frames.count - 1);
    uint64_t first = (plot->data->first_frame + step - 1) / step * step;
    svg_line(plot->svg, LEFT, AXIS_Y, RIGHT, AXIS_Y, "stroke='" FAINT_INK "'");
    for (uint64_t frame = first; frame <= distances_last_frame(plot->data); frame += step) {
        double x = x_of(plot, (double)frame);
        char label[16];
        snprintf(label, sizeof label, "%u", (uint32_t)frame);
        svg_line(plot->svg, x, AXIS_Y, x, AXIS_Y + 5, "stroke='" FAINT_INK "'");
        svg_text(plot->svg, x, AXIS_Y + 21, "text-anchor='middle'", label);
    }
    svg_text(plot->svg, (LEFT + RIGHT) / 2.0, AXIS_Y + 44, "text-anchor='middle'", "frame");
}

/* A long run is decimated to about one point per pixel, keeping the peak of each group. */
static void draw_curve(const Plot *plot, bool is_max)
{
    const Distances *data = plot->data;
    size_t stride = data->frames.count / (RIGHT - LEFT) + 1;
    fprintf(plot->svg,
            "<polyline id='%s' fill='none' stroke-linejoin='round' stroke-linecap='round' %s "
            "points='",
            is_max ? "max" : "rms", is_max ? MAX_STROKE : RMS_STROKE);
    for (size_t first = 0; first < data->frames.count; first += stride) {
        size_t peak = first;
        double peak_y = INFINITY;
        for (size_t i = first; i < first + stride && i < data->frames.count; ++i) {
            double y = y_of(plot, is_max ? data->frames.items[i].max : data->frames.items[i].rms);
            if (y < peak_y) {
                peak = i;
                peak_y = y;
            }
        }
        /* A lone frame is given twice: a line of no length is drawn as a dot, one point is not. */
        for (int copies = data->frames.count == 1 ? 2 : 1; copies > 0; --copies) {
            fprintf(plot->svg, "%.1f,%.1f ", x_of(plot, (double)(data->first_frame + peak)),
                    peak_y);
        }
    }
    fputs("'/>\n", plot->svg);
}

static void draw_marks(const Plot *plot)
{
    const Distances *data = plot->data;
    if (data->tolerance > 0) {
        double y = y_of(plot, data->tolerance);
        svg_line(plot->svg, LEFT, y, RIGHT, y, TOLERANCE_STROKE);
    }
    if (data->differs) {
        double x = x_of(plot, data->first_different_frame);
        svg_line(plot->svg, x, NOT_FINITE_Y, x, AXIS_Y, MARK_STROKE);
    }
}

BaizeStatus plot_write(const Distances *distances, BaizeError *error)
{
    OutFile file;
    TRY(out_file_open(&file, distances->plot_path, error));
    Plot plot = {.svg = file.stream, .data = distances};
    choose_scale(&plot);
    svg_begin(plot.svg, WIDTH, HEIGHT);
    draw_heading(&plot);
    draw_legend(&plot);
    draw_distance_axis(&plot);
    draw_frame_axis(&plot);
    draw_marks(&plot);
    draw_curve(&plot, true);
    draw_curve(&plot, false);
    svg_end(plot.svg);
    return out_file_close(&file, error);
}
