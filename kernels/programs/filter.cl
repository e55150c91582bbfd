/* The kernels that let a stiff fabric take long substeps. */
#include "../cloth/filter_grid.cl"
#include "../cloth/filter_mesh.cl"

FILTER_KERNELS(EXPORT_KERNEL)
