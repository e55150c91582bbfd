/* Seeds buckling. Exactly flat cloth has no out-of-plane force however it is compressed, and on a
 * floor its weight presses a small initial fold out again.
 *
 * So at the start of a frame, each imperfection that is both flat and compressed gets a nudge: its
 * triangle moves one way and its wings the other. That adds no linear or angular momentum, and only
 * a small fraction of the local compression energy. Other cloth is unchanged. */
#include "kernels/buffers.h"

/* Cloth counts as flat while its wings' slopes are under this. */
#define FLAT_SLOPE REAL(1e-3)
/* Less strain than this may be rounding. */
#define MIN_STRAIN REAL(1e-5)
/* A nudge is NUDGE_FRACTION of the speed that releasing the compression would give. It fades out
 * under FADING_STRAIN, which friction can leave in resting cloth. MAX_NUDGE is in m/s. */
#define NUDGE_FRACTION REAL(0.2)
#define FADING_STRAIN REAL(0.005)
#define MAX_NUDGE REAL(0.1)

/* In m/s. `line` is line k as it is now. */
INLINE Real nudge_for(GLOBAL const ImperfectionReals *reals, int k, Vec3 line)
{
    Real strain = 1 - vsqrt(square(line)) * reals->inverse_lengths[k];
    return strain > MIN_STRAIN ? NUDGE_FRACTION * reals->speeds[k] * strain * strain *
                                     inverse(strain + FADING_STRAIN)
                               : 0;
}

/* An imperfection's current geometry, relative to its first corner. */
typedef struct Stencil {
    Vec3 corners[3];
    Vec3 wings[3]; /* 0 if there is none */
    Vec3 normal;
    Real per_area; /* 1 / (2 area) */
} Stencil;

INLINE Stencil stencil_of(const Buffers *buffers, Work work, GLOBAL const Imperfection *site)
{
    Point origin = load_point(buffers, work, site->corners[0]);
    Stencil stencil;
    UNROLL
    for (int k = 0; k < 3; ++k) {
        int wing = site->wings[k] >= 0 ? site->wings[k] : site->corners[0];
        stencil.corners[k] =
            flush_tiny3(offset_from(load_point(buffers, work, site->corners[k]), origin));
        stencil.wings[k] = flush_tiny3(offset_from(load_point(buffers, work, wing), origin));
    }
    Vec3 normal = flush_tiny3(cross3(stencil.corners[1], stencil.corners[2]));
    stencil.per_area = vrsqrt(square(normal));
    stencil.normal = flush_tiny3(scale(normal, stencil.per_area));
    return stencil;
}

/* In m/s; 0 unless it is flat. */
INLINE Real nudge_of(const Stencil *stencil, GLOBAL const ImperfectionReals *reals)
{
    Real slope = 0;
    UNROLL
    for (int k = 0; k < 3; ++k) {
        slope =
            vmax(slope, vabs(dot3(stencil->wings[k], stencil->normal)) * reals->inverse_lengths[k]);
    }
    if (slope >= FLAT_SLOPE || square(stencil->normal) < REAL(0.99)) {
        return 0;
    }
    const Vec3 *corners = stencil->corners;
    Real nudge = 0;
    UNROLL
    for (int k = 0; k < 3; ++k) {
        nudge = vmax(nudge, nudge_for(reals, k, sub(corners[(k + 1) % 3], corners[(k + 2) % 3])));
        nudge = vmax(nudge, nudge_for(reals, 3 + k, sub(stencil->wings[k], corners[k])));
    }
    return flush_tiny(vmin(nudge, MAX_NUDGE));
}

/* Each wing takes an impulse of -1, and the corners take its barycentric coordinates. The impulses
 * are scaled so that the largest change of any particle's move is `move`. */
INLINE void add_nudge(const Buffers *buffers, Work work, GLOBAL const Imperfection *site,
                      const Stencil *stencil, Real move)
{
    Real gains[6];
    Real largest = 0;
    UNROLL
    for (int j = 0; j < 3; ++j) {
        Real impulse = 0;
        UNROLL
        for (int k = 0; k < 3; ++k) {
            Vec3 facing =
                flush_tiny3(cross3(sub(stencil->corners[(j + 1) % 3], stencil->wings[k]),
                                   sub(stencil->corners[(j + 2) % 3], stencil->wings[k])));
            impulse += site->wings[k] >= 0
                           ? flush_tiny(dot3(facing, stencil->normal) * stencil->per_area)
                           : 0;
        }
        gains[j] = flush_tiny(impulse * buffers->inverse_mass[site->corners[j]]);
        gains[3 + j] = site->wings[j] >= 0 ? -buffers->inverse_mass[site->wings[j]] : 0;
        largest = vmax(largest, vmax(vabs(gains[j]), vabs(gains[3 + j])));
    }
    Vec3 direction = flush_tiny3(scale(stencil->normal, move));
    UNROLL
    for (int k = 0; k < 6; ++k) {
        if (gains[k] != 0) {
            GLOBAL Real *own = buffers->move + (k < 3 ? site->corners[k] : site->wings[k - 3]);
            store3(own, work.stride,
                   add_scaled(load3(own, work.stride), direction,
                              flush_tiny(gains[k] * inverse(largest))));
        }
    }
}

KERNEL(seed_buckling)
{
    FOR_LANES (i, IMPERFECTIONS_PER_TASK) {
        int index = work.task * IMPERFECTIONS_PER_TASK + i;
        GLOBAL const Imperfection *site = buffers->imperfections + index;
        if (site->scene < 0 || is_idle(buffers, work, site->scene)) {
            continue;
        }
        GLOBAL const ImperfectionReals *reals = buffers->imperfection_reals + index;
        Stencil stencil = stencil_of(buffers, work, site);
        Real nudge = nudge_of(&stencil, reals);
        if (nudge > 0) {
            Real step = inverse(buffers->scene_reals[site->scene].rate);
            add_nudge(buffers, work, site, &stencil, flush_tiny(reals->side * nudge * step));
        }
    }
}
