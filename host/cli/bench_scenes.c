#include "bench_scenes.h"

#include <stdlib.h>
#include <string.h>

#include "status.h"

#define FRICTION 0.5

static BaizeStatus add_sheet(BaizeScene *scene, uint32_t size, double height, BaizeError *error)
{
    BaizeSpringNetworkDef springs = BAIZE_SPRING_NETWORK_DEF_INIT;
    springs.structural = springs.shear = springs.bend = BAIZE_RIGID;
    springs.damping = 0;

    BaizeMaterialDef material = BAIZE_MATERIAL_DEF_INIT;
    material.density = 0.2;
    material.thickness = 0.01;
    material.friction = FRICTION;
    material.springs = &springs;

    BaizeClothDef cloth = BAIZE_CLOTH_DEF_INIT;
    cloth.name = "sheet";
    cloth.grid_size[0] = cloth.grid_size[1] = 1;
    cloth.grid_particles[0] = cloth.grid_particles[1] = size;
    cloth.translate[1] = height;
    cloth.material = &material;
    cloth.self_collision = false;
    return baize_scene_add_cloth(scene, &cloth, error);
}

static BaizeStatus build_hang(BaizeScene *scene, uint32_t size, BaizeError *error)
{
    TRY(add_sheet(scene, size, 0, error));
    uint32_t *row = calloc(size, sizeof *row);
    if (!row) {
        return FAIL_MEMORY(error);
    }
    for (uint32_t i = 0; i < size; ++i) {
        row[i] = i;
    }
    BaizePinDef pin = BAIZE_PIN_DEF_INIT;
    pin.vertices = row;
    pin.vertex_count = size;
    BaizeStatus status = baize_scene_add_pin(scene, &pin, error);
    free(row);
    return status;
}

static BaizeStatus build_drape(BaizeScene *scene, uint32_t size, BaizeError *error)
{
    TRY(add_sheet(scene, size, 0.35, error));
    BaizeColliderDef sphere = BAIZE_COLLIDER_DEF_INIT;
    sphere.shape = BAIZE_SHAPE_SPHERE;
    sphere.radius = 0.25;
    sphere.friction = FRICTION;
    return baize_scene_add_collider(scene, &sphere, error);
}

BaizeStatus bench_scene_create(const char *name, uint32_t size, uint32_t substeps,
                               BaizeScene **scene, BaizeError *error)
{
    static const struct {
        const char *name;
        BaizeStatus (*build)(BaizeScene *scene, uint32_t size, BaizeError *error);
    } scenes[] = {{"hang", build_hang}, {"drape", build_drape}};

    for (size_t i = 0; i < COUNT_OF(scenes); ++i) {
        if (strcmp(name, scenes[i].name) == 0) {
            BaizeSceneDef def = BAIZE_SCENE_DEF_INIT;
            def.substeps = substeps;
            TRY(baize_scene_create(&def, scene, error));
            return scenes[i].build(*scene, size, error);
        }
    }
    return FAIL_USAGE(error, "--scene is '%s'; use hang or drape", name);
}
