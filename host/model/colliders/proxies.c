#include "model/colliders/proxies.h"

#include "model/contact/patches.h"

#include "kernels/colliders/shapes.h"

/* A face whose corners lie on a round shape sags towards it. Up to this share of half the cloth's
 * thickness, it stays outside until it is stretched by more than 70%. */
#define HARMLESS_SAG (1.0 / 3)

const uint32_t BOX_CORNERS[3 * BOX_TRIANGLES] = {0, 2, 3, 3, 1, 0, 4, 5, 7, 7, 6, 4,
                                                 0, 1, 5, 5, 4, 0, 2, 6, 7, 7, 3, 2,
                                                 0, 4, 6, 6, 2, 0, 1, 3, 7, 7, 5, 1};

/* The square of the radius of a circle that each of a cloth's triangles fits in. */
static double squared_face_radius(const BaizeScene *scene, uint32_t cloth)
{
    const BaizeMeshSurvey *survey = baize_scene_cloth_survey(scene, cloth);
    if (survey != NULL) {
        return survey->longest_edge * survey->longest_edge /
               (survey->triangles == survey->faces ? 3 : 1);
    }
    const BaizeClothDef *def = baize_scene_cloth(scene, cloth);
    double squared = 0;
    for (int side = 0; side < 2; ++side) {
        double cell = def->scale * def->grid_size[side] / (def->grid_particles[side] - 1);
        squared += cell * cell / 4;
    }
    return squared;
}

uint32_t proxy_vertex_count(const BaizeScene *scene, uint32_t collider)
{
    const BaizeColliderDef *def = baize_scene_collider(scene, collider);
    if (def->shape == BAIZE_SHAPE_PLANE || def->shape == BAIZE_SHAPE_MESH) {
        return 0;
    }
    bool is_box = def->shape == BAIZE_SHAPE_BOX;
    for (uint32_t c = 0; c < baize_scene_cloth_count(scene); ++c) {
        double half = baize_scene_cloth(scene, c)->material->thickness / 2;
        double curve = is_box ? half : def->radius + half;
        if (squared_face_radius(scene, c) > 2 * curve * HARMLESS_SAG * half) {
            return is_box ? 8 : def->shape == BAIZE_SHAPE_CAPSULE ? 2 : 1;
        }
    }
    return 0;
}

Vec3 proxy_vertex(const Collider *collider, uint32_t vertex)
{
    double xyz[3];
    for (uint32_t axis = 0; axis < 3; ++axis) {
        xyz[axis] = collider->half_size[axis] * ((vertex >> axis & 1) != 0 ? 1 : -1);
    }
    return splat3(xyz);
}

static bool starts_in(const Model *model, size_t cloth, const Collider *collider)
{
    for (uint32_t v = cloth_first_vertex(model, cloth); v < model->cloth_ends.items[cloth]; ++v) {
        Vec3 p = sub(start_of(model, model->vertex_slots.items[v]), splat3(collider->center));
        if (collider_surface(collider, p).gap < model->cloth_reals.items[cloth].radius) {
            return true;
        }
    }
    return false;
}

double proxy_depenetration_end(const Model *model, const MeshCollider *proxy)
{
    const ScenePlan *clock = &model->scene_plans.items[proxy->scene];
    double end = 0;
    for (size_t c = clock->first_cloth; c < clock->cloth_end; ++c) {
        const Depenetration *depenetration = &model->depenetrations.items[c];
        double own =
            depenetration->shift_until > 0 ? depenetration->shift_until : depenetration->until;
        if (own > end && starts_in(model, c, &model->colliders.items[proxy->collider])) {
            end = own;
        }
    }
    return end;
}
