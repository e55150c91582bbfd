#include "sim/api/display.h"

#include "baize/display.h"

#include <stdlib.h>

struct BaizeDisplay {
    BaizeWorld *world;
    Pass pass;
    Target *target; /* NULL if the world has no vertices */
};

BaizeStatus world_require_display(const BaizeWorld *world, BaizeError *error)
{
    REQUIRE(world, error);
    return world->model.display
               ? BAIZE_OK
               : FAIL(error, BAIZE_INVALID_ARGUMENT, "the world was made without `display`");
}

static BaizeStatus set_up(BaizeDisplay *display, const BaizeDisplayDef *def, BaizeError *error)
{
    const BaizeWorld *world = display->world;
    Backend *backend = world->backend;
    for (size_t p = 0; p < world->model.passes.count; ++p) {
        if (world->model.passes.items[p].kernel == KERNEL_fill_display) {
            display->pass = world->model.passes.items[p];
        }
    }
    if (def->sharing == BAIZE_SHARING_GL && backend->no_gl_reason != NULL) {
        return FAIL(error, BAIZE_NO_DEVICE, "%s", backend->no_gl_reason);
    }
    if (world->info.vertex_count == 0) {
        return BAIZE_OK;
    }
    if ((unsigned)def->sharing > BAIZE_SHARING_GL ||
        (def->sharing == BAIZE_SHARING_GL ? def->gl_buffer == 0 : def->memory == NULL)) {
        return FAIL(error, BAIZE_INVALID_ARGUMENT, "sharing %d has nothing to write to",
                    def->sharing);
    }
    TRY(backend->ops->prepare(backend, &display->pass, error));
    return backend->ops->target_create(backend, def,
                                       world->info.display_count * sizeof(BaizeDisplayVertex),
                                       &display->target, error);
}

BaizeStatus baize_display_create(BaizeWorld *world, const BaizeDisplayDef *given,
                                 BaizeDisplay **display, BaizeError *error)
{
    REQUIRE(display, error);
    *display = NULL;
    TRY(world_require_display(world, error));
    BaizeDisplayDef def = BAIZE_DISPLAY_DEF_INIT;
    TRY(def_adopt(&def, given, "BaizeDisplayDef", error));
    BaizeDisplay *made = calloc(1, sizeof *made);
    if (made == NULL) {
        return FAIL_MEMORY(error);
    }
    made->world = world;
    BaizeStatus status = set_up(made, &def, error);
    if (status != BAIZE_OK) {
        baize_display_destroy(made);
        return status;
    }
    *display = made;
    return BAIZE_OK;
}

BaizeStatus baize_display_fill(BaizeDisplay *display, BaizeError *error)
{
    REQUIRE(display, error);
    if (display->target == NULL) {
        return BAIZE_OK;
    }
    Backend *backend = display->world->backend;
    Work work = {.task = display->pass.first_task, .stride = display->world->model.stride};
    return backend->ops->target_fill(backend, display->target, &display->pass, work, error);
}

void baize_display_destroy(BaizeDisplay *display)
{
    if (display != NULL && display->target != NULL) {
        display->world->backend->ops->target_destroy(display->target);
    }
    free(display);
}
