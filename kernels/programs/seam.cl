/* The kernel for seams. */
#include "kernels/constraints/sew.cl"

SEAM_KERNELS(EXPORT_KERNEL)
