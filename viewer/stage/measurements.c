#include "stage/measurements.h"

#include <stdlib.h>

#include "base/error.h"

static void note_motion(Readings *readings, uint32_t world, const vec3s *positions,
                        const vec3s *velocities, uint32_t count)
{
    for (uint32_t v = 0; v < count; ++v) {
        readings->top_speed = fmax(readings->top_speed, glms_vec3_norm(velocities[v]));
        bounds_add(&readings->cloth, positions[v], 0);
    }
    Probe *probe = &readings->probe;
    if (probe->vertex < count && probe->world == world) {
        probe->position = positions[probe->vertex];
        probe->velocity = velocities[probe->vertex];
    }
}

/* `room` is for two vectors a vertex in each world. */
static BaizeStatus read_worlds(Readings *readings, Stage *stage, vec3s *room, BaizeError *error)
{
    uint32_t count = stage->surface.vertex_count;
    for (uint32_t w = 0; w < stage->def->world_count; ++w) {
        vec3s *positions = room + 2 * (size_t)count * w;
        vec3s *velocities = positions + count;
        TRY(baize_world_measure_stretch(stage->worlds[w], &readings->stretch[w], error));
        TRY(baize_world_read_positions(stage->worlds[w], (float *)positions, count, error));
        TRY(baize_world_read_velocities(stage->worlds[w], (float *)velocities, count, error));
        note_motion(readings, w, positions, velocities, count);
    }
    for (size_t v = 0; stage->def->world_count == 2 && v < count; ++v) {
        double distance = glms_vec3_distance(room[v], room[2 * (size_t)count + v]);
        readings->distance_mean += distance / count;
        readings->distance_max = fmax(readings->distance_max, distance);
    }
    return BAIZE_OK;
}

static Probe place_probe(const BaizeScene *scene, uint32_t vertex, uint32_t world)
{
    for (uint32_t cloth = 0; cloth < baize_scene_cloth_count(scene); ++cloth) {
        uint32_t own = vertex - baize_scene_cloth_first_vertex(scene, cloth);
        if (own < baize_scene_cloth_vertex_count(scene, cloth)) {
            Probe probe = {.vertex = vertex, .world = world, .cloth_vertex = own};
            snprintf(probe.cloth, sizeof probe.cloth, "%s", baize_scene_cloth(scene, cloth)->name);
            return probe;
        }
    }
    return (Probe){.vertex = NO_VERTEX};
}

BaizeStatus readings_take(Readings *readings, Stage *stage, uint32_t vertex, uint32_t world,
                          BaizeError *error)
{
    uint32_t count = stage->surface.vertex_count;
    *readings =
        (Readings){.cloth = bounds_empty(), .probe = place_probe(stage->scene, vertex, world)};
    if (stage->def->play_path) {
        readings->stretch[0] = stage->playback.stretch;
        note_motion(readings, 0, stage->playback.positions, stage->playback.velocities, count);
        return BAIZE_OK;
    }
    vec3s *room = calloc(2 * (size_t)count * stage->def->world_count + 1, sizeof *room);
    BaizeStatus status = room ? read_worlds(readings, stage, room, error) : FAIL_MEMORY(error);
    free(room);
    return status;
}

void probe_print(const Probe *probe, Moment moment)
{
    vec3s at = probe->position;
    vec3s velocity = probe->velocity;
    printf("frame %u substep %u particle %u position %.9g %.9g %.9g velocity %.9g %.9g %.9g "
           "strain %.9g\n",
           moment.frame, moment.substep, probe->vertex, at.x, at.y, at.z, velocity.x, velocity.y,
           velocity.z, probe->strain);
    fflush(stdout);
}
