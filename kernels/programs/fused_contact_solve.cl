/* The contact solve with all its iterations, in one launch. */
#define FUSED
#include "kernels/programs/contact_solve.cl"

#include "kernels/fused.h"
