/* A scene's pool table as a shape to draw. Nothing here changes while the scene runs. */
#pragma once

#include "baize/pool.h"

#include "stage/geometry/facets.h"

typedef struct Table {
    BaizeTableDef def;
    BaizeTableLayout layout;
    float floor; /* the height that its legs stand at */
    Facets facets;
} Table;

/* *table is NULL if the scene has none. Destroy it even after a failure. */
BaizeStatus table_create(const BaizeScene *scene, Table **table, BaizeError *error);
void table_destroy(Table *table);

/* From a layout's x and z. */
static inline vec3s table_point(const double xz[2], float height)
{
    return (vec3s){{(float)xz[0], height, (float)xz[1]}};
}

static inline vec3s at_height(vec3s point, float height)
{
    point.y = height;
    return point;
}
