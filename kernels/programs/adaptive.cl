/* The kernels that let a world do less, and tell it when to do more. They run between frames. */
#include "kernels/adaptive/measure_strain.cl"
#include "kernels/adaptive/sample_strain.cl"
#include "kernels/adaptive/sleep.cl"
