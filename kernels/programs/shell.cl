/* The kernels for a mesh of triangles. */
#include "../cloth/bend_triangles.cl"
#include "../cloth/gather_forces.cl"
#include "../cloth/pull_triangles.cl"
#include "../cloth/shape_triangles.cl"

SHELL_KERNELS(EXPORT_KERNEL)
