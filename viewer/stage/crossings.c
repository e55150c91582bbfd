#include "stage/crossings.h"

#include <stdlib.h>

#include "baize/crossings.h"
#include "base/error.h"
#include "stage/palette.h"

#define DOT_WIDTH 6.0F

enum {
    DOT_LIMIT = 100000
};

/* Searches `cloth` against the mesh colliders of the frame last shown, or the world if that is
 * NULL. */
static BaizeStatus search(Crossings *crossings, BaizeWorld *world, const Playback *playback,
                          const BaizeMesh *cloth, BaizeError *error)
{
    BaizeCrossing *found = malloc(DOT_LIMIT * sizeof *found);
    if (!found) {
        return FAIL_MEMORY(error);
    }
    uint64_t count = 0;
    BaizeStatus status =
        cloth ? baize_scene_count_crossings(playback->scene,
                                            playback->frame / baize_scene_def(playback->scene)->fps,
                                            cloth, found, DOT_LIMIT, &count, error)
              : baize_world_count_crossings(world, found, DOT_LIMIT, &count, error);
    vec3s color = palette_rgb(CROSSING_COLOR);
    for (uint64_t i = 0; status == BAIZE_OK && i < count && i < DOT_LIMIT; ++i) {
        vec3s point = to_vec3(found[i].point);
        strokes_add(&crossings->dots, (Stroke){point, point, color, DOT_WIDTH});
    }
    free(found);
    if (status == BAIZE_NOT_FINITE) {
        crossings->search = SEARCH_NOT_FINITE;
        return BAIZE_OK;
    }
    TRY(status);
    crossings->search = SEARCH_DONE;
    crossings->count = count;
    return crossings->dots.is_out_of_memory ? FAIL_MEMORY(error) : BAIZE_OK;
}

BaizeStatus crossings_of_world(Crossings *crossings, BaizeWorld *world, BaizeError *error)
{
    crossings_clear(crossings);
    return search(crossings, world, NULL, NULL, error);
}

static BaizeStatus make_mesh(const Playback *playback, BaizeMesh **mesh, BaizeError *error)
{
    const Surface *surface = playback->surface;
    double *positions = calloc((size_t)surface->vertex_count + 1, 3 * sizeof *positions);
    uint32_t *corners = calloc(surface->index_count, sizeof *corners);
    for (size_t v = 0; positions && v < surface->vertex_count; ++v) {
        to_doubles(playback->positions[v], positions + 3 * v);
    }
    for (size_t i = 0; corners && i < surface->index_count; i += 3) {
        if (!playback_triangle(playback, i, corners + i)) {
            corners[i + 1] = corners[i + 2] = corners[i];
        }
    }
    const BaizeMeshDef def = {.size = sizeof def,
                              .vertex_count = surface->vertex_count,
                              .positions = positions,
                              .face_count = (uint32_t)(surface->index_count / 3),
                              .corners = corners};
    BaizeStatus status =
        positions && corners ? baize_mesh_create(&def, mesh, error) : FAIL_MEMORY(error);
    free(positions);
    free(corners);
    return status;
}

BaizeStatus crossings_of_playback(Crossings *crossings, const Playback *playback, BaizeError *error)
{
    crossings_clear(crossings);
    for (uint32_t v = 0; v < playback->surface->vertex_count; ++v) {
        if (!glms_vec3_isvalid(playback->positions[v])) {
            crossings->search = SEARCH_NOT_FINITE;
            return BAIZE_OK;
        }
    }
    BaizeMesh *mesh = NULL;
    TRY(make_mesh(playback, &mesh, error));
    BaizeStatus status = search(crossings, NULL, playback, mesh, error);
    baize_mesh_destroy(mesh);
    return status;
}

BaizeStatus crossings_copy(Crossings *to, const Crossings *from, BaizeError *error)
{
    to->search = from->search;
    to->count = from->count;
    strokes_clear(&to->dots);
    for (size_t i = 0; i < from->dots.count; ++i) {
        strokes_add(&to->dots, from->dots.items[i]);
    }
    return to->dots.is_out_of_memory ? FAIL_MEMORY(error) : BAIZE_OK;
}

void crossings_clear(Crossings *crossings)
{
    crossings->search = SEARCH_NONE;
    crossings->count = 0;
    strokes_clear(&crossings->dots);
}

void crossings_free(Crossings *crossings)
{
    strokes_free(&crossings->dots);
}
