/* Hanging a bag of cloth under each of a table's pockets. */
#include <stdio.h>
#include <string.h>

#include "base/maths.h"
#include "scene/scene.h"

#define RIM_DROP 0.015   /* m, under the bed's underside */
#define RIM_MARGIN 0.022 /* m, outside the hole */

/* A bag of radius 1: a tube as deep as that, and then a hemisphere. The counts keep its triangles
 * near equilateral, since the smallest sets the substeps. */
typedef struct Ring {
    uint32_t count;
    double drop;     /* of the tube */
    double latitude; /* degrees down the hemisphere */
} Ring;

static const Ring RINGS[] = {
    {14, 0, 0},    {14, 1.0 / 3, 0}, {14, 2.0 / 3, 0}, {14, 1, 0},
    {13, 1, 22.5}, {10, 1, 45},      {5, 1, 67.5},     {1, 1, 90},
};

enum {
    RIM_VERTICES = 14,
    BAG_VERTICES = 85,
    BAG_TRIANGLES = 2 * BAG_VERTICES - RIM_VERTICES - 2, /* by Euler's formula */
};

/* In turns. Every second ring is offset by half a step. */
static double ring_angle(uint32_t ring, uint32_t step)
{
    return (step + 0.5 * (ring % 2)) / RINGS[ring].count;
}

static void place_ring(uint32_t ring, double positions[][3])
{
    double sag = 0;
    double radius = 0;
    sin_cos_degrees(RINGS[ring].latitude, &sag, &radius);
    for (uint32_t step = 0; step < RINGS[ring].count; ++step) {
        double sine = 0;
        double cosine = 0;
        sin_cos_degrees(360 * ring_angle(ring, step), &sine, &cosine);
        positions[step][0] = radius * cosine;
        positions[step][1] = -(RINGS[ring].drop + sag);
        positions[step][2] = radius * sine;
    }
}

/* A ring is closed, so its last step returns to its first vertex. */
static uint32_t wrap(uint32_t step, uint32_t count)
{
    return step < count ? step : 0;
}

/* Joins a ring, whose first vertex is `top`, to the next with triangles that face out. Each takes
 * a step along whichever ring lags. Returns the end of the corners that it wrote. */
static uint32_t *join_rings(uint32_t ring, uint32_t top, uint32_t *corners)
{
    uint32_t uppers = RINGS[ring].count;
    uint32_t lowers = RINGS[ring + 1].count;
    uint32_t bottom = top + uppers;
    uint32_t lower_steps = lowers > 1 ? lowers : 0;
    uint32_t i = 0;
    uint32_t j = 0;
    while (i < uppers || j < lower_steps) {
        bool upper_lags = ring_angle(ring, i) + ring_angle(ring, i + 1) <
                          ring_angle(ring + 1, j) + ring_angle(ring + 1, j + 1);
        bool on_upper = j == lower_steps || (i < uppers && upper_lags);
        corners[0] = top + wrap(i, uppers);
        corners[2] = bottom + wrap(j, lowers);
        corners[1] = on_upper ? top + wrap(++i, uppers) : bottom + wrap(++j, lowers);
        corners += 3;
    }
    return corners;
}

static BaizeStatus make_bag(BaizeMesh **mesh, BaizeError *error)
{
    double positions[BAG_VERTICES][3];
    uint32_t corners[3 * BAG_TRIANGLES];
    uint32_t *next = corners;
    uint32_t first = 0;
    for (uint32_t ring = 0; ring < COUNT_OF(RINGS); ++ring) {
        place_ring(ring, positions + first);
        if (ring + 1 < COUNT_OF(RINGS)) {
            next = join_rings(ring, first, next);
        }
        first += RINGS[ring].count;
    }
    const BaizeMeshDef def = {.size = sizeof def,
                              .vertex_count = BAG_VERTICES,
                              .positions = *positions,
                              .face_count = BAG_TRIANGLES,
                              .corners = corners};
    return baize_mesh_create(&def, mesh, error);
}

