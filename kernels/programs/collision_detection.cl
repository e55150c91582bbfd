/* The kernels that find what is near to touching, and guard against crossings. */
#include "kernels/contact/find_pairs.cl"
#include "kernels/contact/impact_zones.cl"
