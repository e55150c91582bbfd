/* The impulse of one touch. All touches act at once, each on a share of the ball's mass and of its
 * corners' (Tonge et al. 2012, "Mass Splitting"). Each is solved exactly for its shares, and none
 * gains energy. The outcome is their mean, so it gains none either, and momentum is kept.
 *
 * Corners that rest on a collider are solved together with it, friction and all: a light particle
 * between a ball and a floor would take thousands of rounds to pass the load on. */
#pragma once

#include "kernels/balls/narrow_phase.h"
#include "kernels/colliders/force_sums.h"

/* Cloth that has sunk into a ball by more than this share of its radius grips it, by so much
 * friction for each radius more. Faces that pinch a ball from all round then bear it together. */
#define LOCKING_DEPTH REAL(0.1)
#define LOCKING_FRICTION 40

/* Inverse masses are divided by their total, so an impulse is in metres. */
typedef struct Contact {
    Real per_total;
    Real ball_share; /* of its mass */
    Real shares[3];  /* of the corners' */
    Real ball;
    Real loose;  /* the corners that rest on nothing */
    Real backed; /* and the others */
    Pair pair;
    Vec3 normal;
    Vec3 slip;  /* of the cloth over the ball's surface */
    Real depth; /* with the bounce */
    int backer; /* the collider, or -1 */
    Vec3 backing;
    Vec3 slide; /* what the backed corners add to the point's move over that collider */
} Contact;

typedef struct Impulse {
    Vec3 on_cloth;
    Mask slipping;
    bool is_backed; /* The collider takes part of it. */
    Vec3 slide;     /* as it leaves that */
} Impulse;

INLINE Vec3 across(Vec3 v, Vec3 normal)
{
    return flush_tiny3(sub_scaled(v, normal, dot3(v, normal)));
}

/* About what it will change the ball's move by. Light cloth needs little of the ball's mass. */
INLINE Real ball_claim_of(const Meeting *m, const Touch *touch)
{
    return vmax(claim_of(touch) * m->inverse_mass *
                    inverse(m->inverse_mass + give_of(touch) + TINY),
                REAL(1e-14));
}

INLINE void share_masses(const Meeting *m, const Touch *touch, Contact *contact)
{
    const Buffers *buffers = m->system->buffers;
    Real claim = ball_claim_of(m, touch);
    Real claims = vmax(sum_of(buffers->ball_sums[m->ball].claims), claim);
    contact->ball_share = claim * inverse(claims);
    contact->ball = m->inverse_mass * claims * inverse(claim);
    contact->loose = contact->backed = 0;
    Real lightest = 0;
    for (int k = 0; k < 3; ++k) {
        const TouchCorner *c = touch->corners + k;
        claim = c->weight * claim_of(touch) + TINY;
        claims = vmax(sum_of(buffers->push_sums[c->slot].claims), claim);
        contact->shares[k] = claim * inverse(claims);
        Real give = c->weight * c->inverse_mass * claims * inverse(claim_of(touch));
        bool is_backed = length_bound(c->backing) > 0 && m->inverse_mass > 0;
        contact->loose += is_backed ? 0 : give;
        contact->backed += is_backed ? give : 0;
        lightest = vmax(lightest, c->inverse_mass);
    }
    /* Next to a pin, a driven ball would fling the far corner by any leverage. */
    contact->loose =
        m->inverse_mass > 0 ? contact->loose : vmax(contact->loose, REAL(0.125) * lightest);
    contact->per_total = inverse(contact->ball + contact->loose + contact->backed);
    contact->ball = m->inverse_mass > 0 ? vmax(contact->ball * contact->per_total, REAL(1e-12)) : 0;
    contact->loose *= contact->per_total;
    contact->backed *= contact->per_total;
}

