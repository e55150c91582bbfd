/* The kernel that moves large islands of balls. */
#include "kernels/balls/move_piles.cl"
