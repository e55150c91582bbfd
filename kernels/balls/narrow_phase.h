/* Narrow phase of a ball against a triangle: a swept-sphere test that finds the contact's normal,
 * weights and depth, with internal edge removal. */
#pragma once

#include "kernels/balls/broad_phase.h"
#include "kernels/balls/ccd.h"

/* The sweep ends within this many radii of the impact, or after SWEEP_ROUNDS. */
#define SWEEP_TOLERANCE REAL(0.002)
#define SWEEP_ROUNDS 12
/* An edge or a vertex is internal if a neighbour rises towards the ball by more than this slope. */
#define INTERNAL_SLOPE REAL(1e-3)
#define MIN_WEIGHT REAL(1e-6)
#define MIN_DEPTH REAL(1e-12) /* m */
/* The Baumgarte factor is  OVERLAP_GAIN + OVERLAP_STIFFENING * depth / radius,  up to 1. */
#define OVERLAP_GAIN REAL(0.25)
#define OVERLAP_STIFFENING 5

/* A cloth or a mesh collider, and the ball that it is being tested against. */
typedef struct BallQuery {
    const BallSystem *sys;
    GridBounds grid;
    GLOBAL const ClothReals *material;
    GLOBAL const Real *moves; /* the cloth's, after its springs */
    int mesh_collider;        /* its collider, or -1 */
    int ball;
    Point center;
    Vec3 ball_move;
    Real radius; /* the ball's plus the cloth's */
    Real inverse_mass;
} BallQuery;

typedef struct HitCorner {
    int slot;
    Vec3 at;      /* from the ball's centre */
    Vec3 support; /* the normal of the collider that it rests on, or zero */
    Vec3 move;    /* after that collider has stopped it, relative to the ball */
    Real lift;    /* its move away from that collider */
    Real inverse_mass;
    Real weight; /* barycentric, of the contact point */
} HitCorner;

typedef struct TriangleHit {
    HitCorner corners[3];
    Vec3 normal; /* out of the ball */
    Vec3 move;   /* of the contact point, relative to the ball's centre */
    Real gap;    /* along the normal, as the substep starts */
    Real depth;  /* the approach that the impulse must remove */
    Real shift;  /* the overlap that position correction removes */
} TriangleHit;

INLINE Vec3 from_ball(const BallQuery *q, int slot)
{
    return offset_from(load_point(q->sys->buffers, q->sys->work, slot), q->center);
}

INLINE void load_motion(const BallQuery *q, HitCorner *corner)
{
    const Buffers *buffers = q->sys->buffers;
    int stride = q->sys->work.stride;
    corner->support = load3(buffers->supports + corner->slot, stride);
    Vec3 move = load3(q->moves + corner->slot, stride);
    Real lift =
        dot3(move, corner->support) - buffers->supports[SUPPORT_ADVANCE * stride + corner->slot];
    corner->move = sub(sub_scaled(move, corner->support, vmin(lift, 0)), q->ball_move);
    corner->lift = vmax(lift, 0);
    corner->inverse_mass = buffers->inverse_mass[corner->slot];
}

/* Whether a particle cannot yield to a push along the normal. */
INLINE bool is_held(Real inverse_mass, Vec3 support, Vec3 normal)
{
    return inverse_mass == 0 || dot3(support, normal) < REAL(-0.7);
}

/* The contact point's inverse mass, without the corners that cannot yield. */
INLINE Real hit_inverse_mass(const TriangleHit *hit)
{
    Real give = 0;
    UNROLL
    for (int k = 0; k < 3; ++k) {
        const HitCorner *c = hit->corners + k;
        give += is_held(c->inverse_mass, c->support, hit->normal)
                    ? 0
                    : c->weight * c->weight * c->inverse_mass;
    }
    return give;
}

/* A quick separating-axis test: whether a triangle is beyond `distance` of the ball's centre. */
INLINE bool is_beyond(const HitCorner *c, Real distance)
{
    Vec3 axis = add_scaled(add(c[1].at, c[2].at), c[0].at, 4);
    Real nearest = vmin(dot3(axis, c[0].at), vmin(dot3(axis, c[1].at), dot3(axis, c[2].at)));
    return nearest > 0 && nearest * nearest > distance * distance * square(axis);
}

