/* The kernels that act on cloth as a frame starts. */
#include "kernels/cloth/inner_friction.cl"
#include "kernels/cloth/seed_buckling.cl"
