/* Sleeping, and the measurements that adaptive substeps go by. They run between frames. */
#include "kernels/adaptive/measure_strain.cl"
#include "kernels/adaptive/sample_strain.cl"
#include "kernels/adaptive/sleep.cl"