typedef struct NetName {
    char text[24];
} NetName;

static NetName net_name(int pocket)
{
    NetName name;
    (void)snprintf(name.text, sizeof name.text, "net_%s", baize_pocket_name(pocket));
    return name;
}

static BaizeStatus pin_rim(BaizeScene *scene, const char *name, BaizeError *error)
{
    uint32_t rim[RIM_VERTICES];
    for (uint32_t i = 0; i < RIM_VERTICES; ++i) {
        rim[i] = i;
    }
    BaizePinDef pin = BAIZE_PIN_DEF_INIT;
    pin.name = name;
    pin.cloth = baize_scene_cloth_count(scene) - 1;
    pin.vertices = rim;
    pin.vertex_count = RIM_VERTICES;
    return baize_scene_add_pin(scene, &pin, error);
}

static BaizeStatus add_net(BaizeScene *scene, const BaizeMesh *bag, int pocket, BaizeError *error)
{
    const BaizeFabricDef fabric = {.size = sizeof fabric,
                                   .stretch = {150, 150},
                                   .shear = 40,
                                   .bend = {1e-5, 1e-5},
                                   .damping = 0.001};
    BaizeMaterialDef material = BAIZE_MATERIAL_DEF_INIT;
    material.density = 0.5;
    material.thickness = 0.004;
    material.fabric = &fabric;
    const BaizeTableLayout *layout = &scene->layout;
    NetName name = net_name(pocket);
    BaizeClothDef cloth = BAIZE_CLOTH_DEF_INIT;
    cloth.name = name.text;
    cloth.mesh = bag;
    cloth.self_collision = false;
    cloth.scale = layout->pocket_radii[pocket] + RIM_MARGIN;
    cloth.translate[0] = layout->pockets[pocket][0];
    cloth.translate[1] = -(layout->bed_thickness + RIM_DROP);
    cloth.translate[2] = layout->pockets[pocket][1];
    cloth.material = &material;
    cloth.grain[1] = 1; /* The warp runs down the bag, and carries the load. */
    cloth.checker = 0;
    memcpy(cloth.color, (const double[]){0.85, 0.8, 0.68}, sizeof cloth.color);
    TRY(baize_scene_add_cloth(scene, &cloth, error));
    return pin_rim(scene, name.text, error);
}

static BaizeStatus check_names(const BaizeScene *scene, BaizeError *error)
{
    for (int pocket = 0; pocket < BAIZE_POCKET_COUNT; ++pocket) {
        NetName name = net_name(pocket);
        for (size_t i = 0; i < scene->cloths.count; ++i) {
            if (strcmp(scene->cloths.items[i]->def.name, name.text) == 0) {
                return FAIL(error, BAIZE_INVALID_ARGUMENT,
                            "the nets need the name '%s', which cloth %zu has already", name.text,
                            i);
            }
        }
    }
    return BAIZE_OK;
}

BaizeStatus baize_scene_add_nets(BaizeScene *scene, BaizeError *error)
{
    if (scene == NULL) {
        return FAIL(error, BAIZE_INVALID_ARGUMENT, "baize_scene_add_nets: scene is NULL");
    }
    if (!scene->has_table) {
        return FAIL(error, BAIZE_INVALID_ARGUMENT, "nets need a table, and the scene has none");
    }
    if (scene->table.pockets == BAIZE_POCKETS_CLOSED) {
        return FAIL(error, BAIZE_INVALID_ARGUMENT,
                    "the table's pockets are closed, so no ball would reach a net; use "
                    "BAIZE_POCKETS_NETS");
    }
    TRY(check_names(scene, error));
    BaizeMesh *bag = NULL;
    BaizeStatus status = make_bag(&bag, error);
    for (int pocket = 0; pocket < BAIZE_POCKET_COUNT && status == BAIZE_OK; ++pocket) {
        status = add_net(scene, bag, pocket, error);
    }
    baize_mesh_destroy(bag);
    return status;
}
