#include "folder.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "json_writer.h"
#include "out_file.h"
#include "products.h"
#include "status.h"

static const char *const own_files[] = {FOLDER_REPORT, FOLDER_RAW_REPORT, FOLDER_LOG, FOLDER_SCENE};

Folder folder_of_run(const char *sweep, uint32_t run)
{
    Folder folder = {.sweep = sweep};
    snprintf(folder.name, sizeof folder.name, "run-%05u", run);
    return folder;
}

FolderPath folder_path(const Folder *folder, const char *file)
{
    FolderPath path;
    snprintf(path.text, sizeof path.text, "%s/%s/%s", folder->sweep, folder->name, file);
    return path;
}

bool folder_is_own_file(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(own_files); ++i) {
        if (strcmp(name, own_files[i]) == 0) {
            return true;
        }
    }
    return false;
}

bool folder_contains(const char *name)
{
    return name[0] != '/' && strncmp(name, "../", 3) != 0 && !strstr(name, "/../");
}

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
    FolderPath path = folder_path(folder, file);
    if (unlink(path.text) != 0 && errno != ENOENT) {
        return FAIL(error, BAIZE_WRITE_FAILED, "%s: cannot remove: %s", path.text, strerror(errno));
    }
    return BAIZE_OK;
}

/* A run that was killed has no report to list them. */
static BaizeStatus remove_products(const Folder *folder, BaizeError *error)
{
    json_t *report = folder_read_report(folder);
    bool was_killed = !report && access(folder_path(folder, FOLDER_LOG).text, F_OK) == 0;
    json_t *products =
        was_killed ? products_list(folder) : json_incref(json_object_get(report, "files"));
    BaizeStatus status = BAIZE_OK;
    const char *name = NULL;
    json_t *size = NULL;
    json_object_foreach (products, name, size) {
        if (status == BAIZE_OK && folder_contains(name)) {
            status = remove_file(folder, name, error);
        }
    }
    json_decref(products);
    json_decref(report);
    return status;
}

BaizeStatus folder_begin(const Folder *folder, const char *scene_text, BaizeError *error)
{
    FolderPath path = folder_path(folder, FOLDER_SCENE);
    TRY(out_file_make_folders(path.text, error));
    TRY(remove_products(folder, error));
    for (size_t i = 0; i < COUNT_OF(own_files); ++i) {
        TRY(remove_file(folder, own_files[i], error));
    }
    if (!scene_text) {
        return BAIZE_OK;
    }
    OutFile file;
    TRY(out_file_open(&file, path.text, error));
    fputs(scene_text, file.stream);
    return out_file_close(&file, error);
}

static json_t *make_report(const Folder *folder, const char *stamp, const char *failure)
{
    static const char *const passing[] = {"threads",      "layout",       "setup_ms",
                                          "ms_per_frame", "buffer_bytes", "peak_resident_bytes",
                                          "profile"};
    json_t *report = json_load_file(folder_path(folder, FOLDER_RAW_REPORT).text, 0, NULL);
    report = report ? report : json_pack("{ss}", "version", baize_version());
    for (size_t i = 0; i < COUNT_OF(passing); ++i) {
        json_object_del(report, passing[i]);
    }
    if (json_object_set_new(report, "outcome", json_string(failure ? "failed" : "finished")) != 0 ||
        json_object_set_new(report, "error", to_json_text(failure)) != 0 ||
        json_object_set_new(report, "stamp", to_json_text(stamp)) != 0 ||
        json_object_set_new(report, "files", products_list(folder)) != 0) {
        json_decref(report);
        return NULL;
    }
    return report;
}

BaizeStatus folder_end(const Folder *folder, const char *stamp, const char *failure,
                       BaizeError *error)
{
    json_t *report = make_report(folder, stamp, failure);
    if (!report) {
        return FAIL_MEMORY(error);
    }
    FolderPath part = folder_path(folder, FOLDER_RAW_REPORT);
    OutFile file;
    BaizeStatus status = out_file_open(&file, part.text, error);
    if (status == BAIZE_OK) {
        status = print_json(file.stream, report, error);
    }
    json_decref(report);
    TRY(status_first(status, out_file_close(&file, error_unless_failed(status, error))));
    if (!failure) {
        TRY(remove_file(folder, FOLDER_LOG, error)); /* The report has its warnings. */
    }
    return out_file_rename(part.text, folder_path(folder, FOLDER_REPORT).text, error);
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
            status_set(found, BAIZE_OK, "%s", line + strlen(start));
            has_error = true;
        }
    }
    fclose(log);
    return has_error;
}
