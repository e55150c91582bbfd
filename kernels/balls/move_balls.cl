/* A substep of an island of balls, on one work-item. A scene of a few balls is one island.
 *
 * Persistent contacts go first, in rounds over all of them, until nothing presses. Impacts then go
 * in the order of their times: each ball keeps its earliest, and looks again when it or that
 * partner has been struck. In a crowd, every pair that are each other's earliest meet in the same
 * round, which keeps the cost linear. */
#include "kernels/balls/island.h"
#include "kernels/balls/persistent_contacts.h"

#define CONTACT_ROUNDS 12
#define LINER_DEPTH REAL(0.06) /* m */
/* Balls that are still colliding after these wait where they are for the next substep. */
#define MANY_BALLS_ROUNDS 256
#define ROUNDS_PER_BALL 64

/* In a crowd, two balls that may now go beyond their neighbours wait for the next substep's. */
INLINE void note_impact(const BallSystem *system, int i, int partner, int round)
{
    const Buffers *buffers = system->buffers;
    bool depenetrations = false;
    for (int k = 0; k < (is_ball(partner) ? 2 : 1); ++k) {
        int index = k == 0 ? i : partner;
        buffers->ball_links[index].changed = round;
        bound_flight(system, index);
        depenetrations =
            depenetrations ||
            (has_grid(system) && is_ball(partner) &&
             length3(flush_tiny3(sub(splat3(buffers->balls[index].position),
                                     splat3(buffers->grid_entries[index].center)))) +
                     buffers->ball_work[index].reach + buffers->ball_bodies[index].radius >
                 buffers->grid_entries[index].extent);
    }
    for (int k = 0; k < 2 && depenetrations; ++k) {
        buffers->ball_work[k == 0 ? i : partner].time = 1;
        buffers->ball_work[k == 0 ? i : partner].reach = 0;
    }
}

/* Of impacts at one time, the fastest goes first. */
INLINE bool is_earlier(Real time, Real approach, GLOBAL const BallWork *than)
{
    return time < than->impact_time ||
           (time == than->impact_time && approach > than->impact_approach);
}

