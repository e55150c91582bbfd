/* One program of kernels/ as C. cmake/kernels.cmake compiles this file once for each program and
 * instruction set. */
#include PROGRAM // NOLINT(bugprone-suspicious-include)
