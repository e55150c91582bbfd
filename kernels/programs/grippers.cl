/* Grippers: closing them, and their friction. */
#include "kernels/grippers/close_grippers.cl"
#include "kernels/grippers/grip_friction.cl"
#include "kernels/grippers/probe_grips.cl"
