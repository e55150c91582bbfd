/* Seen from above with the head on the left, x runs to the right and z down the page. */
#include "cli/shots/heatmap.h"

#include <math.h>

#include "cli/common/output/format.h"
#include "cli/common/output/svg.h"

enum {
    WIDTH = 1080,
    MARGIN = 28,
    TABLE_TOP = 104,
    TALLEST_TABLE = 700,
    FOOT_HEIGHT = 76, /* under the table, for labels and the legend */
    SHADE_COUNT = 6,
};

#define CLOTH "#17604a"
#define CUSHION "#0f4a38"
#define WOOD "#4b2e1e"
#define START_STYLE "fill='#0b3529' fill-opacity='0.75' stroke='#cfe5dc' stroke-width='1'"
#define CUE_BALL_STYLE "fill='white' stroke='" INK "' stroke-width='1.25'"
#define CUSHION_WIDTH 0.05 /* m */

/* They grow lighter and larger together, so that they read without their hues. */
static const char *const shade_colours[SHADE_COUNT] = {"#4fa882", "#86c477", "#c3d966",
                                                       "#f7df55", "#fff0a0", "#ffffff"};

typedef struct Picture {
    FILE *svg;
    const Outcomes *outcomes;
    const BaizeTableDef *table;
    const BaizeTableLayout *layout;
    double scale;  /* pixels to a metre */
    double height; /* of the table with its rails, in pixels */
    uint32_t peak; /* copies in the fullest cell */
} Picture;

static double x_of(const Picture *picture, double x)
{
    return WIDTH / 2.0 + x * picture->scale;
}

static double y_of(const Picture *picture, double z)
{
    return TABLE_TOP + picture->height / 2 + z * picture->scale;
}

static void draw_disc(const Picture *picture, double x, double z, double radius, const char *style)
{
    svg_circle(picture->svg, x_of(picture, x), y_of(picture, z), radius * picture->scale, style);
}

/* The bed between the cushions, and `border` metres all around. */
static void draw_slab(const Picture *picture, double border, const char *style)
{
    double x = picture->table->length / 2 + border;
    double z = picture->table->width / 2 + border;
    fprintf(picture->svg, "<rect x='%.1f' y='%.1f' width='%.1f' height='%.1f' %s/>\n",
            x_of(picture, -x), y_of(picture, -z), 2 * x * picture->scale, 2 * z * picture->scale,
            style);
}

/* The sights divide the length into eight and the width into four. */
static void draw_sights(const Picture *picture, double border)
{
    const BaizeTableDef *table = picture->table;
    for (int side = -1; side <= 1; side += 2) {
        for (int i = -3; i <= 3; ++i) {
            if (i != 0) {
                draw_disc(picture, i * table->length / 8, side * (table->width / 2 + border), 0.007,
                          "fill='#eadfc8'");
            }
        }
        for (int i = -1; i <= 1; ++i) {
            draw_disc(picture, side * (table->length / 2 + border), i * table->width / 4, 0.007,
                      "fill='#eadfc8'");
        }
    }
}

static void draw_table(const Picture *picture)
{
    const BaizeTableLayout *layout = picture->layout;
    draw_slab(picture, layout->rail_width, "rx='18' fill='" WOOD "'");
    draw_slab(picture, CUSHION_WIDTH, "fill='" CLOTH "'");
    draw_sights(picture, (layout->rail_width + CUSHION_WIDTH) / 2);
    for (int k = 0; k < BAIZE_POCKET_COUNT; ++k) {
        draw_disc(picture, layout->pockets[k][0], layout->pockets[k][1], layout->pocket_radii[k],
                  "fill='#0c0c0c'");
    }
    for (int k = 0; k < BAIZE_POCKET_COUNT; ++k) {
        fputs("<polygon fill='" CUSHION "' points='", picture->svg);
        for (int i = 0; i < 4; ++i) {
            const double *point = layout->cushions[k][i];
            fprintf(picture->svg, "%.1f,%.1f ", x_of(picture, point[0]), y_of(picture, point[1]));
        }
        fputs("'/>\n", picture->svg);
    }
}

static double dot_diameter(const Picture *picture, int shade)
{
    const BaizeTableDef *table = picture->table;
    double cell =
        fmin(table->length / OUTCOMES_COLUMNS, table->width / OUTCOMES_ROWS) * picture->scale;
    return cell * (0.62 + 0.5 * shade / (SHADE_COUNT - 1));
}

/* A dot is a stroke of almost no length with round ends, which takes a third of a circle's text. */
static void draw_shade(const Picture *picture, int shade)
{
    fprintf(picture->svg,
            "<path id='shade%d' stroke='%s' stroke-width='%.1f' stroke-linecap='round' d='", shade,
            shade_colours[shade], dot_diameter(picture, shade));
    for (int row = 0; row < OUTCOMES_ROWS; ++row) {
        for (int column = 0; column < OUTCOMES_COLUMNS; ++column) {
            uint32_t count = picture->outcomes->cells[row][column];
            if (outcomes_shade(count, picture->peak, SHADE_COUNT) == shade) {
                double x = ((column + 0.5) / OUTCOMES_COLUMNS - 0.5) * picture->table->length;
                double z = ((row + 0.5) / OUTCOMES_ROWS - 0.5) * picture->table->width;
                fprintf(picture->svg, "M%.1f %.1fh.1", x_of(picture, x), y_of(picture, z));
            }
        }
    }
    fputs("'/>\n", picture->svg);
}

