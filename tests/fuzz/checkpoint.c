/* The checkpoint reader. The input lacks its checksum and is given the right one, or nothing would
 * get past that. A state that it accepts must take a substep. */
#include <xxhash.h>

#include "input.h"

static void resume(const BaizeScene *scene, const BaizeCheckpoint *checkpoint)
{
    BaizeWorld *world = try_world(scene);
    expect(world != NULL);
    BaizeError error = {0};
    if (is_accepted(baize_world_resume(world, checkpoint, &error), &error)) {
        (void)is_accepted(baize_world_substep(world, &error), &error);
    }
    baize_world_destroy(world);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static BaizeScene *scene;
    expect(scene != NULL || baize_scene_load("scene.yaml", NULL, 0, &scene, NULL) == BAIZE_OK);
    uint64_t checksum = XXH3_64bits(data, size);
    put_file(INPUT, "wb", data, size);
    put_file(INPUT, "ab", &checksum, sizeof checksum);
    BaizeCheckpoint *checkpoint = NULL;
    BaizeError error = {0};
    if (is_accepted(baize_checkpoint_open(INPUT, &checkpoint, &error), &error) &&
        is_accepted(baize_checkpoint_check(checkpoint, scene, &error), &error)) {
        resume(scene, checkpoint);
    }
    baize_checkpoint_close(checkpoint);
    return 0;
}
