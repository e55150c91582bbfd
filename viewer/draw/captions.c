#include "draw/captions.h"

#include <inttypes.h>
#include <string.h>

#include "draw/pocketed.h"
#include "stage/palette.h"

#define LEGEND_WIDTH 250.0F
#define SWATCH 12.0F

float captions_zoom(Size size, float preferred)
{
    float fitting = fminf((float)size.width / 760, (float)size.height / 520);
    return glm_clamp(fminf(preferred, fitting), 0.7F, 8);
}

Phrase captions_moment(Moment moment)
{
    Phrase phrase;
    if (moment.substep == 0) {
        snprintf(phrase.text, sizeof phrase.text, "frame %u", moment.frame);
    } else {
        snprintf(phrase.text, sizeof phrase.text, "frame %u + %u/%u", moment.frame, moment.substep,
                 moment.substeps);
    }
    return phrase;
}

static Phrase phrase_length(double metres)
{
    static const char *const units[] = {"m", "mm", "\u00B5m", "nm"};
    size_t unit = 0;
    for (; metres > 0 && metres < 0.9995 && unit + 1 < COUNT_OF(units); ++unit) {
        metres *= 1000;
    }
    Phrase phrase;
    snprintf(phrase.text, sizeof phrase.text, "%.3g %s", metres, units[unit]);
    return phrase;
}

static Phrase phrase_level(ColorBy color_by, double value)
{
    Phrase phrase = {"0"};
    if (value != 0 && color_by == COLOR_BY_STRETCH) {
        snprintf(phrase.text, sizeof phrase.text, "%+g%%", 100 * value);
    } else if (value != 0 && color_by == COLOR_BY_SPEED) {
        snprintf(phrase.text, sizeof phrase.text, "%g m/s", value);
    } else if (value != 0) {
        phrase = phrase_length(value);
    }
    return phrase;
}

static void add_figures(Panel *panel, const Exhibit *exhibit, uint32_t s)
{
    const Side *side = &exhibit->sides[s];
    Moment moment = exhibit->moment;
    double frames = moment_frames(moment);
    bool is_simulated = !exhibit->def->play_path;
    if (is_simulated) {
        panel_add(panel, "device", "%s", side->device);
        panel_add(panel, "sharing", "%s", SHARING_NAMES[side->feed.sharing]);
    }
    bool has_cloth = exhibit->surface->vertex_count > 0;
    panel_add(panel, "scene", "%s%s%s",
              has_cloth ? phrase_count(exhibit->surface->vertex_count, "particle").text : "",
              has_cloth && exhibit->ball_count ? ", " : "",
              !has_cloth || exhibit->ball_count ? phrase_count(exhibit->ball_count, "ball").text
                                                : "");
    panel_add(panel, "time", "%.3f s, %s", frames / exhibit->fps, captions_moment(moment).text);
    if (is_simulated && side->frame_ms > 0) {
        panel_add(panel, "step", "%.1f ms a frame, %s", side->frame_ms,
                  phrase_count(moment.substeps, "substep").text);
    } else if (is_simulated) {
        panel_add(panel, "step", "%s", phrase_count(moment.substeps, "substep").text);
    }
    BaizeStretch stretch = exhibit->readings.stretch[s];
    if (has_cloth) {
        panel_add(panel, "stretch", "%.2f%% mean, %.2f%% max", 100 * stretch.mean,
                  100 * stretch.max);
    }
}

static void draw_sides(Canvas *canvas, const Picture *picture, Box area)
{
    const Exhibit *exhibit = picture->exhibit;
    bool has_stats = picture->look->overlays & OVERLAY_STATS;
    area.width /= (float)exhibit->side_count;
    for (uint32_t s = 0; s < exhibit->side_count; ++s) {
        area.x = (float)s * area.width;
        Panel panel = {0};
        snprintf(panel.title, sizeof panel.title, "%s",
                 exhibit->def->play_path ? exhibit->def->play_path : exhibit->sides[s].backend);
        if (has_stats) {
            add_figures(&panel, exhibit, s);
        }
        if (has_stats || exhibit->side_count > 1) {
            panel_draw(canvas, &panel, area, 0, 0);
        }
        if (s > 0) {
            canvas_box(canvas, (Box){area.x - 1, 0, 2, area.height}, 0, PANEL_INK);
        }
    }
}

/* Draws a legend's panel and title at the bottom right of *area, and takes it out of the area.
 * Returns the room that is left in it, of this many lines. */
static Box begin_legend(Canvas *canvas, Box *area, const char *title, int lines)
{
    float height = CANVAS_LINE * (float)(lines + 1) + 2 * PANEL_PADDING;
    Box box = panel_place(*area, LEGEND_WIDTH + 2 * PANEL_PADDING, height, 1, 1);
    area->height -= height + PANEL_MARGIN / 2;
    canvas_box(canvas, box, PANEL_ROUNDING, PANEL_INK);
    canvas_text(canvas, box.x + PANEL_PADDING, box.y + PANEL_PADDING, title, TEXT_INK);
    return (Box){box.x + PANEL_PADDING, box.y + PANEL_PADDING + CANVAS_LINE + 2, LEGEND_WIDTH,
                 CANVAS_LINE * (float)lines};
}

