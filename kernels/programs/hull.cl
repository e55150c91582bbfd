/* The kernel that moves mesh colliders, and the pins that follow a collider. */
#include "../colliders/pose_hulls.cl"

HULL_KERNELS(EXPORT_KERNEL)
