/* The kernels that work on lanes of particles. */
#include "kernels/cloth/grid_project.cl"
#include "kernels/cloth/grid_springs.cl"
#include "kernels/cloth/mesh_project.cl"
#include "kernels/cloth/mesh_springs.cl"
#include "kernels/cloth/predict.cl"
#include "kernels/colliders/collide_and_advance.cl"
#include "kernels/constraints/tether.cl"
