/* A substep of an island of balls, on one work-item. A scene of a few balls is one island.
 *
 * Lasting contacts go first, in rounds over all of them, until nothing presses. Impacts then go in
 * the order of their times: each ball keeps its earliest, and looks again when it or that partner
 * has been struck. In a crowd, every pair that are each other's earliest meet in the same round,
 * which keeps the cost linear. */
#include "impact.h"
#include "neighbours.h"

/* Enough for a ball to bear one of ten times its mass. */
#define CONTACT_ROUNDS 64
/* Balls that are still colliding after these wait where they are for the next substep. */
#define CROWD_ROUNDS 256
#define ROUNDS_PER_BALL 64

// NOLINTNEXTLINE(bugprone-macro-parentheses): declares i
#define FOR_ISLAND(i, game)                                                                        \
    for (int i = (game)->island; i != NO_BALL; i = (game)->buffers->ball_links[i].next)

INLINE bool is_crowd(const Game *game)
{
    return game->ints.cell_count > 0;
}

INLINE bool may_meet(const Game *game, int i, int j)
{
    const Buffers *buffers = game->buffers;
    Real range = (buffers->ball_bodies[i].radius + buffers->ball_bodies[j].radius) * REAL(1.001) +
                 (buffers->ball_work[i].reach + buffers->ball_work[j].reach);
    return square(offset_from(ball_point(buffers->balls + i), ball_point(buffers->balls + j))) <
               range * range &&
           buffers->balls[i].is_parked + buffers->balls[j].is_parked == 0 &&
           buffers->ball_bodies[i].inverse_mass + buffers->ball_bodies[j].inverse_mass > 0;
}

/* The first part of the table or collider from `partner` on that is near enough to meet. */
INLINE int next_fixture(const Game *game, int i, int partner, bool lasting)
{
    GLOBAL const Ball *ball = game->buffers->balls + i;
    if (partner < PARTNER_COLLIDER && is_on_table(game, i)) {
        if (partner == PARTNER_BED && !lasting && game->buffers->ball_work[i].is_on_bed == 0) {
            return partner;
        }
        GLOBAL const Table *table = game->table;
        Vec3 p = spread3(ball->position);
        Real reach =
            game->buffers->ball_bodies[i].radius * REAL(1.001) + game->buffers->ball_work[i].reach;
        bool is_clear = magnitude(p.x) + reach < table->clear_size[0] &&
                        magnitude(p.z) + reach < table->clear_size[1];
        for (; partner < PARTNER_COLLIDER && !is_clear; ++partner) {
            int pocket = partner - PARTNER_POCKET;
            if (is_edge(partner) ? is_near_edge(table, partner - PARTNER_EDGE, p, reach)
                                 : is_pocket(partner) && !lasting &&
                                       length_bound(level(sub(p, on_bed(table->pockets[pocket])))) <
                                           REAL(1.5) * (table->pocket_radii[pocket] + reach)) {
                return partner;
            }
        }
    }
    partner = partner > PARTNER_COLLIDER ? partner : PARTNER_COLLIDER;
    bool can_yield = game->buffers->ball_bodies[i].inverse_mass > 0 && ball->is_parked == 0;
    return can_yield && partner < PARTNER_COLLIDER + game->ints.collider_count ? partner
                                                                               : PARTNER_NONE;
}

/* Goes through what a ball may meet, where it or that has changed since round `since`: the balls
 * that it lists, and then what is fixed, so that nothing pushes it into that. */
INLINE int next_partner(const Game *game, int i, int last, int *place, int since, bool lasting)
{
    GLOBAL const BallLinks *links = game->buffers->ball_links;
    bool is_stale = links[i].changed >= since;
    if (!is_ball(last)) {
        return next_fixture(game, i, last + 1, lasting);
    }
    int end = game->ints.first_ball + game->ints.ball_count;
    for (;;) {
        last = is_crowd(game)    ? next_neighbour(game, i, last, place)
               : last == NO_BALL ? i + 1
                                 : last + 1;
        if (last == NO_BALL || last == end) {
            return is_stale ? next_fixture(game, i, PARTNER_BED, lasting) : PARTNER_NONE;
        }
        if ((is_stale || links[last].changed >= since) && may_meet(game, i, last)) {
            return last;
        }
    }
}

INLINE void note_change(const Game *game, int i, int partner, int round)
{
    for (int k = 0; k < (is_ball(partner) ? 2 : 1); ++k) {
        game->buffers->ball_links[k == 0 ? i : partner].changed = round;
        bound_flight(game, k == 0 ? i : partner);
    }
}

