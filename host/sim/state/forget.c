#include "sim/state/forget.h"

/* As a triangle's last strain or angle, this makes the change too large to be damped: see
 * damped_strain and bend_triangles. So a jump does not pass for a fast deformation. */
#define UNKNOWN_SHAPE 1e9
/* A particle may land in a pile, where uncounted contacts would throw it. Too high a split count
 * only softens them for one substep, after which it is counted again. */
#define UNKNOWN_SPLITS 32
/* m. A shut stitch would pull across a new gap with its greatest force: see rope_of. */
#define NOT_SHUT 1e-9

static void set_planes(const BaizeWorld *world, const MappedBuffers *mapped, BufferId buffer,
                       size_t slot, size_t first, size_t end, double value)
{
    for (size_t plane = first; !world->backend->is_unused[buffer] && plane < end; ++plane) {
        backend_set_real(world->backend, mapped->data[buffer],
                         plane * (size_t)world->model.stride + slot, value);
    }
}

static void forget_contacts(const BaizeWorld *world, const MappedBuffers *mapped, size_t scene,
                            size_t slot)
{
    set_planes(world, mapped, BUFFER_supports, slot, 0, SUPPORT_PLANES, 0);
    set_planes(world, mapped, BUFFER_pinches, slot, 0, PINCH_PLANES, 0);
    set_planes(world, mapped, BUFFER_grips, slot, 0, GRIP_PLANES, 0);
    set_planes(world, mapped, BUFFER_clearance, slot, 0, 1, 0);
    /* No kernel would count the contacts of a scene that has no BVH again. */
    if (world->model.patch_count > 0 && mapped->bvhs[scene].patch_count > 0) {
        set_planes(world, mapped, BUFFER_contact_history, slot, 0, HISTORY_PLANES, 0);
        set_planes(world, mapped, BUFFER_contact_history, slot, HISTORY_SPLITS, HISTORY_SPLITS + 1,
                   UNKNOWN_SPLITS);
        memset(mapped->multipliers + slot * MULTIPLIERS_PER_SLOT, 0,
               MULTIPLIERS_PER_SLOT * sizeof *mapped->multipliers);
    }
}

/* A stitch keeps its schedule. One that has been opened closes again as if it had been held. */
static void forget_preloads(const BaizeWorld *world, const MappedBuffers *mapped,
                            const bool *is_changed)
{
    for (size_t i = 0; i < world->model.stitch_indices.count; ++i) {
        size_t index = (size_t)world->model.stitch_indices.items[i];
        const int *slots = mapped->stitches[index].slots;
        if (is_changed[slots[0]] || is_changed[slots[1]] || is_changed[slots[2]]) {
            StitchState state;
            backend_read_record(world->backend, mapped->stitch_states, index, &state, sizeof state);
            mapped_set_record(
                mapped, BUFFER_stitch_states, index,
                &(StitchState){.start = state.start, .allowed = fmax(state.allowed, NOT_SHUT)});
        }
    }
}

static BaizeStatus forget_places(BaizeWorld *world, const bool *is_changed, BaizeError *error)
{
    MappedBuffers mapped;
    TRY(MAP_BUFFERS(world->backend, &mapped, error, WRITING(supports), WRITING(pinches),
                    WRITING(grips), WRITING(clearance), WRITING(contact_history),
                    WRITING(multipliers), WRITING(stitch_states), READING(stitches),
                    READING(bvhs)));
    for (size_t c = 0; c < world->model.cloth_plans.count; ++c) {
        ClothInts ints = world->model.cloth_plans.items[c].ints;
        for (int slot = ints.first_slot; slot < ints.first_slot + ints.slots; ++slot) {
            if (is_changed[slot]) {
                forget_contacts(world, &mapped, (size_t)ints.scene, (size_t)slot);
            }
        }
    }
    forget_preloads(world, &mapped, is_changed);
    return backend_unmap(&mapped, BAIZE_OK, error);
}

static bool has_changed_corner(const int *links, int triangle, const bool *is_changed)
{
    bool has = false;
    for (int k = 0; k < 3; ++k) {
        has = has || is_changed[links[TRIANGLE_AT(triangle, LINK_FIELDS, LINK_SLOT + k)]];
    }
    return has;
}

static void forget_shape(const MappedBuffers *mapped, int triangle, const bool *is_changed,
                         bool have_jumped)
{
    const int *links = mapped->triangle_links;
    bool has_own = has_changed_corner(links, triangle, is_changed);
    for (int k = 0; k < 3; ++k) {
        int neighbour = links[TRIANGLE_AT(triangle, LINK_FIELDS, LINK_NEIGHBOUR + k)];
        bool has_other = neighbour > 0 && has_changed_corner(links, neighbour, is_changed);
        /* An edge's two tilts must add up to zero, so both its triangles decide alike. */
        const struct {
            int field;
            bool applies;
            double value;
        } resets[] = {{STATE_STRAIN + k, has_own, UNKNOWN_SHAPE},
                      {STATE_ANGLE + k, has_own || has_other, UNKNOWN_SHAPE},
                      {STATE_TILT + k, (has_own || has_other) && have_jumped, 0}};
        for (size_t r = 0; r < COUNT_OF(resets); ++r) {
            if (resets[r].applies) {
                backend_set_real(mapped->backend, mapped->triangle_state,
                                 (size_t)TRIANGLE_AT(triangle, STATE_FIELDS, resets[r].field),
                                 resets[r].value);
            }
        }
    }
}

BaizeStatus forget_history(BaizeWorld *world, const bool *is_changed, bool have_jumped,
                           BaizeError *error)
{
    TRY(have_jumped ? forget_places(world, is_changed, error) : BAIZE_OK);
    MappedBuffers mapped;
    TRY(MAP_BUFFERS(world->backend, &mapped, error, READING(triangle_links),
                    WRITING(triangle_state)));
    for (size_t t = 0; t < world->order.triangles.count; ++t) {
        forget_shape(&mapped, world->order.triangles.items[t], is_changed, have_jumped);
    }
    return backend_unmap(&mapped, BAIZE_OK, error);
}
