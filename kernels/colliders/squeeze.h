/* Cloth squeezed between two colliders, in a gap narrower than its thickness.
 *
 * Each collider alone would only push it into the other. So the particle goes to the middle, and
 * the remaining overlap compresses the cloth. That gives the normal force for friction. */
#pragma once

#include "kernels/colliders/force_sums.h"
#include "kernels/colliders/pinch.h"

/* Cloth is pressed into a static collider by at most this fraction of half its thickness. */
#define FIXED_SINKING REAL(0.9)
/* Cloth that has lost this fraction of its thickness is pinched: see pinch.h. */
#define PINCH_STRAIN REAL(0.8)
#define CRUSHING_STRAIN (PINCH_STRAIN + CRUSHING / 2)
/* Makes any slip between the two jaws count as sliding. */
#define SLIP_GAIN REAL(1e4)

/* Each jaw's friction impulse. If the jaws slip past each other, the cloth follows the rougher. */
INLINE void jaw_friction(const Jaw *jaws, Vec3 axis, Lane load, Vec3 move, Vec3 *frictions)
{
    Mask swaps = jaws[1].friction < jaws[0].friction;
    Vec3 weak_move = vselect3(swaps, jaws[1].move, jaws[0].move);
    Vec3 strong_move = vselect3(swaps, jaws[0].move, jaws[1].move);
    Vec3 weak_slip = tangential(sub(move, weak_move), axis);
    Vec3 strong_slip = tangential(sub(move, strong_move), axis);
    Lane weak_limit = load * vmin(jaws[0].friction, jaws[1].friction);
    Lane strong_limit = load * vmax(jaws[0].friction, jaws[1].friction);
    Mask slipping;
    Vec3 weak = flush_tiny3(coulomb_friction(
        add_scaled(scale(weak_slip, splat(REAL(0.5))),
                   tangential(sub(strong_move, weak_move), axis), splat(SLIP_GAIN)),
        weak_limit, &slipping));
    Vec3 strong = flush_tiny3(coulomb_friction(add(strong_slip, weak), strong_limit, &slipping));
    weak = flush_tiny3(coulomb_friction(add(weak_slip, strong), weak_limit, &slipping));
    strong = flush_tiny3(coulomb_friction(add(strong_slip, weak), strong_limit, &slipping));
    frictions[0] = vselect3(swaps, strong, weak);
    frictions[1] = vselect3(swaps, weak, strong);
}

/* `of_first` if only the first jaw is static, `of_second` if only the second is, or `otherwise`. */
INLINE Lane by_fixed_jaw(const Jaw *jaws, Lane of_first, Lane of_second, Lane otherwise)
{
    return vselect(jaws[0].is_driven < jaws[1].is_driven, of_first,
                   vselect(jaws[1].is_driven < jaws[0].is_driven, of_second, otherwise));
}

/* The unit axis from the first jaw to the second. Cloth pinched against a static jaw uses that
 * jaw's normal, and so slides along it. */
INLINE Vec3 axis_between(const Jaw *jaws, Mask pinched)
{
    Lane fraction = vselect(pinched, by_fixed_jaw(jaws, splat(1), splat(0), splat(REAL(0.5))),
                            splat(REAL(0.5)));
    Vec3 direction =
        flush_tiny3(sub_scaled(scale(jaws[0].normal, fraction), jaws[1].normal, 1 - fraction));
    return normalize3(direction);
}

/* The signed distance along the axis to the particle's position of balance. */
INLINE Lane distance_to_middle(const Jaw *jaws, Real radius, Vec3 axis)
{
    Lane both = jaws[0].gap + jaws[1].gap;
    Lane sunk = vmax(both * REAL(0.5), splat(-FIXED_SINKING * radius));
    return (by_fixed_jaw(jaws, sunk, both - sunk, both * REAL(0.5)) - jaws[0].gap) *
           inverse(vmax(dot3(jaws[0].normal, axis), splat(REAL(0.5))));
}

