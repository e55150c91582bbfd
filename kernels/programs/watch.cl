/* The kernels that find what is near to touching, and guard against crossings. */
#include "../find_couples.cl"
#include "../move_zones.cl"

WATCH_KERNELS(EXPORT_KERNEL)
