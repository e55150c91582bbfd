/* Counter-based random numbers, the same on every machine. Each is a hash of (seed, purpose,
 * object, draw). */
#pragma once

#include <stdint.h>

/* Uniform in [0, 1). */
double random_uniform(uint64_t seed, const char *purpose, uint32_t object, uint32_t draw);
/* With a mean of 0 and a standard deviation of 1. It is a sum of twelve uniform ones, which needs
 * no logarithm, and so never passes 6. */
double random_normal(uint64_t seed, const char *purpose, uint32_t object, uint32_t draw);
