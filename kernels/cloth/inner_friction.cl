/* Inner friction: yarns rub as cloth bends, so it loses its fine ripples and comes to rest.
 *
 * At the start of a frame, each cluster finds the rigid motion with its linear and angular
 * momentum, and slows the remaining velocity by a fixed amount, like dry friction. That only
 * removes energy, whatever the step, and leaves rigid motion and rest states unchanged. Two sets of
 * clusters alternate, each straddling the other's borders. Pins take no part. */
#include "kernels/buffers.h"

/* Mass-weighted sums over the particles of: 1, r, v, r x v, the entries of r r^T, and v . v. */
enum {
    MOMENT_MASS = 0,
    MOMENT_POSITION = 1,
    MOMENT_VELOCITY = 4,
    MOMENT_SPIN = 7,
    MOMENT_SQUARES = 10,
    MOMENT_PRODUCTS = 13, /* y z, z x and x y */
    MOMENT_ENERGY = 16
};

/* A particle relative to the cluster's first, with lengths in units of the cluster's size. */
typedef struct Member {
    Real mass;
    Vec3 position; /* at the middle of its last move, where the move is tangent to any rotation */
    Vec3 velocity;
} Member;

INLINE Member member_at(const Buffers *buffers, Work work, Cluster cluster, ClusterReals reals,
                        int i)
{
    int first = buffers->cluster_slots[cluster.first];
    int slot = buffers->cluster_slots[cluster.first + i];
    Real inverse_mass = buffers->inverse_mass[slot];
    Vec3 move =
        sub(load3(buffers->move + slot, work.stride), load3(buffers->move + first, work.stride));
    Vec3 position = offset_from(load_point(buffers, work, slot), load_point(buffers, work, first));
    Member member = {inverse_mass > 0 ? reals.inverse_mass * inverse(inverse_mass) : 0,
                     flush_tiny3(scale(add_scaled(position, move, REAL(-0.5)), reals.per_size)),
                     flush_tiny3(scale(move, buffers->scene_reals[cluster.scene].rate))};
    return member;
}

INLINE Vec3 squares_of(Vec3 r)
{
    return vec3(r.x * r.x, r.y * r.y, r.z * r.z);
}

INLINE Vec3 products_of(Vec3 r)
{
    return vec3(r.y * r.z, r.z * r.x, r.x * r.y);
}

INLINE void add_moments(Real *moments, Member member)
{
    const Vec3 vectors[5] = {member.position, member.velocity,
                             cross3(member.position, member.velocity), squares_of(member.position),
                             products_of(member.position)};
    moments[MOMENT_MASS] += member.mass;
    moments[MOMENT_ENERGY] =
        vfma(flush_tiny(square(member.velocity)), member.mass, moments[MOMENT_ENERGY]);
    UNROLL
    for (int k = 0; k < 5; ++k) {
        Real *sums = moments + MOMENT_POSITION + 3 * k;
        Vec3 v = flush_tiny3(vectors[k]);
        sums[0] = vfma(v.x, member.mass, sums[0]);
        sums[1] = vfma(v.y, member.mass, sums[1]);
        sums[2] = vfma(v.z, member.mass, sums[2]);
    }
}

INLINE Vec3 mean_of(const Real *moments, int first)
{
    return flush_tiny3(scale(vec3(moments[first], moments[first + 1], moments[first + 2]),
                             inverse(moments[MOMENT_MASS])));
}

typedef struct RigidMotion {
    Vec3 center;
    Vec3 velocity;
    Vec3 spin;
    Real residual; /* the mean square of the non-rigid velocity */
} RigidMotion;

