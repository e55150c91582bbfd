#include "cli/compare/distances.h"

#include <math.h>

#include "baize/output.h"
#include "base/array.h"

/* Like >, but NaN is the farthest of all. */
static bool farther(double distance, double than)
{
    return !isnan(than) && (isnan(distance) || distance > than);
}

void gap_add(Gap *gap, const double a[3], const double b[3], bool is_ball, uint32_t index)
{
    double square = 0;
    for (int axis = 0; axis < 3; ++axis) {
        square += (a[axis] - b[axis]) * (a[axis] - b[axis]);
    }
    double distance = sqrt(square);
    if (farther(distance, gap->max)) {
        gap->max = distance;
        gap->farthest_is_ball = is_ball;
        gap->farthest = index;
    }
    gap->square_sum += square;
    ++gap->count;
}

BaizeStatus distances_check(const Distances *distances, const BaizeScene *scene,
                            const char *const *inputs, size_t input_count, BaizeError *error)
{
    const char *paths[] = {distances->csv_path, distances->plot_path};
    const BaizeFilesDef files = {.size = sizeof files,
                                 .scene = scene,
                                 .inputs = inputs,
                                 .input_count = input_count,
                                 .outputs = paths,
                                 .output_count = COUNT_OF(paths)};
    return baize_files_check(&files, error);
}

BaizeStatus distances_begin(Distances *distances, const char *name_a, const char *name_b,
                            BaizeError *error)
{
    snprintf(distances->names[0], sizeof distances->names[0], "%s", name_a);
    snprintf(distances->names[1], sizeof distances->names[1], "%s", name_b);
    if (distances->csv_path) {
        TRY(out_file_open(&distances->csv, distances->csv_path, error));
        fputs("frame,max,rms\n", distances->csv.stream);
    }
    printf("a: %s\nb: %s\n\n%7s  %12s  %12s\n", name_a, name_b, "frame", "max (m)", "RMS (m)");
    return BAIZE_OK;
}

BaizeStatus distances_add(Distances *distances, const Gap *gap, bool state_differs,
                          BaizeError *error)
{
    /* fabs, because printf shows the sign of a NaN. */
    double rms = gap->count ? sqrt(gap->square_sum / (double)gap->count) : 0;
    Distance distance = {.max = fabs(gap->max), .rms = fabs(rms)};
    uint32_t frame = distances->first_frame + (uint32_t)distances->frames.count;
    TRY(ARRAY_PUSH(distances->frames, distance, error));

    if (farther(distance.max, distances->largest)) {
        distances->largest = distance.max;
    }
    bool differs = state_differs || farther(distance.max, distances->tolerance);
    bool is_first = differs && !distances->differs;
    if (is_first) {
        distances->differs = true;
        distances->first_different_frame = frame;
        distances->first_different_gap = *gap;
    }
    printf("%7u  %12.6g  %12.6g%s\n", frame, distance.max, distance.rms,
           is_first ? "  <- first difference" : "");
    fflush(stdout);
    if (!distances->csv.stream) {
        return BAIZE_OK;
    }
    fprintf(distances->csv.stream, "%u,%.9g,%.9g\n", frame, distance.max, distance.rms);
    return out_file_flush(&distances->csv, error);
}

uint32_t distances_last_frame(const Distances *distances)
{
    return distances->first_frame + (uint32_t)distances->frames.count - 1;
}

void distances_print_verdict(const Distances *distances)
{
    const Gap *gap = &distances->first_different_gap;
    const char *noun = gap->farthest_is_ball ? "ball" : "vertex";
    if (distances->differs && isnan(gap->max)) {
        printf("Different at frame %u: %s %u is not finite.\n", distances->first_different_frame,
               noun, gap->farthest);
    } else if (distances->differs && gap->max <= distances->tolerance) {
        printf("Different at frame %u, in state other than the positions.\n",
               distances->first_different_frame);
    } else if (distances->differs) {
        printf("Different at frame %u: %s %u is %g m apart, and the tolerance is %g m.\n",
               distances->first_different_frame, noun, gap->farthest, gap->max,
               distances->tolerance);
    } else if (distances->largest == 0) {
        printf("Equal: the same positions in frames %u to %u.\n", distances->first_frame,
               distances_last_frame(distances));
    } else {
        printf("Within %g m in frames %u to %u: the largest distance is %g m.\n",
               distances->tolerance, distances->first_frame, distances_last_frame(distances),
               distances->largest);
    }
}
