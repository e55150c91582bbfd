#include "model/colliders/depenetration.h"

#include "scene/colliders/overlap.h"

#include "kernels/colliders/shapes.h"

/* m. Cloth placed on a surface may penetrate it by a rounding error. */
#define SLACK 1e-6
/* The longest exit distance, as a multiple of the deepest penetration. */
#define MAX_EXIT 10
#define BISECTIONS 30
/* In half thicknesses. Squeezed cloth can be this deep, and contact alone brings it out well. */
#define HARMLESS_DEPTH 3

typedef struct Overlap {
    const BaizeMeshDef *mesh;
    const Collider *colliders;
    int collider_count;
    const RestCollider *table_parts;
    int table_part_count;
    Real radius; /* of the cloth */
    Real depth;
    Vec3 facing;  /* the mean unit normal of the sheet where it penetrates */
    Vec3 outward; /* the mean unit normal of the colliders there */
} Overlap;

static Vec3 vertex_of(const BaizeMeshDef *mesh, uint32_t vertex)
{
    return splat3(mesh->positions + 3 * (size_t)vertex);
}

static Surface nearer(Surface nearest, const Collider *collider, Vec3 p)
{
    Point center = collider_center(collider);
    Surface s = collider_surface(collider, sub(sub(p, center.high), center.low));
    return s.gap < nearest.gap ? s : nearest;
}

/* The signed gap and normal of a shifted vertex, to the collider with the least gap. */
static Surface surface_at(const Overlap *overlap, uint32_t vertex, Vec3 shift)
{
    Vec3 p = add(vertex_of(overlap->mesh, vertex), shift);
    Surface nearest = surface(zero3(), HUGE_VAL);
    for (int c = 0; c < overlap->table_part_count; ++c) {
        nearest = nearer(nearest, &overlap->table_parts[c].collider, p);
    }
    for (int c = 0; c < overlap->collider_count; ++c) {
        nearest = nearer(nearest, overlap->colliders + c, p);
    }
    return surface(nearest.normal, nearest.gap - overlap->radius);
}

static Vec3 face_normal(const BaizeMeshDef *mesh, const uint32_t *corners)
{
    Vec3 a = vertex_of(mesh, corners[0]);
    return unit(cross3(sub(vertex_of(mesh, corners[1]), a), sub(vertex_of(mesh, corners[2]), a)));
}

static void find_overlap(Overlap *overlap)
{
    const BaizeMeshDef *mesh = overlap->mesh;
    Real found = 0;
    for (uint32_t face = 0; face < mesh->face_count; ++face) {
        for (uint32_t k = mesh->face_starts[face]; k < mesh->face_starts[face + 1]; ++k) {
            Surface s = surface_at(overlap, mesh->corners[k], zero3());
            if (s.gap < -SLACK) {
                Vec3 normal = face_normal(mesh, mesh->corners + mesh->face_starts[face]);
                overlap->facing = add(overlap->facing, normal);
                overlap->outward = add(overlap->outward, s.normal);
                overlap->depth = fmax(overlap->depth, -s.gap);
                ++found;
            }
        }
    }
    overlap->facing = scale(overlap->facing, 1 / fmax(found, 1));
    overlap->outward = scale(overlap->outward, 1 / fmax(found, 1));
}

/* How far the sheet must move until every vertex that started inside is out, or infinity if that is
 * too far. This is sphere tracing: a step of the penetration depth never overshoots. */
static Real exit_distance(const Overlap *overlap, Vec3 direction)
{
    Real distance = 0;
    for (Real before = -1; distance > before;) {
        before = distance;
        for (uint32_t v = 0; v < overlap->mesh->vertex_count; ++v) {
            Real gap = surface_at(overlap, v, zero3()).gap;
            while (gap < -SLACK) {
                gap = surface_at(overlap, v, scale(direction, distance)).gap;
                distance += gap < -SLACK ? -gap : 0;
                /* Cloth that is only squeezed must not exit through one of the colliders. */
                bool goes_in = overlap->depth < overlap->radius && gap < -overlap->radius - SLACK;
                if (distance > MAX_EXIT * overlap->depth || goes_in) {
                    return HUGE_VAL;
                }
            }
        }
    }
    return distance;
}

static bool is_inside(const Collider *collider, const Vec3 *corners, Vec3 shift, Real radius)
{
    const Vec3 shifted[3] = {add(corners[0], shift), add(corners[1], shift),
                             add(corners[2], shift)};
    Vec3 point;
    return triangle_overlaps(collider, shifted, radius - SLACK, &point);
}

/* A triangle may still overlap when its corners are out. Extends `distance` by bisection until it
 * is clear, unless that is too far. */
