/* The kernels that a scene of many balls needs besides. */
#include "kernels/balls/find_islands.cl"
