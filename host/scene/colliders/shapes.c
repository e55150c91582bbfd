#include "scene/colliders/shapes.h"

#include <string.h>

#include "base/array.h"
#include "base/maths.h"

/* Makes `v` a unit vector and returns its length; one of no length becomes +x. */
static double normalise(double v[3])
{
    double length = vector_length(v);
    for (int axis = 0; axis < 3; ++axis) {
        v[axis] = length > 0 ? v[axis] / length : axis == 0;
    }
    return length;
}

/* The second axis is the way out from the very core: as near to up as a right angle allows. */
static void shape_capsule(const double a[3], const double b[3], double radius, RestCollider *rest)
{
    Collider *collider = &rest->collider;
    double *along = collider->axes[0];
    for (int axis = 0; axis < 3; ++axis) {
        rest->middle[axis] = (a[axis] + b[axis]) / 2;
        along[axis] = b[axis] - a[axis];
    }
    collider->shape = SHAPE_CAPSULE;
    collider->radius = radius;
    collider->half_size[0] = normalise(along) / 2;
    for (int axis = 0; axis < 3; ++axis) {
        collider->axes[1][axis] = (axis == 1) - along[1] * along[axis];
    }
    normalise(collider->axes[1]);
    vector_put(collider->axes[2], cross3(splat3(along), splat3(collider->axes[1])));
}

/* Only what follows a plane needs the axes that lie in it. */
static void shape_plane(const double normal[3], Collider *collider)
{
    collider->shape = SHAPE_PLANE;
    memcpy(collider->axes[1], normal, sizeof collider->axes[1]);
    normalise(collider->axes[1]);
    Vec3 up = splat3(collider->axes[1]);
    Vec3 along = unit(cross3(up, fabs(up.z) < 0.5 ? vec3(0, 0, 1) : vec3(1, 0, 0)));
    vector_put(collider->axes[0], along);
    vector_put(collider->axes[2], cross3(along, up));
}

/* Gaps are rounded in proportion to the distance from a collider's centre, and a plane's can be any
 * of its points. This moves it to below the scene's first object, if that is far off. */
static void recentre_plane(const BaizeScene *scene, const double normal[3], double center[3])
{
    const BaizeClothDef *cloth = baize_scene_cloth(scene, 0);
    const BaizeBallDef *ball = baize_scene_ball(scene, 0);
    const double *near = cloth != NULL ? cloth->translate : ball != NULL ? ball->position : center;
    double height = 0;
    for (int axis = 0; axis < 3; ++axis) {
        height += (near[axis] - center[axis]) * normal[axis];
    }
    if (point_distance(near, center) > 10 + fabs(height)) {
        for (int axis = 0; axis < 3; ++axis) {
            center[axis] = near[axis] - height * normal[axis];
        }
    }
}

/* A shape that its definition's `rotate` turns, and that a box of this size bounds. */
static void orient(Collider *collider, Shape shape, const BaizeColliderDef *def, Vec3 size)
{
    collider->shape = shape;
    vector_put(collider->half_size, scale(size, 0.5));
    Rotation rotation = rotation_from_degrees(def->rotate);
    for (int k = 0; k < 3; ++k) {
        for (int axis = 0; axis < 3; ++axis) {
            collider->axes[k][axis] = rotation.rows[axis][k];
        }
    }
}

RestCollider collider_at_rest(const BaizeScene *scene, const BaizeColliderDef *def)
{
    RestCollider rest = {.collider = {.sqrt_friction = sqrt(def->friction),
                                      .restitution = def->restitution,
                                      .rolling_friction = def->rolling_friction,
                                      .spin_friction = spin_friction_of(def->spin_decay)},
                         .middle = {def->center[0], def->center[1], def->center[2]}};
    Collider *collider = &rest.collider;
    switch (def->shape) {
    case BAIZE_SHAPE_PLANE:
        shape_plane(def->normal, collider);
        break;
    case BAIZE_SHAPE_SPHERE:
        shape_capsule(def->center, def->center, def->radius, &rest);
        break;
    case BAIZE_SHAPE_CAPSULE:
        shape_capsule(def->a, def->b, def->radius, &rest);
        break;
    case BAIZE_SHAPE_BOX:
        orient(collider, SHAPE_BOX, def, splat3(def->box_size));
        break;
    case BAIZE_SHAPE_CYLINDER:
        orient(collider, SHAPE_CYLINDER, def, vec3(2 * def->radius, def->height, 2 * def->radius));
        break;
    case BAIZE_SHAPE_MESH:
        collider->shape = SHAPE_MESH;
        for (int k = 0; k < 3; ++k) {
            collider->half_size[k] = NO_EXTENT;
            collider->axes[k][k] = 1;
        }
        break;
    }
    double center[3] = {rest.middle[0], rest.middle[1], rest.middle[2]};
    if (def->shape == BAIZE_SHAPE_PLANE) {
        recentre_plane(scene, collider->axes[1], center);
    }
    for (int axis = 0; axis < 3; ++axis) {
        split_coordinate(center[axis], &collider->center[axis], &collider->center_low[axis]);
    }
    return rest;
}

