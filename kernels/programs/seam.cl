/* The kernel for seams. */
#include "kernels/constraints/sew.cl"
