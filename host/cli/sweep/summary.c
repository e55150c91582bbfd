#include "cli/sweep/summary.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/common/output/csv.h"
#include "cli/common/output/out_file.h"
#include "cli/common/status.h"

/* A column is a field of the report, or a part of one. */
static const struct {
    const char *field;
    const char *part;
} columns[] = {
    {"outcome", NULL},   {"frames", NULL},     {"substeps", NULL},
    {"stretch", "mean"}, {"stretch", "max"},   {"crossings", "end"},
    {"settled", NULL},   {"state_hash", NULL}, {"error", NULL},
};

FolderPath summary_path(const char *out, const char *extension)
{
    FolderPath path;
    snprintf(path.text, sizeof path.text, "%s/summary.%s", out, extension);
    return path;
}

void summary_remove(const char *out)
{
    unlink(summary_path(out, "csv").text);
}

static void print_heading(FILE *stream, const Plan *plan)
{
    fputs("run,seed", stream);
    for (size_t i = 0; i < plan->varied.count; ++i) {
        fputc(',', stream);
        /* The column of the frames that were made has the plain name. */
        const char *key = plan->variations[i].key;
        csv_text(stream, strcmp(key, "frames") == 0 ? "frames_requested" : key);
    }
    for (size_t i = 0; i < COUNT_OF(columns); ++i) {
        const char *part = columns[i].part;
        fprintf(stream, ",%s%s%s", columns[i].field, part ? "_" : "", part ? part : "");
    }
    fputc('\n', stream);
}

/* As text, a negative number would be guarded like a formula. */
static void print_varied_value(FILE *stream, const char *value)
{
    char *end = NULL;
    if (isfinite(strtod(value, &end)) && *end == '\0') {
        fputs(value, stream);
    } else {
        csv_text(stream, value);
    }
}

static void print_result(FILE *stream, const json_t *value)
{
    if (json_is_string(value)) {
        csv_text(stream, json_string_value(value));
    } else if (json_is_number(value)) {
        fprintf(stream, "%.12g", json_number_value(value));
    } else if (json_is_boolean(value)) {
        fputs(json_is_true(value) ? "true" : "false", stream);
    }
}

static bool print_row(FILE *stream, const Plan *plan, const RunConfig *config, const Folder *folder)
{
    fprintf(stream, "%s,%" PRIu64, folder->name, config->seed);
    for (size_t i = 0; i < plan->varied.count; ++i) {
        fputc(',', stream);
        print_varied_value(stream, run_config_value(plan, config, i));
    }
    json_t *report = folder_read_report(folder);
    if (!report) {
        report = json_pack("{ssss}", "outcome", "failed", "error",
                           "its report cannot be read; do all ranks share the folder?");
    }
    for (size_t i = 0; i < COUNT_OF(columns); ++i) {
        const json_t *field = json_object_get(report, columns[i].field);
        fputc(',', stream);
        print_result(stream, columns[i].part ? json_object_get(field, columns[i].part) : field);
    }
    fputc('\n', stream);
    bool finished = report_says_finished(report);
    json_decref(report);
    return finished;
}

BaizeStatus summary_write(const Plan *plan, const char *out, uint32_t *failed, BaizeError *error)
{
    FolderPath part = summary_path(out, "part");
    OutFile file;
    TRY(out_file_open(&file, part.text, error));
    print_heading(file.stream, plan);
    BaizeStatus status = BAIZE_OK;
    for (uint32_t run = 0; run < plan->run_count && status == BAIZE_OK; ++run) {
        RunConfig config;
        status = plan_run_config(plan, run, &config, error);
        if (status == BAIZE_OK) {
            Folder folder = folder_of_run(out, run);
            *failed += !print_row(file.stream, plan, &config, &folder);
        }
        text_list_free(&config.overrides);
    }
    TRY(status_first(status, out_file_close(&file, error_unless_failed(status, error))));
    return out_file_rename(part.text, summary_path(out, "csv").text, error);
}
