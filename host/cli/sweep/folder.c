#include "cli/sweep/folder.h"

#include <string.h>
#include <unistd.h>

#include "base/array.h"
#include "base/file.h"
#include "cli/common/output/json.h"
#include "cli/common/output/out_file.h"
#include "cli/sweep/output_files.h"

json_t *folder_read_report(const Folder *folder)
{
    return json_load_file(folder_path(folder, FOLDER_REPORT).text, 0, NULL);
}

bool report_says_finished(const json_t *report)
{
    const char *outcome = json_string_value(json_object_get(report, "outcome"));
    return outcome && strcmp(outcome, "finished") == 0;
}

static BaizeStatus remove_file(const Folder *folder, const char *file, BaizeError *error)
{
    return out_file_remove(folder_path(folder, file).text, error);
}

static bool has_file(const Folder *folder, const char *file)
{
    return access(folder_path(folder, file).text, F_OK) == 0;
}

static json_t *read_manifest(const Folder *folder)
{
    return json_load_file(folder_path(folder, FOLDER_MANIFEST).text, 0, NULL);
}

/* A run that was refused has made nothing, whatever is there under the names of its outputs. */
static json_t *list_files(const Folder *folder)
{
    bool has_run = has_file(folder, FOLDER_RAW_REPORT) || has_file(folder, FOLDER_CHECKPOINT);
    json_t *manifest = has_run ? read_manifest(folder) : NULL;
    json_t *files = output_files_list(folder, manifest);
    json_decref(manifest);
    return files;
}

bool folder_can_resume(const Folder *folder, const json_t *manifest)
{
    json_t *earlier = read_manifest(folder);
    bool is_same = json_equal(earlier, manifest);
    json_decref(earlier);
    return is_same && has_file(folder, FOLDER_CHECKPOINT) &&
           output_files_have_first_frame(folder, manifest);
}

/* A run that was killed has no report to list them. */
static BaizeStatus remove_output_files(const Folder *folder, BaizeError *error)
{
    json_t *report = folder_read_report(folder);
    json_t *files = report ? json_incref(json_object_get(report, "files")) : list_files(folder);
    BaizeStatus status = BAIZE_OK;
    const char *name = NULL;
    json_t *size = NULL;
    json_object_foreach (files, name, size) {
        if (status == BAIZE_OK && folder_contains(name)) {
            status = remove_file(folder, name, error);
        }
    }
    json_decref(files);
    json_decref(report);
    return status;
}

static BaizeStatus remove_checkpoint(const Folder *folder, BaizeError *error)
{
    TRY(remove_file(folder, FOLDER_CHECKPOINT, error));
    TRY(remove_file(folder, FOLDER_CHECKPOINT PARTIAL_SUFFIX, error));
    return remove_file(folder, FOLDER_MANIFEST, error);
}

BaizeStatus folder_clear(const Folder *folder, BaizeError *error)
{
    TRY(file_make_folders(folder_path(folder, "").text, error));
    TRY(remove_output_files(folder, error));
    TRY(remove_checkpoint(folder, error));
    return remove_file(folder, FOLDER_RAW_REPORT, error);
}

BaizeStatus folder_begin(const Folder *folder, const char *scene_text, const json_t *manifest,
                         BaizeError *error)
{
    TRY(remove_file(folder, FOLDER_REPORT, error));
    TRY(remove_file(folder, FOLDER_LOG, error));
    TRY(remove_file(folder, FOLDER_SCENE, error));
    /* An existing manifest is the same, and a kill while rewriting it would lose the checkpoint. */
    if (manifest && !has_file(folder, FOLDER_MANIFEST)) {
        TRY(write_json(folder_path(folder, FOLDER_MANIFEST).text, json_deep_copy(manifest), error));
    }
    if (!scene_text) {
        return BAIZE_OK;
    }
    FolderPath path = folder_path(folder, FOLDER_SCENE);
    OutFile file;
    TRY(out_file_open(&file, path.text, error));
    fputs(scene_text, file.stream);
    return out_file_close(&file, error);
}

static json_t *make_report(const Folder *folder, const char *fingerprint, const char *failure)
{
    static const char *const volatile_keys[] = {
        "backend_reason",      "threads", "layout", "setup_ms", "ms_per_frame", "buffer_bytes",
        "peak_resident_bytes", "profile"};
    json_t *report = json_load_file(folder_path(folder, FOLDER_RAW_REPORT).text, 0, NULL);
    report = report ? report : json_pack("{ss}", "version", baize_version());
    for (size_t i = 0; i < COUNT_OF(volatile_keys); ++i) {
        json_object_del(report, volatile_keys[i]);
    }
    if (json_object_set_new(report, "outcome", json_string(failure ? "failed" : "finished")) != 0 ||
        json_object_set_new(report, "error", to_json_text(failure)) != 0 ||
        json_object_set_new(report, "stamp", to_json_text(fingerprint)) != 0 ||
        json_object_set_new(report, "files", list_files(folder)) != 0) {
        json_decref(report);
        return NULL;
    }
    return report;
}

BaizeStatus folder_end(const Folder *folder, const char *fingerprint, const char *failure,
                       BaizeError *error)
{
    FolderPath part = folder_path(folder, FOLDER_RAW_REPORT);
    TRY(write_json(part.text, make_report(folder, fingerprint, failure), error));
    TRY(out_file_rename(part.text, folder_path(folder, FOLDER_REPORT).text, error));
    return failure ? BAIZE_OK : folder_tidy(folder, error);
}

BaizeStatus folder_tidy(const Folder *folder, BaizeError *error)
{
    TRY(remove_checkpoint(folder, error));
    return remove_file(folder, FOLDER_LOG, error); /* The report has its warnings. */
}

bool folder_find_error(const Folder *folder, BaizeError *found)
{
    static const char start[] = "baize: error: ";
    FILE *log = fopen(folder_path(folder, FOLDER_LOG).text, "r");
    if (!log) {
        return false;
    }
    bool has_error = false;
    for (char line[sizeof found->message]; fgets(line, sizeof line, log);) {
        if (strncmp(line, start, strlen(start)) == 0) {
            line[strcspn(line, "\n")] = '\0';
            error_set(found, BAIZE_OK, "", "%s", line + strlen(start));
            has_error = true;
        }
    }
    fclose(log);
    return has_error;
}