/* The third side of each triangle is a diagonal of a face. */
static void tessellate_box(const Real half_size[3], ShapeMesh *mesh)
{
    static const uint32_t corners[] = {0, 2, 3, 3, 1, 0, 4, 5, 7, 7, 6, 4, 0, 1, 5, 5, 4, 0,
                                       2, 6, 7, 7, 3, 2, 0, 4, 6, 6, 2, 0, 1, 3, 7, 7, 5, 1};
    for (mesh->vertex_count = 0; mesh->vertex_count < 8; ++mesh->vertex_count) {
        uint32_t v = mesh->vertex_count;
        mesh->vertices[v] = vec3(half_size[0] * (v & 1 ? 1 : -1), half_size[1] * (v & 2 ? 1 : -1),
                                 half_size[2] * (v & 4 ? 1 : -1));
    }
    memcpy(mesh->corners, corners, sizeof corners);
    mesh->corner_count = COUNT_OF(corners);
}

typedef struct ProfilePoint {
    double height; /* along the axis */
    double radius;
} ProfilePoint;

static void add_triangle(ShapeMesh *mesh, uint32_t a, uint32_t b, uint32_t c)
{
    if (a != b && b != c && c != a) {
        memcpy(mesh->corners + mesh->corner_count, (const uint32_t[]){a, b, c}, 3 * sizeof a);
        mesh->corner_count += 3;
    }
}

/* The middle of a chord of a circle with n sides is less than r pi^2 / (2 n^2) inside it. Sides
 * come in fours, so that the mesh has the shape's bounding box. */
static uint32_t count_sides(const ProfilePoint *profile, uint32_t count, double tolerance)
{
    double radius = 0;
    for (uint32_t ring = 0; ring < count; ++ring) {
        radius = fmax(radius, profile[ring].radius);
    }
    uint32_t sides = SHAPE_SIDES;
    while (radius * M_PI * M_PI > 2 * tolerance * sides * sides &&
           (sides + 4) * (count - 2) + 2 <= SHAPE_VERTICES) {
        sides += 4;
    }
    return sides;
}

/* Turns a profile about one of the collider's axes. The profile goes from its lowest point to its
 * highest, and those two, and no others, are on the axis. */
static void revolve(const ProfilePoint *profile, uint32_t count, int axis, double tolerance,
                    ShapeMesh *mesh)
{
    uint32_t sides = count_sides(profile, count, tolerance);
    uint32_t below[SHAPE_VERTICES];
    for (uint32_t ring = 0; ring < count; ++ring) {
        bool is_pole = ring == 0 || ring == count - 1;
        uint32_t own[SHAPE_VERTICES];
        for (uint32_t side = 0; side < sides; ++side) {
            double xyz[3] = {0};
            sin_cos_degrees(360.0 * side / sides, &xyz[(axis + 2) % 3], &xyz[(axis + 1) % 3]);
            vector_put(xyz, scale(splat3(xyz), profile[ring].radius));
            xyz[axis] = profile[ring].height;
            own[side] = is_pole && side > 0 ? own[0] : mesh->vertex_count++;
            mesh->vertices[own[side]] = splat3(xyz);
        }
        for (uint32_t side = 0; ring > 0 && side < sides; ++side) {
            uint32_t next = (side + 1) % sides;
            add_triangle(mesh, below[side], below[next], own[next]);
            add_triangle(mesh, own[next], own[side], below[side]);
        }
        memcpy(below, own, sides * sizeof *own);
    }
}

static void tessellate_capsule(double half_length, double radius, double tolerance, ShapeMesh *mesh)
{
    ProfilePoint profile[SHAPE_RINGS];
    uint32_t count = 0;
    const int steps = SHAPE_RINGS / 2 - 1; /* in a quarter turn */
    for (int end = -1; end <= 1; end += 2) {
        /* A sphere's two halves share their equator. */
        for (int step = end > 0 && half_length == 0; step <= steps; ++step) {
            double sine = 0;
            double cosine = 0;
            sin_cos_degrees(90.0 * step / steps - (end < 0 ? 90 : 0), &sine, &cosine);
            profile[count++] = (ProfilePoint){end * half_length + radius * sine, radius * cosine};
        }
    }
    revolve(profile, count, 0, tolerance, mesh);
}

static void tessellate_cylinder(double half_height, double radius, double tolerance,
                                ShapeMesh *mesh)
{
    const ProfilePoint profile[] = {
        {-half_height, 0}, {-half_height, radius}, {half_height, radius}, {half_height, 0}};
    revolve(profile, COUNT_OF(profile), 1, tolerance, mesh);
}

void shape_tessellate(const Collider *collider, double tolerance, ShapeMesh *mesh)
{
    mesh->vertex_count = mesh->corner_count = 0;
    switch ((Shape)collider->shape) {
    case SHAPE_CAPSULE:
        tessellate_capsule(collider->half_size[0], collider->radius, tolerance, mesh);
        break;
    case SHAPE_BOX:
        tessellate_box(collider->half_size, mesh);
        break;
    case SHAPE_CYLINDER:
        tessellate_cylinder(collider->half_size[1], collider->half_size[0], tolerance, mesh);
        break;
    case SHAPE_PLANE:
    case SHAPE_TABLE:
    case SHAPE_MESH:
        break;
    }
}
