/* Cloth that lies between two colliders, with less room than its thickness.
 *
 * Each collider alone would only push it into the other. So the particle goes to the middle, and
 * the overlap that is left compresses the cloth. That is a load, by which friction holds it. */
#pragma once

#include "kernels/colliders/force_sums.h"
#include "kernels/colliders/pinch.h"

/* Cloth is pressed into a fixed collider by no more than this share of half its thickness. */
#define FIXED_SINKING REAL(0.9)
/* Cloth that has lost this share of its thickness is pinched. */
#define PINCH_STRAIN REAL(0.8)
#define CRUSHING_STRAIN (PINCH_STRAIN + CRUSHING / 2)
/* Makes any slip between the two jaws count as sliding. */
#define SLIP_GAIN REAL(1e4)

/* What each jaw's friction adds to a move. Where they slip past each other, the cloth goes with the
 * one that has more. */
INLINE void share_friction(const Jaw *jaws, Vec3 axis, Lane load, Vec3 move, Vec3 *frictions)
{
    Mask swaps = jaws[1].friction < jaws[0].friction;
    Vec3 weak_move = choose3(swaps, jaws[1].move, jaws[0].move);
    Vec3 strong_move = choose3(swaps, jaws[0].move, jaws[1].move);
    Vec3 weak_slip = square_to(sub(move, weak_move), axis);
    Vec3 strong_slip = square_to(sub(move, strong_move), axis);
    Lane weak_limit = load * least(jaws[0].friction, jaws[1].friction);
    Lane strong_limit = load * most(jaws[0].friction, jaws[1].friction);
    Mask slipping;
    Vec3 weak =
        settle3(coulomb(add_scaled(scale(weak_slip, spread(REAL(0.5))),
                                   square_to(sub(strong_move, weak_move), axis), spread(SLIP_GAIN)),
                        weak_limit, &slipping));
    Vec3 strong = settle3(coulomb(add(strong_slip, weak), strong_limit, &slipping));
    weak = settle3(coulomb(add(weak_slip, strong), weak_limit, &slipping));
    strong = settle3(coulomb(add(strong_slip, weak), strong_limit, &slipping));
    frictions[0] = choose3(swaps, strong, weak);
    frictions[1] = choose3(swaps, weak, strong);
}

/* `of_first` if only the first jaw is fixed, and likewise; or else `otherwise`. */
INLINE Lane by_fixed_jaw(const Jaw *jaws, Lane of_first, Lane of_second, Lane otherwise)
{
    return choose(jaws[0].is_driven < jaws[1].is_driven, of_first,
                  choose(jaws[1].is_driven < jaws[0].is_driven, of_second, otherwise));
}

/* From the first jaw to the second. What is pinched against a fixed one slides along that. */
INLINE Vec3 axis_between(const Jaw *jaws, Mask pinched)
{
    Lane share = choose(pinched, by_fixed_jaw(jaws, spread(1), spread(0), spread(REAL(0.5))),
                        spread(REAL(0.5)));
    Vec3 way = settle3(sub_scaled(scale(jaws[0].normal, share), jaws[1].normal, 1 - share));
    return settle3(scale(way, inverse_root(square(way))));
}

/* How far along the axis the particle is from where it belongs. */
INLINE Lane way_to_middle(const Jaw *jaws, Real radius, Vec3 axis)
{
    Lane both = jaws[0].gap + jaws[1].gap;
    Lane sunk = most(both * REAL(0.5), spread(-FIXED_SINKING * radius));
    return (by_fixed_jaw(jaws, sunk, both - sunk, both * REAL(0.5)) - jaws[0].gap) *
           inverse(most(dot3(jaws[0].normal, axis), spread(REAL(0.5))));
}

/* `pushes` are what each jaw has added to the move. */
INLINE void note_jaw_forces(const Buffers *buffers, int scene, const Jaw *jaws, const Vec3 *pushes,
                            Lane mass)
{
    SceneInts ints = buffers->scene_ints[scene];
    for (int c = 0; c < ints.collider_count; ++c) {
        Vec3 push = add(choose3(jaws[0].collider == (Real)c, pushes[0], zero3()),
                        choose3(jaws[1].collider == (Real)c, pushes[1], zero3()));
        note_collider_forces(buffers, scene, ints.first_collider + c, scale(push, -mass));
    }
}

