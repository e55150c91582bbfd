/* Depth, mask and colour images. These kernels change no state. */
#include "kernels/camera/draw_tiles.cl"
#include "kernels/camera/project.cl"
