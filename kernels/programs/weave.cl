/* The kernel for a grid of fabric. */
#include "../grid_fabric.cl"

WEAVE_KERNELS(EXPORT_KERNEL)
