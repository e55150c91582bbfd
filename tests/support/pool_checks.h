/* Judges a game of pool from its frames, in double and with none of the solver's code.
 *
 * A fast ball goes four diameters in a frame, so what happens between frames is judged too: by the
 * paths of the balls that nothing touched, and by how high a ball was when it left the bed. */
#pragma once

#include "support/worlds.h"

/* The worst of what was seen. Start from VERDICT_INIT. */
typedef struct Verdict {
    double overlap;         /* m, of two balls in a frame */
    double passing_overlap; /* m, of two untouched balls between frames */
    double table_overlap;   /* m, of a ball and a cushion or the bed */
    double energy_rise;     /* in one frame, as a share of the energy before it */
    double clearance;       /* m: the least by which a ball that left could clear the nose */
    double top_speed;       /* m/s */
    uint32_t pocketed;
    uint32_t off;
} Verdict;

#define VERDICT_INIT                                                                               \
    {                                                                                              \
        .clearance = INFINITY                                                                      \
    }

static inline void verdict_add(Verdict *all, const Verdict *one)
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
typedef struct Footage {
    const BaizeScene *scene;
    const BaizeBallState *before;
    const BaizeBallState *after;
} Footage;

static inline double squared(const double v[3])
{
    return v[0] * v[0] + v[1] * v[1] + v[2] * v[2];
}

/* From the origin. */
static inline double distance_to_segment(const double a[3], const double b[3])
{
    const double way[3] = {b[0] - a[0], b[1] - a[1], b[2] - a[2]};
    double along = -(a[0] * way[0] + a[1] * way[1] + a[2] * way[2]) / fmax(squared(way), 1e-30);
    along = fmin(fmax(along, 0), 1);
    return sqrt(squared(
        (const double[]){a[0] + along * way[0], a[1] + along * way[1], a[2] + along * way[2]}));
}

static inline bool is_in_play(const BaizeBallState *ball)
{
    return ball->pocket == BAIZE_POCKET_NONE;
}

/* Whether the way from a to b, seen from above, touches a pocket's hole. */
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
            energy += squared(balls[i].velocity) / 2 +
                      radius * radius * squared(balls[i].spin) / 5 +
                      GRAVITY * (balls[i].position[1] - radius);
        }
    }
    return energy;
}

/* Whether gravity or the bed's friction explain its frame. Its path is then within g h^2 / 8, a
 * third of a millimetre, of a straight line. */
static inline bool is_untouched(const Footage *footage, uint32_t i)
{
    const BaizeBallState *before = &footage->before[i];
    const BaizeBallState *after = &footage->after[i];
    double h = 1 / baize_scene_def(footage->scene)->fps;
    double change[3];
    double stray[3];
    for (int k = 0; k < 3; ++k) {
        change[k] = after->velocity[k] - before->velocity[k];
        stray[k] =
            after->position[k] - before->position[k] - h * (before->velocity[k] + change[k] / 2);
    }
    return sqrt(squared(change)) < 1.01 * GRAVITY * h && sqrt(squared(stray)) < GRAVITY * h * h / 8;
}

static inline void judge_pair(Verdict *verdict, const Footage *footage, uint32_t i, uint32_t j,
                              double diameter)
{
    double from[3];
    double to[3];
    for (int k = 0; k < 3; ++k) {
        from[k] = footage->before[i].position[k] - footage->before[j].position[k];
        to[k] = footage->after[i].position[k] - footage->after[j].position[k];
    }
    if (squared(to) > 0.25) {
        return; /* Half a metre is more than they can part in a frame. */
    }
    verdict->overlap = fmax(verdict->overlap, diameter - sqrt(squared(to)));
    double passing = diameter - distance_to_segment(from, to);
    if (passing > verdict->passing_overlap && is_untouched(footage, i) &&
        is_untouched(footage, j)) {
        verdict->passing_overlap = passing;
    }
}

/* A ball that was inside is now at `to`, on a flight that reaches `height`. */
static inline void judge_exit(Verdict *verdict, const Footage *footage, uint32_t i,
                              const double to[3], double height)
{
    const BaizeTableLayout *layout = baize_scene_table_layout(footage->scene);
    const BaizeBallState *before = &footage->before[i];
    if (is_inside(layout, before->position) && !is_inside(layout, to)) {
        /* There is no cushion behind a pocket, so there it need only be off the bed. */
        double radius = baize_scene_ball(footage->scene, i)->radius;
        double bar = baize_scene_table(footage->scene)->nose_height +
                     (crosses_hole(layout, before->position, to) ? 0 : radius);
        verdict->clearance = fmin(verdict->clearance, fmax(height, apex(before)) - bar);
    }
}

static inline void judge_event(Verdict *verdict, const Footage *footage, const BaizeEvent *event)
{
    if (event->kind == BAIZE_EVENT_OFF) {
        ++verdict->off;
        require(footage->after[event->ball].pocket == BAIZE_POCKET_OFF, "it is not off the table");
        judge_exit(verdict, footage, (uint32_t)event->ball, event->position, event->position[1]);
    } else if (event->kind == BAIZE_EVENT_POCKET) {
        ++verdict->pocketed;
        require(footage->after[event->ball].pocket == event->other, "it is not in that pocket");
        require(crosses_hole(baize_scene_table_layout(footage->scene), event->position,
                             event->position),
                "ball %d is pocketed at x = %g, z = %g", event->ball, event->position[0],
                event->position[2]);
    }
}

/* `is_struck`: a cue has added energy in this frame. */
static inline void judge_frame(Verdict *verdict, const Footage *footage, bool is_struck)
{
    const BaizeTableDef *table = baize_scene_table(footage->scene);
    double radius = baize_scene_ball(footage->scene, 0)->radius;
    for (uint32_t i = 0; i < baize_scene_ball_count(footage->scene); ++i) {
        const BaizeBallState *ball = &footage->after[i];
        if (!is_in_play(ball)) {
            continue;
        }
        const double *p = ball->position;
        require(isfinite(squared(p) + squared(ball->velocity) + squared(ball->spin)),
                "ball %u is not finite", i);
        verdict->table_overlap = fmax(verdict->table_overlap, radius - p[1]);
        verdict->top_speed = fmax(verdict->top_speed, sqrt(squared(ball->velocity)));
        for (uint32_t j = 0; j < i; ++j) {
            if (is_in_play(&footage->after[j])) {
                judge_pair(verdict, footage, i, j, 2 * radius);
            }
        }
        if (fabs(p[0]) > table->length / 2 - radius || fabs(p[2]) > table->width / 2 - radius) {
            verdict->table_overlap =
                fmax(verdict->table_overlap, radius - distance_to_cushions(footage->scene, p));
            judge_exit(verdict, footage, i, p, apex(ball));
        }
    }
    /* A height is kept to a nanometre or so, which the floor allows for as the balls stop. */
    double before = energy_of(footage->scene, footage->before);
    double rise = (energy_of(footage->scene, footage->after) - before) / fmax(before, 0.01);
    verdict->energy_rise = fmax(verdict->energy_rise, is_struck ? 0 : rise);
}
