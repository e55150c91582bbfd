/* The kernels that keep cloth a thickness from cloth and from mesh colliders. */
#include "kernels/adaptive/measure_jitter.cl"
#include "kernels/adaptive/measure_squeeze.cl"
#include "kernels/contact/apply_impulses.cl"
#include "kernels/contact/iterate_contacts.cl"
#include "kernels/contact/pack_particles.cl"
#include "kernels/contact/solve_contacts.cl"
