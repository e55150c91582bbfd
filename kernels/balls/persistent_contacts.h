/* Persistent contacts of balls, by sequential impulses (Catto 2005). A contact starts each substep
 * from its impulse in the last, so a pile that has settled takes a round or two, however deep it
 * is.
 *
 * An impulse is what it adds to the move of the ball, less that of its partner. */
#pragma once

#include "kernels/balls/impact.h"

/* As a Real can hold it. */
INLINE Real partner_code(const BallSystem *system, int partner)
{
    return (Real)(is_ball(partner) ? partner - system->ints.first_ball : PARTNER_BED - 1 - partner);
}

INLINE int partner_of(const BallSystem *system, Real code)
{
    return code >= 0 ? system->ints.first_ball + (int)code : PARTNER_BED - 1 - (int)code;
}

/* The bed bears whatever presses a ball into it, and lets go of what lifts it. */
INLINE void bear_on_bed(const BallSystem *system, int i)
{
    GLOBAL Ball *ball = system->buffers->balls + i;
    GLOBAL BallWork *work = system->buffers->ball_work + i;
    if (work->is_on_bed != 0) {
        Real rising = ball->move[1];
        ball->move[1] = flush_tiny(vmax(rising - work->load, 0));
        work->load = flush_tiny(vmax(work->load - rising, 0));
    }
}

/* Of the ball's surface over its partner's. */
INLINE Vec3 contact_move(const BallSystem *system, int i, int partner,
                         GLOBAL const BallContact *contact)
{
    GLOBAL const Ball *balls = system->buffers->balls;
    Vec3 normal = splat3(contact->normal);
    return sub(surface_move(balls + i, splat3(balls[i].move), scale(normal, -1)),
               is_ball(partner) ? surface_move(balls + partner, splat3(balls[partner].move), normal)
                                : splat3(contact->carried));
}

/* When `starting`, it applies the impulse that it has. Returns a bound on what it changed. */
SHARED Real press(const BallSystem *system, int i, GLOBAL BallContact *contact, bool starting)
{
    int partner = partner_of(system, contact->partner);
    Vec3 normal = splat3(contact->normal);
    Vec3 impulse = splat3(contact->impulse);
    Vec3 move = starting ? zero3() : contact_move(system, i, partner, contact);
    Real load = vmax(dot3(impulse, normal) - (starting ? 0 : dot3(move, normal) + contact->gap), 0);
    Vec3 stop = add_scaled(scale(impulse, -1), move, ROLL_SHARE);
    Mask slipping = 0;
    Vec3 friction = coulomb(flush_tiny3(add_scaled(stop, normal, -dot3(stop, normal))),
                            load * contact->friction, &slipping);
    store3(contact->impulse, 1, load > 0 ? add_scaled(friction, normal, load) : zero3());
    contact->slips = slipping ? 1 : 0;
    Vec3 change = sub(splat3(contact->impulse), starting ? zero3() : impulse);
    if (length_bound(change) > 0) {
        share_impulse(system, i, partner, normal, change);
        bear_on_bed(system, i);
        bear_on_bed(system, is_ball(partner) ? partner : i);
    }
    return length_bound(change);
}

/* What a collider does to a ball that rolls and spins on it. Returns the change in its move. */
INLINE Vec3 resist_rolling(const BallSystem *system, int i, GLOBAL const Collider *collider,
                           GLOBAL const BallContact *contact)
{
    GLOBAL Ball *ball = system->buffers->balls + i;
    Real radius = system->buffers->ball_bodies[i].radius;
    Vec3 normal = splat3(contact->normal);
    Real load = dot3(splat3(contact->impulse), normal);
    Vec3 rolling = sub(splat3(ball->move), splat3(contact->carried));
    Mask goes_on = 0;
    Vec3 change = coulomb(flush_tiny3(add_scaled(rolling, normal, -dot3(rolling, normal))),
                          contact->slips != 0 ? 0 : collider->rolling_friction * load, &goes_on);
    Real spin = dot3(add_scaled(splat3(ball->roll), splat3(collider->turn), -radius), normal);
    add_to(ball->move, change);
    add_to(ball->roll, add_scaled(cross3(normal, change), normal,
                                  -clamped(spin, collider->spin_friction * radius * load)));
    bear_on_bed(system, i);
    return change;
}

