#include "cli/common/profile.h"

#include "base/array.h"
#include "cli/common/output/json.h"

void profile_add_option(Options *options, BaizeWorldDef *settings)
{
    options_add(options, "--profile", NULL, option_switch, &settings->profile,
                "give the time in each kernel; it slows OpenCL runs");
}

void profile_print(FILE *stream, const BaizeWorld *world)
{
    double total = 0;
    const BaizeKernelTime *time = NULL;
    for (uint32_t i = 0; (time = baize_world_kernel_time(world, i)) != NULL; ++i) {
        total += time->seconds;
    }
    for (uint32_t i = 0; (time = baize_world_kernel_time(world, i)) != NULL; ++i) {
        if (i == 0) {
            fprintf(stream, "%-22s %10s %12s %7s\n", "kernel", "launches", "ms", "share");
        }
        fprintf(stream, "%-22s %10llu %12.3f %6.1f%%\n", time->kernel,
                (unsigned long long)time->launches, 1e3 * time->seconds,
                total > 0 ? 100 * time->seconds / total : 0);
    }
}

json_t *profile_to_json(const BaizeWorld *world)
{
    json_t *array = json_array();
    const BaizeKernelTime *time = NULL;
    for (uint32_t i = 0; (time = baize_world_kernel_time(world, i)) != NULL; ++i) {
        const JsonField fields[] = {{"kernel", to_json_text(time->kernel)},
                                    {"launches", json_integer((json_int_t)time->launches)},
                                    {"ms", to_json_number(1e3 * time->seconds)}};
        array = to_json_appended(array, to_json_object(fields, COUNT_OF(fields)));
    }
    return array;
}
