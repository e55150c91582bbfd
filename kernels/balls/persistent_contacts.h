/* Persistent contacts of balls, by sequential impulses with warm starting (Catto 2005). A settled
 * pile takes an iteration or two, however deep it is.
 *
 * An impulse is stored as its change to the ball's move, relative to its partner's. */
#pragma once

#include "kernels/balls/impact.h"
#include "kernels/balls/island.h"

/* The most iterations, after the warm start. */
#define CONTACT_ROUNDS 12

/* A partner as a small integer that a Real holds exactly. */
INLINE Real partner_code(const BallSystem *sys, int partner)
{
    return (Real)(is_ball(partner) ? partner - sys->ints.first_ball : PARTNER_BED - 1 - partner);
}

INLINE int partner_of(const BallSystem *sys, Real code)
{
    return code >= 0 ? sys->ints.first_ball + (int)code : PARTNER_BED - 1 - (int)code;
}

/* The bed absorbs what presses a ball into it, and releases a ball that is lifted. */
INLINE void bear_on_bed(const BallSystem *sys, int i)
{
    GLOBAL Ball *ball = sys->buffers->balls + i;
    GLOBAL BallWork *work = sys->buffers->ball_work + i;
    if (work->is_on_bed != 0) {
        Real rising = ball->move[1];
        ball->move[1] = flush_tiny(vmax(rising - work->load, 0));
        work->load = flush_tiny(vmax(work->load - rising, 0));
    }
}

/* The move of the ball's surface relative to its partner's. */
INLINE Vec3 contact_move(const BallSystem *sys, int i, int partner,
                         GLOBAL const BallContact *contact)
{
    GLOBAL const Ball *balls = sys->buffers->balls;
    Vec3 normal = splat3(contact->normal);
    return sub(surface_move(balls + i, splat3(balls[i].move), scale(normal, -1)),
               is_ball(partner) ? surface_move(balls + partner, splat3(balls[partner].move), normal)
                                : splat3(contact->carried));
}

/* One iteration; with `starting`, the warm start. Returns a bound on the change of the impulse. */
INLINE Real solve_contact(const BallSystem *sys, int i, GLOBAL BallContact *contact, bool starting)
{
    int partner = partner_of(sys, contact->partner);
    Vec3 normal = splat3(contact->normal);
    Vec3 impulse = splat3(contact->impulse);
    Vec3 move = starting ? zero3() : contact_move(sys, i, partner, contact);
    Real load = vmax(dot3(impulse, normal) - (starting ? 0 : dot3(move, normal) + contact->gap), 0);
    Vec3 stop = add_scaled(scale(impulse, -1), move, SLIP_FACTOR);
    Mask slipping = 0;
    Vec3 friction = coulomb_friction(tangential(stop, normal), load * contact->friction, &slipping);
    store3(contact->impulse, 1, load > 0 ? add_scaled(friction, normal, load) : zero3());
    contact->slips = slipping ? 1 : 0;
    Vec3 change = sub(splat3(contact->impulse), starting ? zero3() : impulse);
    if (length_bound(change) > 0) {
        apply_impulse(sys, i, partner, normal, change);
        bear_on_bed(sys, i);
        bear_on_bed(sys, is_ball(partner) ? partner : i);
    }
    return length_bound(change);
}

/* Rolling and spinning friction on a collider, which takes their reaction and the contact's own. */
INLINE void resist_rolling(const BallSystem *sys, int i, int partner,
                           GLOBAL const BallContact *contact)
{
    GLOBAL const Collider *collider = collider_of(sys, partner);
    GLOBAL Ball *ball = sys->buffers->balls + i;
    Real radius = sys->buffers->ball_bodies[i].radius;
    Vec3 normal = splat3(contact->normal);
    Real load = dot3(splat3(contact->impulse), normal);
    Vec3 rolling = sub(splat3(ball->move), splat3(contact->carried));
    Mask goes_on = 0;
    Vec3 change =
        coulomb_friction(tangential(rolling, normal),
                         contact->slips != 0 ? 0 : collider->rolling_friction * load, &goes_on);
    Real spin = dot3(add_scaled(splat3(ball->roll), splat3(collider->turn), -radius), normal);
    Vec3 roll = add_scaled(cross3(normal, change), normal,
                           -clamped(spin, collider->spin_friction * radius * load));
    add_to(ball->move, change);
    add_to(ball->roll, roll);
    bear_on_bed(sys, i);
    Vec3 impulse = splat3(contact->impulse);
    add_ball_force(sys, i, partner, add(impulse, change), sub(roll, roll_change(normal, impulse)));
}

/* Runs once the impulse is final. A ball that it supports has had the substep's gravity stopped. */
INLINE void finish_contact(const BallSystem *sys, int i, GLOBAL const BallContact *contact)
{
    int partner = partner_of(sys, contact->partner);
    Vec3 impulse = splat3(contact->impulse);
    if (length_bound(impulse) == 0) {
        return;
    }
    for (int k = 0; k < (is_ball(partner) ? 2 : 1); ++k) {
        GLOBAL BallWork *work = sys->buffers->ball_work + (k == 0 ? i : partner);
        note_contact(sys->buffers->balls + (k == 0 ? i : partner), contact->slips != 0);
        work->falls = work->load > 0 ? work->falls : 0;
    }
    if (partner >= PARTNER_COLLIDER) {
        Vec3 normal = splat3(contact->normal);
        note_support(sys->buffers->balls + i, normal, dot3(splat3(contact->carried), normal));
        resist_rolling(sys, i, partner, contact);
    }
}

