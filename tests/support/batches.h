/* For tests of batches: making one on the back end under test, and comparing its members. */
#pragma once

#include "batch/batch.h"
#include "support/worlds.h"

static inline BaizeScene *scene_at(const char *path)
{
    BaizeScene *scene = NULL;
    assert_succeeds(baize_scene_load(path, NULL, 0, &scene, &error));
    return scene;
}

static inline BaizeBatch *batch_with(BaizeWorldDef def, BaizeScene *const *scenes, uint32_t count)
{
    BaizeBatch *batch = NULL;
    assert_succeeds(
        baize_batch_create((const BaizeScene *const *)scenes, count, &def, &batch, &error));
    return batch;
}

static inline void batch_steps(BaizeBatch *batch, int frames)
{
    for (int frame = 0; frame < frames; ++frame) {
        assert_succeeds(baize_batch_step(batch, &error));
    }
}

static inline void reset_member(BaizeBatch *batch, uint32_t member, const BaizeScene *scene)
{
    assert_succeeds(baize_batch_reset(batch, &member, &scene, 1, &error));
}

/* For the caller to close. */
static inline BaizeCheckpoint *checkpoint_of(BaizeBatch *batch, uint32_t member)
{
    void *bytes = NULL;
    size_t size = 0;
    BaizeCheckpoint *checkpoint = NULL;
    assert_succeeds(baize_batch_save(batch, member, &bytes, &size, &error));
    assert_succeeds(baize_checkpoint_read(bytes, size, &checkpoint, &error));
    free(bytes);
    return checkpoint;
}

static inline BaizeWorld *world_alone(const BaizeScene *scene, bool defers_preroll)
{
    BaizeWorldDef def = backend_under_test;
    def.backend = def.backend == BAIZE_BACKEND_OPENCL ? BAIZE_BACKEND_CPU : def.backend;
    def.threads = 1;
    def.defers_preroll = defers_preroll;
    BaizeWorld *world = NULL;
    assert_succeeds(baize_world_create(scene, &def, &world, &error));
    return world;
}

/* The state hash of an ordinary world that resumes from the member. */
static inline uint64_t member_hash(BaizeBatch *batch, uint32_t member)
{
    BaizeCheckpoint *checkpoint = checkpoint_of(batch, member);
    BaizeWorld *world = world_alone(batch->scenes.items[member], true);
    assert_succeeds(baize_world_resume(world, checkpoint, &error));
    assert_int_equal(baize_world_info(world)->frame, baize_batch_member_frame(batch, member));
    uint64_t hash = hash_of(world);
    baize_world_destroy(world);
    baize_checkpoint_close(checkpoint);
    return hash;
}

/* The same for an ordinary world, which ends at `frame`. */
static inline uint64_t hash_alone(BaizeWorld *world, const BaizeScene *scene, uint32_t frame)
{
    while (baize_world_info(world)->frame < frame) {
        assert_succeeds(baize_world_step(world, &error));
    }
    BaizeCheckpoint *checkpoint = NULL;
    assert_succeeds(baize_world_save(world, "alone.ckpt", NULL, &error));
    assert_succeeds(baize_checkpoint_open("alone.ckpt", &checkpoint, &error));
    BaizeWorld *resumed = world_alone(scene, true);
    assert_succeeds(baize_world_resume(resumed, checkpoint, &error));
    uint64_t hash = hash_of(resumed);
    baize_world_destroy(resumed);
    baize_world_destroy(world);
    baize_checkpoint_close(checkpoint);
    return hash;
}

/* Every member must be where its scene would be alone, after as many frames. */
static inline void assert_members_are_as_alone(BaizeBatch *batch)
{
    for (uint32_t m = 0; m < baize_batch_member_count(batch); ++m) {
        const BaizeScene *scene = batch->scenes.items[m];
        uint32_t frame = baize_batch_member_frame(batch, m);
        require(!baize_batch_member_is_finite(batch, m) ||
                    member_hash(batch, m) == hash_alone(world_alone(scene, false), scene, frame),
                "member %u differs from its scene alone, in frame %u", m, frame);
    }
}