INLINE RigidMotion rigid_motion_of(const Real *moments)
{
    RigidMotion motion = {mean_of(moments, MOMENT_POSITION), mean_of(moments, MOMENT_VELOCITY),
                          zero3(), 0};
    Vec3 momentum = flush_tiny3(
        sub(mean_of(moments, MOMENT_SPIN), flush_tiny3(cross3(motion.center, motion.velocity))));
    Vec3 s = flush_tiny3(sub(mean_of(moments, MOMENT_SQUARES), squares_of(motion.center)));
    Vec3 p = flush_tiny3(sub(products_of(motion.center), mean_of(moments, MOMENT_PRODUCTS)));
    const Vec3 rows[3] = {vec3(s.y + s.z, p.z, p.y), vec3(p.z, s.z + s.x, p.x),
                          vec3(p.y, p.x, s.x + s.y)};
    Vec3 first = flush_tiny3(cross3(rows[1], rows[2]));
    Real determinant = flush_tiny(dot3(rows[0], first));
    Vec3 spin = add_scaled(
        add_scaled(scale(first, momentum.x), flush_tiny3(cross3(rows[2], rows[0])), momentum.y),
        flush_tiny3(cross3(rows[0], rows[1])), momentum.z);
    motion.spin = flush_tiny3(scale(flush_tiny3(spin), determinant > 0 ? inverse(determinant) : 0));
    motion.residual = flush_tiny(
        vfma(moments[MOMENT_ENERGY], inverse(moments[MOMENT_MASS]), -square(motion.velocity)) -
        dot3(motion.spin, momentum));
    /* The inertia tensor of a nearly collinear cluster is ill-conditioned, so skip it. */
    Real size = vmax(s.x + s.y + s.z, REAL(1e-4));
    motion.residual = determinant > size * size * size * REAL(1e-3) ? motion.residual : 0;
    return motion;
}

KERNEL(inner_friction)
{
    Cluster cluster = buffers->clusters[work.task];
    ClusterReals reals = buffers->cluster_reals[work.task];
    /* The sets alternate in Thue-Morse order. With strict alternation, a ripple with a period of
     * four frames could be momentarily still at each of its cluster's turns. */
    int parity = bit_count((unsigned)scene_frame(buffers, work, cluster.scene)) & 1;
    int count =
        is_idle(buffers, work, cluster.scene) || parity != cluster.parity ? 0 : cluster.count;
    Real moments[CLUSTER_MOMENTS];
    FOR_LANES (strand, count > 0 ? CLUSTER_PARTIAL_SUMS : 0) {
        UNROLL
        for (int k = 0; k < CLUSTER_MOMENTS; ++k) {
            moments[k] = 0;
        }
        for (int i = strand; i < count; i += CLUSTER_PARTIAL_SUMS) {
            add_moments(moments, member_at(buffers, work, cluster, reals, i));
        }
        UNROLL
        for (int k = 0; k < CLUSTER_MOMENTS; ++k) {
            scratch[strand * CLUSTER_MOMENTS + k] = flush_tiny(moments[k]);
        }
    }
    BARRIER();
    GLOBAL_BARRIER();
    UNROLL
    for (int k = 0; k < CLUSTER_MOMENTS; ++k) {
        moments[k] = 0;
        for (int strand = 0; strand < (count > 0 ? CLUSTER_PARTIAL_SUMS : 0); ++strand) {
            moments[k] += scratch[strand * CLUSTER_MOMENTS + k];
        }
    }
    moments[MOMENT_MASS] = vmax(moments[MOMENT_MASS], REAL(1e-9));
    RigidMotion motion = rigid_motion_of(moments);
    Real fraction = vmin(reals.slowing * vrsqrt(vmax(motion.residual, 0)), reals.max_fraction) *
                    inverse(buffers->scene_reals[cluster.scene].rate);
    count = motion.residual > 0 ? count : 0;
    /* The others are measured relative to the first particle, so it is updated last. */
    for (int pass = 0; pass < 2; ++pass) {
        FOR_LANES (k, pass == 0 ? count - 1 : count > 0 ? 1 : 0) {
            int i = pass == 0 ? k + 1 : 0;
            Member member = member_at(buffers, work, cluster, reals, i);
            Vec3 rigid =
                add(motion.velocity, cross3(motion.spin, sub(member.position, motion.center)));
            GLOBAL Real *move = buffers->move + buffers->cluster_slots[cluster.first + i];
            if (member.mass > 0) {
                store3(move, work.stride,
                       add_scaled(load3(move, work.stride),
                                  flush_tiny3(sub(rigid, member.velocity)), fraction));
            }
        }
        GLOBAL_BARRIER();
    }
}
