#include "cli/shots/report.h"

#include <inttypes.h>

#include "base/array.h"
#include "cli/common/output/format.h"
#include "cli/common/output/json.h"
#include "cli/common/signals.h"

static json_t *to_json_ball(const Outcomes *outcomes, uint32_t ball)
{
    const uint32_t *counts = outcomes->balls[ball].pockets;
    JsonField pockets[BAIZE_POCKET_COUNT];
    for (int k = 0; k < BAIZE_POCKET_COUNT; ++k) {
        pockets[k] = (JsonField){baize_pocket_name(k),
                                 to_json_number(outcomes_probability(outcomes, counts[k]))};
    }
    const JsonField fields[] = {
        {"name", to_json_text(baize_scene_ball(outcomes->scene, ball)->name)},
        {"pockets", to_json_object(pockets, COUNT_OF(pockets))},
        {"pocketed",
         to_json_number(outcomes_probability(outcomes, outcomes_pocketed(outcomes, ball)))},
        {"off", to_json_number(outcomes_probability(outcomes, counts[BAIZE_POCKET_OFF]))},
    };
    return to_json_object(fields, COUNT_OF(fields));
}

static json_t *to_json_balls(const Outcomes *outcomes)
{
    json_t *balls = json_array();
    for (uint32_t i = 0; balls && i < outcomes->ball_count; ++i) {
        balls = to_json_appended(balls, to_json_ball(outcomes, i));
    }
    return balls;
}

static json_t *to_json_all_warnings(const ShotsReport *report)
{
    json_t *warnings = to_json_warnings(report->world);
    for (size_t i = 0; warnings && i < report->warning_count; ++i) {
        warnings = to_json_appended(warnings, to_json_text(report->warnings[i]));
    }
    return warnings;
}

BaizeStatus shots_report_write(const ShotsReport *report, const char *outcome, const char *failure,
                               BaizeError *error)
{
    const BaizeWorldInfo *info = baize_world_info(report->world);
    const Outcomes *outcomes = report->outcomes;
    double scratch =
        outcomes_probability(outcomes, outcomes_pocketed(outcomes, outcomes->cue_ball));
    /* As text, because JSON's readers round numbers this large. */
    char seed[24];
    snprintf(seed, sizeof seed, "%" PRIu64, baize_scene_def(outcomes->scene)->seed);
    const JsonField fields[] = {
        {"version", to_json_text(baize_version())},
        {"outcome", to_json_text(outcome)},
        {"error", to_json_text(failure)},
        {"signal", to_json_text(signals_caught_name())},
        {"scene", to_json_text(baize_scene_input(outcomes->scene, 0))},
        {"scene_hash", to_json_text(format_hash(baize_scene_hash(outcomes->scene)).text)},
        JSON_BACKEND_FIELDS(info, report->backend_reason),
        {"seed", to_json_text(seed)},
        {"copies", json_integer(outcomes->copies)},
        {"copies_requested", json_integer(report->copies->count)},
        {"copies_unfinished", json_integer(outcomes->unfinished)},
        {"frame_limit", json_integer(report->copies->frames)},
        {"batch", json_integer(report->copies->batch)},
        {"seconds", to_json_number(report->seconds)},
        {"copies_per_second",
         to_json_number(outcomes->copies > 0 ? outcomes->copies / report->seconds : 0)},
        {"cue_ball", json_integer(outcomes->cue_ball)},
        {"scratch", to_json_number(scratch)},
        {"scratch_standard_error", to_json_number(outcomes_standard_error(outcomes, scratch))},
        {"largest_standard_error", to_json_number(outcomes_standard_error(outcomes, 0.5))},
        {"balls", to_json_balls(outcomes)},
        {"warnings", to_json_all_warnings(report)},
    };
    return write_json(report->path, to_json_object(fields, COUNT_OF(fields)), error);
}
