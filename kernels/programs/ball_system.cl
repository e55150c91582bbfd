/* The kernels that strike and move balls. */
#include "kernels/balls/move_balls.cl"
#include "kernels/balls/play_shots.cl"
