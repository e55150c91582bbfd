/* Adds to `next` what each particle's triangles do to it, in the order of the mesh's faces. */
#include "forces.h"
#include "shell.h"

KERNEL(gather_forces)
{
    Chunk chunk = buffers->chunks[work.task];
    if (is_chunk_idle(buffers, work, chunk)) {
        return;
    }
    Real mass = buffers->fabrics[chunk.cloth].mass;
    FOR_LANES (i, chunk.count) {
        int first = chunk.first + i;
        Lane inverse_mass = load(buffers->inverse_mass + first);
        if (!any_lane(inverse_mass >= 0)) {
            continue;
        }
        Numbers x = {{0}};
        Numbers y = {{0}};
        Numbers z = {{0}};
        for (int lane = 0; lane < LANES; ++lane) {
            FOR_WEDGES (wedge, buffers, first + lane) {
                unsigned corner = (unsigned)buffers->wedges[wedge].corner;
                GLOBAL const Real *force =
                    buffers->triangle_work +
                    TRIANGLE_AT(corner / 3, WORK_FIELDS, WORK_FORCE + corner % 3 * 3);
                x.at[lane] += force[0];
                y.at[lane] += force[MAX_LANES];
                z.at[lane] += force[2 * MAX_LANES];
            }
        }
        Vec3 force = vec3(load_private(x.at), load_private(y.at), load_private(z.at));
        store3(buffers->next + first, work.stride,
               add_scaled(load3(buffers->next + first, work.stride), force, inverse_mass * mass));
        note_forces_if_pinned(buffers, buffers->cloth_ints[chunk.cloth].scene, counting_from(first),
                              LANES, inverse_mass, scale(force, spread(mass)));
    }
}
