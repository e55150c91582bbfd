/* Steps an island of balls through a substep, on one work-item. Up to FEW_BALLS are one island.
 *
 * Persistent contacts are solved first, by sequential impulses. Impacts are then resolved in order
 * of time of impact: each ball keeps its earliest, and recomputes it when it or that partner is
 * struck. With more balls, all pairs that are each other's earliest are resolved in the same round,
 * which keeps the cost linear. */
#include "kernels/balls/island.h"
#include "kernels/balls/persistent_contacts.h"

#define CONTACT_ROUNDS 12
#define LINER_DEPTH REAL(0.06) /* m */
/* Balls still colliding after this many rounds wait where they are for the next substep. */
#define MANY_BALLS_ROUNDS 256
#define ROUNDS_PER_BALL 64

/* Marks both as changed. If either may now leave its extent in the hash grid, its neighbour list no
 * longer covers its motion, so both wait for the next substep. */
INLINE void note_impact(const BallSystem *sys, int i, int partner, int round)
{
    const Buffers *buffers = sys->buffers;
    bool leaves_extent = false;
    for (int k = 0; k < (is_ball(partner) ? 2 : 1); ++k) {
        int index = k == 0 ? i : partner;
        buffers->ball_links[index].changed = round;
        bound_motion(sys, index);
        leaves_extent =
            leaves_extent ||
            (has_grid(sys) && is_ball(partner) &&
             length3(flush_tiny3(sub(splat3(buffers->balls[index].position),
                                     splat3(buffers->grid_entries[index].center)))) +
                     buffers->ball_work[index].reach + buffers->ball_bodies[index].radius >
                 buffers->grid_entries[index].extent);
    }
    for (int k = 0; k < 2 && leaves_extent; ++k) {
        buffers->ball_work[k == 0 ? i : partner].time = 1;
        buffers->ball_work[k == 0 ? i : partner].reach = 0;
    }
}

/* Of simultaneous impacts, the fastest goes first. */
INLINE bool is_earlier(Real time, Real approach, GLOBAL const BallWork *than)
{
    return time < than->impact_time ||
           (time == than->impact_time && approach > than->impact_approach);
}

