/* Collision detection, in one launch. */
#define FUSED
#include "kernels/programs/collision_detection.cl"

#include "kernels/fused.h"
