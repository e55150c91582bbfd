#include "sim/state/warnings.h"

#include <stdlib.h>

#include "base/c_locale.h"

BaizeStatus world_warn(BaizeWorld *world, size_t scene, BaizeError *error, const char *format, ...)
{
    char text[MAX_WARNING_BYTES];
    va_list arguments;
    va_start(arguments, format);
    c_locale_print_list(text, sizeof text, format, arguments);
    va_end(arguments);
    Model *model = &world->model;
    for (size_t i = 0; i < model->warning_scenes.count; ++i) {
        if (model->warning_scenes.items[i] == scene &&
            strcmp(model->warnings.items[i], text) == 0) {
            return BAIZE_OK;
        }
    }
    TRY(text_list_add(&model->warnings, error, "%s", text));
    return model_assign_warnings(model, scene, error);
}

uint32_t warnings_find(const BaizeWorld *world, IndexRange scenes, uint32_t from)
{
    const Model *model = &world->model;
    for (; from < model->warning_scenes.count; ++from) {
        if (range_has(scenes, model->warning_scenes.items[from])) {
            return from;
        }
    }
    return model->warnings.count;
}

uint32_t warnings_count_later(const BaizeWorld *world, IndexRange scenes)
{
    uint32_t count = 0;
    for (size_t i = world->setup_warnings; i < world->model.warning_scenes.count; ++i) {
        count += range_has(scenes, world->model.warning_scenes.items[i]);
    }
    return count;
}

void warnings_drop(BaizeWorld *world, size_t scene, uint32_t from)
{
    Model *model = &world->model;
    uint32_t kept = from;
    for (uint32_t i = from; i < model->warnings.count; ++i) {
        if (i >= model->warning_scenes.count || model->warning_scenes.items[i] == scene) {
            free(model->warnings.items[i]);
        } else {
            model->warnings.items[kept] = model->warnings.items[i];
            model->warning_scenes.items[kept++] = model->warning_scenes.items[i];
        }
    }
    model->warning_scenes.count = model->warnings.count = kept;
}