/* Once its impulse is settled. What it bears has had all of the substep's gravity stopped. */
SHARED void close_contact(const BallSystem *system, int i, GLOBAL const BallContact *contact)
{
    int partner = partner_of(system, contact->partner);
    Vec3 impulse = splat3(contact->impulse);
    if (length_bound(impulse) == 0) {
        return;
    }
    for (int k = 0; k < (is_ball(partner) ? 2 : 1); ++k) {
        GLOBAL BallWork *work = system->buffers->ball_work + (k == 0 ? i : partner);
        note_contact(system->buffers->balls + (k == 0 ? i : partner), contact->slips != 0);
        work->falls = work->load > 0 ? work->falls : 0;
    }
    if (partner >= PARTNER_COLLIDER) {
        Vec3 normal = splat3(contact->normal);
        note_support(system->buffers->balls + i, normal, dot3(splat3(contact->carried), normal));
        note_ball_force(
            system, i, partner,
            add(impulse, resist_rolling(system, i, collider_of(system, partner), contact)));
    }
}

INLINE void ease_overlap(const BallSystem *system, int i, int partner, Surface s)
{
    for (int k = 0; k < (is_ball(partner) ? 2 : 1); ++k) {
        int index = k == 0 ? i : partner;
        Vec3 shift =
            scale(s.normal, vmin(-s.gap, system->reals->ease) * share_of(system, i, partner, k));
        shift.y = system->buffers->ball_work[index].is_on_bed != 0 ? 0 : shift.y;
        shift_ball(system, index, shift);
    }
}

/* A ball's contacts of the last substep, while its list is being written over. */
typedef struct Memory {
    int count;
    Real partners[BALL_CONTACTS];
    Vec3 impulses[BALL_CONTACTS];
} Memory;

INLINE GLOBAL BallContact *contacts_of(const BallSystem *system, int i)
{
    return system->buffers->ball_contacts + BALL_CONTACTS * i;
}

/* Empties the list. */
INLINE void remember_contacts(const BallSystem *system, int i, Memory *memory)
{
    memory->count = (int)system->buffers->balls[i].contact_count;
    for (int k = 0; k < memory->count; ++k) {
        memory->partners[k] = contacts_of(system, i)[k].partner;
        memory->impulses[k] = splat3(contacts_of(system, i)[k].impulse);
    }
    system->buffers->balls[i].contact_count = 0;
}

/* Eases an overlap, and lists the contact unless it is an impact. The list's last place is for
 * those that it has no room for: each is solved at once, and only once. */
INLINE void find_contact(const BallSystem *system, int i, int partner, const Memory *memory)
{
    BallPair e = ball_pair_at(system, i, partner, 0);
    Surface s = surface(e.surface.normal, without_noise(e.surface.gap, e.noise));
    bool is_borne = is_level(system, i, partner);
    /* An impact leaves a pair just too slow for another, and this substep's gravity comes on top.
     */
    Real slowest =
        e.slowest + (s.gap <= 0 && !is_borne ? length3(splat3(system->reals->gravity)) : 0);
    if (s.gap > e.slowest || e.approach > slowest) {
        return;
    }
    if (s.gap < 0) {
        ease_overlap(system, i, partner, s);
    }
    /* A plain table's substep is too long to give a ball in flight all its gravity at once, unless
     * that ball is sitting on something. */
    if (system->ints.is_plain_table != 0 && !is_borne &&
        (s.gap > 0 || vabs(s.normal.y) < REAL(0.95))) {
        return;
    }
    int count = (int)system->buffers->balls[i].contact_count;
    GLOBAL BallContact *contact = contacts_of(system, i) + count;
    contact->partner = partner_code(system, partner);
    contact->gap = flush_tiny(vmax(s.gap, 0));
    store3(contact->normal, 1, s.normal);
    Vec3 move = surface_move_of(system, i, partner, e);
    store3(contact->carried, 1,
           partner < PARTNER_COLLIDER
               ? zero3()
               : sub(sub(e.flights[0].move, e.move),
                     scale(cross3(splat3(collider_of(system, partner)->turn), s.normal),
                           system->buffers->ball_bodies[i].radius)));
    contact->friction =
        pair_for(system, i, partner, flush_tiny3(add_scaled(move, s.normal, e.approach))).friction;
    Vec3 impulse = zero3();
    for (int k = 0; k < memory->count; ++k) {
        impulse = memory->partners[k] == contact->partner ? memory->impulses[k] : impulse;
    }
    bool has_room = count < BALL_CONTACTS - 1;
    store3(contact->impulse, 1, has_room ? impulse : zero3());
    if (has_room) {
        system->buffers->balls[i].contact_count = (Real)(count + 1);
    } else {
        press(system, i, contact, false);
        close_contact(system, i, contact);
    }
}
