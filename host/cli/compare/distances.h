/* How far apart two runs are, frame by frame: printed as a table, and kept as CSV and a plot. */
#pragma once

#include "baize/scene.h"
#include "base/array.h"
#include "cli/common/output/out_file.h"

/* Over the points of one frame. Start zeroed. */
typedef struct Gap {
    double max; /* m; NaN if any point's distance is */
    double square_sum;
    uint64_t count;
    bool farthest_is_ball;
    uint32_t farthest; /* the vertex or ball that gave `max` */
} Gap;

void gap_add(Gap *gap, const double a[3], const double b[3], bool is_ball, uint32_t index);

typedef struct Distance {
    double max;
    double rms;
} Distance;

/* Start zeroed, and fill the first three fields. */
typedef struct Distances {
    double tolerance;      /* m */
    const char *csv_path;  /* may be NULL */
    const char *plot_path; /* may be NULL */

    char names[2][256];
    OutFile csv;
    uint32_t first_frame;
    ARRAY(Distance) frames; /* from first_frame on */
    double largest;
    bool differs;
    uint32_t first_different_frame;
    Gap first_different_gap;
} Distances;

/* Checks the CSV's and the plot's paths, also against the inputs of the scene, which may be NULL,
 * and the others. Touches no file. */
BaizeStatus distances_check(const Distances *distances, const BaizeScene *scene,
                            const char *const *inputs, size_t input_count, BaizeError *error);

/* Prints the two runs' names and the table's heading, and opens the CSV. */
BaizeStatus distances_begin(Distances *distances, const char *name_a, const char *name_b,
                            BaizeError *error);

/* Adds the next frame. It differs if the gap is beyond the tolerance, or if `state_differs` says
 * that something does which the positions may not show. */
BaizeStatus distances_add(Distances *distances, const Gap *gap, bool state_differs,
                          BaizeError *error);

uint32_t distances_last_frame(const Distances *distances);

/* Prints whether the positions kept within the tolerance, and where they first left it. */
void distances_print_verdict(const Distances *distances);
