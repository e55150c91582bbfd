/* The kernels for two-way contact of balls with the triangles of cloth and mesh colliders.
 *
 * A triangle is tested once, by its corner that is nearest to the ball. find_ball_contacts finds
 * the contacts, and sums their claims on each mass. solve_ball_contacts revisits them, and sums
 * their impulses. push_cloth hands the particles theirs. All sums are integers. */
#include "kernels/balls/contact_solve.h"

/* Every point of a triangle is within this fraction of its longest edge from some corner. */
#define CORNER_REACH REAL(0.6)
/* Allowances for an edge's growth: a fraction per substep, and a factor between measurements. */
#define SUBSTEP_GROWTH REAL(0.1)
#define GROWTH_BETWEEN_SEARCHES REAL(1.2)
/* Once a frame, edges are measured again within this many times their `reach` of a ball. */
#define REMEASURED 8
/* A grid search starts with FIRST_MARGIN, in finest cells. If it finds nothing, it is repeated with
 * four times the margin, up to WIDENINGS times. */
#define FIRST_MARGIN REAL(0.04)
#define WIDENINGS 3

#define SEVERAL_BALLS (-2)

/* A particle's search for ball contacts of its triangles. */
typedef struct ParticleQuery {
    int slot;
    bool is_solving;
    Point at;
    Vec3 move;
    Real edge;        /* its longest edge */
    Real reach;       /* of its triangles, until the next search */
    int ball;         /* the ball found touching: NO_BALL, an index, or SEVERAL_BALLS */
    unsigned corners; /* a bit for each corner that touches; bit 31 covers all the rest */
} ParticleQuery;

INLINE Real longest_edge(const BallSystem *sys, int slot, Vec3 at)
{
    const Buffers *buffers = sys->buffers;
    Real longest = 0;
    FOR_CORNERS (corner, buffers, slot) {
        for (int end = 0; end < 2; ++end) {
            Vec3 other =
                load3(buffers->position + buffers->corners[corner].slots[end], sys->work.stride);
            longest = vmax(longest, square(sub(other, at)));
        }
    }
    return vsqrt(longest);
}

INLINE void claim_masses(const BallQuery *q, const TriangleHit *hit)
{
    const Buffers *buffers = q->sys->buffers;
    sum_add(buffers->ball_sums[q->ball].claims, sum_bits(ball_claim_of(q, hit)));
    UNROLL
    for (int k = 0; k < 3; ++k) {
        const HitCorner *c = hit->corners + k;
        if (c->inverse_mass > 0) {
            sum_add(buffers->push_sums[c->slot].claims, sum_bits(c->weight * claim_of(hit)));
        }
        buffers->push[c->slot] = 1;
    }
}

/* Loads a triangle's other two corners. Returns false if either is nearer to the ball. */
INLINE bool load_corners(const BallQuery *q, int corner, HitCorner *corners)
{
    Real own = square(corners[0].at);
    UNROLL
    for (int k = 1; k < 3; ++k) {
        corners[k].slot = q->sys->buffers->corners[corner].slots[k - 1];
        corners[k].at = from_ball(q, corners[k].slot);
        Real other = square(corners[k].at);
        if (other < own || (other == own && corners[k].slot < corners[0].slot)) {
            return false;
        }
    }
    return true;
}

/* `range` bounds how far the particle and the ball may approach. */
INLINE void collide_ball(const BallQuery *q, ParticleQuery *particle, Real range)
{
    const Buffers *buffers = q->sys->buffers;
    TriangleHit hit;
    hit.corners[0].slot = particle->slot;
    hit.corners[0].at = offset_from(particle->at, q->center);
    FOR_CORNERS (corner, buffers, particle->slot) {
        int cursor = corner - buffers->corner_ranges[particle->slot].first;
        unsigned bit = 1U << (cursor < 31 ? cursor : 31);
        if ((particle->is_solving && (particle->corners & bit) == 0) ||
            !load_corners(q, corner, hit.corners) ||
            !find_hit(q, &hit, range + SUBSTEP_GROWTH * particle->edge)) {
            continue;
        }
        if (particle->is_solving) {
            solve_hit(q, &hit);
        } else {
            claim_masses(q, &hit);
            particle->ball =
                particle->ball == NO_BALL || particle->ball == q->ball ? q->ball : SEVERAL_BALLS;
            particle->corners |= bit;
        }
    }
}

/* An upper bound on sqrt(a^2 + b^2), at most 9% over. */
INLINE Real hypotenuse_bound(Real a, Real b)
{
    return REAL(1.001) * vmax(a, b) + REAL(0.415) * vmin(a, b);
}

/* Collides with the search's near balls. Returns `clearance`, lowered to the particle's from every
 * ball found, which is 0 or less if any was near. */