/* The collider behind the corner that bears most stands for all. */
INLINE void find_backer(const Meeting *m, const Touch *touch, Contact *contact)
{
    const Buffers *buffers = m->system->buffers;
    contact->backer = -1;
    contact->backing = contact->slide = zero3();
    Real heaviest = 0;
    for (int k = 0; k < 3 && contact->backed > 0; ++k) {
        const TouchCorner *c = touch->corners + k;
        if (c->weight > 0 && length_bound(c->backing) > 0) {
            int backer = cloth_collider(
                m->system->ints,
                (int)buffers->backing[BACKING_COLLIDER * m->system->work.stride + c->slot]);
            GLOBAL const Collider *collider = buffers->colliders + backer;
            Vec3 carried = collider_move(
                collider, add(c->at, offset_from(m->center, collider_center(collider))));
            contact->slide =
                add_scaled(contact->slide, sub(add(c->move, m->ball_move), carried), c->weight);
            contact->backing = add_scaled(contact->backing, c->backing, c->weight);
            contact->backer = c->weight > heaviest ? backer : contact->backer;
            heaviest = vmax(heaviest, c->weight);
        }
    }
    contact->backing = flush_tiny3(scale(contact->backing, vrsqrt(square(contact->backing))));
}

INLINE Contact contact_of(const Meeting *m, const Touch *touch)
{
    const BallSystem *system = m->system;
    BallBody body = system->buffers->ball_bodies[m->ball];
    Contact contact;
    share_masses(m, touch, &contact);
    find_backer(m, touch, &contact);
    contact.pair = pair_of(m->material->sqrt_friction, body.sqrt_friction, m->material->restitution,
                           body.restitution, 1);
    if (give_of(touch) > 0) {
        contact.pair.friction +=
            LOCKING_FRICTION * vmax(-touch->gap * inverse(m->radius) - LOCKING_DEPTH, 0);
    }
    contact.normal = touch->normal;
    contact.slip = sub(across(touch->move, touch->normal),
                       surface_move(system->buffers->balls + m->ball, zero3(), touch->normal));
    /* Only cloth that is held bounces a ball: a light particle would rattle between the ball and
     * its springs. What this substep's gravity adds to the approach is not given back. */
    Real blocked = vmin(dot3(contact.backing, touch->normal), 0);
    Real approach = -dot3(touch->move, touch->normal);
    Real falling = dot3(ball_fall(system->buffers, system->scene, m->ball), touch->normal);
    Real bounce = contact.loose + contact.backed * (1 - blocked * blocked) < contact.ball
                      ? bounce_of(system->reals->bounce_floor, contact.pair, approach)
                      : 0;
    contact.depth = bounce > 0
                        ? vmax(touch->depth, approach + bounce * (approach - vmax(falling, 0)))
                        : touch->depth;
    return contact;
}

/* Coulomb's law between the ball and a point with this inverse mass, after `change` to its move. */
INLINE Impulse impulse_against(const Contact *contact, Real give, Vec3 change)
{
    Real load =
        vmax(contact->depth - dot3(change, contact->normal), 0) * inverse(give + contact->ball);
    Vec3 stop = scale(add(contact->slip, across(change, contact->normal)),
                      inverse(give + (1 + ROLL_GAIN) * contact->ball));
    Impulse impulse = {zero3(), 0, false, zero3()};
    impulse.on_cloth = add_scaled(coulomb(stop, load * contact->pair.friction, &impulse.slipping),
                                  contact->normal, load);
    return impulse;
}

/* With the backed corners made to slide like this. */
INLINE Impulse impulse_if_sliding(const Contact *contact, Vec3 slide)
{
    Impulse impulse = impulse_against(contact, contact->loose, sub(slide, contact->slide));
    impulse.is_backed = true;
    impulse.slide = slide;
    return impulse;
}

/* How they would slide if the collider were not there. */
INLINE Vec3 unbacked_slide(const Contact *contact, Impulse impulse)
{
    return flush_tiny3(add_scaled(contact->slide, impulse.on_cloth, contact->backed));
}

/* The speed at which they slide along `way`, against the collider's friction. The impulse is linear
 * in it, both where the cloth sticks to the ball and where it slips. 0 if they jam. */
