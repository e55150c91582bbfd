/* The kernels for a mesh of triangles. */
#include "kernels/cloth/bend_triangles.cl"
#include "kernels/cloth/gather_forces.cl"
#include "kernels/cloth/shape_triangles.cl"
#include "kernels/cloth/triangle_forces.cl"
