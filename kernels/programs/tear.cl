/* The kernels that tear cloth. They branch too much to gain from lanes. */
#include "kernels/cloth/tear.cl"
