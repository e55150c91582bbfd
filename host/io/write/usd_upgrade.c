#include "io/write/usd_upgrade.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/c_locale.h"
#include "base/file.h"
#include "io/write/usd_file.h"

typedef struct FrameExtent {
    uint32_t frame;
    UsdExtent extent;
} FrameExtent;

typedef struct Merge {
    const UsdUpgrade *upgrade;
    FILE *old;
    FILE *out;
    char *line;
    size_t capacity;
    ARRAY(FrameExtent) extents; /* of the last attribute's samples */
} Merge;

static FrameExtent measure_sample(char *line)
{
    FrameExtent found = {(uint32_t)strtoul(line, NULL, 10), usd_extent_of(NULL, 0)};
    for (char *at = strchr(line, '('); at != NULL; at = strchr(at, '(')) {
        double point[3] = {0};
        for (int axis = 0; axis < 3 && *at != '\0'; ++axis) {
            point[axis] = strtof(at + 1, &at);
        }
        usd_extent_add(&found.extent, point);
    }
    return found;
}

/* Those of the old file's next attribute. */
static BaizeStatus copy_samples(Merge *merge, BaizeError *error)
{
    merge->extents.count = 0;
    bool is_in_attribute = false;
    while (getline(&merge->line, &merge->capacity, merge->old) > 0) {
        if (!is_in_attribute) {
            is_in_attribute = strstr(merge->line, SAMPLES_OPENING) != NULL;
        } else if (strstr(merge->line, SAMPLES_CLOSING) != NULL) {
            return BAIZE_OK;
        } else if (usd_is_sample(merge->line)) {
            (void)fputs(merge->line, merge->out);
            TRY(ARRAY_PUSH(merge->extents, measure_sample(merge->line), error));
        }
    }
    return file_write_failed(merge->upgrade->path, EBADMSG, error);
}

static BaizeStatus fill_attribute(Merge *merge, UsdAttribute attribute, BaizeError *error)
{
    if (attribute.kind == ATTRIBUTE_CLOTH_CORNERS) {
        (void)fprintf(merge->out, " %u: ", merge->upgrade->first_frame);
        TRY(usd_put_whole_corners(merge->out, merge->upgrade->cloths, attribute.index, error));
        (void)fputs(",\n", merge->out);
        return BAIZE_OK;
    }
    if (attribute.kind != ATTRIBUTE_CLOTH_EXTENT && attribute.kind != ATTRIBUTE_COLLIDER_EXTENT) {
        return copy_samples(merge, error);
    }
    for (size_t i = 0; i < merge->extents.count; ++i) {
        (void)fprintf(merge->out, " %u: ", merge->extents.items[i].frame);
        usd_put_tuples(merge->out, merge->extents.items[i].extent.corners, 2, 3);
        (void)fputs(",\n", merge->out);
    }
    return BAIZE_OK;
}

static BaizeStatus fill_stage(Merge *merge, BaizeError *error)
{
    const UsdUpgrade *upgrade = merge->upgrade;
    const char *rest = upgrade->stage;
    for (size_t t = 0; t < upgrade->attributes->count; ++t) {
        const char *end = strstr(rest, SAMPLES_OPENING) + strlen(SAMPLES_OPENING);
        (void)fwrite(rest, 1, (size_t)(end - rest), merge->out);
        rest = end;
        TRY(fill_attribute(merge, upgrade->attributes->items[t], error));
    }
    (void)fputs(rest, merge->out);
    return ferror(merge->out) == 0 && fseek(merge->out, 0, SEEK_SET) == 0
               ? BAIZE_OK
               : file_write_failed(upgrade->path, errno, error);
}

BaizeStatus usd_upgrade(const UsdUpgrade *upgrade, FILE **upgraded, BaizeError *error)
{
    Merge merge = {.upgrade = upgrade, .old = fopen(upgrade->path, "re")};
    if (merge.old == NULL) {
        return file_write_failed(upgrade->path, errno, error);
    }
    /* It goes on the output's own disk, and gives up its name at once. */
    PartialPath partial = sink_partial_path(upgrade->path);
    (void)unlink(partial.text);
    merge.out = fopen(partial.text, "w+xe");
    BaizeStatus status =
        merge.out != NULL ? BAIZE_OK : file_write_failed(upgrade->path, errno, error);
    (void)unlink(partial.text);
    locale_t callers = uselocale(c_locale());
    status = status == BAIZE_OK ? fill_stage(&merge, error) : status;
    (void)uselocale(callers);
    (void)fclose(merge.old);
    free(merge.line);
    free(merge.extents.items);
    if (status != BAIZE_OK && merge.out != NULL) {
        (void)fclose(merge.out);
    }
    *upgraded = status == BAIZE_OK ? merge.out : NULL;
    return status;
}
