/* A mesh fabric with its seams and its filter, in one launch. */
#define FUSED
#include "kernels/cloth/filter_mesh.cl"
#include "kernels/constraints/sew.cl"
#include "kernels/programs/mesh_fabric.cl"

#include "kernels/fused.h"