/* Of impacts at one time, the fastest goes first. */
INLINE bool is_earlier(Real time, Real approach, GLOBAL const BallWork *than)
{
    return time < than->impact_time ||
           (time == than->impact_time && approach > than->impact_approach);
}

INLINE void offer_impact(const Game *game, int i, int partner)
{
    Real approach = 0;
    Real time = time_of_impact(game, i, partner, &approach);
    for (int k = 0; k < (is_ball(partner) ? 2 : 1) && time != NO_IMPACT; ++k) {
        GLOBAL BallWork *work = game->buffers->ball_work + (k == 0 ? i : partner);
        GLOBAL BallLinks *links = game->buffers->ball_links + (k == 0 ? i : partner);
        int other = k == 0 ? partner : i;
        if (is_earlier(time, approach, work) ||
            (time == work->impact_time && approach == work->impact_approach &&
             other < links->partner)) {
            work->impact_time = time;
            work->impact_approach = approach;
            links->partner = other;
        }
    }
}

/* Returns whether a lasting contact did anything. */
SHARED bool visit_partners(const Game *game, int round, bool lasting)
{
    bool touched = false;
    FOR_ISLAND (i, game) {
        int place = 0;
        for (int partner = NO_BALL;
             (partner = next_partner(game, i, partner, &place, round, lasting)) != PARTNER_NONE;) {
            if (!lasting) {
                offer_impact(game, i, partner);
            } else if (collide(game, i, partner, 0, true, round)) {
                note_change(game, i, partner, round + 1);
                touched = true;
            }
        }
    }
    return touched;
}

/* Returns whether there were any. Those whose impact they spoil are marked as changed too. */
INLINE bool resolve_impacts(const Game *game, int round)
{
    GLOBAL BallLinks *links = game->buffers->ball_links;
    GLOBAL BallWork *works = game->buffers->ball_work;
    int earliest = game->island;
    FOR_ISLAND (i, game) {
        earliest = is_earlier(works[i].impact_time, works[i].impact_approach, works + earliest)
                       ? i
                       : earliest;
    }
    if (links[earliest].partner == PARTNER_NONE) {
        return false;
    }
    FOR_ISLAND (i, game) {
        int partner = links[i].partner;
        bool is_agreed = partner != PARTNER_NONE &&
                         (!is_ball(partner) || (partner > i && links[partner].partner == i));
        if (is_crowd(game) ? is_agreed : i == earliest) {
            collide(game, i, partner, works[i].impact_time, false, 0);
            note_change(game, i, partner, round + 2);
        }
    }
    FOR_ISLAND (i, game) {
        int partner = links[i].partner;
        if (links[i].changed < round + 2 && is_ball(partner) &&
            links[partner].changed == round + 2) {
            links[i].changed = round + 1;
        }
    }
    FOR_ISLAND (i, game) {
        if (links[i].changed > round) {
            links[i].changed = round + 1;
            links[i].partner = PARTNER_NONE;
            works[i].impact_time = NO_IMPACT;
        }
    }
    return true;
}

/* What bears a ball has had all of the substep's gravity to stop. One that is free takes it back,
 * to gain it evenly. */
INLINE void ready_for_impacts(const Game *game, int i)
{
    GLOBAL BallWork *work = game->buffers->ball_work + i;
    if (work->falls != 0 && work->is_on_bed == 0) {
        add_to(game->buffers->balls[i].move, scale(steady_fall(game, i), -1));
        bound_flight(game, i);
    }
    work->impact_time = NO_IMPACT;
    game->buffers->ball_links[i].partner = PARTNER_NONE;
    game->buffers->ball_links[i].changed = 0;
}

INLINE void name_motion(const Game *game, int i)
{
    GLOBAL Ball *ball = game->buffers->balls + i;
    Vec3 move = spread3(ball->move);
    Vec3 roll = spread3(ball->roll);
    Real still = game->reals->still;
    if (ball->pocket != IN_PLAY && ball->pocket != NOT_IN_GAME) {
        ball->motion = MOTION_POCKETED;
    } else if (game->buffers->ball_work[i].is_on_bed != 0) {
        ball->motion = (Real)bed_motion(move, roll, game->ints.is_plain_table != 0 ? 0 : still);
    } else if (ball->motion == MOTION_ROLLING && length_bound(move) < still) {
        ball->motion = length_bound(roll) > 2 * still ? MOTION_SPINNING : MOTION_REST;
    }
}

