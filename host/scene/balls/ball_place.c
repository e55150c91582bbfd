#include "scene/balls/ball_place.h"

#include <stdio.h>

#include "base/c_locale.h"
#include "base/maths.h"

/* m. A smaller overlap is taken to be rounding. */
#define SLACK 1e-4
/* Only this many balls are compared with each other, since that takes quadratic time. */
#define MAX_COMPARED 2048
#define MAX_WARNINGS 10

/* What is under a point. */
typedef enum Ground {
    GROUND_NONE,
    GROUND_BED,
    GROUND_HOLE,
    GROUND_RAIL,
} Ground;

/* Between two points given as x and z. */
static double flat_distance(const double a[2], const double b[2])
{
    return vector_length((const double[]){a[0] - b[0], 0, a[1] - b[1]});
}

static double segment_distance(const double point[2], const double a[2], const double b[2])
{
    const double edge[2] = {b[0] - a[0], b[1] - a[1]};
    double along = (point[0] - a[0]) * edge[0] + (point[1] - a[1]) * edge[1];
    double t = fmin(1, fmax(0, along / (edge[0] * edge[0] + edge[1] * edge[1])));
    return flat_distance(point, (const double[]){a[0] + t * edge[0], a[1] + t * edge[1]});
}

/* Behind a pocket's mouth, and between its facings. */
static bool is_in_throat(const BaizeTableLayout *layout, int pocket, const double point[2])
{
    int before = (pocket + BAIZE_POCKET_COUNT - 1) % BAIZE_POCKET_COUNT;
    const double *corners[] = {layout->cushions[before][2], layout->cushions[before][3],
                               layout->cushions[pocket][0], layout->cushions[pocket][1]};
    for (int i = 0; i < 4; ++i) {
        const double *a = corners[i];
        const double *b = corners[(i + 1) % 4];
        if ((b[0] - a[0]) * (point[1] - a[1]) < (b[1] - a[1]) * (point[0] - a[0])) {
            return false;
        }
    }
    return true;
}

static Ground ground_at(const BaizeScene *scene, const double point[2])
{
    const BaizeTableLayout *layout = &scene->layout;
    double beyond =
        fmax(fabs(point[0]) - scene->table.length / 2, fabs(point[1]) - scene->table.width / 2);
    bool is_bed = beyond <= 0;
    for (int k = 0; k < BAIZE_POCKET_COUNT; ++k) {
        if (flat_distance(point, layout->pockets[k]) < layout->pocket_radii[k]) {
            return GROUND_HOLE;
        }
        is_bed = is_bed || is_in_throat(layout, k, point);
    }
    if (is_bed) {
        return GROUND_BED;
    }
    return beyond <= layout->rail_width ? GROUND_RAIL : GROUND_NONE;
}

static double cushion_distance(const BaizeTableLayout *layout, const double point[2])
{
    double minimum = HUGE_VAL;
    for (int k = 0; k < BAIZE_POCKET_COUNT; ++k) {
        for (int i = 0; i < 3; ++i) {
            minimum = fmin(minimum, segment_distance(point, layout->cushions[k][i],
                                                     layout->cushions[k][i + 1]));
        }
    }
    return minimum;
}

/* The diameter of the largest ball whose centre can reach the hole. Each facing leans `lean`
 * degrees towards the other. */
static double pocket_clearance(double mouth, double lean, double shelf)
{
    double sine = 0;
    double cosine = 0;
    sin_cos_degrees(lean, &sine, &cosine);
    return fmax(0, mouth * cosine - 2 * shelf * sine);
}

typedef struct Warning {
    char text[160]; /* "" for none */
} Warning;

