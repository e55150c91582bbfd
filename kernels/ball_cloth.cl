/* Balls against the cloth's triangles, both ways.
 *
 * Each particle looks at its own triangles, takes its share of the impulse from the one that pushes
 * it hardest, and leaves the opposite impulse in the ball's sums: momentum is kept, and no two
 * work-items write one particle. All of a ball's contacts act at once, so each is given only its
 * share of the ball's mass (Tonge et al. 2012, "Mass Splitting"). A first pass counts them. */
#include "ball.h"
#include "contact.h"
#include "triangle.h"

typedef struct Particle {
    int slot;
    Point at;
    Vec3 move;
    Real inverse_mass;
} Particle;

INLINE Particle particle_at(const Buffers *buffers, Work work, ClothInts cloth, int slot)
{
    Particle particle = {slot, load_point(buffers, work, slot),
                         load3(sprung_move(buffers, cloth) + slot, work.stride),
                         buffers->inverse_mass[slot]};
    return particle;
}

/* Where a triangle meets a ball, as seen by one of its particles. */
typedef struct Touch {
    Real weight;       /* the particle's barycentric weight; 0 if there is no touch */
    Real depth;        /* how far the triangle's point would get into the ball */
    Real inverse_mass; /* of that point */
    Vec3 normal;       /* out of the ball */
    Vec3 move;         /* of that point, less that of the ball's centre */
} Touch;

INLINE Touch deepest_touch(const Buffers *buffers, Work work, ClothInts cloth, Particle a,
                           Vec3 from_ball, Vec3 ball_move, Real radius)
{
    Touch best = {0, 0, 0, zero3(), zero3()};
    Real ease = buffers->scene_reals[cloth.scene].ease;
    for (int k = buffers->wedge_starts[a.slot]; k < buffers->wedge_starts[a.slot + 1]; ++k) {
        Particle b = particle_at(buffers, work, cloth, buffers->wedges[k].slots[0]);
        Particle c = particle_at(buffers, work, cloth, buffers->wedges[k].slots[1]);
        Vec3 ab = offset_from(b.at, a.at);
        Vec3 ac = offset_from(c.at, a.at);
        Vec3 weights = nearest_weights(from_ball, ab, ac);
        if (weights.x < REAL(1e-6)) {
            continue;
        }
        Vec3 nearest = add_scaled(add_scaled(from_ball, ab, weights.y), ac, weights.z);
        Surface s = sphere_surface(nearest, radius, vec3(0, -1, 0));
        Vec3 move = sub(blend(a.move, b.move, c.move, weights), ball_move);
        Real depth = -dot3(move, s.normal) - most(s.gap, -ease);
        if (weights.x * depth > best.weight * best.depth + TINY) {
            Vec3 masses = vec3(weights.x * a.inverse_mass, weights.y * b.inverse_mass,
                               weights.z * c.inverse_mass);
            Touch touch = {weights.x, depth, dot3(weights, masses), s.normal, move};
            best = touch;
        }
    }
    return best;
}

INLINE unsigned contact_units(Touch touch)
{
    return (unsigned)(touch.weight * CONTACT_UNIT) + 1;
}

