/* For tests of batches: making one on the back end under test, and comparing its members. */
#pragma once

#include "batch/batch.h"
#include "support/caches.h"
#include "support/worlds.h"

static inline BaizeScene *scene_at(const char *path)
{
    BaizeScene *scene = NULL;
    assert_succeeds(baize_scene_load(path, NULL, 0, &scene, &error));
    return scene;
}

/* Whether members share a world even on the CPU, as they always do on OpenCL. */
static bool members_share;

static inline BaizeBatch *batch_with(BaizeWorldDef def, BaizeScene *const *scenes, uint32_t count)
{
    BaizeBatch *batch = NULL;
    assert_succeeds(batch_create((const BaizeScene *const *)scenes, count, &def, members_share,
                                 &batch, &error));
    return batch;
}

#define SHEET "grid: {size: [0.1, 0.1], particles: [4, 4]}, material: {stretch: 20, shear: 5}"

/* All that goes by the clock: a preroll, gusts, a seam, a timed grasp with a path, a cache with a
 * pin that follows it, a shot, and cloth that starts inside a collider. */
static const char TIMED[] =
    "preroll: 0.03\nair: {wind: [1, 0, 0.5], gusts: 1, gust_period: 0.2}\ntable: 7ft\ncloths:\n"
    "- {" SHEET ", translate: [0, 0.01, 0], seams: {a: [0], b: [12], end: 0.1},\n"
    "   pins: [{sphere: {center: [0.05, 0, 0.05], radius: 0.03}, begin: 0.025, end: 0.11,\n"
    "           path: {hermite: {begin: 0.03, end: 0.1, x1: [0, 0.03, 0]}}}]}\n"
    "- {" SHEET ", translate: [0.5, 0.105, 0], pins: [{vertices: [5], follow: 0}]}\n"
    "colliders: [{mesh: floor.obj, scale: 0.03, translate: [0.5, 0.1, 0],\n"
    "             cache: {file: rising.pc2, fps: 8}},\n"
    "            {sphere: {center: [0, -0.008, 0], radius: 0.03},\n"
    "             path: {hermite: {end: 0.1, x1: [0.02, 0, 0]}}}]\n"
    "balls: [{position: [-0.3, 0, -0.2]}, {position: [-0.22, 0, -0.19]}]\n"
    "shots: [{at: 0.04, speed: 1}]\n";

/* The strip tears by frame 4. */
static const char TORN[] =
    "cloths:\n- {grid: {size: [0.1, 0.1], particles: [4, 4]}, material: {stretch: 20, shear: 5, "
    "tear: 0.1},\n   pins: [{vertices: [0, 4, 8, 12]}, {vertices: [3, 7, 11, 15], path: "
    "{hermite: {end: 0.1, x1: [0.1, 0, 0]}}}]}\n";

/* By frame 4, its substeps have dropped and it sleeps. */
static const char SLEEPY[] =
    "fps: 4\ndrag: 20\nsolver: {sleep: true}\ncolliders: [{plane: {}}]\ncloths:\n"
    "- {grid: {size: [0.01, 0.3], particles: [2, 64]}, translate: [0, 0.002, 0],\n"
    "   pins: [{vertices: [0, 1]}], self_collision: false,\n"
    "   material: {springs: {structural: rigid, shear: rigid, bend: 0}}}\n";

enum {
    KINDS = 4
};

static inline void load_kinds(BaizeScene *scenes[KINDS])
{
    write_floor();
    scenes[0] = scene_at(BAIZE_SOURCE_DIR "/tests/support/all_state.yaml");
    scenes[1] = scene_from(TIMED);
    scenes[2] = scene_from(TORN);
    scenes[3] = scene_from(SLEEPY);
}

/* The batch outlives the caller's references to its scenes. */
static inline BaizeBatch *batch_of_kinds(BaizeWorldDef def)
{
    BaizeScene *scenes[KINDS];
    load_kinds(scenes);
    BaizeBatch *batch = batch_with(def, scenes, KINDS);
    for (int k = 0; k < KINDS; ++k) {
        baize_scene_destroy(scenes[k]);
    }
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

static inline bool member_warns(const BaizeBatch *batch, uint32_t member, const char *words)
{
    const char *warning = baize_batch_member_warning(batch, member, 0);
    for (uint32_t i = 1; warning != NULL && strstr(warning, words) == NULL; ++i) {
        warning = baize_batch_member_warning(batch, member, i);
    }
    return warning != NULL;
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

/* Runs the tests on `cpu`, with a world for each member and with a shared one. The first
 * `everywhere` also run on the other selected back ends. They compare with worlds on `cpu` or
 * `reference`. Returns how many failed. */
static inline int run_on_each_grouping(const struct CMUnitTest *tests, size_t count,
                                       size_t everywhere)
{
    const BaizeWorldDef defs[] = {on_cpu(2, NULL), on_cpu(1, NULL),
                                  on_opencl(BAIZE_KERNEL_SHAPE_AUTO), on_reference()};
    int failed = 0;
    for (size_t i = 0; i < COUNT_OF(defs); ++i) {
        BaizeBackend backend = defs[i].backend;
        if (backend == BAIZE_BACKEND_OPENCL && is_selected(backend) && !has_opencl()) {
            print_message("Skipped on opencl: %s\n", error.message);
            failed += getenv("BAIZE_REQUIRE_OPENCL") != NULL;
        } else if (is_selected(backend)) {
            backend_under_test = defs[i];
            members_share = i == 1;
            print_message("On %s%s:\n", baize_backend_name(backend),
                          members_share ? ", shared" : "");
            failed += _cmocka_run_group_tests(baize_backend_name(backend), tests,
                                              backend == BAIZE_BACKEND_CPU ? count : everywhere,
                                              NULL, NULL);
        }
    }
    return failed;
}
