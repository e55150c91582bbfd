/* The kernels for balls against cloth. They branch too much to gain from lanes. */
#include "../ball_cloth.cl"

BALL_KERNELS(EXPORT_KERNEL)