static Warning position_warning(const BaizeScene *scene, const BaizeBallDef *ball, Ground ground)
{
    const double point[2] = {ball->position[0], ball->position[2]};
    double y = ball->position[1];
    Warning warning = {""};
    if (ground == GROUND_BED && y < 0) {
        c_locale_print(warning.text, sizeof warning.text,
                       "starts under the bed, at y = %g m; y = 0 puts it on the bed", y);
    } else if (ground == GROUND_RAIL && y >= 0 &&
               y - ball->radius < scene->layout.rail_height - SLACK) {
        c_locale_print(warning.text, sizeof warning.text,
                       "starts in a rail; the cushions are at x = +-%g m and z = +-%g m",
                       scene->table.length / 2, scene->table.width / 2);
    } else if (ground == GROUND_BED && y <= fmax(ball->radius + SLACK, scene->layout.rail_height)) {
        double depth = ball->radius - cushion_distance(&scene->layout, point);
        if (depth > SLACK) {
            c_locale_print(warning.text, sizeof warning.text,
                           "starts %.3g mm into a cushion; keep its centre a radius from the nose",
                           1000 * depth);
        }
    }
    return warning;
}

static Warning size_warning(const BaizeTableDef *table, const BaizeBallDef *ball)
{
    double corner =
        pocket_clearance(table->corner_mouth, table->corner_jaw - 135, table->corner_shelf);
    double side = pocket_clearance(table->side_mouth, table->side_jaw - 90, table->side_shelf);
    Warning warning = {""};
    if (2 * ball->radius > fmin(corner, side)) {
        c_locale_print(warning.text, sizeof warning.text,
                       "is %.4g m across, and does not fit the %s pockets, which take %.4g m",
                       2 * ball->radius, corner <= side ? "corner" : "side", fmin(corner, side));
    }
    return warning;
}

static Warning overlap_warning(const BaizeScene *scene, const BaizeBallDef *ball)
{
    Warning warning = {""};
    size_t count = scene->balls.count < MAX_COMPARED ? scene->balls.count : 0;
    for (size_t i = 0; i < count; ++i) {
        const BaizeBallDef *other = &scene->balls.items[i];
        double depth =
            ball->radius + other->radius - point_distance(ball->position, other->position);
        if (depth > SLACK && other->path == NULL) {
            c_locale_print(warning.text, sizeof warning.text, "starts %.3g mm into ball %zu",
                           1000 * depth, i);
            break;
        }
    }
    return warning;
}

static BaizeStatus warn(BaizeScene *scene, const BaizeBallDef *ball, const Warning *warning,
                        BaizeError *error)
{
    if (warning->text[0] == '\0' || scene->ball_warnings > MAX_WARNINGS) {
        return BAIZE_OK;
    }
    if (++scene->ball_warnings > MAX_WARNINGS) {
        return text_list_add(&scene->warnings, error,
                             "more balls are in doubtful places, from ball %zu on",
                             scene->balls.count);
    }
    if (ball->name != NULL) {
        return text_list_add(&scene->warnings, error, "ball '%.60s' %s", ball->name, warning->text);
    }
    return text_list_add(&scene->warnings, error, "ball %zu %s", scene->balls.count, warning->text);
}

BaizeStatus scene_ball_place(BaizeScene *scene, BaizeBallDef *ball, BaizeError *error)
{
    if (!scene->has_table) {
        return BAIZE_OK;
    }
    double *position = ball->position;
    Ground ground = ground_at(scene, (const double[]){position[0], position[2]});
    if (ground == GROUND_BED && position[1] >= 0 && position[1] < ball->radius) {
        position[1] = ball->radius;
    }
    /* A path may move the ball away at once, so its position is no cause for a warning. */
    if (ground == GROUND_NONE || ball->path != NULL) {
        return BAIZE_OK;
    }
    const Warning warnings[] = {position_warning(scene, ball, ground),
                                size_warning(&scene->table, ball), overlap_warning(scene, ball)};
    for (size_t i = 0; i < COUNT_OF(warnings); ++i) {
        TRY(warn(scene, ball, &warnings[i], error));
    }
    return BAIZE_OK;
}