INLINE Real sliding_speed(const Contact *contact, Vec3 way, Real friction)
{
    Vec3 n = contact->normal;
    Vec3 net = add_scaled(way, contact->backing, friction); /* what is left of a push */
    Real mass = inverse(contact->loose + contact->ball);
    Real rolling_mass = inverse(contact->loose + (1 + ROLL_GAIN) * contact->ball);
    Real load = (contact->depth + dot3(contact->slide, n)) * mass;
    Real relief = dot3(way, n) * mass;
    Vec3 drag = scale(sub(across(contact->slide, n), contact->slip), rolling_mass);
    Vec3 drag_relief = scale(across(way, n), rolling_mass);
    Real inertia = 1 + contact->backed * dot3(net, add_scaled(drag_relief, n, relief));
    Real speed = dot3(net, add_scaled(contact->slide, add_scaled(drag, n, load), contact->backed)) *
                 inverse(vmax(inertia, REAL(0.1)));
    drag = flush_tiny3(sub_scaled(drag, drag_relief, speed));
    if (vsqrt(square(drag)) > contact->pair.friction * (load - relief * speed)) {
        Real along = contact->backed *
                     dot3(net, add_scaled(n, drag, contact->pair.friction * vrsqrt(square(drag))));
        inertia = 1 + along * relief;
        speed = (dot3(net, contact->slide) + along * load) * inverse(vmax(inertia, REAL(0.1)));
    }
    return inertia > REAL(0.1) ? vmax(speed, 0) : 0;
}

/* Backed corners leave their collider, or stick to it, or slide on it. */
INLINE Impulse impulse_of(const Meeting *m, const Contact *contact)
{
    Impulse loose = impulse_against(contact, contact->loose + contact->backed, zero3());
    Vec3 backing = contact->backing;
    if (contact->backer < 0 || flush_tiny(dot3(loose.on_cloth, backing)) >= 0) {
        return loose;
    }
    Real friction =
        m->material->sqrt_friction * m->system->buffers->colliders[contact->backer].sqrt_friction;
    Impulse stuck = impulse_if_sliding(contact, zero3());
    Vec3 urge = unbacked_slide(contact, stuck);
    Vec3 way = across(urge, backing);
    Real per_way = vrsqrt(square(way));
    if (square(way) * per_way <= -friction * dot3(urge, backing) + MIN_DEPTH) {
        return stuck;
    }
    way = scale(way, per_way);
    Real speed = sliding_speed(contact, way, friction);
    Impulse sliding = impulse_if_sliding(contact, scale(way, speed));
    urge = unbacked_slide(contact, sliding);
    /* The collider may neither pull on them nor drive them on. */
    Real load = -dot3(urge, backing);
    return load >= 0 && (speed == 0 || speed - dot3(urge, way) <= REAL(1e-3) * load) ? sliding
                                                                                     : loose;
}

/* A surface resists rolling and spin through the cloth on it. This is a touch's part in that, as a
 * change of the ball's roll; friction then passes it on to the move. */
INLINE Vec3 resistance(const Meeting *m, const Contact *contact, Vec3 impulse, int backer)
{
    const Buffers *buffers = m->system->buffers;
    GLOBAL const Collider *collider = buffers->colliders + backer;
    Vec3 normal = m->mesh_collider >= 0 ? scale(contact->normal, -1) : contact->backing;
    Real load = vmax(-dot3(impulse, normal), 0) * m->inverse_mass;
    Real radius = buffers->ball_bodies[m->ball].radius;
    Vec3 roll =
        scale(add_scaled(splat3(buffers->balls[m->ball].roll), splat3(collider->turn), -radius),
              contact->ball_share);
    Mask goes_on = 0;
    return add_scaled(coulomb(across(roll, normal),
                              (1 + ROLL_GAIN) * collider->rolling_friction * load, &goes_on),
                      normal,
                      -clamped(dot3(roll, normal), collider->spin_friction * radius * load));
}

