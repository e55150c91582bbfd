/* Random numbers that are the same on every machine. Each depends only on a seed, on what it is
 * for, and on two numbers of the caller's. */
#pragma once

#include <stdint.h>

/* From 0 up to 1. */
double random_uniform(uint64_t seed, const char *purpose, uint32_t object, uint32_t draw);
/* With a mean of 0 and a standard deviation of 1. It is a sum of twelve uniform ones, which needs
 * no logarithm, and so never passes 6. */
double random_normal(uint64_t seed, const char *purpose, uint32_t object, uint32_t draw);
