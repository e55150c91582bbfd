/* The kernel for seams. */
#include "../sew.cl"

SEAM_KERNELS(EXPORT_KERNEL)
