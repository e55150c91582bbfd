#include "scene/limits.h"

#include <stdio.h>

static bool is_within(double value, Range range)
{
    return value >= range.low && value <= range.high;
}

BaizeStatus scene_check_number(double value, Range range, const char *key, BaizeError *error)
{
    if (is_within(value, range)) {
        return BAIZE_OK;
    }
    return FAIL_KEY(error, key, "%s is %.12g; use %.10g to %.10g%s", key, value, range.low,
                    range.high, range.unit);
}

BaizeStatus scene_check_numbers(const double *values, int count, Range range, const char *key,
                                BaizeError *error)
{
    for (int i = 0; i < count; ++i) {
        if (!is_within(values[i], range)) {
            char item[sizeof error->key];
            (void)snprintf(item, sizeof item, "%s.%d", key, i);
            return scene_check_number(values[i], range, item, error);
        }
    }
    return BAIZE_OK;
}

BaizeStatus scene_check_softness(const BaizeSoftness *softness, BaizeError *error)
{
    if ((softness->frequency > 0 || softness->damping_ratio > 0) &&
        (softness->stiffness > 0 || softness->damping > 0)) {
        const char *key = softness->stiffness > 0 ? "stiffness" : "damping";
        return FAIL_KEY(error, key,
                        "%s cannot go with %s; give frequency and damping_ratio, or stiffness and "
                        "damping",
                        key, softness->frequency > 0 ? "frequency" : "damping_ratio");
    }
    if (softness->damping_ratio > 0 && softness->frequency == 0) {
        return FAIL_KEY(error, "damping_ratio",
                        "damping_ratio needs a frequency above 0; with none, it is rigid");
    }
    return BAIZE_OK;
}

bool scene_can_hold_cache(uint64_t frame_count, uint32_t vertex_count)
{
    /* Kernels count a cache's frames in a float, and its numbers in an int. */
    return frame_count <= 1 << 24 && frame_count * vertex_count <= INT32_MAX / 3;
}

bool scene_is_later(double time, double before)
{
    /* The difference of two decimal times may round to just under the limit. */
    return time - before >= 0.999 * SCENE_MIN_DURATION;
}

BaizeStatus scene_check_end(double begin, double end, const char *key, BaizeError *error)
{
    if (!scene_is_later(end, begin)) {
        return FAIL_KEY(error, key,
                        "%s is %.12g, but must be after begin, which is %.12g s, by at least %g s",
                        key, end, begin, SCENE_MIN_DURATION);
    }
    return BAIZE_OK;
}
