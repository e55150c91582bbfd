/* The kernels for paths, soft pins and the scene's own springs. */
#include "kernels/constraints/drive.cl"
#include "kernels/constraints/soft_pins.cl"
#include "kernels/constraints/spring_joints.cl"
