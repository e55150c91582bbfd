#include "model/colliders/proxies.h"

#include "model/contact/patches.h"

/* A face with its corners on a round shape is nearer to it in the middle, by the sagitta. If that
 * is under this fraction of half the thickness, the face stays outside up to a stretch of 70%. */
#define HARMLESS_SAG (1.0 / 3)

/* The squared radius of a circle that can enclose any of a cloth's triangles. */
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

bool proxy_is_needed(const BaizeScene *scene, const Collider *shape)
{
    if (shape->shape == SHAPE_PLANE || shape->shape == SHAPE_MESH) {
        return false;
    }
    /* A gripper finds cloth through its patches, which a finger's proxy makes sure of. */
    bool may_be_finger = shape->shape == SHAPE_BOX && baize_scene_gripper_count(scene) > 0;
    for (uint32_t c = 0; c < baize_scene_cloth_count(scene); ++c) {
        double half = baize_scene_cloth(scene, c)->material->thickness / 2;
        if (may_be_finger ||
            squared_face_radius(scene, c) > 2 * (shape->radius + half) * HARMLESS_SAG * half) {
            return true;
        }
    }
    return false;
}

/* Edges rest on a proxy's chords, which must not let them sink to the exact shape. */
static double chord_tolerance(const BaizeScene *scene)
{
    double tolerance = HUGE_VAL;
    for (uint32_t c = 0; c < baize_scene_cloth_count(scene); ++c) {
        double half = baize_scene_cloth(scene, c)->material->thickness / 2;
        tolerance = fmin(tolerance, HARMLESS_SAG * half);
    }
    return tolerance;
}

void proxy_create(const BaizeScene *scene, uint32_t collider, ShapeMesh *proxy)
{
    const BaizeColliderDef *def = baize_scene_collider(scene, collider);
    Collider shape = collider_at_rest(scene, def).collider;
    proxy->vertex_count = proxy->corner_count = 0;
    if (!proxy_is_needed(scene, &shape)) {
        return;
    }
    if (shape.shape == SHAPE_CAPSULE) {
        proxy->vertex_count = def->shape == BAIZE_SHAPE_SPHERE ? 1 : 2;
        proxy->vertices[0] = vec3(-shape.half_size[0], 0, 0);
        proxy->vertices[1] = vec3(shape.half_size[0], 0, 0);
    } else {
        shape_tessellate(&shape, chord_tolerance(scene), proxy);
    }
}

static bool starts_in(const Model *model, size_t cloth, const Collider *collider)
{
    for (uint32_t v = cloth_first_vertex(model, cloth); v < model->cloth_ends.items[cloth]; ++v) {
        Vec3 p = sub(start_position(model, model->vertex_slots.items[v]), splat3(collider->center));
        if (collider_surface(collider, p).gap < model->cloth_reals.items[cloth].radius) {
            return true;
        }
    }
    return false;
}

double proxy_depenetration_end(const Model *model, const MeshCollider *proxy)
{
    const ScenePlan *plan = &model->scene_plans.items[proxy->scene];
    double end = 0;
    for (size_t c = plan->first_cloth; c < plan->cloth_end; ++c) {
        const Depenetration *depenetration = &model->depenetrations.items[c];
        double own =
            depenetration->shift_until > 0 ? depenetration->shift_until : depenetration->until;
        if (own > end && starts_in(model, c, &model->colliders.items[proxy->collider])) {
            end = own;
        }
    }
    return end;
}
