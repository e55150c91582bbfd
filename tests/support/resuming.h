/* For tests of checkpoints that another release opens. Such a release is played by changing, in a
 * loaded scene, values that its file left to a default. */
#pragma once

#include "scene/scene.h"
#include "sim/state/world.h"
#include "support/worlds.h"

static inline BaizeStatus resume_from(Sim *sim, const char *path)
{
    BaizeCheckpoint *checkpoint = NULL;
    BaizeStatus status = baize_checkpoint_open(path, &checkpoint, &error);
    status = status == BAIZE_OK ? baize_world_resume(sim->world, checkpoint, &error) : status;
    baize_checkpoint_close(checkpoint);
    sim_read(sim);
    return status;
}

static inline void run_and_save(Sim *sim, int frames)
{
    sim_run(sim, frames);
    assert_succeeds(baize_world_save(sim->world, "a.ckpt", NULL, &error));
}

/* Each scene, saved alone after `before` frames and resumed for `after`, must end as it does in
 * one batch with the others. */
static inline void assert_resumed_matches_batch(const char *const *yamls, uint32_t count,
                                                int before, int after)
{
    Sim batch = batch_on(backend_under_test, yamls, count);
    sim_run(&batch, before + after);
    uint32_t first = 0;
    for (uint32_t s = 0; s < count; ++s) {
        Sim saved = sim_on(backend_under_test, yamls[s]);
        run_and_save(&saved, before);
        Sim resumed = sim_on(backend_under_test, yamls[s]);
        assert_succeeds(resume_from(&resumed, "a.ckpt"));
        sim_run(&resumed, after);
        assert_memory_equal(batch.positions + first, resumed.positions,
                            resumed.count * sizeof *resumed.positions);
        first += resumed.count;
        sim_end(&resumed);
        sim_end(&saved);
    }
    sim_end(&batch);
}

/* A scene of tests/stored/format-N, and a path there. The path lasts until the next call. */
static inline const char *stored_path(int format, const char *name)
{
    static char path[4096];
    (void)snprintf(path, sizeof path, BAIZE_SOURCE_DIR "/tests/stored/format-%d/%s", format, name);
    return path;
}

static inline BaizeScene *stored_scene(int format, const char *name)
{
    BaizeScene *scene = NULL;
    assert_succeeds(baize_scene_load(stored_path(format, name), NULL, 0, &scene, &error));
    return scene;
}

static inline double buffer_real(const Sim *sim, BufferId buffer, size_t index)
{
    Backend *backend = sim->world->backend;
    void *data = NULL;
    assert_succeeds(backend->ops->map(backend, buffer, ACCESS_READ, &data, &error));
    double value = backend_real(backend, data, index);
    assert_succeeds(backend->ops->unmap(backend, buffer, data, &error));
    return value;
}
