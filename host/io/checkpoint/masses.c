/* Masses belong to the scene, whose preset or default density may have changed since the file was
 * saved. Only how they are shared out among torn particles is state. */
#include "io/checkpoint/sections.h"

/* A pin keeps the masses of its particles. Restoring the snapshot takes them again, from the
 * snapshot if cloth can tear, and otherwise from the world. */
static void unpin(const Passage *passage, void *inverse_masses)
{
    FOR_ATTACHMENTS (attachment, &passage->snapshot->host_state) {
        FOR_MEMBERS (member, attachment) {
            if (inverse_masses != NULL && member->inverse_mass > 0) {
                backend_set_real(passage->world->backend, inverse_masses, (size_t)member->index,
                                 member->inverse_mass);
            }
            member->inverse_mass = 0;
        }
    }
}

/* Tearing does not change it. */
static double cloth_mass(const Passage *passage, const void *inverse_masses, size_t cloth)
{
    ClothInts ints = passage->world->model.cloth_plans.items[cloth].ints;
    double mass = 0;
    for (int slot = ints.first_slot; slot < ints.first_slot + ints.slots; ++slot) {
        double inverse_mass = backend_real(passage->world->backend, inverse_masses, (size_t)slot);
        mass += inverse_mass > 0 ? 1 / inverse_mass : 0;
    }
    return mass;
}

void masses_note(const Passage *passage, double *masses)
{
    void *data = passage_buffer(passage, BUFFER_inverse_mass);
    unpin(passage, data);
    for (size_t c = 0; data != NULL && c < passage->world->model.cloth_plans.count; ++c) {
        masses[c] = cloth_mass(passage, data, c);
    }
}

void masses_fit(const Passage *passage, const double *masses)
{
    const Model *model = &passage->world->model;
    void *data = passage_buffer(passage, BUFFER_inverse_mass);
    unpin(passage, data);
    for (size_t c = 0; data != NULL && masses != NULL && c < model->cloth_plans.count; ++c) {
        ClothInts ints = model->cloth_plans.items[c].ints;
        double factor = cloth_mass(passage, data, c) / masses[c];
        for (int slot = ints.first_slot; slot < ints.first_slot + ints.slots; ++slot) {
            if (backend_real(passage->world->backend, data, (size_t)slot) > 0) {
                convert_real(passage, data, (size_t)slot, factor);
            }
        }
    }
}
