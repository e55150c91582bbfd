/* The kernels for balls. They branch too much to gain from lanes. */
#include "../ball_cloth.cl"
#include "../move_balls.cl"

BALL_KERNELS(EXPORT_KERNEL)
