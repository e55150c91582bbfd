/* The kernels that let a stiff fabric take long substeps. */
#include "kernels/cloth/filter_grid.cl"
#include "kernels/cloth/filter_mesh.cl"
