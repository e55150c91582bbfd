/* Checks a game of pool from its frames, in double and with none of the solver's code.
 *
 * A fast ball goes four diameters in a frame, so what happens between frames is checked too: by the
 * paths of the balls that nothing touched, and by how high a ball was when it left the bed. */
#pragma once

#include "support/worlds.h"

/* The worst of what was seen. Start from EXTREMES_INIT. */
typedef struct Extremes {
    double overlap;         /* m, of two balls in a frame */
    double passing_overlap; /* m, of two untouched balls between frames */
    double table_overlap;   /* m, of a ball and a cushion or the bed */
    double energy_rise;     /* in one frame, as a fraction of the energy before it */
    double clearance;       /* m: the minimum by which a ball that left could clear the nose */
    double top_speed;       /* m/s */
    uint32_t pocketed;
    uint32_t off;
} Extremes;

#define EXTREMES_INIT                                                                              \
    {                                                                                              \
        .clearance = INFINITY                                                                      \
    }

static inline void extremes_merge(Extremes *all, const Extremes *one)
{
    all->overlap = fmax(all->overlap, one->overlap);
    all->passing_overlap = fmax(all->passing_overlap, one->passing_overlap);
    all->table_overlap = fmax(all->table_overlap, one->table_overlap);
    all->energy_rise = fmax(all->energy_rise, one->energy_rise);
    all->clearance = fmin(all->clearance, one->clearance);
    all->top_speed = fmax(all->top_speed, one->top_speed);
    all->pocketed += one->pocketed;
    all->off += one->off;
}

/* One frame of a scene whose balls are all alike. */
typedef struct FramePair {
    const BaizeScene *scene;
    const BaizeBallState *before;
    const BaizeBallState *after;
} FramePair;

/* From the origin. */
static inline double distance_to_segment(const double a[3], const double b[3])
{
    const double edge[3] = {b[0] - a[0], b[1] - a[1], b[2] - a[2]};
    double along =
        -(a[0] * edge[0] + a[1] * edge[1] + a[2] * edge[2]) / fmax(length_squared(edge), 1e-30);
    along = fmin(fmax(along, 0), 1);
    return sqrt(length_squared(
        (const double[]){a[0] + along * edge[0], a[1] + along * edge[1], a[2] + along * edge[2]}));
}

static inline bool is_in_play(const BaizeBallState *ball)
{
    return ball->pocket == BAIZE_POCKET_NONE;
}

/* Whether the segment from a to b, seen from above, touches a pocket's hole. */
static inline bool crosses_hole(const BaizeTableLayout *layout, const double a[3],
                                const double b[3])
{
    bool crosses = false;
    for (int k = 0; k < BAIZE_POCKET_COUNT; ++k) {
        const double *hole = layout->pockets[k];
        crosses |= distance_to_segment((const double[]){a[0] - hole[0], 0, a[2] - hole[1]},
                                       (const double[]){b[0] - hole[0], 0, b[2] - hole[1]}) <=
                   layout->pocket_radii[k] + 1e-5;
    }
    return crosses;
}

/* Over a hole, or inside the outline that the cushions' points make. */
static inline bool is_inside(const BaizeTableLayout *layout, const double p[3])
{
    bool inside = false;
    const double *a = layout->cushions[BAIZE_POCKET_COUNT - 1][3];
    for (int k = 0; k < 4 * BAIZE_POCKET_COUNT; ++k) {
        const double *b = layout->cushions[k / 4][k % 4];
        inside ^= (a[1] > p[2]) != (b[1] > p[2]) &&
                  p[0] < a[0] + (b[0] - a[0]) * (p[2] - a[1]) / (b[1] - a[1]);
        a = b;
    }
    return inside || crosses_hole(layout, p, p);
}

/* To the nearest nose or facing, as lines at the nose's height. */
static inline double distance_to_cushions(const BaizeScene *scene, const double p[3])
{
    const BaizeTableLayout *layout = baize_scene_table_layout(scene);
    double up = baize_scene_table(scene)->nose_height - p[1];
    double minimum = INFINITY;
    for (int k = 0; k < 3 * BAIZE_POCKET_COUNT; ++k) {
        const double *a = layout->cushions[k / 3][k % 3];
        const double *b = layout->cushions[k / 3][k % 3 + 1];
        minimum =
            fmin(minimum, distance_to_segment((const double[]){a[0] - p[0], up, a[1] - p[2]},
                                              (const double[]){b[0] - p[0], up, b[1] - p[2]}));
    }
    return minimum;
}

/* Of its centre, at the top of the flight that it is on. */
static inline double apex(const BaizeBallState *ball)
{
    return ball->position[1] + ball->velocity[1] * ball->velocity[1] / (2 * GRAVITY);
}

/* J/kg, of the balls in play. */
static inline double energy_of(const BaizeScene *scene, const BaizeBallState *balls)
{
    double radius = baize_scene_ball(scene, 0)->radius;
    double energy = 0;
    for (uint32_t i = 0; i < baize_scene_ball_count(scene); ++i) {
        if (is_in_play(&balls[i])) {
            energy += length_squared(balls[i].velocity) / 2 +
                      radius * radius * length_squared(balls[i].spin) / 5 +
                      GRAVITY * (balls[i].position[1] - radius);
        }
    }
    return energy;
}

