#include "cli/run/report.h"

#include <math.h>

#include "baize/seam.h"
#include "base/system.h"
#include "cli/common/output/format.h"
#include "cli/common/output/json.h"
#include "cli/common/output/out_file.h"
#include "cli/common/profile.h"
#include "cli/common/signals.h"
#include "cli/common/status.h"

typedef struct Ending {
    const char *outcome;
    const char *failure;
    const char *state_hash;
} Ending;

static BaizeStatus write_report(const Report *report, const Ending *ending, BaizeError *error)
{
    const BaizeWorldInfo *info = baize_world_info(report->world);
    double seam_gap = NAN; /* which is written as null */
    if (baize_scene_seam_count(report->scene) > 0) {
        baize_world_measure_seams(report->world, &seam_gap, NULL);
    }
    const JsonField fields[] = {
        {"version", to_json_text(baize_version())},
        {"outcome", to_json_text(ending->outcome)},
        {"error", to_json_text(ending->failure)},
        {"signal", to_json_text(signals_caught_name())},
        {"scene", to_json_text(baize_scene_input(report->scene, 0))},
        {"scene_hash", to_json_text(format_hash(baize_scene_hash(report->scene)).text)},
        JSON_BACKEND_FIELDS(info, info->backend_reason),
        {"particles", json_integer(info->vertex_count)},
        {"springs", json_integer((json_int_t)info->spring_count)},
        {"balls", json_integer(info->ball_count)},
        {"cloths", to_json_cloths(report->scene)},
        {"fps", to_json_number(baize_scene_def(report->scene)->fps)},
        {"frames", json_integer(report->stats->frames)},
        {"frames_requested", json_integer(report->frames_requested)},
        {"every", json_integer(report->every)},
        {"substeps", json_integer(info->substeps)},
        {"mean_substeps", to_json_number(run_stats_substeps_per_frame(report->stats))},
        {"simulated_particles", json_integer(info->particle_count)},
        {"sleeping_particles", json_integer(info->sleeping_particles)},
        {"substeps_reason", to_json_text(info->substeps_reason)},
        {"setup_ms", to_json_number(report->setup_ms)},
        {"ms_per_frame", to_json_number(run_stats_ms_per_frame(report->stats))},
        {"buffer_bytes", json_integer((json_int_t)info->buffer_bytes)},
        {"peak_resident_bytes", json_integer((json_int_t)system_peak_memory_bytes())},
        {"stretch", to_json_stretch(run_stats_stretch(report->stats))},
        {"seam_gap", to_json_number(seam_gap)},
        {"crossings", crossing_stats_to_json(report->crossings)},
        {"profile", profile_to_json(report->world)},
        {"state_hash", to_json_text(ending->state_hash)},
        {"warnings", to_json_warnings(report->world)},
        {"settled", json_boolean(report->settled)}, /* last, to be left off; it needs no freeing */
    };
    bool until_rest = baize_scene_def(report->scene)->until == BAIZE_UNTIL_REST;
    return write_json(report->path, to_json_object(fields, COUNT_OF(fields) - !until_rest), error);
}

BaizeStatus report_begin(const Report *report, BaizeError *error)
{
    if (!out_file_can_replace(report->path)) {
        return BAIZE_OK;
    }
    return write_report(report, &(Ending){.outcome = "unfinished"}, error);
}

BaizeStatus report_end(const Report *report, const char *failure, BaizeError *error)
{
    /* A lost device has no state to hash, and that is when the report matters most. */
    uint64_t hash = 0;
    BaizeError hash_error;
    BaizeStatus status = baize_world_state_hash(report->world, &hash, &hash_error);
    ShortText digits = format_hash(hash);
    Ending ending = {
        .failure = failure || status == BAIZE_OK ? failure : hash_error.message,
        .state_hash = status == BAIZE_OK ? digits.text : NULL,
    };
    ending.outcome = status_outcome(ending.failure);
    TRY(write_report(report, &ending, error));
    return status == BAIZE_OK ? BAIZE_OK : FAIL(error, status, "%s", hash_error.message);
}
