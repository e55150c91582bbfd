/* Printing a benchmark's result. What does not apply to it is NaN, which JSON has as null. */
#include "cli/bench/report.h"

#include <math.h>
#include <stdio.h>

#include "base/array.h"
#include "base/text.h"
#include "cli/common/options/backend_options.h"
#include "cli/common/output/format.h"
#include "cli/common/output/json.h"
#include "cli/common/profile.h"

typedef struct Metrics {
    double particles; /* or balls */
    double substeps;  /* a frame, on average */
    double ms_per_frame;
    double ns_per_particle_substep;
    BaizeStretch stretch;
    double bytes_moved; /* for each particle and substep */
    double flops;       /* per particle and substep */
    double bandwidth_share;
    double arithmetic_share;
} Metrics;

static double or_nan(double value)
{
    return value > 0 ? value : NAN;
}

static Metrics metrics_of(const BenchResult *result)
{
    const BaizeWorldInfo *info = baize_world_info(result->world);
    const RunStats *stats = &result->stats;
    double seconds = stats->step_ms / 1e3 / or_nan((double)stats->substeps);
    Metrics metrics = {
        .particles = info->vertex_count + info->ball_count,
        .substeps = stats->frames > 0 ? run_stats_substeps_per_frame(stats) : info->frame_substeps,
        .stretch = stats->stretch_frames > 0 ? run_stats_stretch(stats) : (BaizeStretch){NAN, NAN}};
    metrics.ms_per_frame = 1e3 * seconds * metrics.substeps;
    metrics.ns_per_particle_substep = 1e9 * seconds / metrics.particles;
    metrics.bytes_moved = or_nan((double)info->substep_bytes) / metrics.particles;
    metrics.flops = or_nan((double)info->substep_flops) / metrics.particles;
    double each_second = metrics.particles / seconds;
    metrics.bandwidth_share =
        metrics.bytes_moved * each_second / or_nan(result->peaks.bytes_per_second);
    metrics.arithmetic_share = metrics.flops * each_second / or_nan(result->peaks.flops_per_second);
    return metrics;
}

BaizeStatus bench_print_json(const BenchResult *result, BaizeError *error)
{
    const BaizeWorldInfo *info = baize_world_info(result->world);
    Metrics metrics = metrics_of(result);
    uint64_t hash = 0;
    TRY(baize_world_state_hash(result->world, &hash, error));
    const JsonField fields[] = {
        {"version", to_json_text(baize_version())},
        {"scene", to_json_text(result->scene)},
        {"size", json_integer(result->size)},
        JSON_BACKEND_FIELDS(info, info->backend_reason),
        {"substeps", json_integer(info->substeps)},
        {"mean_substeps", to_json_number(metrics.substeps)},
        {"frames", json_integer(result->stats.frames)},
        {"timed_substeps", json_integer((json_int_t)result->stats.substeps)},
        {"setup_ms", to_json_number(result->setup_ms)},
        {"preroll_frames", json_integer(result->preroll_frames)},
        {"preroll_ms", to_json_number(result->preroll_frames > 0 ? result->preroll_ms : NAN)},
        {"ms_per_frame", to_json_number(metrics.ms_per_frame)},
        {"ns_per_particle_substep", to_json_number(metrics.ns_per_particle_substep)},
        {"stretch", to_json_stretch(metrics.stretch)},
        {"overlap", to_json_number(info->ball_count > 0 ? result->overlap : NAN)},
        {"end_crossings",
         isnan(result->crossings) ? json_null() : json_integer((json_int_t)result->crossings)},
        {"seam_gap", to_json_number(result->seam_gap)},
        {"state_hash", to_json_text(format_hash(hash).text)},
        {"launches", json_integer(info->launches)},
        {"bytes_per_particle_substep", to_json_number(metrics.bytes_moved)},
        {"flops_per_particle_substep", to_json_number(metrics.flops)},
        {"peak_bytes_per_second", to_json_number(or_nan(result->peaks.bytes_per_second))},
        {"peak_flops_per_second", to_json_number(or_nan(result->peaks.flops_per_second))},
        {"bandwidth_share", to_json_number(metrics.bandwidth_share)},
        {"arithmetic_share", to_json_number(metrics.arithmetic_share)},
        {"buffer_bytes", json_integer((json_int_t)info->buffer_bytes)},
        {"bytes_per_particle", to_json_number((double)info->buffer_bytes / metrics.particles)},
        {"profile", profile_to_json(result->world)},
        {"warnings", to_json_warnings(result->world)},
    };
    return print_json(stdout, to_json_object(fields, COUNT_OF(fields)), 2, error);
}

static void print_work(const char *label, double amount, const char *unit, double share,
                       double peak, const char *peak_unit)
{
    if (isnan(amount)) {
        return;
    }
    printf("%-9s %.0f %s per particle per substep", label, amount, unit);
    if (!isnan(share)) {
        printf(", %.0f%% of the %.1f %s measured", 100 * share, peak / 1e9, peak_unit);
    }
    putchar('\n');
}

void bench_print_text(const BenchResult *result)
{
    const BaizeWorldInfo *info = baize_world_info(result->world);
    Metrics metrics = metrics_of(result);
    printf("Scene:    %s, %u x %u, %s of ", result->scene, result->size, result->size,
           result->stats.frames > 0 ? format_count(result->stats.frames, "frame").text
                                    : format_count(result->stats.substeps, "substep").text);
    printf("%s%s", result->stats.frames > 0 ? "" : "a frame's ",
           format_count(info->substeps, "substep").text);
    if (metrics.substeps < info->substeps) {
        printf(" at most, and %.1f on average", metrics.substeps);
    }
    printf("\nBack end: %s\n", backend_label(result->world).text);
    backend_print_reason(stdout, info->backend_reason);
    printf("Driver:   %s\n", info->driver);
    if (result->preroll_frames > 0) {
        printf("Preroll:  %s in %.0f ms, which the speed leaves out\n",
               format_count(result->preroll_frames, "frame").text, result->preroll_ms);
    }
    printf("Speed:    %.3f ms per frame, %.2f ns per %s per substep\n", metrics.ms_per_frame,
           metrics.ns_per_particle_substep, info->ball_count > 0 ? "ball" : "particle");
    if (info->ball_count > 0) {
        printf("Overlap:  %.3g m at most\n", result->overlap);
    } else if (!isnan(metrics.stretch.mean)) {
        printf("Stretch:  mean %.3f%%, max %.2f%%\n", 100 * metrics.stretch.mean,
               100 * metrics.stretch.max);
    }
    if (!isnan(result->crossings)) {
        printf("Contact:  %s at the end\n",
               format_count((uint64_t)result->crossings, "crossing").text);
    }
    if (!isnan(result->seam_gap)) {
        printf("Seams:    open by %.3g m at most\n", result->seam_gap);
    }
    printf("Launches: %u per substep\n", info->launches);
    print_work("Traffic:", metrics.bytes_moved, "bytes", metrics.bandwidth_share,
               result->peaks.bytes_per_second, "GB/s");
    print_work("Maths:", metrics.flops, "flops", metrics.arithmetic_share,
               result->peaks.flops_per_second, "Gflop/s");
    printf("Memory:   %.0f bytes per particle, %s in all\n",
           (double)info->buffer_bytes / metrics.particles, text_bytes(info->buffer_bytes).text);
    profile_print(stdout, result->world);
}
