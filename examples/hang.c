/* Hangs a sheet by two corners, and prints how low it is after each half second. */
#include <stdio.h>
#include <stdlib.h>

#include <baize/baize.h>

#define SIDE 32

static BaizeError error;

static void check(BaizeStatus status)
{
    if (status != BAIZE_OK) {
        fprintf(stderr, "%s\n", error.message);
        exit(EXIT_FAILURE);
    }
}

static BaizeScene *make_scene(void)
{
    BaizeScene *scene = NULL;
    check(baize_scene_create(NULL, &scene, &error));

    BaizeClothDef cloth = BAIZE_CLOTH_DEF_INIT;
    cloth.grid_particles[0] = cloth.grid_particles[1] = SIDE;
    check(baize_scene_add_cloth(scene, &cloth, &error));

    const uint32_t corners[] = {0, SIDE - 1};
    BaizePinDef pin = BAIZE_PIN_DEF_INIT;
    pin.vertices = corners;
    pin.vertex_count = 2;
    check(baize_scene_add_pin(scene, &pin, &error));
    return scene;
}

int main(void)
{
    BaizeScene *scene = make_scene();
    BaizeWorld *world = NULL;
    check(baize_world_create(scene, NULL, &world, &error));
    baize_scene_destroy(scene);
    for (uint32_t i = 0; baize_world_warning(world, i) != NULL; ++i) {
        fprintf(stderr, "warning: %s\n", baize_world_warning(world, i));
    }

    static float positions[SIDE * SIDE][3];
    for (int frame = 1; frame <= 120; ++frame) {
        check(baize_world_step(world, &error));
        if (frame % 30 == 0) {
            check(baize_world_read_positions(world, *positions, SIDE * SIDE, &error));
            printf("%.1f s: the far corner is at y = %.3f m\n", frame / 60.0,
                   positions[SIDE * SIDE - 1][1]);
        }
    }
    baize_world_destroy(world);
    return EXIT_SUCCESS;
}
