/* All rounds of the grids' filter, in one launch. */
#define FUSED
#include "kernels/cloth/filter_grid.cl"

#include "kernels/fused.h"
