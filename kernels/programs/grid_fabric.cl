/* The kernel for a grid of fabric. */
#include "kernels/cloth/grid_fabric.cl"
