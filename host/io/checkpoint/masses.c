/* Masses belong to the scene, whose preset or default density may have changed since the file was
 * saved. Only how they are shared out among torn particles is state. */
#include "io/checkpoint/sections.h"

/* A pin keeps the masses of its particles. Restoring the snapshot takes them again, from the
 * snapshot if cloth can tear, and otherwise from the world. */
static void unpin(const Archive *archive, void *inverse_masses)
{
    FOR_ATTACHMENTS (attachment, &archive->snapshot->host_state) {
        FOR_MEMBERS (member, attachment) {
            if (inverse_masses != NULL && member->inverse_mass > 0) {
                backend_set_real(archive->world->backend, inverse_masses, (size_t)member->index,
                                 member->inverse_mass);
            }
            member->inverse_mass = 0;
        }
    }
}

/* Tearing does not change it. */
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
    void *data = archive_buffer(archive, BUFFER_inverse_mass);
    unpin(archive, data);
    for (size_t c = 0; data != NULL && c < archive->world->model.cloth_plans.count; ++c) {
        masses[c] = cloth_mass(archive, data, c);
    }
}

void masses_rescale(const Archive *archive, const double *masses)
{
    const Model *model = &archive->world->model;
    void *data = archive_buffer(archive, BUFFER_inverse_mass);
    unpin(archive, data);
    for (size_t c = 0; data != NULL && masses != NULL && c < model->cloth_plans.count; ++c) {
        ClothInts ints = model->cloth_plans.items[c].ints;
        double factor = cloth_mass(archive, data, c) / masses[c];
        for (int slot = ints.first_slot; slot < ints.first_slot + ints.slots; ++slot) {
            if (backend_real(archive->world->backend, data, (size_t)slot) > 0) {
                convert_real(archive, data, (size_t)slot, factor);
            }
        }
    }
}
