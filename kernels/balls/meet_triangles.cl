/* Balls against the triangles of cloth and mesh colliders, both ways.
 *
 * A triangle is tested once, by the corner that is nearest to the ball. The first pass finds the
 * touches, and adds up what they claim of each mass. The second goes back to those, and adds up
 * their impulses. The third hands the particles theirs. All sums are integers. */
#include "kernels/balls/contact_solve.h"

/* A triangle that touches a ball has a corner within this share of its longest edge of the point
 * that touches. */
#define CORNER_REACH REAL(0.6)
/* What an edge may grow by: in a substep, as a share, and until it is next measured, as a factor.
 */
#define SUBSTEP_GROWTH REAL(0.1)
#define LASTING_GROWTH REAL(1.2)
/* Once a frame, edges are measured anew within so many times their `reach` of a ball. */
#define REMEASURED 8
/* A search of a crowd starts with this margin, in finest cells. If it finds nothing, it is made
 * again with four times as much, so many times. */
#define FIRST_MARGIN REAL(0.04)
#define WIDENINGS 3

#define SEVERAL_BALLS (-2)

/* A particle that is looking for touches. */
typedef struct Look {
    int slot;
    bool is_solving;
    Point at;
    Vec3 move;
    Real edge;        /* its longest */
    Real reach;       /* of its triangles, until it looks again */
    int ball;         /* that it has found touching: NO_BALL, one, or SEVERAL_BALLS */
    unsigned corners; /* a bit for each that touches; the last stands for all the rest */
} Look;

INLINE Real longest_edge(const BallSystem *system, int slot, Vec3 at)
{
    const Buffers *buffers = system->buffers;
    Real longest = 0;
    FOR_CORNERS (corner, buffers, slot) {
        for (int end = 0; end < 2; ++end) {
            Vec3 other =
                load3(buffers->position + buffers->corners[corner].slots[end], system->work.stride);
            longest = vmax(longest, square(sub(other, at)));
        }
    }
    return vsqrt(longest);
}

INLINE void claim_masses(const Meeting *m, const Touch *touch)
{
    const Buffers *buffers = m->system->buffers;
    sum_add(buffers->ball_sums[m->ball].claims, sum_bits(ball_claim_of(m, touch)));
    for (int k = 0; k < 3; ++k) {
        const TouchCorner *c = touch->corners + k;
        if (c->inverse_mass > 0) {
            sum_add(buffers->push_sums[c->slot].claims, sum_bits(c->weight * claim_of(touch)));
        }
        buffers->push[c->slot] = 1;
    }
}

/* Places a corner's other corners. Returns false if one of them is nearer than its own. */
INLINE bool place_corners(const Meeting *m, int corner, TouchCorner *corners)
{
    Real own = square(corners[0].at);
    for (int k = 1; k < 3; ++k) {
        corners[k].slot = m->system->buffers->corners[corner].slots[k - 1];
        corners[k].at = from_ball(m, corners[k].slot);
        Real other = square(corners[k].at);
        if (other < own || (other == own && corners[k].slot < corners[0].slot)) {
            return false;
        }
    }
    return true;
}

/* `range` bounds the gap that the particle and the ball may close. */
INLINE void meet_ball(const Meeting *m, Look *look, Real range)
{
    const Buffers *buffers = m->system->buffers;
    Touch touch;
    touch.corners[0].slot = look->slot;
    touch.corners[0].at = offset_from(look->at, m->center);
    FOR_CORNERS (corner, buffers, look->slot) {
        int place = corner - buffers->corner_ranges[look->slot].first;
        unsigned bit = 1U << (place < 31 ? place : 31);
        if ((look->is_solving && (look->corners & bit) == 0) ||
            !place_corners(m, corner, touch.corners) ||
            !find_touch(m, &touch, range + SUBSTEP_GROWTH * look->edge)) {
            continue;
        }
        if (look->is_solving) {
            solve_touch(m, &touch);
        } else {
            claim_masses(m, &touch);
            look->ball = look->ball == NO_BALL || look->ball == m->ball ? m->ball : SEVERAL_BALLS;
            look->corners |= bit;
        }
    }
}

/* At most 9% more than the root of a^2 + b^2, and never less. */
INLINE Real hypotenuse_bound(Real a, Real b)
{
    return REAL(1.001) * vmax(a, b) + REAL(0.415) * vmin(a, b);
}

/* Meets those that are near, and lowers `clearance` to the particle's from all that it found. That
 * is 0 or less if any was near. */
INLINE Real meet_balls_found(Meeting *m, Look *look, BallSearch *search, Real clearance)
{
    const BallSystem *system = m->system;
    const Buffers *buffers = system->buffers;
    Real closing = length_bound(look->move) + 3 * travel_of(buffers->ball_travel[system->scene]);
    while ((m->ball = next_ball(system, search)) != NO_BALL) {
        m->center = ball_point(buffers->balls + m->ball);
        m->radius = buffers->ball_bodies[m->ball].radius + m->material->radius;
        Real squared = square(offset_from(look->at, m->center));
        Real furthest = hypotenuse_bound(m->radius, look->reach) + vmax(clearance, closing);
        if (squared > furthest * furthest || buffers->balls[m->ball].is_parked != 0) {
            continue;
        }
        Real distance = vsqrt(squared);
        /* The corners that carry weight in a touch lie in the ball's tangent plane there. */
        clearance =
            vmin(clearance, distance - vsqrt(m->radius * m->radius + look->reach * look->reach));
        m->ball_move = coming_move(system, m->ball);
        Real range = length_bound(sub(look->move, m->ball_move)) + knock_of(system, m->ball);
        Real nearest = vmax(distance - range, 0);
        Real reach = CORNER_REACH * look->edge;
        if (nearest * nearest <= m->radius * m->radius + reach * reach) {
            m->inverse_mass = buffers->ball_bodies[m->ball].inverse_mass;
            meet_ball(m, look, range);
            clearance = vmin(clearance, 0);
        }
    }
    return clearance;
}