INLINE void offer_impact(const BallSystem *system, int i, int partner)
{
    Real approach = 0;
    Real time = time_of_impact(system, i, partner, &approach);
    for (int k = 0; k < (is_ball(partner) ? 2 : 1) && time != NO_IMPACT; ++k) {
        GLOBAL BallWork *work = system->buffers->ball_work + (k == 0 ? i : partner);
        GLOBAL BallLinks *links = system->buffers->ball_links + (k == 0 ? i : partner);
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

/* Returns whether there were any. Those whose impact they spoil are marked as changed too. */
INLINE bool resolve_impacts(const BallSystem *system, int round)
{
    GLOBAL BallLinks *links = system->buffers->ball_links;
    GLOBAL BallWork *works = system->buffers->ball_work;
    int earliest = system->island;
    FOR_ISLAND (i, system) {
        earliest = is_earlier(works[i].impact_time, works[i].impact_approach, works + earliest)
                       ? i
                       : earliest;
    }
    if (links[earliest].partner == PARTNER_NONE) {
        return false;
    }
    FOR_ISLAND (i, system) {
        int partner = links[i].partner;
        bool is_agreed = partner != PARTNER_NONE &&
                         (!is_ball(partner) || (partner > i && links[partner].partner == i));
        if (has_grid(system) ? is_agreed : i == earliest) {
            collide(system, i, partner, works[i].impact_time);
            note_impact(system, i, partner, round + 2);
        }
    }
    FOR_ISLAND (i, system) {
        int partner = links[i].partner;
        if (links[i].changed < round + 2 && is_ball(partner) &&
            links[partner].changed == round + 2) {
            links[i].changed = round + 1;
        }
    }
    FOR_ISLAND (i, system) {
        if (links[i].changed > round) {
            links[i].changed = round + 1;
            links[i].partner = PARTNER_NONE;
            works[i].impact_time = NO_IMPACT;
        }
    }
    return true;
}

/* A ball that nothing bears takes the substep's gravity back, to gain it evenly. */
INLINE void ready_for_impacts(const BallSystem *system, int i)
{
    GLOBAL Ball *ball = system->buffers->balls + i;
    GLOBAL BallWork *work = system->buffers->ball_work + i;
    work->is_on_bed = ball->move[1] == 0 ? work->is_on_bed : 0;
    if (work->is_on_bed == 0) {
        add_to(ball->move, scale(steady_fall(system, i), -1));
    }
    bound_flight(system, i);
    work->impact_time = NO_IMPACT;
    system->buffers->ball_links[i].partner = PARTNER_NONE;
    system->buffers->ball_links[i].changed = 0;
}

INLINE void name_motion(const BallSystem *system, int i)
{
    GLOBAL Ball *ball = system->buffers->balls + i;
    Vec3 move = splat3(ball->move);
    Vec3 roll = splat3(ball->roll);
    Real still = system->reals->still;
    if (ball->pocket != IN_PLAY && ball->pocket != NOT_IN_GAME) {
        ball->motion = MOTION_POCKETED;
    } else if (system->buffers->ball_work[i].is_on_bed != 0) {
        ball->motion = (Real)bed_motion(move, roll, system->ints.is_plain_table != 0 ? 0 : still);
    } else if (ball->motion != MOTION_AIRBORNE && length_bound(move) < still) {
        ball->motion = length_bound(roll) > 2 * still ? MOTION_SPINNING : MOTION_REST;
    }
    /* On a plain table, rest is exact, and nothing can end it but another ball. */
    bool is_exact =
        system->ints.is_plain_table != 0 && system->buffers->ball_work[i].is_on_bed != 0;
    bool is_slow = is_exact ? ball->motion == MOTION_REST
                            : length_bound(move) < still && length_bound(roll) < 2 * still;
    ball->calm = !is_slow ? 0 : is_exact ? 1 : vmin(ball->calm + system->reals->calm_rate, 1);
}

/* A ball joins the game over the bed, and leaves it where it comes down elsewhere. In an open
 * pocket, the liner keeps it over the hole. */
INLINE void check_place(const BallSystem *system, int i)
{
    GLOBAL Ball *ball = system->buffers->balls + i;
    Real radius = system->buffers->ball_bodies[i].radius;
    Vec3 p = splat3(ball->position);
    bool is_over = is_over_bed(system->table, p);
    int pocket = (int)ball->pocket - 1;
    if (ball->pocket == NOT_IN_GAME && is_over && p.y >= radius) {
        ball->pocket = IN_PLAY;
    } else if (is_on_table(system, i) && !is_over && p.y < radius + system->table->nose_height) {
        leave_play(system, i, POCKETS);
    } else if (pocket >= 0 && pocket < POCKETS && p.y > -LINER_DEPTH) {
        Surface wall = sphere_surface(level(sub(p, on_bed(system->table->pockets[pocket]))),
                                      system->table->pocket_radii[pocket], zero3());
        if (wall.gap > 0 && wall.gap < radius) {
            shift_ball(system, i, scale(wall.normal, -wall.gap));
            add_to(ball->move, scale(wall.normal, -vmax(dot3(splat3(ball->move), wall.normal), 0)));
        }
    }
}

/* Returns a bound on the step it made, and on its next; 0 only if it is quite still. */
INLINE Real finish_ball(const BallSystem *system, int i)
{
    GLOBAL Ball *ball = system->buffers->balls + i;
    GLOBAL BallWork *work = system->buffers->ball_work + i;
    Real radius = system->buffers->ball_bodies[i].radius;
    if (work->is_still == 0) {
        Real time = vmin(work->impact_time, 1);
        make_flight(system, i, flight_to(system, i, time), time);
    }
    Vec3 back = work->slack > 0 ? way_back(system->buffers, i, work->slack) : zero3();
    if (length_bound(back) > 0) {
        shift_ball(system, i, back);
    }
    Vec3 turned = splat3(work->turned);
    if (length_bound(turned) > 0) {
        turn_ball(ball, scale(turned, inverse(radius)));
    }
    if (system->ints.table >= 0) {
        check_place(system, i);
    }
    name_motion(system, i);
    if (system->work.substep == system->ints.substeps - 1 && is_lost(ball_point(ball))) {
        ATOMIC_ADD(system->buffers->not_finite + system->scene, 1U);
    }
    Vec3 next =
        add(splat3(ball->move),
            ball->is_parked + work->is_on_bed == 0 ? splat3(system->reals->gravity) : zero3());
    return vmax(work->travelled, length_bound(next)) + (work->is_still == 0 ? REAL(1e-9) : 0);
}

INLINE void solve_contacts(const BallSystem *system)
{
    GLOBAL const Ball *balls = system->buffers->balls;
    bool goes_on = false;
    FOR_ISLAND (i, system) {
        Memory memory;
        remember_contacts(system, i, &memory);
        FOR_PARTNERS (partner, system, i, 0, true) {
            find_contact(system, i, partner, &memory);
            goes_on = true;
        }
    }
    for (int round = 0; round <= CONTACT_ROUNDS && goes_on; ++round) {
        goes_on = round == 0;
        FOR_ISLAND (i, system) {
            for (int k = 0; k < (int)balls[i].contact_count; ++k) {
                goes_on = press(system, i, contacts_of(system, i) + k, round == 0) >
                              system->reals->still * REAL(0.01) ||
                          goes_on;
            }
        }
    }
    FOR_ISLAND (i, system) {
        for (int k = 0; k < (int)balls[i].contact_count; ++k) {
            close_contact(system, i, contacts_of(system, i) + k);
        }
    }
}

INLINE void solve_impacts(const BallSystem *system)
{
    FOR_ISLAND (i, system) {
        ready_for_impacts(system, i);
    }
    int max_rounds =
        has_grid(system) ? MANY_BALLS_ROUNDS : ROUNDS_PER_BALL * system->ints.ball_count;
    int round = 0;
    do {
        FOR_ISLAND (i, system) {
            FOR_PARTNERS (partner, system, i, round, false) {
                offer_impact(system, i, partner);
            }
        }
    } while (round < max_rounds && resolve_impacts(system, round++));
}

/* Returns whether there is an island to move. A table whose balls are all still has none. */
INLINE bool open_island(BallSystem *system, int ball)
{
    GLOBAL BallLinks *links = system->buffers->ball_links;
    if (has_grid(system)) {
        system->island = ball;
        return links[ball].leader == ball && sort_island(links, links[ball].first) == ball;
    }
    if (system->ints.is_plain_table != 0 && system->buffers->ball_travel[system->scene] == 0) {
        return false;
    }
    system->buffers->ball_travel[system->scene] = 0;
    int end = system->ints.first_ball + system->ints.ball_count;
    for (int i = system->island; i < end; ++i) {
        start_ball(system, i);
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
        BallSystem system =
            ball_system_of(buffers, work, chunk.cloth >= 0 ? chunk.cloth : chunk.first + k);
        if (is_idle(buffers, work, system.scene) || system.ints.ball_count == 0 ||
            has_grid(&system) != (chunk.cloth >= 0) || !open_island(&system, chunk.first + k)) {
            continue;
        }
        solve_contacts(&system);
        solve_impacts(&system);
        Real travel = 0;
        bool moves = false;
        FOR_ISLAND (i, &system) {
            travel = vmax(travel, finish_ball(&system, i));
            moves = moves || is_busy(buffers->balls + i);
        }
        /* What a crowd's scene has been told already is not said again. */
        if (chunk.cloth < 0 || travel_units(travel) > top) {
            top = travel_units(travel);
            ATOMIC_MAX(buffers->ball_travel + system.scene, top);
        }
        if (moves && (chunk.cloth < 0 || !is_moving)) {
            is_moving = true;
            ATOMIC_OR(&buffers->ball_systems[system.scene].is_moving, 1U);
        }
    }
}
