/* The kernels that work on lanes of particles. */
#include "../collide_and_advance.cl"
#include "../grid_project.cl"
#include "../grid_pull.cl"
#include "../mesh_project.cl"
#include "../mesh_pull.cl"
#include "../predict.cl"
#include "../tether.cl"

CLOTH_KERNELS(EXPORT_KERNEL)