INLINE void offer_impact(const BallSystem *sys, int i, int partner)
{
    Real approach = 0;
    Real time = time_of_impact(sys, i, partner, &approach);
    for (int k = 0; k < (is_ball(partner) ? 2 : 1) && time != NO_IMPACT; ++k) {
        GLOBAL BallWork *work = sys->buffers->ball_work + (k == 0 ? i : partner);
        GLOBAL BallLinks *links = sys->buffers->ball_links + (k == 0 ? i : partner);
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

/* Resolves one round, and returns whether it had any impact. Balls whose predicted impact it
 * invalidates are marked as changed too. */
INLINE bool resolve_impacts(const BallSystem *sys, int round)
{
    GLOBAL BallLinks *links = sys->buffers->ball_links;
    GLOBAL BallWork *works = sys->buffers->ball_work;
    int earliest = sys->island;
    FOR_ISLAND (i, sys) {
        earliest = is_earlier(works[i].impact_time, works[i].impact_approach, works + earliest)
                       ? i
                       : earliest;
    }
    if (links[earliest].partner == PARTNER_NONE) {
        return false;
    }
    FOR_ISLAND (i, sys) {
        int partner = links[i].partner;
        bool is_agreed = partner != PARTNER_NONE &&
                         (!is_ball(partner) || (partner > i && links[partner].partner == i));
        if (has_grid(sys) ? is_agreed : i == earliest) {
            collide(sys, i, partner, works[i].impact_time);
            note_impact(sys, i, partner, round + 2);
        }
    }
    FOR_ISLAND (i, sys) {
        int partner = links[i].partner;
        if (links[i].changed < round + 2 && is_ball(partner) &&
            links[partner].changed == round + 2) {
            links[i].changed = round + 1;
        }
    }
    FOR_ISLAND (i, sys) {
        if (links[i].changed > round) {
            links[i].changed = round + 1;
            links[i].partner = PARTNER_NONE;
            works[i].impact_time = NO_IMPACT;
        }
    }
    return true;
}

/* An unsupported ball gives back the substep's gravity, to gain it continuously. */
INLINE void ready_for_impacts(const BallSystem *sys, int i)
{
    GLOBAL Ball *ball = sys->buffers->balls + i;
    GLOBAL BallWork *work = sys->buffers->ball_work + i;
    work->is_on_bed = ball->move[1] == 0 ? work->is_on_bed : 0;
    if (work->is_on_bed == 0) {
        add_to(ball->move, scale(steady_gravity(sys, i), -1));
    }
    bound_motion(sys, i);
    work->impact_time = NO_IMPACT;
    sys->buffers->ball_links[i].partner = PARTNER_NONE;
    sys->buffers->ball_links[i].changed = 0;
}

INLINE void classify_motion(const BallSystem *sys, int i)
{
    GLOBAL Ball *ball = sys->buffers->balls + i;
    Vec3 move = splat3(ball->move);
    Vec3 roll = splat3(ball->roll);
    Real still = sys->reals->still;
    if (ball->pocket != IN_PLAY && ball->pocket != NOT_IN_PLAY) {
        ball->motion = MOTION_POCKETED;
    } else if (sys->buffers->ball_work[i].is_on_bed != 0) {
        ball->motion = (Real)bed_motion(move, roll, is_table_only(sys, i) ? 0 : still);
    } else if (ball->motion != MOTION_AIRBORNE && length_bound(move) < still) {
        ball->motion = length_bound(roll) > 2 * still ? MOTION_SPINNING : MOTION_REST;
    }
    /* On a plain table, rest is exact, and only another ball can end it. */
    bool is_exact = is_table_only(sys, i) && sys->buffers->ball_work[i].is_on_bed != 0;
    bool is_slow = is_exact ? ball->motion == MOTION_REST
                            : length_bound(move) < still && length_bound(roll) < 2 * still;
    ball->calm = !is_slow ? 0 : is_exact ? 1 : vmin(ball->calm + sys->reals->calm_rate, 1);
}

/* A ball enters play over the bed, and leaves play where it comes down elsewhere. In an open
 * pocket, the liner keeps it over the hole. */
INLINE void update_pocket(const BallSystem *sys, int i)
{
    GLOBAL Ball *ball = sys->buffers->balls + i;
    Real radius = sys->buffers->ball_bodies[i].radius;
    Vec3 p = splat3(ball->position);
    bool is_over = is_over_bed(sys->table, p);
    int pocket = (int)ball->pocket - 1;
    if (ball->pocket == NOT_IN_PLAY && is_over && p.y >= radius) {
        ball->pocket = IN_PLAY;
    } else if (is_on_table(sys, i) && !is_over && p.y < radius + sys->table->nose_height) {
        leave_play(sys, i, POCKETS);
    } else if (pocket >= 0 && pocket < POCKETS && p.y > -LINER_DEPTH) {
        Surface wall = sphere_surface(level(sub(p, on_bed(sys->table->pockets[pocket]))),
                                      sys->table->pocket_radii[pocket], zero3());
        if (wall.gap > 0 && wall.gap < radius) {
            shift_ball(sys, i, scale(wall.normal, -wall.gap));
            add_to(ball->move, scale(wall.normal, -vmax(dot3(splat3(ball->move), wall.normal), 0)));
        }
    }
}

/* Returns a bound on both the step that it made and its next; 0 only if it is completely still. */
INLINE Real finish_ball(const BallSystem *sys, int i)
{
    GLOBAL Ball *ball = sys->buffers->balls + i;
    GLOBAL BallWork *work = sys->buffers->ball_work + i;
    Real radius = sys->buffers->ball_bodies[i].radius;
    if (work->is_still == 0) {
        Real time = vmin(work->impact_time, 1);
        apply_motion(sys, i, motion_to(sys, i, time), time);
    }
    Vec3 back = work->slack > 0 ? sweep_correction(sys->buffers, i, work->slack) : zero3();
    if (length_bound(back) > 0) {
        shift_ball(sys, i, back);
    }
    Vec3 turned = splat3(work->turned);
    if (length_bound(turned) > 0) {
        turn_ball(ball, scale(turned, inverse(radius)));
    }
    if (sys->ints.table >= 0) {
        update_pocket(sys, i);
    }
    classify_motion(sys, i);
    if (sys->work.substep == sys->ints.substeps - 1 && has_diverged(ball_point(ball))) {
        ATOMIC_ADD(sys->buffers->not_finite + sys->scene, 1U);
    }
    Vec3 next = add(splat3(ball->move),
                    ball->is_parked + work->is_on_bed == 0 ? splat3(sys->reals->gravity) : zero3());
    return vmax(work->travelled, length_bound(next)) + (work->is_still == 0 ? REAL(1e-9) : 0);
}

INLINE void solve_contacts(const BallSystem *sys)
{
    GLOBAL const Ball *balls = sys->buffers->balls;
    GLOBAL OldContacts *old = sys->buffers->old_ball_contacts + sys->island;
    bool goes_on = false;
    FOR_ISLAND (i, sys) {
        take_old_contacts(sys, i, old);
        FOR_PARTNERS (partner, sys, i, 0, true) {
            find_contact(sys, i, partner, old);
            goes_on = true;
        }
    }
    for (int round = 0; round <= CONTACT_ROUNDS && goes_on; ++round) {
        goes_on = round == 0;
        FOR_ISLAND (i, sys) {
            for (int k = 0; k < (int)balls[i].contact_count; ++k) {
                goes_on = solve_contact(sys, i, contacts_of(sys, i) + k, round == 0) >
                              sys->reals->still * REAL(0.01) ||
                          goes_on;
            }
        }
    }
    FOR_ISLAND (i, sys) {
        for (int k = 0; k < (int)balls[i].contact_count; ++k) {
            finish_contact(sys, i, contacts_of(sys, i) + k);
        }
    }
}

INLINE void solve_impacts(const BallSystem *sys)
{
    FOR_ISLAND (i, sys) {
        ready_for_impacts(sys, i);
    }
    int max_rounds = has_grid(sys) ? MANY_BALLS_ROUNDS : ROUNDS_PER_BALL * sys->ints.ball_count;
    int round = 0;
    do {
        FOR_ISLAND (i, sys) {
            FOR_PARTNERS (partner, sys, i, round, false) {
                offer_impact(sys, i, partner);
            }
        }
    } while (round < max_rounds && resolve_impacts(sys, round++));
}

/* Returns whether there is an island to move. A plain table whose balls are all still has none. */
INLINE bool open_island(BallSystem *sys, int ball)
{
    GLOBAL BallLinks *links = sys->buffers->ball_links;
    if (has_grid(sys)) {
        sys->island = ball;
        return links[ball].leader == ball && sort_island(links, links[ball].first) == ball;
    }
    if (sys->ints.skips_still_balls != 0 && sys->buffers->ball_travel[sys->scene] == 0) {
        return false;
    }
    sys->buffers->ball_travel[sys->scene] = 0;
    int end = sys->ints.first_ball + sys->ints.ball_count;
    for (int i = sys->island; i < end; ++i) {
        start_ball(sys, i);
        links[i].next = i + 1 < end ? i + 1 : NO_BALL;
        links[i].changed = 0;
    }
    return true;
}

/* A chunk is a run of one scene's balls, of which each leader moves its island. If its `cloth` is
 * -1, it is a run of scenes with up to FEW_BALLS each. */
KERNEL(move_balls)
{
    Chunk chunk = buffers->chunks[work.task];
    unsigned top = 0;
    bool is_moving = false;
    FOR_LANES (k, chunk.count) {
        BallSystem sys =
            ball_system_of(buffers, work, chunk.cloth >= 0 ? chunk.cloth : chunk.first + k);
        if (is_idle(buffers, work, sys.scene) || sys.ints.ball_count == 0 ||
            has_grid(&sys) != (chunk.cloth >= 0) || !open_island(&sys, chunk.first + k)) {
            continue;
        }
        solve_contacts(&sys);
        solve_impacts(&sys);
        Real travel = 0;
        bool moves = false;
        FOR_ISLAND (i, &sys) {
            travel = vmax(travel, finish_ball(&sys, i));
            moves = moves || is_busy(buffers->balls + i);
        }
        /* Within one scene, skip atomics that would change nothing. */
        if (chunk.cloth < 0 || travel_units(travel) > top) {
            top = travel_units(travel);
            ATOMIC_MAX(buffers->ball_travel + sys.scene, top);
        }
        if (moves && (chunk.cloth < 0 || !is_moving)) {
            is_moving = true;
            ATOMIC_OR(&buffers->ball_systems[sys.scene].is_moving, 1U);
        }
    }
}