INLINE void push_apart(const BallSystem *sys, int i, int partner, Surface s)
{
    for (int k = 0; k < (is_ball(partner) ? 2 : 1); ++k) {
        int index = k == 0 ? i : partner;
        Vec3 shift =
            scale(s.normal, vmin(-s.gap, sys->reals->ease) * mass_fraction(sys, i, partner, k));
        shift.y = sys->buffers->ball_work[index].is_on_bed != 0 ? 0 : shift.y;
        shift_ball(sys, index, shift);
    }
}

INLINE GLOBAL BallContact *contacts_of(const BallSystem *sys, int i)
{
    return sys->buffers->ball_contacts + BALL_CONTACTS * i;
}

/* Copies the list, and empties it. */
INLINE void take_old_contacts(const BallSystem *sys, int i, GLOBAL OldContacts *old)
{
    old->count = sys->buffers->balls[i].contact_count;
    for (int k = 0; k < (int)old->count; ++k) {
        old->partners[k] = contacts_of(sys, i)[k].partner;
        for (int axis = 0; axis < 3; ++axis) {
            old->impulses[k][axis] = contacts_of(sys, i)[k].impulse[axis];
        }
    }
    sys->buffers->balls[i].contact_count = 0;
}

/* Corrects an overlap, and lists the contact unless it is an impact. The list's last entry is for
 * overflow: each contact that does not fit is solved there at once, and only once. */
INLINE void find_contact(const BallSystem *sys, int i, int partner, GLOBAL const OldContacts *old)
{
    BallPair pair = ball_pair_at(sys, i, partner, 0);
    Surface s = surface(pair.surface.normal, without_noise(pair.surface.gap, pair.noise));
    bool is_borne = both_on_bed(sys, i, partner);
    /* An impact leaves a pair just under the threshold, and this substep's gravity adds to that. */
    Real threshold =
        pair.threshold + (s.gap <= 0 && !is_borne ? length3(splat3(sys->reals->gravity)) : 0);
    if (s.gap > pair.threshold || pair.approach > threshold) {
        return;
    }
    if (s.gap < 0) {
        push_apart(sys, i, partner, s);
    }
    /* A plain table's substep is too long to give an airborne ball all its gravity at once, unless
     * the ball is sitting on something. */
    if (is_table_only_pair(sys, i, partner) && !is_borne &&
        (s.gap > 0 || vabs(s.normal.y) < REAL(0.95))) {
        return;
    }
    int count = (int)sys->buffers->balls[i].contact_count;
    GLOBAL BallContact *contact = contacts_of(sys, i) + count;
    contact->partner = partner_code(sys, partner);
    contact->gap = flush_tiny(vmax(s.gap, 0));
    store3(contact->normal, 1, s.normal);
    Vec3 move = surface_move_of(sys, i, partner, pair);
    store3(contact->carried, 1,
           partner < PARTNER_COLLIDER
               ? zero3()
               : sub(sub(pair.motions[0].move, pair.move),
                     scale(cross3(splat3(collider_of(sys, partner)->turn), s.normal),
                           sys->buffers->ball_bodies[i].radius)));
    contact->friction =
        material_of(sys, i, partner, flush_tiny3(add_scaled(move, s.normal, pair.approach)))
            .friction;
    Vec3 impulse = zero3();
    for (int k = 0; k < (int)old->count; ++k) {
        impulse = old->partners[k] == contact->partner ? splat3(old->impulses[k]) : impulse;
    }
    bool fits = count < BALL_CONTACTS - 1;
    store3(contact->impulse, 1, fits ? impulse : zero3());
    if (fits) {
        sys->buffers->balls[i].contact_count = (Real)(count + 1);
    } else {
        solve_contact(sys, i, contact, false);
        finish_contact(sys, i, contact);
    }
}

/* Rebuilds a ball's list, with `old` as working space. Returns whether any partner is near. */
INLINE bool find_contacts(const BallSystem *sys, int i, GLOBAL OldContacts *old)
{
    bool is_near = false;
    take_old_contacts(sys, i, old);
    FOR_PARTNERS (partner, sys, i, 0, true) {
        find_contact(sys, i, partner, old);
        is_near = true;
    }
    return is_near;
}

/* One iteration over a ball's list. Returns whether the solve needs another. */
INLINE bool iterate_contacts(const BallSystem *sys, int i, bool starting)
{
    bool goes_on = false;
    for (int k = 0; k < (int)sys->buffers->balls[i].contact_count; ++k) {
        Real change = solve_contact(sys, i, contacts_of(sys, i) + k, starting);
        goes_on = goes_on || starting || change > sys->reals->still * REAL(0.01);
    }
    return goes_on;
}

INLINE void finish_contacts(const BallSystem *sys, int i)
{
    for (int k = 0; k < (int)sys->buffers->balls[i].contact_count; ++k) {
        finish_contact(sys, i, contacts_of(sys, i) + k);
    }
}
