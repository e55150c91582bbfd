/* Drops a sheet on a ball, and prints how high two of its vertices are after each half second. */
#include <stdio.h>
#include <stdlib.h>

#include <baize/baize.h>

#define SIDE 33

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
    cloth.translate[1] = 0.3;
    check(baize_scene_add_cloth(scene, &cloth, &error));

    BaizeColliderDef ball = BAIZE_COLLIDER_DEF_INIT;
    ball.shape = BAIZE_SHAPE_SPHERE;
    ball.radius = 0.25;
    check(baize_scene_add_collider(scene, &ball, &error));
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
            printf("%.1f s: the middle is at y = %.3f m, and a corner at %.3f m\n", frame / 60.0,
                   positions[SIDE * SIDE / 2][1], positions[0][1]);
        }
    }
    baize_world_destroy(world);
    return EXIT_SUCCESS;
}
