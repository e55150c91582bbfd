/* The kernels that strike and move balls. */
#include "../move_balls.cl"
#include "../play_shots.cl"

POOL_KERNELS(EXPORT_KERNEL)
