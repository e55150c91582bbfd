/* The scene reader. A scene that it accepts must mean the same once resolved, and a small one must
 * also set up and take a substep. */
#include <string.h>

#include "input.h"

static void check_resolved(const BaizeScene *scene)
{
    char *text = NULL;
    expect(baize_scene_resolve(INPUT, NULL, 0, &text, NULL) == BAIZE_OK);
    put_file("resolved.yaml", "wb", text, strlen(text));
    BaizeScene *again = NULL;
    expect(baize_scene_load("resolved.yaml", NULL, 0, &again, NULL) == BAIZE_OK);
    expect(baize_scene_hash(again) == baize_scene_hash(scene));
    baize_scene_destroy(again);
    free(text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    put_file(INPUT, "wb", data, size);
    BaizeScene *scene = NULL;
    BaizeError error = {0};
    if (is_accepted(baize_scene_load(INPUT, NULL, 0, &scene, &error), &error)) {
        check_resolved(scene);
        BaizeWorld *world = baize_scene_vertex_count(scene) < 200 ? try_world(scene) : NULL;
        if (world != NULL) {
            (void)is_accepted(baize_world_substep(world, &error), &error);
        }
        baize_world_destroy(world);
    }
    baize_scene_destroy(scene);
    return 0;
}
