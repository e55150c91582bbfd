#include "bench_scenes.h"

#include <stdlib.h>
#include <string.h>

#include "baize/pool.h"
#include "bench_mesh.h"
#include "status.h"

#define FRICTION 0.5
#define LARGEST_MESH 16384
#define MOST_BREAKS_SIZE 2048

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

static BaizeStatus create_mesh(uint32_t size, BaizeMesh **mesh, BaizeError *error)
{
    if (size > LARGEST_MESH) {
        return FAIL_USAGE(error, "--size is %u; the mesh can have %d at most", size, LARGEST_MESH);
    }
    BaizeMeshDef def = BAIZE_MESH_DEF_INIT;
    def.vertex_count = size * size;
    def.face_count = 2 * (size - 1) * (size - 1);
    double *positions = calloc(def.vertex_count, 3 * sizeof *positions);
    uint32_t *corners = calloc(def.face_count, 3 * sizeof *corners);
    BaizeStatus status = positions && corners ? BAIZE_OK : FAIL_MEMORY(error);
    if (status == BAIZE_OK) {
        bench_fill_mesh(size, positions, corners);
        def.positions = positions;
        def.corners = corners;
        status = baize_mesh_create(&def, mesh, error);
    }
    free(positions);
    free(corners);
    return status;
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
    TRY(create_mesh(size, &mesh, error));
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
    } kinds[] = {{"hang", build_hang},     {"drape", build_drape}, {"mesh", build_mesh},
                 {"fabric", build_fabric}, {"pile", build_pile},   {"breaks", build_break}};
    size_t kind = 0;
    while (kind < COUNT_OF(kinds) && strcmp(name, kinds[kind].name) != 0) {
        ++kind;
    }
    if (kind == COUNT_OF(kinds)) {
        return FAIL_USAGE(error, "--scene is '%s'; use hang, drape, mesh, fabric, pile or breaks",
                          name);
    }
    bool is_pool = kinds[kind].build == build_break;
    if (is_pool && size > MOST_BREAKS_SIZE) {
        return FAIL_USAGE(error, "--size is %u; breaks can have %d at most", size,
                          MOST_BREAKS_SIZE);
    }
    uint32_t count = is_pool ? (size * size + BENCH_TABLE_BALLS - 1) / BENCH_TABLE_BALLS : 1;
    scenes->items = calloc(count, sizeof(BaizeScene *));
    if (!scenes->items) {
        return FAIL_MEMORY(error);
    }
    while (scenes->count < count) {
        BaizeSceneDef def = BAIZE_SCENE_DEF_INIT;
        def.substeps = substeps;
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
