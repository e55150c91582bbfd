#include "base/random.h"

#include <string.h>
#include <xxhash.h>

double random_uniform(uint64_t seed, const char *purpose, uint32_t object, uint32_t draw)
{
    uint64_t key =
        XXH3_64bits_withSeed(purpose, strlen(purpose), seed) + ((uint64_t)object << 32 | draw);
    return (double)(XXH3_64bits_withSeed(purpose, strlen(purpose), key) >> 11) * 0x1p-53;
}

double random_normal(uint64_t seed, const char *purpose, uint32_t object, uint32_t draw)
{
    double sum = -6;
    for (uint32_t k = 0; k < 12; ++k) {
        sum += random_uniform(seed, purpose, object, 12 * draw + k);
    }
    return sum;
}