static void draw_object_balls(const Picture *picture)
{
    for (uint32_t i = 0; i < picture->outcomes->ball_count; ++i) {
        const BaizeBallDef *ball = baize_scene_ball(picture->outcomes->scene, i);
        if (i != picture->outcomes->cue_ball) {
            char label[16];
            snprintf(label, sizeof label, "%u", i);
            draw_disc(picture, ball->position[0], ball->position[2], ball->radius, START_STYLE);
            svg_text(picture->svg, x_of(picture, ball->position[0]),
                     y_of(picture, ball->position[2]) + 3.5,
                     "text-anchor='middle' font-size='10' fill='#cfe5dc'", label);
        }
    }
}

static void draw_cue_ball(const Picture *picture)
{
    const BaizeScene *scene = picture->outcomes->scene;
    const BaizeBallDef *ball = baize_scene_ball(scene, picture->outcomes->cue_ball);
    /* SVG turns clockwise on the page, and an aim the other way. */
    fprintf(picture->svg,
            "<path transform='translate(%.1f %.1f) rotate(%.2f)' d='M0 0h64m-8 -5l8 5l-8 5' "
            "fill='none' stroke='white' stroke-width='1.75'/>\n",
            x_of(picture, ball->position[0]), y_of(picture, ball->position[2]),
            -baize_scene_shot(scene, 0)->aim);
    draw_disc(picture, ball->position[0], ball->position[2], ball->radius, CUE_BALL_STYLE);
}

static void draw_pocket_labels(const Picture *picture)
{
    const Outcomes *outcomes = picture->outcomes;
    for (int k = 0; k < BAIZE_POCKET_COUNT; ++k) {
        const double *centre = picture->layout->pockets[k];
        uint32_t count = outcomes->balls[outcomes->cue_ball].pockets[k];
        char label[64];
        snprintf(label, sizeof label, count > 0 ? "%s %.1f%%" : "%s", baize_pocket_name(k),
                 100 * outcomes_probability(outcomes, count));
        const char *anchor = centre[0] < 0 ? "start" : "end";
        char style[96];
        snprintf(style, sizeof style, "text-anchor='%s' fill='%s'",
                 fabs(centre[0]) < picture->table->length / 4 ? "middle" : anchor,
                 count > 0 ? INK : FAINT_INK);
        svg_text(picture->svg, x_of(picture, centre[0]),
                 centre[1] < 0 ? TABLE_TOP - 8 : TABLE_TOP + picture->height + 18, style, label);
    }
}

static void draw_heading(const Picture *picture)
{
    const Outcomes *outcomes = picture->outcomes;
    svg_text(picture->svg, MARGIN, 38, "font-size='19' font-weight='bold'",
             "Where the cue ball ends");
    char text[192] = "No copy was played to its end.";
    if (outcomes->copies > 0) {
        snprintf(
            text, sizeof text, "In %s, it is pocketed in %.1f%% and leaves the table in %.1f%%.",
            format_count_irregular(outcomes->copies, "copy", "copies").text,
            100 * outcomes_probability(outcomes, outcomes_pocketed(outcomes, outcomes->cue_ball)),
            100 * outcomes_probability(
                      outcomes, outcomes->balls[outcomes->cue_ball].pockets[BAIZE_POCKET_OFF]));
    }
    svg_text(picture->svg, MARGIN, 61, "font-size='14' fill='" FAINT_INK "'", text);
}

static void draw_legend(const Picture *picture)
{
    FILE *svg = picture->svg;
    double y = TABLE_TOP + picture->height + 50;
    svg_circle(svg, WIDTH - MARGIN - 200, y, 8, CUE_BALL_STYLE);
    svg_circle(svg, WIDTH - MARGIN - 180, y, 8, START_STYLE);
    svg_text(svg, WIDTH - MARGIN - 164, y + 4.5, "", "The balls before the shot");
    if (picture->peak == 0) {
        return;
    }
    char text[64];
    snprintf(text, sizeof text, "Copies in a %.0f mm cell, at least:",
             1000 * picture->table->length / OUTCOMES_COLUMNS);
    svg_text(svg, MARGIN, y + 4.5, "", text);
    for (int shade = 0; shade <= outcomes_shade(picture->peak, picture->peak, SHADE_COUNT);
         ++shade) {
        double x = MARGIN + 240 + 80 * shade;
        svg_circle(svg, x, y, 10, "fill='" CLOTH "'");
        snprintf(text, sizeof text, "fill='%s'", shade_colours[shade]);
        svg_circle(svg, x, y, dot_diameter(picture, shade) / 2, text);
        snprintf(text, sizeof text, "%u", outcomes_shade_floor(picture->peak, shade, SHADE_COUNT));
        svg_text(svg, x + 15, y + 4.5, "", text);
    }
}

void heatmap_draw(FILE *svg, const Outcomes *outcomes)
{
    Picture picture = {.svg = svg,
                       .outcomes = outcomes,
                       .table = baize_scene_table(outcomes->scene),
                       .layout = baize_scene_table_layout(outcomes->scene)};
    double length = picture.table->length + 2 * picture.layout->rail_width;
    double width = picture.table->width + 2 * picture.layout->rail_width;
    picture.scale = fmin((WIDTH - 2 * MARGIN) / length, TALLEST_TABLE / width);
    picture.height = width * picture.scale;
    for (int row = 0; row < OUTCOMES_ROWS; ++row) {
        for (int column = 0; column < OUTCOMES_COLUMNS; ++column) {
            uint32_t count = outcomes->cells[row][column];
            picture.peak = count > picture.peak ? count : picture.peak;
        }
    }
    svg_begin(svg, WIDTH, TABLE_TOP + (int)picture.height + FOOT_HEIGHT);
    draw_heading(&picture);
    draw_table(&picture);
    for (int shade = 0; shade < SHADE_COUNT; ++shade) {
        draw_shade(&picture, shade);
    }
    draw_object_balls(&picture);
    draw_cue_ball(&picture);
    draw_pocket_labels(&picture);
    draw_legend(&picture);
    svg_end(svg);
}
