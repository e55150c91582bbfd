/* The kernels that let a world do less. They run between frames. */
#include "../read_gauges.cl"
#include "../sleep.cl"

THRIFT_KERNELS(EXPORT_KERNEL)