/* Bounds the approach of the ball and any point of the triangle. */
INLINE Real closing_bound(const BallQuery *q, const HitCorner *c)
{
    return vmax(length_bound(c[0].move), vmax(length_bound(c[1].move), length_bound(c[2].move))) +
           impact_margin(q->sys, q->ball) + gap_noise(c[0].at);
}

/* Conservative advancement to the contact plane. Returns whether they touch within the substep. The
 * closest point's plane alone would stop a ball that only passes by (a ghost collision). */
INLINE bool sweep(const BallQuery *q, TriangleHit *hit)
{
    HitCorner *c = hit->corners;
    Vec3 at[3] = {c[0].at, c[1].at, c[2].at};
    Real time = 0;
    for (int round = 0; round < SWEEP_ROUNDS; ++round) {
        Vec3 ab = sub(at[1], at[0]);
        Vec3 ac = sub(at[2], at[0]);
        Vec3 weights = nearest_weights(at[0], ab, ac);
        Surface s = sphere_surface(add_scaled(add_scaled(at[0], ab, weights.y), ac, weights.z),
                                   q->radius, vec3(0, -1, 0));
        hit->normal = flush_tiny3(s.normal);
        hit->move = blend(c[0].move, c[1].move, c[2].move, weights);
        c[0].weight = weights.x > MIN_WEIGHT ? weights.x : 0;
        c[1].weight = weights.y > MIN_WEIGHT ? weights.y : 0;
        c[2].weight = weights.z > MIN_WEIGHT ? weights.z : 0;
        Real speed = length_bound(hit->move);
        if (round == 0 && s.gap < speed + impact_margin(q->sys, q->ball)) {
            raise_flags(q->sys->buffers->ball_sums + q->ball, BALL_IS_NEAR);
        }
        Real approach = flush_tiny(-dot3(hit->move, s.normal));
        s.gap = without_noise(s.gap, gap_noise(at[0]));
        hit->gap = round == 0 ? s.gap : vmax(s.gap + approach * time, 0);
        if (hit->gap >= 0 && approach <= hit->gap) {
            return false;
        }
        if (s.gap <= 0 || s.gap * speed <= SWEEP_TOLERANCE * q->radius * approach) {
            break;
        }
        time = hit->gap * inverse(approach + TINY);
        UNROLL
        for (int k = 0; k < 3; ++k) {
            at[k] = add_scaled(c[k].at, c[k].move, time);
        }
    }
    return true;
}

typedef struct Vertex {
    int slot;
    Vec3 at;
} Vertex;

/* Selects values, not an index: a GPU keeps an array with a variable index on its stack. */
INLINE Vertex first_with_weight(const HitCorner *a, const HitCorner *b, const HitCorner *c)
{
    int slots[] = {a->slot, b->slot, c->slot};
    Vertex first = {a->weight > 0   ? slots[0]
                    : b->weight > 0 ? slots[1]
                                    : slots[2],
                    vselect3(a->weight > 0, a->at, vselect3(b->weight > 0, b->at, c->at))};
    return first;
}

/* Whether a hit on an edge or a vertex has a neighbour that cannot yield and is nearer to the ball.
 * That neighbour stops the ball first, so this feature is internal to the surface. */
INLINE bool is_internal_feature(const BallQuery *q, const TriangleHit *hit)
{
    const Buffers *buffers = q->sys->buffers;
    const HitCorner *c = hit->corners;
    Vertex first = first_with_weight(c, c + 1, c + 2);
    Vertex last = first_with_weight(c + 2, c + 1, c);
    Vec3 edge = sub(last.at, first.at);
    Real per_edge = inverse(square(edge));
    FOR_CORNERS (corner, buffers, first.slot) {
        GLOBAL const int *slots = buffers->corners[corner].slots;
        for (int k = 0; k < 2; ++k) {
            if (first.slot != last.slot && slots[1 - k] != last.slot) {
                continue;
            }
            Vec3 away = sub(from_ball(q, slots[k]), first.at);
            away = sub_scaled(away, edge, dot3(away, edge) * per_edge);
            if (dot3(away, hit->normal) < -INTERNAL_SLOPE * length_bound(away) &&
                is_held(buffers->inverse_mass[slots[k]],
                        load3(buffers->supports + slots[k], q->sys->work.stride), hit->normal)) {
                return true;
            }
        }
    }
    return false;
}

