/* The kernel for a grid of fabric. */
#include "kernels/cloth/grid_fabric.cl"

GRID_FABRIC_KERNELS(EXPORT_KERNEL)
