/* Steps two back ends side by side, and finds where they diverge. */
#include <stdlib.h>

#include "cli/common/options/backend_options.h"
#include "cli/common/output/format.h"
#include "cli/common/progress.h"
#include "cli/common/signals.h"
#include "cli/common/status.h"
#include "cli/compare/modes.h"

typedef struct Side {
    BaizeWorld *world;
    double *positions;
    BaizeBallState *balls;
    uint64_t hash;
} Side;

typedef struct Pair {
    Side sides[2];
    Distances *distances;
    Progress progress;
    bool bitwise; /* every bit of the state must agree, not only the positions */
    /* snapshots[0] holds the last equal frame, and serves both worlds. If they differ from the
     * start, each has a snapshot of its own start. */
    BaizeSnapshot *snapshots[2];
    BaizeDifference at_frame_end; /* of the first frame that differed; its field may be NULL */
    uint32_t warned;              /* how many of the warnings have been printed */
} Pair;

static BaizeStatus allocate(Side *side, BaizeError *error)
{
    /* One item over, because calloc may answer a request for none with NULL. */
    const BaizeWorldInfo *info = baize_world_info(side->world);
    side->positions = calloc(3 * (size_t)info->vertex_count + 1, sizeof *side->positions);
    side->balls = calloc((size_t)info->ball_count + 1, sizeof *side->balls);
    return side->positions && side->balls ? BAIZE_OK : FAIL_MEMORY(error);
}

static BaizeStatus read_side(Side *side, bool with_hash, BaizeError *error)
{
    const BaizeWorldInfo *info = baize_world_info(side->world);
    TRY(baize_world_read_precise_positions(side->world, side->positions, info->vertex_count,
                                           error));
    TRY(baize_world_read_balls(side->world, side->balls, info->ball_count, error));
    return with_hash ? baize_world_state_hash(side->world, &side->hash, error) : BAIZE_OK;
}

static Gap measure_gap(const Side *a, const Side *b)
{
    const BaizeWorldInfo *info = baize_world_info(a->world);
    Gap gap = {0};
    for (uint32_t i = 0; i < info->vertex_count; ++i) {
        gap_add(&gap, &a->positions[3 * (size_t)i], &b->positions[3 * (size_t)i], false, i);
    }
    for (uint32_t i = 0; i < info->ball_count; ++i) {
        gap_add(&gap, a->balls[i].position, b->balls[i].position, true, i);
    }
    return gap;
}

static BaizeStatus compare_frame(Pair *pair, bool one_blew_up, BaizeError *error)
{
    Side *a = &pair->sides[0];
    Side *b = &pair->sides[1];
    Distances *distances = pair->distances;
    bool compares_bits = pair->bitwise && !distances->differs;
    TRY(read_side(a, compares_bits, error));
    TRY(read_side(b, compares_bits, error));
    Gap gap = measure_gap(a, b);
    const BaizeDifference *found = NULL;
    TRY(compares_bits ? baize_world_compare(a->world, b->world, &found, error) : BAIZE_OK);
    if (found) {
        pair->at_frame_end = *found;
    }
    /* Equal worlds must also write equal hash logs. */
    bool state_differs = one_blew_up || found || (compares_bits && a->hash != b->hash);
    progress_clear(&pair->progress);
    TRY(distances_add(distances, &gap, state_differs, error));

    bool is_start = distances->frames.count == 1;
    if (compares_bits && (is_start || !distances->differs)) {
        TRY(baize_world_snapshot(a->world, &pair->snapshots[0], error));
    }
    if (compares_bits && is_start && distances->differs) {
        TRY(baize_world_snapshot(b->world, &pair->snapshots[1], error));
    }
    return BAIZE_OK;
}

/* If only one world stops being finite, that is a difference, and the last that can be measured.
 * If both do, the scene is at fault and the run fails. */
static BaizeStatus step_both(Pair *pair, bool *one_blew_up, BaizeError *error)
{
    BaizeError errors[2];
    bool blew_up[2];
    for (int side = 0; side < 2; ++side) {
        BaizeStatus status = baize_world_step(pair->sides[side].world, &errors[side]);
        blew_up[side] = status == BAIZE_NOT_FINITE;
        if (status != BAIZE_OK && !blew_up[side]) {
            return FAIL(error, status, "%c: %s", "ab"[side], errors[side].message);
        }
    }
    if (blew_up[0] && blew_up[1]) {
        return FAIL(error, BAIZE_NOT_FINITE, "%s", errors[0].message);
    }
    *one_blew_up = blew_up[0] || blew_up[1];
    if (*one_blew_up) {
        progress_clear(&pair->progress);
        status_warn("%c: %s", "ab"[blew_up[1]], errors[blew_up[1]].message);
    }
    return BAIZE_OK;
}

