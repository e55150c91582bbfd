/* The way out for a sheet that starts deep in a collider.
 *
 * The nearest surface differs from particle to particle: a sheet through the middle of a sphere
 * would be pulled outwards in its own plane. So a sheet leaves in one direction, whichever of a few
 * is shortest. Cloth that wraps a collider, like a tight sleeve, faces all ways and gets none. */
#include <stdlib.h>

#include "model/sheet.h"

#define LANES 1
#define GPU_SHAPE 0
#define REFERENCE 1
#include "kernels/shapes.h"

/* Faces that are looked at, at most. */
#define SAMPLES 2048

typedef struct Overlap {
    const Collider *collider;
    Vec3 points[SAMPLES]; /* from the collider's centre */
    int count;
    Vec3 facing;  /* the sum of the sheet's unit normals there */
    Vec3 outward; /* and of the collider's */
} Overlap;

static Vec3 unit(Vec3 v)
{
    return scale(v, inverse_root(square(v)));
}

static void find_overlap(const Sheet *sheet, Overlap *overlap)
{
    const BaizeMeshDef *mesh = sheet->mesh;
    Vec3 center = add(spread3(overlap->collider->center), spread3(overlap->collider->center_low));
    uint32_t found = 0;
    for (uint32_t face = 0; face < mesh->face_count; ++face) {
        const uint32_t *corners = mesh->corners + mesh->face_starts[face];
        Vec3 a = spread3(sheet_vertex(sheet, corners[0]));
        Surface s = collider_surface(overlap->collider, sub(a, center));
        if (s.gap >= 0) {
            continue;
        }
        Vec3 normal = cross3(sub(spread3(sheet_vertex(sheet, corners[1])), a),
                             sub(spread3(sheet_vertex(sheet, corners[2])), a));
        overlap->facing = add(overlap->facing, unit(normal));
        overlap->outward = add(overlap->outward, s.normal);
        /* Once the list is full, later faces replace earlier ones ever more rarely. */
        uint32_t place = found < SAMPLES ? found : found * 2654435761U % (found + 1);
        if (place < SAMPLES) {
            overlap->points[place] = sub(a, center);
        }
        ++found;
    }
    overlap->count = found < SAMPLES ? (int)found : SAMPLES;
    overlap->facing = scale(overlap->facing, 1 / fmax(found, 1));
}

/* How far the deepest point has to go. */
static Real exit_distance(const Overlap *overlap, Vec3 direction)
{
    const Collider *collider = overlap->collider;
    Real across = 2 * (length_bound(spread3(collider->half_size)) + collider->radius);
    Real farthest = 0;
    for (int i = 0; i < overlap->count; ++i) {
        Real inside = 0;
        Real outside = across;
        for (int round = 0; round < 24; ++round) {
            Real middle = (inside + outside) / 2;
            Vec3 p = add_scaled(overlap->points[i], direction, middle);
            *(collider_surface(collider, p).gap < 0 ? &inside : &outside) = middle;
        }
        farthest = fmax(farthest, outside);
    }
    return farthest;
}

static Escape choose_escape(const Overlap *overlap, const SceneReals *scene, int substeps)
{
    Escape escape = {0};
    if (square(overlap->facing) < 0.25) {
        return escape;
    }
    /* The first wins a tie, so it is the side that the cloth would rest on. */
    Vec3 top = unit(overlap->facing);
    top = scale(top, dot3(top, spread3(scene->gravity)) > 0 ? -1 : 1);
    const Vec3 candidates[] = {top, scale(top, -1), unit(overlap->outward)};
    Real shortest = HUGE_VAL;
    for (size_t k = 0; k < COUNT_OF(candidates); ++k) {
        Real distance = exit_distance(overlap, candidates[k]);
        if (square(candidates[k]) > 0.5 && distance < 0.99 * shortest) {
            shortest = distance;
            store3(escape.direction, 1, candidates[k]);
        }
    }
    escape.frames = ceil(2 * shortest / (scene->ease * substeps)) + 1;
    return escape;
}

BaizeStatus escapes_add(Model *model, const Sheet *sheet, BaizeError *error)
{
    SceneInts scene = ARRAY_LAST(model->scene_ints);
    TRY(ARRAY_GROW(model->escapes, (size_t)scene.collider_count, error));
    for (int c = 0; c < scene.collider_count; ++c) {
        const Collider *collider = &model->colliders.items[scene.first_collider + c];
        if (collider->shape == SHAPE_PLANE) {
            continue; /* It has one way out as it is. */
        }
        Overlap *overlap = calloc(1, sizeof *overlap);
        if (overlap == NULL) {
            return FAIL_MEMORY(error);
        }
        overlap->collider = collider;
        find_overlap(sheet, overlap);
        model->escapes.items[ARRAY_LAST(model->cloth_ints).first_escape + c] =
            choose_escape(overlap, &ARRAY_LAST(model->scene_reals), scene.substeps);
        free(overlap);
    }
    return BAIZE_OK;
}