/* Returns the particle's clearance from all balls. */
INLINE Real meet_balls(Meeting *m, Look *look)
{
    const BallSystem *system = m->system;
    BallSearch search = {.grid = &m->grid,
                         .center = {look->at.high.x, look->at.high.y, look->at.high.z}};
    /* Past a ball's own radius. That is furthest for the smallest. */
    Real smallest = system->reals->finest_cell * (1 / FINEST_CELL);
    Real reach = hypotenuse_bound(smallest + m->material->radius, look->reach) - smallest;
    Real margin = length_bound(look->move) + FIRST_MARGIN * system->reals->finest_cell;
    if (m->grid.levels != 0 && look->ball == NO_BALL) {
        Real room = distance_to_grid(&m->grid, search.center) - reach;
        if (room > 2 * margin) {
            return room;
        }
    }
    for (int widenings = 0;; ++widenings) {
        if (look->ball >= 0) {
            search_run(&search, look->ball, 1);
        } else {
            search_within(system, &search, reach + margin);
        }
        bool is_whole = search.end != NO_BALL;
        Real clearance = meet_balls_found(m, look, &search, is_whole ? REAL(1e9) : margin);
        if (is_whole || clearance < margin || widenings == WIDENINGS) {
            return clearance;
        }
        margin *= 4;
    }
}

INLINE void look_from(Meeting *m, int slot, bool is_solving)
{
    const BallSystem *system = m->system;
    const Buffers *buffers = system->buffers;
    GLOBAL PushSums *sums = buffers->push_sums + slot;
    Look look = {slot,
                 is_solving,
                 load_point(buffers, system->work, slot),
                 load3(m->moves + slot, system->work.stride),
                 0,
                 0,
                 is_solving ? sums->ball : NO_BALL,
                 is_solving ? sums->corners : 0};
    look.edge = longest_edge(system, slot, look.at.high);
    look.reach = CORNER_REACH * vmax(LASTING_GROWTH * look.edge, buffers->reach[slot]);
    Real clearance = meet_balls(m, &look);
    if (!is_solving) {
        buffers->clearance[slot] = flush_tiny(clearance);
    }
    if (!is_solving && look.corners != 0) {
        sums->ball = look.ball;
        sums->corners = look.corners;
    }
}

/* Most particles are too far from every ball to need a look: `clearance` runs down as they and the
 * balls move, and only then is it measured again. Until the last pass, `push` marks the corners of
 * triangles that touch. */
INLINE void meet_balls_in_chunk(const Buffers *buffers, Work work, bool is_solving)
{
    Chunk chunk = buffers->chunks[work.task];
    ClothInts cloth = buffers->cloth_ints[chunk.cloth];
    BallSystem system = ball_system_of(buffers, work, cloth.scene);
    if (system.ints.ball_count == 0 || is_idle(buffers, work, cloth.scene)) {
        return;
    }
    Meeting m = {.system = &system,
                 .grid = grid_bounds_of(&system),
                 .material = buffers->cloth_reals + chunk.cloth,
                 .moves = sprung_move(buffers, cloth),
                 .mesh_collider = cloth.collider};
    Real travel = travel_of(buffers->ball_travel[cloth.scene]);
    FOR_LANES (i, chunk.count) {
        int slot = chunk.first + i;
        if (!is_solving && cloth.collider >= 0) { /* collide_and_advance does this for cloth. */
            buffers->clearance[slot] =
                flush_tiny(buffers->clearance[slot] * REAL(0.9999995) - travel);
        }
        if (is_solving ? buffers->push[slot] != 0 && buffers->push_sums[slot].corners != 0
                       : buffers->clearance[slot] <=
                                 length_bound(load3(m.moves + slot, work.stride)) + 3 * travel +
                                     (work.substep == 0 ? REMEASURED * buffers->reach[slot] : 0) &&
                             buffers->inverse_mass[slot] >= 0) {
            look_from(&m, slot, is_solving);
        }
    }
}

KERNEL(find_ball_contacts)
{
    meet_balls_in_chunk(buffers, work, false);
}

KERNEL(solve_ball_contacts)
{
    meet_balls_in_chunk(buffers, work, true);
}

KERNEL(push_cloth)
{
    Chunk chunk = buffers->chunks[work.task];
    int scene = buffers->cloth_ints[chunk.cloth].scene;
    if (buffers->scene_ints[scene].ball_count == 0 || is_idle(buffers, work, scene)) {
        return;
    }
    FOR_LANES (i, chunk.count) {
        int slot = chunk.first + i;
        if (buffers->push[slot] != 0) {
            GLOBAL PushSums *sums = buffers->push_sums + slot;
            store3(buffers->push + slot, work.stride, sum_take3(sums->move));
            Vec3 shift = sum_take3(sums->shift);
            if (length_bound(shift) > 0) {
                Point p = advance(load_point(buffers, work, slot), shift);
                store3(buffers->position + slot, work.stride, p.high);
                store3(buffers->low + slot, work.stride, p.low);
            }
            sums->claims[0] = sums->claims[1] = sums->corners = 0;
            buffers->clearance[slot] = 0;
        }
    }
}
