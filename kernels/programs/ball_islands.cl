/* The broad phase and the islands of a scene with many balls. */
#include "kernels/balls/find_islands.cl"
#include "kernels/balls/list_piles.cl"
