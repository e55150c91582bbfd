/* The kernels for a mesh of triangles. */
#include "../bend_triangles.cl"
#include "../gather_forces.cl"
#include "../stretch_triangles.cl"

SHELL_KERNELS(EXPORT_KERNEL)
