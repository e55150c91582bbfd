/* What a world must remember of its scenes to render them later. It is a few bytes for each object:
 * meshes are shared with the scene, and all else waits for the first picture. */
#pragma once

#include "baize/scene.h"
#include "base/array.h"

typedef struct ClothLook {
    BaizeMesh *mesh; /* at full detail, and before it is placed; NULL for a grid */
    uint32_t grid_particles[2];
    double grid_size[2];
    uint32_t checker;
} ClothLook;

/* What a table has besides the kernels' record. */
typedef struct TableLook {
    double rail_width;
    double rail_height;
    double bed_thickness;
} TableLook;

/* Each list runs through all the scenes. */
typedef struct Looks {
    ARRAY(int) colors; /* per object, as 0xRRGGBB */
    ARRAY(ClothLook) cloths;
    ARRAY(BaizeMesh *) collider_meshes; /* of the mesh colliders */
    ARRAY(TableLook) tables;
} Looks;

BaizeStatus looks_add(Looks *looks, const BaizeScene *scene, BaizeError *error);
void looks_free(Looks *looks);
