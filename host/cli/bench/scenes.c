#include "cli/bench/scenes.h"

#include <stdlib.h>
#include <string.h>

#include "baize/pool.h"
#include "cli/bench/jobs.h"
#include "cli/bench/shapes.h"
#include "cli/common/status.h"

#define FRICTION 0.5
#define MAX_BREAKS_SIZE 2048

static BaizeClothDef sheet_of(uint32_t size)
{
    BaizeClothDef cloth = BAIZE_CLOTH_DEF_INIT;
    cloth.name = "sheet";
    cloth.grid_size[0] = cloth.grid_size[1] = 1;
    cloth.grid_particles[0] = cloth.grid_particles[1] = size;
    cloth.self_collision = false;
    return cloth;
}

static BaizeStatus add_rigid(BaizeScene *scene, BaizeClothDef cloth, BaizeError *error)
{
    BaizeSpringNetworkDef springs = BAIZE_SPRING_NETWORK_DEF_INIT;
    springs.structural = springs.shear = springs.bend = BAIZE_RIGID;
    springs.damping = 0;

    BaizeMaterialDef material = BAIZE_MATERIAL_DEF_INIT;
    material.density = 0.2;
    material.thickness = 0.01;
    material.friction = FRICTION;
    material.springs = &springs;
    cloth.material = &material;
    return baize_scene_add_cloth(scene, &cloth, error);
}

static BaizeStatus pin_first_row(BaizeScene *scene, uint32_t size, BaizeError *error)
{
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

static BaizeStatus build_hang(BaizeScene *scene, uint32_t size, BaizeError *error)
{
    TRY(add_rigid(scene, sheet_of(size), error));
    return pin_first_row(scene, size, error);
}

static BaizeStatus build_mesh(BaizeScene *scene, uint32_t size, BaizeError *error)
{
    BaizeMesh *mesh = NULL;
    TRY(bench_sheet_create(size, NULL, NULL, &mesh, error));
    BaizeClothDef cloth = sheet_of(0);
    cloth.mesh = mesh;
    BaizeStatus status = add_rigid(scene, cloth, error);
    baize_mesh_destroy(mesh);
    return status == BAIZE_OK ? pin_first_row(scene, size, error) : status;
}

static BaizeStatus build_fabric(BaizeScene *scene, uint32_t size, BaizeError *error)
{
    BaizeClothDef cloth = sheet_of(size);
    TRY(baize_scene_add_cloth(scene, &cloth, error));
    return pin_first_row(scene, size, error);
}

static BaizeStatus build_pile(BaizeScene *scene, uint32_t size, BaizeError *error)
{
    BaizeMaterialDef material = BAIZE_MATERIAL_DEF_INIT;
    material.thickness = 0.25 / (size - 1);
    BaizeClothDef cloth = sheet_of(size);
    cloth.material = &material;
    cloth.self_collision = true;
    cloth.rotate[0] = 88;
    cloth.rotate[2] = 3;
    cloth.translate[1] = 0.545;
    TRY(baize_scene_add_cloth(scene, &cloth, error));
    BaizeColliderDef floor = BAIZE_COLLIDER_DEF_INIT;
    floor.shape = BAIZE_SHAPE_PLANE;
    floor.friction = FRICTION;
    return baize_scene_add_collider(scene, &floor, error);
}

static BaizeStatus build_drape(BaizeScene *scene, uint32_t size, BaizeError *error)
{
    BaizeClothDef cloth = sheet_of(size);
    cloth.translate[1] = 0.35;
    TRY(add_rigid(scene, cloth, error));
    BaizeColliderDef sphere = BAIZE_COLLIDER_DEF_INIT;
    sphere.shape = BAIZE_SHAPE_SPHERE;
    sphere.radius = 0.25;
    sphere.friction = FRICTION;
    return baize_scene_add_collider(scene, &sphere, error);
}

static BaizeStatus build_break(BaizeScene *scene, uint32_t size, BaizeError *error)
{
    (void)size;
    TRY(baize_scene_set_table(scene, NULL, error));
    BaizeRackDef rack = BAIZE_RACK_DEF_INIT;
    rack.noise = 1e-4;
    TRY(baize_scene_add_rack(scene, &rack, error));
    BaizeShotDef shot = BAIZE_SHOT_DEF_INIT;
    shot.speed = 8;
    shot.noise = (BaizeShotNoise){.speed = 0.075, .aim = 0.125};
    return baize_scene_add_shot(scene, &shot, error);
}

BaizeStatus bench_scenes_create(const char *name, uint32_t size, uint32_t substeps,
                                BenchScenes *scenes, BaizeError *error)
{
    static const struct {
        const char *name;
        BaizeStatus (*build)(BaizeScene *scene, uint32_t size, BaizeError *error);
        double fps; /* 0: the default */
        double preroll;
    } kinds[] = {
        {.name = "hang", .build = build_hang},
        {.name = "drape", .build = build_drape},
        {.name = "mesh", .build = build_mesh},
        {.name = "fabric", .build = build_fabric},
        {.name = "pile", .build = build_pile},
        {.name = "breaks", .build = build_break},
        {.name = "cotton", .build = bench_build_cotton},
        {.name = "cover", .build = bench_build_cover},
        {"dress", bench_build_dress, BENCH_DRESS_FPS, BENCH_DRESS_PREROLL},
    };
    size_t kind = 0;
    while (kind < COUNT_OF(kinds) && strcmp(name, kinds[kind].name) != 0) {
        ++kind;
    }
    if (kind == COUNT_OF(kinds)) {
        return FAIL_USAGE(
            error,
            "--scene is '%s'; use hang, drape, mesh, fabric, pile, breaks, cotton, cover or dress",
            name);
    }
    bool is_pool = kinds[kind].build == build_break;
    if (is_pool && size > MAX_BREAKS_SIZE) {
        return FAIL_USAGE(error, "--size is %u; breaks can have %d at most", size, MAX_BREAKS_SIZE);
    }
    uint32_t count = is_pool ? (size * size + BENCH_TABLE_BALLS - 1) / BENCH_TABLE_BALLS : 1;
    scenes->items = calloc(count, sizeof(BaizeScene *));
    if (!scenes->items) {
        return FAIL_MEMORY(error);
    }
    while (scenes->count < count) {
        BaizeSceneDef def = BAIZE_SCENE_DEF_INIT;
        def.substeps = substeps;
        def.fps = kinds[kind].fps > 0 ? kinds[kind].fps : def.fps;
        def.preroll = kinds[kind].preroll;
        def.seed = scenes->count;
        BaizeScene **scene = &scenes->items[scenes->count++];
        TRY(baize_scene_create(&def, scene, error));
        TRY(kinds[kind].build(*scene, size, error));
    }
    return BAIZE_OK;
}

void bench_scenes_free(BenchScenes *scenes)
{
    for (uint32_t i = 0; i < scenes->count; ++i) {
        baize_scene_destroy(scenes->items[i]);
    }
    free(scenes->items);
}