/* Stepping may add to them. They are about the scene, so the second world's would only repeat the
 * first's. */
static void pass_on_warnings(Pair *pair)
{
    const BaizeWorld *world = pair->sides[0].world;
    for (; baize_world_warning(world, pair->warned); ++pair->warned) {
        progress_clear(&pair->progress);
        status_warn("%s", baize_world_warning(world, pair->warned));
    }
}

static BaizeStatus compare_all_frames(Pair *pair, uint32_t frames, BaizeError *error)
{
    TRY(compare_frame(pair, false, error));
    bool one_blew_up = false;
    for (uint32_t done = pair->distances->first_frame;
         done < frames && !one_blew_up && !signals_caught(); ++done) {
        progress_update(&pair->progress, done);
        TRY(step_both(pair, &one_blew_up, error));
        pass_on_warnings(pair);
        TRY(compare_frame(pair, one_blew_up, error));
    }
    return BAIZE_OK;
}

/* Replays the first frame that differed, kernel by kernel. This waits until the table is finished
 * because it rewinds the worlds. */
static BaizeStatus locate_difference(Pair *pair, BaizeError *error)
{
    BaizeWorld *a = pair->sides[0].world;
    BaizeWorld *b = pair->sides[1].world;
    TRY(baize_world_restore(a, pair->snapshots[0], error));
    TRY(baize_world_restore(b, pair->snapshots[pair->snapshots[1] ? 1 : 0], error));
    const BaizeDifference *found = NULL;
    TRY(baize_world_find_difference(a, b, &found, error));
    if (!found) {
        printf("Different at frame %u, but the difference did not repeat when that frame was run\n"
               "again from the same state. One side is not deterministic: suspect a data race,\n"
               "the driver or the hardware.\n",
               pair->distances->first_different_frame);
        found = &pair->at_frame_end;
        if (found->field) {
            printf("It was in the %s of %s %u.\n", found->field, found->item, found->index);
        }
        return BAIZE_OK;
    }
    printf("Different at frame %u, substep %u, kernel %s, %s %u: its %s is\n",
           pair->distances->first_different_frame, found->substep, found->kernel, found->item,
           found->index, found->field);
    printf("  a: %.9g (%a)\n  b: %.9g (%a)\n", found->a, found->a, found->b, found->b);
    return BAIZE_OK;
}

static BaizeStatus print_verdict(Pair *pair, uint32_t frames, BaizeError *error)
{
    const Distances *distances = pair->distances;
    putchar('\n');
    if (signals_caught()) {
        printf("Stopped by %s after frame %u of %u.\n", signals_caught_name(),
               distances_last_frame(distances), frames);
    }
    if (!pair->bitwise) {
        distances_print_verdict(distances);
    } else if (distances->differs) {
        return locate_difference(pair, error);
    } else {
        printf("Equal: the same bits in frames %u to %u (state hash %s).\n", distances->first_frame,
               distances_last_frame(distances), format_hash(pair->sides[0].hash).text);
    }
    return BAIZE_OK;
}

static BaizeStatus compare_pair(Pair *pair, uint32_t frames, BaizeError *error)
{
    const BaizeWorld *a = pair->sides[0].world;
    const BaizeWorld *b = pair->sides[1].world;
    TRY(allocate(&pair->sides[0], error));
    TRY(allocate(&pair->sides[1], error));
    pass_on_warnings(pair);
    signals_catch();
    TRY(distances_begin(pair->distances, backend_label(a).text, backend_label(b).text, error));
    pair->progress = progress_start(frames);
    BaizeStatus status = compare_all_frames(pair, frames, error);
    progress_clear(&pair->progress);
    return status == BAIZE_OK ? print_verdict(pair, frames, error) : status;
}

static bool is_float(const BaizeWorld *world)
{
    return baize_world_info(world)->backend != BAIZE_BACKEND_REFERENCE;
}

BaizeStatus compare_worlds(BaizeWorld *const worlds[2], uint32_t frames, Distances *distances,
                           bool *different, BaizeError *error)
{
    Pair pair = {
        .sides = {{.world = worlds[0]}, {.world = worlds[1]}},
        .distances = distances,
        .bitwise = distances->tolerance == 0 && is_float(worlds[0]) && is_float(worlds[1]),
    };
    distances->first_frame = baize_world_info(worlds[0])->frame;
    BaizeStatus status = compare_pair(&pair, frames, error);
    *different = distances->differs;
    for (int side = 0; side < 2; ++side) {
        free(pair.sides[side].positions);
        free(pair.sides[side].balls);
        baize_snapshot_destroy(pair.snapshots[side]);
    }
    return status;
}
