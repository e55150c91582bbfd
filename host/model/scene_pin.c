/* Adding a pin to a scene: turning its selection into a list of vertices. */
#include <float.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "model/mesh.h"
#include "model/placement.h"
#include "model/scene.h"
#include "model/scene_limits.h"

static BaizeStatus select_listed(const SceneCloth *cloth, const BaizePinDef *pin, VertexSet *set,
                                 BaizeError *error)
{
    if (pin->vertex_count == 0 || pin->vertices == NULL) {
        return FAIL_KEY(error, "vertices", "vertices is empty, so the pin selects nothing");
    }
    for (uint32_t i = 0; i < pin->vertex_count; ++i) {
        if (pin->vertices[i] >= cloth->vertex_count) {
            char key[32];
            (void)snprintf(key, sizeof key, "vertices.%u", i);
            return FAIL_KEY(error, key,
                            "%s is %u, which is out of range: cloth '%s' has vertices 0 to %u", key,
                            pin->vertices[i], cloth->def.name, cloth->vertex_count - 1);
        }
    }
    return vertex_set_add(set, pin->vertices, pin->vertex_count, error);
}

static BaizeStatus fail_unknown_group(const BaizeMesh *mesh, const char *name, BaizeError *error)
{
    char known[400] = "";
    for (size_t i = 0; i < mesh->groups.count; ++i) {
        size_t used = strlen(known);
        if (used > sizeof known - 100) {
            (void)snprintf(known + used, sizeof known - used, " and %zu more",
                           mesh->groups.count - i);
            break;
        }
        (void)snprintf(known + used, sizeof known - used, "%s'%.60s'", i > 0 ? ", " : "",
                       mesh->groups.items[i].name);
    }
    return FAIL_KEY(error, "group", "group '%s' selects nothing: the mesh has %s%s", name,
                    mesh->groups.count > 0 ? "only " : "no groups", known);
}

static BaizeStatus select_group(const SceneCloth *cloth, const char *name, VertexSet *set,
                                BaizeError *error)
{
    if (name == NULL) {
        return FAIL_KEY(error, "group", "group needs the name of a group of the mesh");
    }
    if (cloth->mesh == NULL) {
        return FAIL_KEY(error, "group",
                        "group selects nothing: a grid has no groups; use vertices, box or sphere");
    }
    const MeshGroup *group = mesh_find_group(cloth->mesh, name);
    if (group == NULL) {
        return fail_unknown_group(cloth->mesh, name, error);
    }
    if (group->vertices.count == 0) {
        return FAIL_KEY(error, "group", "group '%s' selects nothing: it is empty", name);
    }
    return vertex_set_add(set, group->vertices.items, group->vertices.count, error);
}

/* A region may be any finite size: a huge one is a way to say "everything on this side". */
static BaizeStatus check_region(const BaizePinDef *pin, BaizeError *error)
{
    const Range anywhere = {-1e100, 1e100, " m"};
    if (pin->select == BAIZE_SELECT_SPHERE) {
        TRY(scene_check_numbers(pin->center, 3, anywhere, "sphere.center", error));
        return scene_check_number(pin->radius, (Range){0, 1e100, " m"}, "sphere.radius", error);
    }
    TRY(scene_check_numbers(pin->box_min, 3, anywhere, "box.0", error));
    TRY(scene_check_numbers(pin->box_max, 3, anywhere, "box.1", error));
    for (int axis = 0; axis < 3; ++axis) {
        if (pin->box_min[axis] > pin->box_max[axis]) {
            return FAIL_KEY(error, "box",
                            "box selects nothing: its %c runs from %g down to %g; write [[min], "
                            "[max]]",
                            'x' + axis, pin->box_min[axis], pin->box_max[axis]);
        }
    }
    return BAIZE_OK;
}

/* How far outside a region a vertex may lie. A millionth of the cloth covers a mesh that was saved
 * as float or with six decimals; the second term covers the rounding of a far translation. */
static double rounding_slack(const SceneCloth *cloth)
{
    return 1e-6 * point_distance(cloth->low, cloth->high) +
           4 * DBL_EPSILON * vector_length(cloth->low);
}

static bool region_holds(const BaizePinDef *pin, const double position[3], double slack)
{
    if (pin->select == BAIZE_SELECT_SPHERE) {
        return point_distance(pin->center, position) <= pin->radius + slack;
    }
    for (int axis = 0; axis < 3; ++axis) {
        if (position[axis] < pin->box_min[axis] - slack ||
            position[axis] > pin->box_max[axis] + slack) {
            return false;
        }
    }
    return true;
}

static BaizeStatus select_region(const SceneCloth *cloth, const BaizePinDef *pin, VertexSet *set,
                                 BaizeError *error)
{
    TRY(check_region(pin, error));
    Placement placement = placement_of(&cloth->def);
    double slack = rounding_slack(cloth);
    for (uint32_t vertex = 0; vertex < cloth->vertex_count; ++vertex) {
        double position[3];
        placement_vertex(&placement, vertex, position);
        if (region_holds(pin, position, slack)) {
            TRY(ARRAY_PUSH(*set, vertex, error));
        }
    }
    if (set->count > 0) {
        return BAIZE_OK;
    }
    const char *key = pin->select == BAIZE_SELECT_SPHERE ? "sphere" : "box";
    return FAIL_KEY(error, key,
                    "%s selects nothing: it is in world space, where cloth '%s' spans [%g, %g, %g] "
                    "to [%g, %g, %g]",
                    key, cloth->def.name, cloth->low[0], cloth->low[1], cloth->low[2],
                    cloth->high[0], cloth->high[1], cloth->high[2]);
}

static BaizeStatus select_vertices(const SceneCloth *cloth, const BaizePinDef *pin, VertexSet *set,
                                   BaizeError *error)
{
    switch (pin->select) {
    case BAIZE_SELECT_VERTICES:
        return select_listed(cloth, pin, set, error);
    case BAIZE_SELECT_BOX:
    case BAIZE_SELECT_SPHERE:
        return select_region(cloth, pin, set, error);
    case BAIZE_SELECT_GROUP:
        return select_group(cloth, pin->group, set, error);
    }
    return FAIL_KEY(error, "select", "select is %d, which is no BaizeSelection", (int)pin->select);
}

BaizeStatus baize_scene_add_pin(BaizeScene *scene, const BaizePinDef *def, BaizeError *error)
{
    BaizePinDef given = BAIZE_PIN_DEF_INIT;
    TRY(scene_adopt(scene, &given, def, "BaizePinDef", error));
    if (given.cloth >= scene->cloths.count) {
        return FAIL_KEY(error, "cloth", "cloth is %u, but the scene has %zu; add the cloth first",
                        given.cloth, scene->cloths.count);
    }
    VertexSet set = {0};
    BaizeStatus status = select_vertices(scene->cloths.items[given.cloth], &given, &set, error);
    BaizePinDef pin = {.size = sizeof pin,
                       .cloth = given.cloth,
                       .name = given.name,
                       .select = BAIZE_SELECT_VERTICES,
                       .vertex_count = (uint32_t)set.count,
                       .vertices = set.items};
    if (status == BAIZE_OK) {
        status = scene_keep_name(scene, &pin.name, error);
    }
    if (status == BAIZE_OK) {
        status = ARRAY_PUSH(scene->pins, pin, error);
    }
    if (status != BAIZE_OK) {
        free(set.items);
    }
    return status;
}
