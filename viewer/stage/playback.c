#include "stage/playback.h"

#include <stdlib.h>
#include <string.h>

#include "status.h"

BaizeStatus playback_open(Playback *playback, const char *path, BaizeError *error)
{
    TRY(baize_reader_open(path, &playback->reader, error));
    uint32_t count = playback->surface->vertex_count;
    if (baize_reader_vertex_count(playback->reader) != count) {
        return FAIL(error, BAIZE_BAD_FILE,
                    "%s has %u vertices and the scene has %u; give the scene, and any --set, that "
                    "the frames were made with",
                    path, baize_reader_vertex_count(playback->reader), count);
    }
    if (baize_reader_frame_count(playback->reader) == 0 || count == 0) {
        return FAIL(error, BAIZE_BAD_FILE, "%s is empty, so there is nothing to play", path);
    }
    playback->last_frame = baize_reader_frame_count(playback->reader) - 1;
    playback->positions = calloc(count, sizeof *playback->positions);
    playback->velocities = calloc(count, sizeof *playback->velocities);
    playback->vertices = calloc(count, sizeof *playback->vertices);
    if (!playback->positions || !playback->velocities || !playback->vertices) {
        return FAIL_MEMORY(error);
    }
    return playback_show(playback, 0, error);
}

static void find_normals(Playback *playback)
{
    const Surface *surface = playback->surface;
    const vec3s *at = playback->positions;
    for (size_t i = 0; i < surface->index_count; i += 3) {
        uint32_t v[3];
        for (size_t k = 0; k < 3; ++k) {
            v[k] = surface->corners[surface->indices[i + k]].vertex;
        }
        vec3s area =
            glms_vec3_cross(glms_vec3_sub(at[v[1]], at[v[0]]), glms_vec3_sub(at[v[2]], at[v[0]]));
        for (size_t k = 0; k < 3; ++k) {
            float *normal = playback->vertices[v[k]].normal;
            glm_vec3_add(normal, area.raw, normal);
        }
    }
    for (uint32_t v = 0; v < surface->vertex_count; ++v) {
        glm_vec3_normalize(playback->vertices[v].normal);
    }
}

static void find_strain(Playback *playback)
{
    const Springs *springs = playback->springs;
    const vec3s *rest = playback->surface->rest;
    size_t count = springs->count[BAIZE_SPRING_STRUCTURAL];
    playback->stretch = (BaizeStretch){0};
    for (size_t i = 0; i < count; ++i) {
        const uint32_t *ends = springs->ends[springs->first[BAIZE_SPRING_STRUCTURAL] + i];
        float length =
            glms_vec3_distance(playback->positions[ends[0]], playback->positions[ends[1]]);
        float rest_length = glms_vec3_distance(rest[ends[0]], rest[ends[1]]);
        float strain = rest_length > 0 ? length / rest_length - 1 : 0;
        for (int end = 0; end < 2; ++end) {
            float *worst = &playback->vertices[ends[end]].strain;
            *worst = fabsf(strain) > fabsf(*worst) ? strain : *worst;
        }
        playback->stretch.mean += fabsf(strain) / (double)count;
        playback->stretch.max = fmax(playback->stretch.max, fabsf(strain));
    }
}

BaizeStatus playback_show(Playback *playback, uint32_t frame, BaizeError *error)
{
    vec3s *before = playback->velocities;
    TRY(baize_reader_read(playback->reader, frame - (frame > 0), (float *)before, error));
    TRY(baize_reader_read(playback->reader, frame, (float *)playback->positions, error));
    playback->frame = frame;
    for (uint32_t v = 0; v < playback->surface->vertex_count; ++v) {
        vec3s move = glms_vec3_sub(playback->positions[v], before[v]);
        playback->velocities[v] = glms_vec3_scale(move, (float)playback->fps);
        BaizeDisplayVertex *vertex = &playback->vertices[v];
        *vertex = (BaizeDisplayVertex){.speed = glms_vec3_norm(playback->velocities[v])};
        memcpy(vertex->position, playback->positions[v].raw, sizeof vertex->position);
    }
    find_normals(playback);
    find_strain(playback);
    return BAIZE_OK;
}

void playback_close(Playback *playback)
{
    baize_reader_close(playback->reader);
    free(playback->positions);
    free(playback->velocities);
    free(playback->vertices);
}