/* Changes the move and the shift of the particles that are `pinched`, and of the `suspects` that
 * prove to be squeezed. */
APART void squeeze(const Buffers *buffers, Work work, int cloth, int slot, Mask suspects,
                   Mask pinched, Vec3 *move, Vec3 *shift)
{
    int scene = buffers->cloth_ints[cloth].scene;
    GLOBAL const SceneReals *reals = buffers->scene_reals + scene;
    GLOBAL const ClothReals *material = buffers->cloth_reals + cloth;
    Point p = load_point(buffers, work, slot);
    Jaw jaws[2];
    find_jaws(buffers, cloth, p, add(*move, *shift), jaws);
    if (any_lane(pinched)) {
        recall_jaws(buffers, work, cloth, slot, p, jaws);
    }
    Lane strain = -(jaws[0].gap + jaws[1].gap) * inverse(spread(2 * material->radius + TINY));
    Mask is_driven = jaws[0].is_driven + jaws[1].is_driven > 0;
    /* Cloth that starts deep in two fixed shapes is only on its way out. */
    Mask applies = pinched | (suspects & (dot3(jaws[0].normal, jaws[1].normal) < OPPOSED) &
                              (strain > 0) & ((strain < REAL(1.001)) | is_driven));
    if (!any_lane(applies)) {
        return;
    }
    Vec3 axis = axis_between(jaws, pinched);

    /* Along the axis it moves as the jaws do, and the shift does the rest. */
    Lane first = dot3(jaws[0].move, axis);
    Lane second = dot3(jaws[1].move, axis);
    Lane step = choose(pinched, by_fixed_jaw(jaws, first, second, (first + second) * REAL(0.5)),
                       dot3(add(*move, *shift), axis) +
                           clamped(way_to_middle(jaws, material->radius, axis),
                                   magnitude(first - second) + 2 * reals->ease));
    Lane advance = least(most(step, least(first, second)), most(first, second));
    Lane gain = settle(advance - dot3(*move, axis));

    /* A wedge that is too blunt for friction drives the cloth out. */
    Lane tangent =
        fused(jaws[0].friction + jaws[1].friction, spread(REAL(0.5)), spread(REAL(1e-3)));
    Mask is_jammed = pinched | (square(settle3(add(jaws[0].normal, jaws[1].normal))) <
                                tangent * tangent * square(sub(jaws[0].normal, jaws[1].normal)));
    Lane pressing = or_zero(is_jammed, least(strain, spread(1)) * material->compression *
                                           inverse(spread(reals->rate * reals->rate)));
    Vec3 pushes[2];
    share_friction(jaws, axis, pressing, *move, pushes);
    pushes[0] = add_scaled(pushes[0], axis, most(gain, spread(0)));
    pushes[1] = add_scaled(pushes[1], axis, least(gain, spread(0)));

    Lane inverse_mass = load(buffers->inverse_mass + slot);
    applies = applies & (inverse_mass > 0);
    *shift = choose3(applies,
                     add_scaled(choose3(is_jammed, zero3(), square_to(*shift, axis)), axis,
                                settle(step - advance)),
                     *shift);
    *move = choose3(applies, add(*move, add(pushes[0], pushes[1])), *move);
    if (buffers->scene_ints[scene].may_pinch != 0) {
        tend_pinches(buffers, work, scene, slot, p, jaws, axis, *move,
                     applies & (pinched == 0) & is_jammed & is_driven & (strain > PINCH_STRAIN),
                     material->radius);
    }
    note_crushed(buffers, scene, slot, applies & (strain > CRUSHING_STRAIN));
    if (measures_forces(buffers, scene)) {
        pushes[0] = add_scaled(pushes[0], axis, pressing);
        pushes[1] = sub_scaled(pushes[1], axis, pressing);
        note_jaw_forces(buffers, scene, jaws, pushes,
                        or_zero(applies, inverse(choose(applies, inverse_mass, spread(1)))));
    }
}