/* A ball that only skims the triangle's plane takes the face normal, not the edge's. So it also
 * rolls smoothly from one mesh to the next, and over a split. */
INLINE void snap_to_face(const BallQuery *q, TriangleHit *hit)
{
    const HitCorner *c = hit->corners;
    Real slop = q->sys->reals->restitution_threshold + gap_noise(c[0].at);
    Vec3 face = cross3(sub(c[1].at, c[0].at), sub(c[2].at, c[0].at));
    face = flush_tiny3(scale(face, sign_of(dot3(face, c[0].at)) * vrsqrt(square(face))));
    Real gap = without_noise(dot3(face, c[0].at) - q->radius, gap_noise(c[0].at));
    Real approach = -dot3(hit->move, face);
    if (gap > -slop && approach < vmax(gap, 0) + slop &&
        -dot3(hit->move, hit->normal) > approach + slop) {
        hit->normal = face;
        hit->gap = gap;
    }
}

/* One iteration leaves part of a heavy load unmet, so an overlap pushes back. The push is at most
 * the last substep's depth, or it would throw the two apart. A shift removes the rest. */
INLINE void set_depth(const BallQuery *q, TriangleHit *hit, bool is_firm)
{
    Real ease = q->sys->reals->ease;
    Real limit = depth_of(q->sys->buffers->ball_sums[q->ball].last_depth);
    /* Where neither side may be able to yield, as with a kinematic ball, push gently. */
    UNROLL
    for (int k = 0; k < 3; ++k) {
        const HitCorner *c = hit->corners + k;
        if ((is_firm || q->inverse_mass == 0) && c->weight > 0 &&
            is_held(c->inverse_mass, c->support, hit->normal)) {
            limit = vmin(limit, ease);
        }
    }
    Real overlap = vmax(-hit->gap, 0);
    Real wanted =
        overlap * vmin(OVERLAP_GAIN + OVERLAP_STIFFENING * overlap * inverse(q->radius), 1);
    hit->depth = vmin(wanted, limit) - dot3(hit->move, hit->normal) - vmax(hit->gap, 0);
    hit->shift = wanted > limit ? vmin(overlap * (1 - limit * inverse(wanted)), ease) : 0;
}

/* A contact's weight in mass splitting. */
INLINE Real claim_of(const TriangleHit *hit)
{
    return vmax(hit->depth, 0) + hit->shift;
}

/* The corners must have their `slot` and `at`. Returns whether there is a contact. */
INLINE bool find_hit(const BallQuery *q, TriangleHit *hit, Real range)
{
    HitCorner *c = hit->corners;
    if (is_beyond(c, q->radius + range)) {
        return false;
    }
    UNROLL
    for (int k = 0; k < 3; ++k) {
        load_motion(q, c + k);
    }
    if (is_beyond(c, q->radius + closing_bound(q, c)) || !sweep(q, hit)) {
        return false;
    }
    bool is_firm = hit_inverse_mass(hit) == 0;
    note_sweep(q->sys->buffers, q->ball, length_bound(add(hit->move, q->ball_move)), is_firm,
               hit->gap + q->radius, -dot3(hit->move, hit->normal));
    if (is_firm && (c[0].weight == 0 || c[1].weight == 0 || c[2].weight == 0)) {
        if (is_internal_feature(q, hit)) {
            return false;
        }
        snap_to_face(q, hit);
    }
    set_depth(q, hit, is_firm);
    Real inverse_mass = q->inverse_mass;
    UNROLL
    for (int k = 0; k < 3; ++k) {
        inverse_mass += c[k].weight * c[k].inverse_mass;
    }
    return claim_of(hit) > MIN_DEPTH && inverse_mass > 0;
}