INLINE void push_ball(const Meeting *m, const Contact *contact, Impulse impulse)
{
    GLOBAL BallSums *sums = m->system->buffers->ball_sums + m->ball;
    Vec3 on_cloth = scale(impulse.on_cloth, contact->per_total);
    Vec3 change = scale(on_cloth, -m->inverse_mass);
    Vec3 roll = roll_change(contact->normal, change);
    int backer = impulse.is_backed ? contact->backer : m->mesh_collider;
    if (backer >= 0) {
        roll = add(roll, resistance(m, contact, on_cloth, backer));
    }
    sum_add3(sums->move, change);
    sum_add3(sums->roll, roll);
    raise_flags(sums, impulse.slipping ? BALL_TOUCHES : BALL_TOUCHES | BALL_GRIPS);
}

INLINE void push_corner(const Meeting *m, const Contact *contact, Impulse impulse,
                        const TouchCorner *c, Real share)
{
    const Buffers *buffers = m->system->buffers;
    int scene = m->system->scene;
    Vec3 on_corner = scale(impulse.on_cloth, c->weight * contact->per_total);
    if (c->inverse_mass == 0) {
        note_forces_if_pinned(buffers, scene, counting_from(c->slot), 1, 0, on_corner);
        return;
    }
    Vec3 push = scale(on_corner, c->inverse_mass);
    if (impulse.is_backed && length_bound(c->backing) > 0) {
        /* It is left pressing a little on its collider, and so rests on it in the next substep. */
        Real down =
            vmin(share * (c->lift + m->system->reals->still), vmax(-dot3(push, c->backing), 0));
        Vec3 left = scale(across(sub(impulse.slide, contact->slide), c->backing),
                          c->weight * c->inverse_mass * contact->per_total *
                              inverse(contact->backed + TINY));
        left = sub_scaled(left, c->backing, down);
        if (measures_forces(buffers, scene) &&
            buffers->colliders[contact->backer].shape != SHAPE_TABLE) {
            note_collider_forces(buffers, scene, contact->backer,
                                 scale(sub(push, left), inverse(c->inverse_mass)));
        }
        push = left;
    }
    sum_add3(buffers->push_sums[c->slot].move, push);
}

/* Parts the two without changing a speed. */
INLINE void shift_apart(const Meeting *m, const Touch *touch, const Contact *contact)
{
    const Buffers *buffers = m->system->buffers;
    Real gives[3];
    Real total = m->inverse_mass * inverse(contact->ball_share);
    for (int k = 0; k < 3; ++k) {
        const TouchCorner *c = touch->corners + k;
        gives[k] =
            is_held(c->inverse_mass, c->backing, touch->normal) ? 0 : c->weight * c->inverse_mass;
        total += gives[k] * inverse(contact->shares[k] + TINY) * vmax(c->weight, REAL(0.25));
    }
    if (total > 0) {
        Vec3 shift = scale(touch->normal, touch->shift * inverse(total));
        sum_add3(buffers->ball_sums[m->ball].shift, scale(shift, -m->inverse_mass));
        for (int k = 0; k < 3; ++k) {
            if (gives[k] > 0) {
                sum_add3(buffers->push_sums[touch->corners[k].slot].shift, scale(shift, gives[k]));
            }
        }
    }
}

INLINE void solve_touch(const Meeting *m, const Touch *touch)
{
    Contact contact = contact_of(m, touch);
    if (touch->depth > 0) {
        Impulse impulse = impulse_of(m, &contact);
        push_ball(m, &contact, impulse);
        for (int k = 0; k < 3; ++k) {
            if (touch->corners[k].weight > 0) {
                push_corner(m, &contact, impulse, touch->corners + k, contact.shares[k]);
            }
        }
        GLOBAL BallSums *sums = m->system->buffers->ball_sums + m->ball;
        ATOMIC_MAX(&sums->depth, depth_units(touch->depth));
        if (give_of(touch) > 0) {
            ATOMIC_MAX(&sums->load, depth_units(vmin(touch->depth, depth_of(sums->last_depth))));
        }
    }
    if (touch->shift > 0) {
        shift_apart(m, touch, &contact);
    }
}