/* Returns a bound on the step it made, and on its next; 0 only if it is quite still. */
INLINE Real finish_ball(const Game *game, int i)
{
    GLOBAL Ball *ball = game->buffers->balls + i;
    GLOBAL BallWork *work = game->buffers->ball_work + i;
    Real radius = game->buffers->ball_bodies[i].radius;
    if (work->is_still == 0) {
        Real time = least(work->impact_time, 1);
        make_flight(game, i, flight_to(game, i, time), time);
    }
    Vec3 turned = spread3(work->turned);
    if (length_bound(turned) > 0) {
        turn_ball(ball, scale(turned, inverse(radius)));
    }
    Vec3 p = spread3(ball->position);
    if (is_on_table(game, i) && p.y < radius + game->table->nose_height &&
        !is_over_bed(game->table, p)) {
        leave_play(game, i, POCKETS);
    }
    name_motion(game, i);
    if (game->work.substep == game->ints.substeps - 1 && is_lost(ball_point(ball))) {
        ATOMIC_ADD(game->buffers->not_finite + game->scene, 1U);
    }
    Vec3 next =
        add(spread3(ball->move),
            ball->is_parked + work->is_on_bed == 0 ? spread3(game->reals->gravity) : zero3());
    return most(work->travelled, length_bound(next)) + (work->is_still == 0 ? REAL(1e-9) : 0);
}

INLINE void move_island(const Game *game)
{
    int most_rounds = is_crowd(game) ? CROWD_ROUNDS : ROUNDS_PER_BALL * game->ints.ball_count;
    for (int lasting = 1; lasting >= 0; --lasting) {
        bool goes_on = true;
        for (int round = 0; goes_on; ++round) {
            goes_on = visit_partners(game, round, lasting != 0);
            goes_on = lasting != 0 ? goes_on && round + 1 < CONTACT_ROUNDS
                                   : round < most_rounds && resolve_impacts(game, round);
        }
        for (int i = game->island; lasting != 0 && i != NO_BALL;
             i = game->buffers->ball_links[i].next) {
            ready_for_impacts(game, i);
        }
    }
}

/* Sorts a list of balls by merging runs of 1, 2, 4, ... Returns its first. */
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

/* Returns whether there is an island to move. A table whose balls are all still has none. */
INLINE bool open_island(Game *game, int ball)
{
    GLOBAL BallLinks *links = game->buffers->ball_links;
    if (is_crowd(game)) {
        game->island = ball;
        return links[ball].leader == ball && sort_island(links, links[ball].first) == ball;
    }
    if (game->ints.is_plain_table != 0 && game->buffers->ball_travel[game->scene] == 0) {
        return false;
    }
    game->buffers->ball_travel[game->scene] = 0;
    int end = game->ints.first_ball + game->ints.ball_count;
    for (int i = game->island; i < end; ++i) {
        start_ball(game, i);
        links[i].next = i + 1 < end ? i + 1 : NO_BALL;
        links[i].changed = 0;
    }
    return true;
}

/* A task is some of a crowd's balls, of which each leader moves its island; or with no scene of its
 * own, some scenes that have only a few. */
KERNEL(move_balls)
{
    Chunk chunk = buffers->chunks[work.task];
    unsigned top = 0;
    bool is_moving = false;
    FOR_LANES (k, chunk.count) {
        Game game = game_of(buffers, work, chunk.cloth >= 0 ? chunk.cloth : chunk.first + k);
        if (is_idle(buffers, work, game.scene) || game.ints.ball_count == 0 ||
            is_crowd(&game) != (chunk.cloth >= 0) || !open_island(&game, chunk.first + k)) {
            continue;
        }
        move_island(&game);
        Real travel = 0;
        bool moves = false;
        FOR_ISLAND (i, &game) {
            travel = most(travel, finish_ball(&game, i));
            moves = moves || is_busy(buffers->balls + i);
        }
        /* What a crowd's scene has been told already is not said again. */
        if (chunk.cloth < 0 || travel_units(travel) > top) {
            top = travel_units(travel);
            ATOMIC_MAX(buffers->ball_travel + game.scene, top);
            ATOMIC_MAX(&buffers->plays[game.scene].top, chunk.cloth < 0 ? 0 : top);
        }
        if (moves && (chunk.cloth < 0 || !is_moving)) {
            is_moving = true;
            ATOMIC_OR(&buffers->plays[game.scene].is_moving, 1U);
        }
    }
}
