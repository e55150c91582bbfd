/* Paths, soft pins and spring joints. */
#include "kernels/constraints/drive.cl"
#include "kernels/constraints/soft_pins.cl"
#include "kernels/constraints/spring_joints.cl"
