#include "cli/run/force_log.h"

#include "baize/control.h"
#include "base/array.h"
#include "cli/common/output/csv.h"

#define FORCE_COLUMNS "frame,time,kind,index,name,x,y,z\n"

enum {
    TYPICAL_ROW_BYTES = 80
};

const FrameLogFormat force_log_format = {
    .kind = "a log of forces", .start = FORCE_COLUMNS, .marker = ""};

static const char *pin_name(const BaizeScene *scene, uint32_t index)
{
    return baize_scene_pin(scene, index)->name;
}

static const char *collider_name(const BaizeScene *scene, uint32_t index)
{
    return baize_scene_collider(scene, index)->name;
}

typedef struct Kind {
    const char *word;
    uint32_t (*count)(const BaizeScene *scene);
    const char *(*name)(const BaizeScene *scene, uint32_t index);
    BaizeStatus (*read)(BaizeWorld *world, uint32_t index, double force[3], BaizeError *error);
} Kind;

static const Kind kinds[] = {
    {"pin", baize_scene_pin_count, pin_name, baize_world_read_pin_force},
    {"collider", baize_scene_collider_count, collider_name, baize_world_read_collider_force},
};

uint64_t force_log_bytes(const BaizeScene *scene, uint64_t frame_count)
{
    uint64_t rows = (uint64_t)baize_scene_pin_count(scene) + baize_scene_collider_count(scene);
    return sizeof FORCE_COLUMNS + frame_count * rows * TYPICAL_ROW_BYTES;
}

BaizeStatus force_log_add(OutFile *file, const BaizeScene *scene, BaizeWorld *world,
                          BaizeError *error)
{
    uint32_t frame = baize_world_info(world)->frame;
    double time = frame / baize_scene_def(scene)->fps;
    for (const Kind *kind = kinds; kind < kinds + COUNT_OF(kinds); ++kind) {
        for (uint32_t i = 0; i < kind->count(scene); ++i) {
            double force[3];
            TRY(kind->read(world, i, force, error));
            const char *name = kind->name(scene, i);
            fprintf(file->stream, "%u,%.12g,%s,%u,", frame, time, kind->word, i);
            csv_text(file->stream, name ? name : "");
            fprintf(file->stream, ",%.9g,%.9g,%.9g\n", force[0], force[1], force[2]);
            /* Row by row, so that a kill leaves no part of one. */
            TRY(out_file_flush(file, error));
        }
    }
    return BAIZE_OK;
}
