/* Iteration over the balls of an island, and over each ball's possible collision partners. */
#pragma once

#include "kernels/balls/hash_grid.h"
#include "kernels/balls/time_of_impact.h"

// NOLINTBEGIN(bugprone-macro-parentheses): declares i
#define FOR_ISLAND(i, sys)                                                                         \
    for (int i = (sys)->island; i != NO_BALL; i = (sys)->buffers->ball_links[i].next)
// NOLINTEND(bugprone-macro-parentheses)

INLINE bool has_grid(const BallSystem *sys)
{
    return sys->ints.cell_count > 0;
}

INLINE bool may_collide(const BallSystem *sys, int i, int j)
{
    const Buffers *buffers = sys->buffers;
    Real range = (buffers->ball_bodies[i].radius + buffers->ball_bodies[j].radius) * REAL(1.001) +
                 (buffers->ball_work[i].reach + buffers->ball_work[j].reach) +
                 sys->reals->restitution_threshold;
    return square(offset_from(ball_point(buffers->balls + i), ball_point(buffers->balls + j))) <
               range * range &&
           buffers->balls[i].is_parked + buffers->balls[j].is_parked == 0 &&
           buffers->ball_bodies[i].inverse_mass + buffers->ball_bodies[j].inverse_mass > 0;
}

/* The first table part or collider, from `partner` on, that the ball may reach. */
INLINE int next_obstacle(const BallSystem *sys, int i, int partner, bool persistent)
{
    GLOBAL const Ball *ball = sys->buffers->balls + i;
    if (partner < PARTNER_COLLIDER && is_on_table(sys, i)) {
        if (partner == PARTNER_BED && !persistent && sys->buffers->ball_work[i].is_on_bed == 0) {
            return partner;
        }
        GLOBAL const Table *table = sys->table;
        Vec3 p = splat3(ball->position);
        Real reach =
            sys->buffers->ball_bodies[i].radius * REAL(1.001) + sys->buffers->ball_work[i].reach;
        bool is_clear =
            vabs(p.x) + reach < table->clear_size[0] && vabs(p.z) + reach < table->clear_size[1];
        for (; partner < PARTNER_COLLIDER && !is_clear; ++partner) {
            int pocket = partner - PARTNER_POCKET;
            if (is_edge(partner) ? is_near_edge(table, partner - PARTNER_EDGE, p, reach)
                                 : is_pocket(partner) && !persistent &&
                                       length_bound(level(sub(p, on_bed(table->pockets[pocket])))) <
                                           REAL(1.5) * (table->pocket_radii[pocket] + reach)) {
                return partner;
            }
        }
    }
    partner = partner > PARTNER_COLLIDER ? partner : PARTNER_COLLIDER;
    bool can_yield = sys->buffers->ball_bodies[i].inverse_mass > 0 && ball->is_parked == 0;
    return can_yield && partner < PARTNER_COLLIDER + sys->ints.collider_count ? partner
                                                                              : PARTNER_NONE;
}

/* Iterates over the partners of ball i for which either has changed since round `since`. Balls come
 * first and obstacles last, so that nothing pushes the ball into an obstacle. */
INLINE int next_partner(const BallSystem *sys, int i, int last, int *cursor, int since,
                        bool persistent)
{
    GLOBAL const BallLinks *links = sys->buffers->ball_links;
    bool is_stale = links[i].changed >= since;
    if (!is_ball(last)) {
        return next_obstacle(sys, i, last + 1, persistent);
    }
    int end = sys->ints.first_ball + sys->ints.ball_count;
    while (last + 1 < end) {
        last = has_grid(sys)     ? next_neighbour(sys, i, last, cursor)
               : last == NO_BALL ? i + 1
                                 : last + 1;
        if (last == NO_BALL || last == end) {
            break;
        }
        if ((is_stale || links[last].changed >= since) && may_collide(sys, i, last)) {
            return last;
        }
    }
    return is_stale ? next_obstacle(sys, i, PARTNER_BED, persistent) : PARTNER_NONE;
}

// NOLINTBEGIN(bugprone-macro-parentheses): declares partner
#define FOR_PARTNERS(partner, sys, i, since, persistent)                                           \
    for (int cursor = 0, partner = NO_BALL;                                                        \
         (partner = next_partner(sys, i, partner, &cursor, since, persistent)) != PARTNER_NONE;)
// NOLINTEND(bugprone-macro-parentheses)

/* Bottom-up merge sort of a linked list of balls. Returns its head. */
INLINE int sort_island(GLOBAL BallLinks *links, int first)
{
    for (int run = 1, merges = 2; merges > 1; run *= 2) {
        int left = first;
        int tail = NO_BALL;
        for (merges = 0; left != NO_BALL; ++merges) {
            int right = left;
            int lefts = 0;
            for (; lefts < run && right != NO_BALL; ++lefts) {
                right = links[right].next;
            }
            for (int rights = run; lefts > 0 || (rights > 0 && right != NO_BALL);) {
                bool takes_left = lefts > 0 && (rights == 0 || right == NO_BALL || left < right);
                int taken = takes_left ? left : right;
                left = takes_left ? links[taken].next : left;
                right = takes_left ? right : links[taken].next;
                lefts -= takes_left ? 1 : 0;
                rights -= takes_left ? 0 : 1;
                first = tail == NO_BALL ? taken : first;
                links[tail == NO_BALL ? taken : tail].next = taken;
                tail = taken;
            }
            left = right;
        }
        links[tail].next = NO_BALL;
    }
    return first;
}