static Real clear_triangle(const Overlap *overlap, const Vec3 *corners, Vec3 direction,
                           Real distance)
{
    for (int c = 0; c < overlap->collider_count; ++c) {
        const Collider *collider = overlap->colliders + c;
        Real far = MAX_EXIT * overlap->depth;
        if (is_inside(collider, corners, scale(direction, distance), overlap->radius) &&
            is_inside(collider, corners, zero3(), overlap->radius) &&
            !is_inside(collider, corners, scale(direction, far), overlap->radius)) {
            for (int step = 0; step < BISECTIONS; ++step) {
                Real middle = (distance + far) / 2;
                bool is_in =
                    is_inside(collider, corners, scale(direction, middle), overlap->radius);
                *(is_in ? &distance : &far) = middle;
            }
            distance = far;
        }
    }
    return distance;
}

static Real clear_faces(const Overlap *overlap, Vec3 direction, Real distance)
{
    const BaizeMeshDef *mesh = overlap->mesh;
    for (uint32_t face = 0; face < mesh->face_count; ++face) {
        uint32_t first = mesh->face_starts[face];
        for (uint32_t k = first + 2; k < mesh->face_starts[face + 1]; ++k) {
            const Vec3 corners[3] = {vertex_of(overlap->mesh, mesh->corners[first]),
                                     vertex_of(overlap->mesh, mesh->corners[k - 1]),
                                     vertex_of(overlap->mesh, mesh->corners[k])};
            distance = clear_triangle(overlap, corners, direction, distance);
        }
    }
    return distance;
}

/* The length of the shortest exit, or infinity if there is none. Sets *direction if there is. */
static Real choose_exit(const Overlap *overlap, Vec3 gravity, Vec3 *direction)
{
    /* The first candidate wins a tie, so it is the side that the cloth would rest on. */
    Vec3 top = scale(overlap->facing, dot3(overlap->facing, gravity) > 0 ? -1 : 1);
    const Vec3 candidates[] = {top, scale(top, -1), overlap->outward};

    Real shortest = HUGE_VAL;
    for (size_t k = 0; k < COUNT_OF(candidates); ++k) {
        bool is_coherent = square(candidates[k]) > 0.25;
        Real distance = is_coherent ? exit_distance(overlap, unit(candidates[k])) : HUGE_VAL;
        if (distance < 0.99 * shortest) {
            shortest = distance;
            *direction = unit(candidates[k]);
        }
    }
    *direction = flush_tiny3(*direction);
    return shortest < HUGE_VAL ? clear_faces(overlap, *direction, shortest) : HUGE_VAL;
}

static Depenetration choose_depenetration(const Overlap *overlap, const SceneReals *scene,
                                          bool has_pins)
{
    Depenetration depenetration = {0};
    Vec3 direction = zero3();
    Real shortest = choose_exit(overlap, splat3(scene->gravity), &direction);
    if (shortest < HUGE_VAL) {
        Real substeps = ceil(shortest / scene->ease);
        vector_put(depenetration.direction, direction);
        depenetration.until = 2 * substeps + 1;
        depenetration.shift = shortest / substeps;
        depenetration.shift_until = has_pins ? 0 : substeps;
    }
    return depenetration;
}

Vec3 depenetration_lift(const BaizeMeshDef *mesh, double radius, const Collider *colliders,
                        int collider_count, Vec3 gravity)
{
    Overlap overlap = {mesh, colliders, collider_count, .radius = radius};
    find_overlap(&overlap);
    Vec3 direction = zero3();
    Real distance = overlap.depth > HARMLESS_DEPTH * radius
                        ? choose_exit(&overlap, gravity, &direction)
                        : HUGE_VAL;
    return scale(direction, distance < HUGE_VAL ? distance : 0);
}

BaizeStatus depenetration_add(Model *model, const Sheet *sheet, BaizeError *error)
{
    SceneInts scene = ARRAY_LAST(model->scene_ints);
    Overlap overlap = {.mesh = sheet->mesh,
                       .collider_count = scene.collider_count,
                       .table_part_count = scene.table_part_count,
                       .radius = ARRAY_LAST(model->cloth_reals).radius};
    if (scene.collider_count > 0) {
        overlap.colliders = model->colliders.items + scene.first_collider;
    }
    if (scene.table_part_count > 0) {
        overlap.table_parts = &ARRAY_LAST(model->table_parts) - (TABLE_PARTS - 1);
    }
    if (scene.collider_count > 0 || scene.table_part_count > 0) {
        find_overlap(&overlap);
    }
    const SceneReals *reals = &ARRAY_LAST(model->scene_reals);
    Depenetration depenetration = choose_depenetration(
        &overlap, reals, memchr(sheet->pinned, true, sheet->mesh->vertex_count) != NULL);
    /* Cloth that would fall back further than it is shifted would wrap itself round the collider,
     * so it has no weight until it is out. */
    Real fall = -dot3(splat3(reals->gravity), splat3(depenetration.direction));
    if (fall * depenetration.shift_until / 2 > depenetration.shift) {
        ARRAY_LAST(model->cloth_reals).gravity_from = depenetration.shift_until;
    }
    return ARRAY_PUSH(model->depenetrations, depenetration, error);
}