INLINE Real collide_found(BallQuery *q, ParticleQuery *particle, BallSearch *search, Real clearance)
{
    const BallSystem *sys = q->sys;
    const Buffers *buffers = sys->buffers;
    Real closing = length_bound(particle->move) + 3 * travel_of(buffers->ball_travel[sys->scene]);
    while ((q->ball = next_ball(sys, search)) != NO_BALL) {
        q->center = ball_point(buffers->balls + q->ball);
        q->radius = buffers->ball_bodies[q->ball].radius + q->material->radius;
        Real squared = square(offset_from(particle->at, q->center));
        Real furthest = hypotenuse_bound(q->radius, particle->reach) + vmax(clearance, closing);
        if (squared > furthest * furthest || buffers->balls[q->ball].is_parked != 0) {
            continue;
        }
        Real distance = vsqrt(squared);
        /* The corners with weight in a contact lie in the ball's tangent plane there. */
        clearance = vmin(
            clearance, distance - vsqrt(q->radius * q->radius + particle->reach * particle->reach));
        q->ball_move = predicted_move(sys, q->ball);
        Real range = length_bound(sub(particle->move, q->ball_move)) + impact_margin(sys, q->ball);
        Real nearest = vmax(distance - range, 0);
        Real reach = CORNER_REACH * particle->edge;
        if (nearest * nearest <= q->radius * q->radius + reach * reach) {
            q->inverse_mass = buffers->ball_bodies[q->ball].inverse_mass;
            collide_ball(q, particle, range);
            clearance = vmin(clearance, 0);
        }
    }
    return clearance;
}

/* Returns the particle's clearance from all balls. */
INLINE Real collide_balls(BallQuery *q, ParticleQuery *particle)
{
    const BallSystem *sys = q->sys;
    BallSearch search = {.grid = &q->grid,
                         .center = {particle->at.high.x, particle->at.high.y, particle->at.high.z}};
    /* The reach beyond a ball's own radius, which is greatest for the smallest ball. */
    Real smallest = sys->reals->finest_cell * (1 / FINEST_CELL);
    Real reach = hypotenuse_bound(smallest + q->material->radius, particle->reach) - smallest;
    Real margin = length_bound(particle->move) + FIRST_MARGIN * sys->reals->finest_cell;
    if (q->grid.levels != 0 && particle->ball == NO_BALL) {
        Real free_distance = distance_to_grid(&q->grid, search.center) - reach;
        if (free_distance > 2 * margin) {
            return free_distance;
        }
    }
    Real clearance = 0;
    for (int widenings = 0; widenings <= WIDENINGS; ++widenings) {
        if (particle->ball >= 0) {
            search_run(&search, particle->ball, 1);
        } else {
            search_within(sys, &search, reach + margin);
        }
        bool is_whole = search.end != NO_BALL;
        clearance = collide_found(q, particle, &search, is_whole ? REAL(1e9) : margin);
        if (is_whole || clearance < margin) {
            break;
        }
        margin *= 4;
    }
    return clearance;
}

/* Out of line, so that the loop over all particles has a processor's registers to itself. */
OUT_OF_LINE void query_particle(BallQuery *q, int slot, bool is_solving)
{
    const BallSystem *sys = q->sys;
    const Buffers *buffers = sys->buffers;
    GLOBAL PushSums *sums = buffers->push_sums + slot;
    ParticleQuery particle = {slot,
                              is_solving,
                              load_point(buffers, sys->work, slot),
                              load3(q->moves + slot, sys->work.stride),
                              0,
                              0,
                              is_solving ? sums->ball : NO_BALL,
                              is_solving ? sums->corners : 0};
    particle.edge = longest_edge(sys, slot, particle.at.high);
    particle.reach =
        CORNER_REACH * vmax(GROWTH_BETWEEN_SEARCHES * particle.edge, buffers->reach[slot]);
    Real clearance = collide_balls(q, &particle);
    if (!is_solving) {
        buffers->clearance[slot] = flush_tiny(clearance);
    }
    if (!is_solving && particle.corners != 0) {
        sums->ball = particle.ball;
        sums->corners = particle.corners;
    }
}

/* Most particles are too far from every ball to need a search. Their `clearance` is used up as they
 * and the balls move, and only then measured again. Until push_cloth, `push` marks the corners of
 * triangles that touch. */
INLINE void collide_chunk(const Buffers *buffers, Work work, bool is_solving)
{
    Chunk chunk = buffers->chunks[work.task];
    ClothInts cloth = buffers->cloth_ints[chunk.cloth];
    BallSystem sys = ball_system_of(buffers, work, cloth.scene);
    if (sys.ints.ball_count == 0 || is_idle(buffers, work, cloth.scene)) {
        return;
    }
    BallQuery q = {.sys = &sys,
                   .grid = grid_bounds_of(&sys),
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
                                 length_bound(load3(q.moves + slot, work.stride)) + 3 * travel +
                                     (work.substep == 0 ? REMEASURED * buffers->reach[slot] : 0) &&
                             buffers->inverse_mass[slot] >= 0) {
            query_particle(&q, slot, is_solving);
        }
    }
}

KERNEL(find_ball_contacts)
{
    collide_chunk(buffers, work, false);
}

KERNEL(solve_ball_contacts)
{
    collide_chunk(buffers, work, true);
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
