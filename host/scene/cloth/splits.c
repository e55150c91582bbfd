#include "scene/cloth/splits.h"

#include <stdlib.h>

#include "backend/host_lanes.h"
#include "mesh/splits.h"
#include "scene/cloth/survey.h"

#include "kernels/math/union_find.h"

#define MANY_OBJECTS UINT32_MAX

/* What a vertex is part of, in the mesh as its file has it. */
typedef struct Member {
    int leader;      /* union-find root of its connected component */
    uint32_t object; /* its group + 1, or 0 */
} Member;

typedef struct Parts {
    ARRAY(Member) members;
    ARRAY(uint64_t) panel_pairs; /* sorted */
} Parts;

static uint64_t component_pair(const Parts *parts, uint32_t a, uint32_t b)
{
    uint64_t one = (uint64_t)leader_of(SETS_OF(parts->members.items), (int)a);
    uint64_t other = (uint64_t)leader_of(SETS_OF(parts->members.items), (int)b);
    return one < other ? one << 32 | other : other << 32 | one;
}

static int compare_pairs(const void *a, const void *b)
{
    const uint64_t *one = a;
    const uint64_t *other = b;
    return (*one > *other) - (*one < *other);
}

static bool may_join(const void *context, uint32_t a, uint32_t b)
{
    const Parts *parts = context;
    uint32_t one = parts->members.items[a].object;
    uint32_t other = parts->members.items[b].object;
    if (one != other && one != MANY_OBJECTS && other != MANY_OBJECTS) {
        return false;
    }
    uint64_t pair = component_pair(parts, a, b);
    return parts->panel_pairs.count == 0 ||
           bsearch(&pair, parts->panel_pairs.items, parts->panel_pairs.count, sizeof pair,
                   compare_pairs) == NULL;
}

static void find_members(const BaizeMesh *mesh, Member *members)
{
    const BaizeMeshDef *def = &mesh->def;
    for (uint32_t v = 0; v < def->vertex_count; ++v) {
        members[v].leader = (int)v;
    }
    for (uint32_t face = 0; face < def->face_count; ++face) {
        const uint32_t *corners = def->corners + def->face_starts[face];
        for (uint32_t k = 1; k < mesh_face_size(def, face); ++k) {
            join_sets(SETS_OF(members), (int)corners[0], (int)corners[k]);
        }
    }
    for (uint32_t g = 0; g < mesh->groups.count; ++g) {
        const MeshGroup *group = &mesh->groups.items[g];
        for (size_t i = 0; group->is_object && i < group->vertices.count; ++i) {
            uint32_t *object = &members[group->vertices.items[i]].object;
            *object = *object == 0 ? g + 1 : MANY_OBJECTS;
        }
    }
}

static BaizeStatus find_welds(const SceneCloth *cloth, Parts *parts, Welds *welds,
                              BaizeError *error)
{
    TRY(ARRAY_GROW(parts->members, cloth->mesh->def.vertex_count, error));
    find_members(cloth->mesh, parts->members.items);
    for (size_t i = 0; i < cloth->sewn_splits.count; ++i) {
        const uint32_t *ends = cloth->sewn_splits.items[i].ends;
        TRY(ARRAY_PUSH(parts->panel_pairs, component_pair(parts, ends[0], ends[1]), error));
    }
    if (parts->panel_pairs.count > 0) {
        qsort(parts->panel_pairs.items, parts->panel_pairs.count, sizeof(uint64_t), compare_pairs);
    }
    return splits_find(&cloth->mesh->def, may_join, parts, welds, error);
}

BaizeStatus scene_splits_close(SceneCloth *cloth, BaizeError *error)
{
    Parts parts = {0};
    Welds welds = {0};
    BaizeStatus status = find_welds(cloth, &parts, &welds, error);
    free(parts.members.items);
    free(parts.panel_pairs.items);
    TRY(status);
    free(cloth->welds.lowest);
    cloth->welds = welds;
    return BAIZE_OK;
}

bool scene_splits_are_closed(const SceneCloth *cloth)
{
    return cloth->def.weld == BAIZE_WELD_SPLITS && cloth->welds.count > 0;
}

bool scene_splits_join(const SceneCloth *cloth, uint32_t a, uint32_t b)
{
    return scene_splits_are_closed(cloth) && a != b &&
           cloth->welds.lowest[a] == cloth->welds.lowest[b];
}

BaizeStatus scene_splits_part_panels(SceneCloth *cloth, const BaizeStitch *stitches, uint32_t count,
                                     BaizeError *error)
{
    size_t before = cloth->sewn_splits.count;
    for (const BaizeStitch *stitch = stitches; stitch < stitches + count; ++stitch) {
        SewnSplit split = {{stitch->vertex, stitch->to[stitch->along > 0.5]}};
        TRY(scene_splits_join(cloth, split.ends[0], split.ends[1])
                ? ARRAY_PUSH(cloth->sewn_splits, split, error)
                : BAIZE_OK);
    }
    if (cloth->sewn_splits.count == before) {
        return BAIZE_OK;
    }
    TRY(scene_splits_close(cloth, error));
    return scene_mesh_survey(cloth, error);
}

BaizeStatus scene_splits_open(BaizeScene *scene, SceneCloth *cloth, const char *reason,
                              BaizeError *error)
{
    TRY(text_list_add(&scene->warnings, error,
                      "cloth '%s' stays split where its mesh is, as with 'weld: false', since %s",
                      cloth->def.name, reason));
    free(cloth->welds.lowest);
    cloth->welds = (Welds){0};
    cloth->def.weld = 0;
    return scene_mesh_survey(cloth, error);
}