/* Whether gravity or the bed's friction explain its frame. Its path is then within g h^2 / 8, a
 * third of a millimetre, of a straight line. */
static inline bool is_untouched(const FramePair *pair, uint32_t i)
{
    const BaizeBallState *before = &pair->before[i];
    const BaizeBallState *after = &pair->after[i];
    double h = 1 / baize_scene_def(pair->scene)->fps;
    double change[3];
    double stray[3];
    for (int k = 0; k < 3; ++k) {
        change[k] = after->velocity[k] - before->velocity[k];
        stray[k] =
            after->position[k] - before->position[k] - h * (before->velocity[k] + change[k] / 2);
    }
    return sqrt(length_squared(change)) < 1.01 * GRAVITY * h &&
           sqrt(length_squared(stray)) < GRAVITY * h * h / 8;
}

static inline void check_pair(Extremes *worst, const FramePair *pair, uint32_t i, uint32_t j,
                              double diameter)
{
    double from[3];
    double to[3];
    for (int k = 0; k < 3; ++k) {
        from[k] = pair->before[i].position[k] - pair->before[j].position[k];
        to[k] = pair->after[i].position[k] - pair->after[j].position[k];
    }
    if (length_squared(to) > 0.25) {
        return; /* Half a metre is more than they can part in a frame. */
    }
    worst->overlap = fmax(worst->overlap, diameter - sqrt(length_squared(to)));
    double passing = diameter - distance_to_segment(from, to);
    if (passing > worst->passing_overlap && is_untouched(pair, i) && is_untouched(pair, j)) {
        worst->passing_overlap = passing;
    }
}

/* A ball that was inside is now at `to`, on a flight that reaches `height`. */
static inline void check_exit(Extremes *worst, const FramePair *pair, uint32_t i,
                              const double to[3], double height)
{
    const BaizeTableLayout *layout = baize_scene_table_layout(pair->scene);
    const BaizeBallState *before = &pair->before[i];
    if (is_inside(layout, before->position) && !is_inside(layout, to)) {
        /* There is no cushion behind a pocket, so there it need only be off the bed. */
        double radius = baize_scene_ball(pair->scene, i)->radius;
        double bar = baize_scene_table(pair->scene)->nose_height +
                     (crosses_hole(layout, before->position, to) ? 0 : radius);
        worst->clearance = fmin(worst->clearance, fmax(height, apex(before)) - bar);
    }
}

static inline void check_event(Extremes *worst, const FramePair *pair, const BaizeEvent *event)
{
    if (event->kind == BAIZE_EVENT_OFF) {
        ++worst->off;
        require(pair->after[event->ball].pocket == BAIZE_POCKET_OFF, "it is not off the table");
        check_exit(worst, pair, (uint32_t)event->ball, event->position, event->position[1]);
    } else if (event->kind == BAIZE_EVENT_POCKET) {
        ++worst->pocketed;
        require(pair->after[event->ball].pocket == event->other, "it is not in that pocket");
        require(
            crosses_hole(baize_scene_table_layout(pair->scene), event->position, event->position),
            "ball %d is pocketed at x = %g, z = %g", event->ball, event->position[0],
            event->position[2]);
    }
}

/* `is_struck`: a cue has added energy in this frame. */
static inline void check_frame(Extremes *worst, const FramePair *pair, bool is_struck)
{
    const BaizeTableDef *table = baize_scene_table(pair->scene);
    double radius = baize_scene_ball(pair->scene, 0)->radius;
    for (uint32_t i = 0; i < baize_scene_ball_count(pair->scene); ++i) {
        const BaizeBallState *ball = &pair->after[i];
        if (!is_in_play(ball)) {
            continue;
        }
        const double *p = ball->position;
        require(isfinite(length_squared(p) + length_squared(ball->velocity) +
                         length_squared(ball->spin)),
                "ball %u is not finite", i);
        worst->table_overlap = fmax(worst->table_overlap, radius - p[1]);
        worst->top_speed = fmax(worst->top_speed, sqrt(length_squared(ball->velocity)));
        for (uint32_t j = 0; j < i; ++j) {
            if (is_in_play(&pair->after[j])) {
                check_pair(worst, pair, i, j, 2 * radius);
            }
        }
        if (fabs(p[0]) > table->length / 2 - radius || fabs(p[2]) > table->width / 2 - radius) {
            worst->table_overlap =
                fmax(worst->table_overlap, radius - distance_to_cushions(pair->scene, p));
            check_exit(worst, pair, i, p, apex(ball));
        }
    }
    /* A height is kept to a nanometre or so, which the floor allows for as the balls stop. */
    double before = energy_of(pair->scene, pair->before);
    double rise = (energy_of(pair->scene, pair->after) - before) / fmax(before, 0.01);
    worst->energy_rise = fmax(worst->energy_rise, is_struck ? 0 : rise);
}