/* Leaves the ball's part in its sums, and returns the change in the particle's move. */
INLINE Vec3 exchange_impulse(const Buffers *buffers, int cloth_index, int ball_index,
                             Particle particle, Touch touch)
{
    GLOBAL const ClothReals *material = buffers->cloth_reals + cloth_index;
    GLOBAL const SceneReals *scene = buffers->scene_reals + buffers->cloth_ints[cloth_index].scene;
    GLOBAL BallSums *sums = buffers->ball_sums + ball_index;
    BallBody body = buffers->ball_bodies[ball_index];
    Pair pair = pair_of(material->grip, body.grip, material->restitution, body.restitution, 1);
    Real split = body.inverse_mass * (Real)(int)sums->contacts * (REAL(1.0) / CONTACT_UNIT);

    Real along = dot3(touch.move, touch.normal);
    Real bounce = bounce_of(scene, pair, -along);
    Real stop = bounce > 0 ? most(touch.depth, -along * (1 + bounce)) : touch.depth;
    Real pressure = stop * inverse(touch.inverse_mass + split);

    Vec3 slip = sub(add_scaled(touch.move, touch.normal, -along),
                    surface_move(buffers->balls + ball_index, zero3(), touch.normal));
    /* In metres, since an impulse on a light particle is too small to square. */
    Real yielding = touch.inverse_mass + (1 + ROLL_GAIN) * split;
    Mask slipping = 0;
    Vec3 friction = coulomb(slip, pressure * pair.friction * yielding, &slipping);
    friction = scale(friction, touch.weight * inverse(yielding));
    Vec3 impulse = add_scaled(friction, touch.normal, touch.weight * pressure);

    sum_add3(sums->move, scale(impulse, -body.inverse_mass));
    sum_add3(sums->roll, roll_change(touch.normal, scale(friction, -body.inverse_mass)));
    if (slipping) {
        ATOMIC_ADD(&sums->slipping, contact_units(touch));
    }
    return scale(impulse, particle.inverse_mass);
}

INLINE void meet_balls(const Buffers *buffers, Work work, int cloth_index, int slot, bool counting)
{
    ClothInts cloth = buffers->cloth_ints[cloth_index];
    SceneInts scene = buffers->scene_ints[cloth.scene];
    Particle particle = particle_at(buffers, work, cloth, slot);
    Real reach = buffers->reach[slot];
    Real clearance = REAL(1e9);
    Vec3 push = zero3();
    for (int b = scene.first_ball; b < scene.first_ball + scene.ball_count; ++b) {
        GLOBAL const Ball *ball = buffers->balls + b;
        Real radius = buffers->ball_bodies[b].radius + buffers->cloth_reals[cloth_index].radius;
        Vec3 from_ball = offset_from(particle.at, ball_point(ball));
        Vec3 ball_move =
            add(spread3(ball->move), spread3(buffers->scene_reals[cloth.scene].gravity));
        /* A particle that carries weight in a touch lies in the ball's tangent plane there. */
        Real gap = root(square(from_ball)) - root(radius * radius + reach * reach);
        clearance = least(clearance, gap);
        if (gap > length_bound(particle.move) + length_bound(ball_move)) {
            continue;
        }
        Touch touch = deepest_touch(buffers, work, cloth, particle, from_ball, ball_move, radius);
        if (touch.weight > 0 && counting) {
            ATOMIC_ADD(&buffers->ball_sums[b].contacts, contact_units(touch));
        } else if (touch.weight > 0) {
            push = add(push, exchange_impulse(buffers, cloth_index, b, particle, touch));
        }
    }
    if (counting) {
        buffers->clearance[slot] = settle(clearance);
    } else {
        store3(buffers->push + slot, work.stride, push);
    }
}

/* Most particles are too far from every ball to need a look: `clearance` runs down as they and the
 * balls move, and only then is it measured again. */
INLINE void meet_balls_in_chunk(const Buffers *buffers, Work work, bool counting)
{
    Chunk chunk = buffers->chunks[work.task];
    ClothInts cloth = buffers->cloth_ints[chunk.cloth];
    if (buffers->scene_ints[cloth.scene].ball_count == 0 || is_idle(buffers, work, cloth.scene)) {
        return;
    }
    GLOBAL const Real *moves = sprung_move(buffers, cloth);
    Real travel = buffers->ball_travel[cloth.scene];
    FOR_LANES (i, chunk.count) {
        int slot = chunk.first_slot + i;
        if (buffers->clearance[slot] <= length_bound(load3(moves + slot, work.stride)) + travel &&
            buffers->inverse_mass[slot] >= 0) {
            meet_balls(buffers, work, chunk.cloth, slot, counting);
        }
    }
}

KERNEL(count_ball_contacts)
{
    meet_balls_in_chunk(buffers, work, true);
}

KERNEL(push_cloth)
{
    meet_balls_in_chunk(buffers, work, false);
}
