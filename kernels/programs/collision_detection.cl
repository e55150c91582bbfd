/* Collision detection between triangles: BVH refit, broad and narrow phase, CCD and impact zones.
 */
#include "kernels/contact/find_pairs.cl"
#include "kernels/contact/impact_zones.cl"
