#include "model/scene_limits.h"

#include <stdio.h>

BaizeStatus scene_check_number(double value, Range range, const char *key, BaizeError *error)
{
    if (value >= range.low && value <= range.high) {
        return BAIZE_OK;
    }
    return FAIL_KEY(error, key, "%s is %.12g; use %.10g to %.10g%s", key, value, range.low,
                    range.high, range.unit);
}

BaizeStatus scene_check_numbers(const double *values, int count, Range range, const char *key,
                                BaizeError *error)
{
    for (int i = 0; i < count; ++i) {
        char item[sizeof error->key];
        (void)snprintf(item, sizeof item, "%s.%d", key, i);
        TRY(scene_check_number(values[i], range, item, error));
    }
    return BAIZE_OK;
}

BaizeStatus scene_check_color(const double color[3], BaizeError *error)
{
    bool automatic = color[0] == -1 && color[1] == -1 && color[2] == -1;
    return automatic ? BAIZE_OK : scene_check_numbers(color, 3, (Range){0, 1, ""}, "color", error);
}
