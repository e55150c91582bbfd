/* The kernels that a scene of many balls needs besides. */
#include "../crowd.cl"

CROWD_KERNELS(EXPORT_KERNEL)