/* `pushes` are what each jaw has added to the move. */
INLINE void add_jaw_forces(const Buffers *buffers, int scene, Point p, const Jaw *jaws,
                           const Vec3 *pushes, Lane mass)
{
    SceneInts ints = buffers->scene_ints[scene];
    for (int c = 0; c < ints.collider_count; ++c) {
        Vec3 push = add(vselect3(jaws[0].collider == (Real)c, pushes[0], zero3()),
                        vselect3(jaws[1].collider == (Real)c, pushes[1], zero3()));
        int index = ints.first_collider + c;
        add_collider_forces(buffers, scene, index, scale(push, -mass),
                            offset_from(p, collider_center(buffers->colliders + index)));
    }
}

/* Corrects the move and the shift of the `pinched` particles, and of the `suspects` that prove to
 * be squeezed. */
OUT_OF_LINE void squeeze(const Buffers *buffers, Work work, int cloth, int slot, Mask suspects,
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
    Lane strain = -(jaws[0].gap + jaws[1].gap) * inverse(splat(2 * material->radius + TINY));
    Mask is_driven = jaws[0].is_driven + jaws[1].is_driven > 0;
    /* Cloth that starts deep in two static shapes is only depenetrating. */
    Mask applies = pinched | (suspects & (dot3(jaws[0].normal, jaws[1].normal) < OPPOSED) &
                              (strain > 0) & ((strain < REAL(1.001)) | is_driven));
    if (!any_lane(applies)) {
        return;
    }
    Vec3 axis = axis_between(jaws, pinched);

    /* Along the axis it moves with the jaws, and the shift does the rest. */
    Lane first = dot3(jaws[0].move, axis);
    Lane second = dot3(jaws[1].move, axis);
    Lane step = vselect(pinched, by_fixed_jaw(jaws, first, second, (first + second) * REAL(0.5)),
                        dot3(add(*move, *shift), axis) +
                            clamped(distance_to_middle(jaws, material->radius, axis),
                                    vabs(first - second) + 2 * reals->ease));
    Lane advance = vmin(vmax(step, vmin(first, second)), vmax(first, second));
    Lane gain = flush_tiny(advance - dot3(*move, axis));

    /* Jaws at an angle wider than the friction cone drive the cloth out. */
    Lane tangent = vfma(jaws[0].friction + jaws[1].friction, splat(REAL(0.5)), splat(REAL(1e-3)));
    Mask is_jammed = pinched | (square(flush_tiny3(add(jaws[0].normal, jaws[1].normal))) <
                                tangent * tangent * square(sub(jaws[0].normal, jaws[1].normal)));
    Lane pressing = or_zero(is_jammed, vmin(strain, splat(1)) * material->compression *
                                           inverse(splat(reals->rate * reals->rate)));
    Vec3 pushes[2];
    jaw_friction(jaws, axis, pressing, *move, pushes);
    pushes[0] = add_scaled(pushes[0], axis, vmax(gain, splat(0)));
    pushes[1] = add_scaled(pushes[1], axis, vmin(gain, splat(0)));

    Lane inverse_mass = load(buffers->inverse_mass + slot);
    applies = applies & (inverse_mass > 0);
    *shift = vselect3(applies,
                      add_scaled(vselect3(is_jammed, zero3(), tangential(*shift, axis)), axis,
                                 flush_tiny(step - advance)),
                      *shift);
    *move = vselect3(applies, add(*move, add(pushes[0], pushes[1])), *move);
    if (buffers->scene_ints[scene].may_pinch != 0) {
        update_pinches(buffers, work, scene, slot, p, jaws, axis, *move,
                       applies & (pinched == 0) & is_jammed & is_driven & (strain > PINCH_STRAIN),
                       material->radius);
    }
    report_crushed(buffers, scene, slot, applies & (strain > CRUSHING_STRAIN));
    if (measures_forces(buffers, scene)) {
        pushes[0] = add_scaled(pushes[0], axis, pressing);
        pushes[1] = sub_scaled(pushes[1], axis, pressing);
        add_jaw_forces(buffers, scene, p, jaws, pushes,
                       or_zero(applies, inverse(vselect(applies, inverse_mass, splat(1)))));
    }
}
