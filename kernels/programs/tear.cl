/* The kernels that tear cloth. They branch too much to gain from lanes. */
#include "../tear.cl"

TEAR_KERNELS(EXPORT_KERNEL)
