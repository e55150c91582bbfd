/* Fitting a checkpoint's masses to the scene. A preset's or default density may have changed since
 * the file was saved, so only the distribution of mass among torn particles counts as state.
 *
 * Pins are taken off the snapshot. Restoring it pins the particles again, with masses from the
 * snapshot if cloth can tear, and otherwise from the world. */
#include "io/checkpoint/sections.h"
#include "sim/state/rescale.h"

/* The total mass, which tearing conserves. */
static double cloth_mass(const Archive *archive, const void *inverse_masses, size_t cloth)
{
    ClothInts ints = archive->world->model.cloth_plans.items[cloth].ints;
    double mass = 0;
    for (int slot = ints.first_slot; slot < ints.first_slot + ints.slots; ++slot) {
        double inverse_mass = backend_real(archive->world->backend, inverse_masses, (size_t)slot);
        mass += inverse_mass > 0 ? 1 / inverse_mass : 0;
    }
    return mass;
}

void masses_measure(const Archive *archive, double *masses)
{
    IndexRange cloths = archive->order->cloths;
    void *data = archive->buffers.inverse_mass;
    /* Even scenes that cannot tear have their masses in the snapshot, if another scene can. */
    host_state_unpin(&archive->snapshot->host_state, archive->world->backend,
                     snapshot_buffers(archive->world, archive->snapshot).inverse_mass);
    for (size_t c = cloths.first; data != NULL && c < cloths.end; ++c) {
        masses[c - cloths.first] = cloth_mass(archive, data, c);
    }
}

void masses_rescale(const Archive *archive, const double *masses)
{
    const Model *model = &archive->world->model;
    const Backend *backend = archive->world->backend;
    void *data = archive->buffers.inverse_mass;
    host_state_unpin(&archive->snapshot->host_state, archive->world->backend, data);
    IndexRange cloths = archive->order->cloths;
    for (size_t c = cloths.first; data != NULL && masses != NULL && c < cloths.end; ++c) {
        ClothInts ints = model->cloth_plans.items[c].ints;
        double factor = cloth_mass(archive, data, c) / masses[c - cloths.first];
        for (int slot = ints.first_slot; slot < ints.first_slot + ints.slots; ++slot) {
            bool is_finite =
                backend_real(backend, data, slot) <= 0 || rescale_real(backend, data, slot, factor);
            codec_require(archive->codec, is_finite, "the state is not finite");
        }
    }
}
