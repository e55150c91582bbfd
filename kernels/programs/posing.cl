/* The kernel that moves mesh colliders, and the pins that follow a collider. */
#include "kernels/colliders/pose_mesh_colliders.cl"