static Ink ink_at(const Scale *scale, float level)
{
    float place = level * (float)(scale->count - 1);
    int below = (int)fminf(place, (float)(scale->count - 2));
    vec3s color = glms_vec3_lerp(palette_rgb(scale->colors[below]),
                                 palette_rgb(scale->colors[below + 1]), place - (float)below);
    return canvas_ink(color.raw);
}

static Box draw_smooth_legend(Canvas *canvas, const Picture *picture, Box *area, int extra_lines)
{
    const Look *look = picture->look;
    const Scale *scale = &COLOR_SCALES[look->color_by];
    Box room = begin_legend(canvas, area, scale->title, 2 + extra_lines);
    for (int x = 0; x < (int)room.width; ++x) {
        canvas_box(canvas, (Box){room.x + (float)x, room.y + 2, 1, SWATCH}, 0,
                   ink_at(scale, (float)x / (room.width - 1)));
    }
    double range = look_range(look, &picture->exhibit->readings);
    for (int tick = 0; tick <= 2; ++tick) {
        Phrase label =
            phrase_level(look->color_by, scale->is_signed ? range * (tick - 1) : range * tick / 2);
        float x = (room.width - canvas_text_width(canvas, label.text)) * (float)tick / 2;
        canvas_text(canvas, room.x + x, room.y + CANVAS_LINE, label.text, FAINT_INK);
    }
    return room;
}

static void draw_distance_legend(Canvas *canvas, const Picture *picture, Box *area)
{
    const Readings *readings = &picture->exhibit->readings;
    Box room = draw_smooth_legend(canvas, picture, area, 1);
    char text[160] = "Every position is the same";
    if (readings->distance_mean != 0) {
        snprintf(text, sizeof text, "%s mean, %s max", phrase_length(readings->distance_mean).text,
                 phrase_length(readings->distance_max).text);
    }
    canvas_text(canvas, room.x, room.y + 2 * CANVAS_LINE, text, TEXT_INK);
}

/* `shown` has a bit for each of the scale's colours. */
static void draw_swatches(Canvas *canvas, const Scale *scale, unsigned shown, Box *area)
{
    Box room = begin_legend(canvas, area, scale->title, 1);
    for (int i = 0; i < scale->count; ++i) {
        if (!(shown >> i & 1)) {
            continue;
        }
        canvas_box(canvas, (Box){room.x, room.y + 3, SWATCH, SWATCH}, 2,
                   scale->colors[i] << 8 | 0xFF);
        room.x += SWATCH + 6;
        if (scale->labels[i]) {
            canvas_text(canvas, room.x, room.y, scale->labels[i], FAINT_INK);
            room.x += canvas_text_width(canvas, scale->labels[i]) + 11;
        }
    }
}

static Phrase phrase_crossings(const Crossings *crossings)
{
    Phrase phrase = {"counting..."};
    if (crossings->search == SEARCH_NOT_FINITE) {
        phrase = (Phrase){"the state is not finite"};
    } else if (crossings->count > crossings->dots.count) {
        snprintf(phrase.text, sizeof phrase.text, "%" PRIu64 ", not all marked", crossings->count);
    } else if (crossings->search == SEARCH_DONE) {
        phrase = phrase_count(crossings->count, "crossing");
    }
    return phrase;
}

static void draw_crossings_legend(Canvas *canvas, const Exhibit *exhibit, Box *area)
{
    Box room = begin_legend(canvas, area, "Edges through triangles", (int)exhibit->side_count);
    for (uint32_t s = 0; s < exhibit->side_count; ++s) {
        char text[sizeof(Phrase) + 8];
        snprintf(text, sizeof text, "%s%s",
                 exhibit->side_count == 1 ? ""
                 : s == 0                 ? "left: "
                                          : "right: ",
                 phrase_crossings(&exhibit->sides[s].crossings).text);
        canvas_box(canvas, (Box){room.x, room.y + 3, SWATCH, SWATCH}, SWATCH / 2,
                   (Ink)CROSSING_COLOR << 8 | 0xFF);
        canvas_text(canvas, room.x + SWATCH + 6, room.y, text, TEXT_INK);
        room.y += CANVAS_LINE;
    }
}

void captions_draw(Canvas *canvas, const Picture *picture, Box area)
{
    const Look *look = picture->look;
    const Scale *scale = &COLOR_SCALES[look->color_by];
    draw_sides(canvas, picture, area);
    if (look->color_by == COLOR_BY_DISTANCE) {
        draw_distance_legend(canvas, picture, &area);
    } else if (scale->is_smooth) {
        draw_smooth_legend(canvas, picture, &area, 0);
    } else if (scale->count > 0) {
        draw_swatches(canvas, scale, ~0U, &area);
    }
    if (look->overlays & OVERLAY_SPRINGS) {
        draw_swatches(canvas, &SPRING_SCALE, look->overlays, &area);
    }
    if (look->overlays & OVERLAY_PATHS) {
        draw_swatches(canvas, &GUIDE_SCALE, ~0U, &area);
    }
    const Exhibit *exhibit = picture->exhibit;
    if (look->overlays & OVERLAY_CROSSINGS) {
        draw_crossings_legend(canvas, exhibit, &area);
    }
    for (uint32_t s = 0; look->overlays & OVERLAY_STATS && s < exhibit->side_count; ++s) {
        float width = area.width / (float)exhibit->side_count;
        pocketed_draw(canvas, exhibit, s, (Box){(float)s * width, area.y, width, area.height});
    }
}
