/* Turns a scene file into calls of the scene builder, and the builder's complaints into lines. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/c_locale.h"
#include "io/scene/files.h"
#include "io/scene/keys.h"
#include "io/scene/names.h"
#include "io/scene/origins.h"
#include "io/scene/paths.h"
#include "io/scene/pool.h"
#include "io/scene/resolve.h"
#include "io/scene/seams.h"
#include "io/scene/springs.h"
#include "io/text/text_file.h"
#include "io/write/path_pattern.h"
#include "scene/scene.h"

#define SCENE_VERSION 1
/* Enough to list half a million balls. Its tree takes some twenty times as much memory. */
#define MAX_SCENE_MEBIBYTES 64
/* Each is compared with those before it. */
#define MAX_CLOTHS 10000

typedef struct Loader {
    const char *path;
    BaizeScene *scene;
    BaizeError *error; /* never NULL: its key leads to the line */
} Loader;

static void list_overrides(const Node *node, NodeText *list)
{
    if (node->source.is_override && strstr(list->text, node->source.name) == NULL) {
        size_t used = strlen(list->text);
        (void)snprintf(list->text + used, sizeof list->text - used, " --set %.200s",
                       node->source.name);
    }
    for (const Node *child = node->first; child != NULL; child = child->next) {
        list_overrides(child, list);
    }
}

/* Gives an error of the builder, which is about `object`, its place and its whole key. Some faults
 * come from several keys together, such as a pin that misses its cloth; for those, `cloth` is given
 * and the message names the overrides that shaped it. */
static BaizeStatus locate(const Loader *loader, BaizeStatus status, const Node *object,
                          const Node *cloth)
{
    BaizeError *error = loader->error;
    if (status == BAIZE_OK || error->key[0] == '\0') {
        return status;
    }
    path_respell_error(object, error);
    const Node *node = node_nearest(object, error->key);
    NodeText overrides = {""};
    if (cloth != NULL && !node->source.is_override) {
        static const char *const shaping[] = {"grid", "mesh", "scale", "rotate", "translate"};
        for (size_t i = 0; i < COUNT_OF(shaping); ++i) {
            const Node *entry = node_child(cloth, shaping[i]);
            if (entry != NULL) {
                list_overrides(entry, &overrides);
            }
        }
        list_overrides(node, &overrides);
    }
    status = status == BAIZE_INVALID_ARGUMENT ? NODE_STATUS(node) : status;
    bool nested = object->parent != NULL;
    bool overridden = overrides.text[0] != '\0';
    node_report(node, status, error, "%s%s%s%s%s%s", nested ? node_path(object).text : "",
                nested ? "." : "", error->message, overridden ? " (with" : "", overrides.text,
                overridden ? ")" : "");
    return status;
}

static BaizeStatus load_pin(const Loader *loader, const Node *node, const Node *cloth)
{
    static const char *const selections[] = {[BAIZE_SELECT_VERTICES] = "vertices",
                                             [BAIZE_SELECT_BOX] = "box",
                                             [BAIZE_SELECT_SPHERE] = "sphere",
                                             [BAIZE_SELECT_GROUP] = "group"};
    BaizeError *error = loader->error;
    PinEntry pin = {.def = BAIZE_PIN_DEF_INIT};
    size_t selection = 0;
    TRY(fields_read(node, pin_keys, &pin, error));
    TRY(fields_choose(node, selections, COUNT_OF(selections), &selection, error));
    pin.def.select = (BaizeSelection)selection;
    pin.def.cloth = baize_scene_cloth_count(loader->scene) - 1;
    TRY(softness_settle(node, &pin.def.softness, error));
    const Node *follow = fields_find(node, "follow");
    pin.def.follows = follow != NULL;
    TRY(follow != NULL ? collider_reference_read(follow, loader->scene, &pin.def.collider, error)
                       : BAIZE_OK);

    ARRAY(uint32_t) vertices = {0};
    PathEntry path;
    BaizeStatus status = path_entry_read(node, pin.def.begin, &path, &pin.def.path, error);
    for (const Node *item = pin.vertices; item != NULL && status == BAIZE_OK; item = item->next) {
        status = ARRAY_GROW(vertices, 1, error);
        if (status == BAIZE_OK) {
            status = field_count(item, &ARRAY_LAST(vertices), error);
        }
    }
    if (status == BAIZE_OK) {
        pin.def.vertices = vertices.items;
        pin.def.vertex_count = (uint32_t)vertices.count;
        status = locate(loader, baize_scene_add_pin(loader->scene, &pin.def, error), node, cloth);
    }
    path_entry_free(&path);
    free(vertices.items);
    return status;
}

static BaizeStatus load_cloth(const Loader *loader, const Node *node)
{
    static const char *const shapes[] = {"grid", "mesh"};
    BaizeError *error = loader->error;
    ClothEntry cloth = {.def = BAIZE_CLOTH_DEF_INIT,
                        .material = {BAIZE_MATERIAL_DEF_INIT, BAIZE_FABRIC_DEF_INIT,
                                     BAIZE_SPRING_NETWORK_DEF_INIT, NULL}};
    size_t shape = 0;
    TRY(fields_read(node, cloth_keys, &cloth, error));
    TRY(fields_choose(node, shapes, COUNT_OF(shapes), &shape, error));
    if (cloth.def.texture != NULL) {
        TRY(scene_add_input(loader->scene, node_child(node, "texture"), &cloth.def.texture, error));
    }
    BaizeMesh *mesh = NULL;
    if (cloth.mesh != NULL) {
        TRY(scene_read_mesh(loader->scene, node_child(node, "mesh"), &mesh, error));
    }
    cloth.def.mesh = mesh;
    cloth.def.material = &cloth.material.material;
    BaizeStatus status = baize_scene_add_cloth(loader->scene, &cloth.def, error);
    baize_mesh_destroy(mesh);
    bool is_about_shape = status != BAIZE_OK && strcmp(error->key, shapes[shape]) == 0;
    TRY(locate(loader, status, node, is_about_shape ? node : NULL));

    for (const Node *pin = cloth.pins; pin != NULL; pin = pin->next) {
        TRY(load_pin(loader, pin, node));
    }
    return BAIZE_OK;
}

/* Of a cloth, or of the top level. */
static BaizeStatus load_seams(const Loader *loader, const Node *owner, uint32_t cloth)
{
    const Node *seams = fields_find(owner, "seams");
    bool is_list = seams != NULL && seams->kind == NODE_LIST;
    for (const Node *node = is_list ? seams->first : seams; node != NULL;
         node = is_list ? node->next : NULL) {
        bool is_placed = false;
        BaizeStatus status = seam_load(node, loader->scene, cloth, &is_placed, loader->error);
        TRY(is_placed ? status : locate(loader, status, node, NULL));
    }
    return BAIZE_OK;
}

static BaizeStatus check_shape_keys(const Node *node, BaizeShape shape, const char *name,
                                    BaizeError *error)
{
    static const char *const mesh_keys[] = {"scale", "translate", "cache", "weld"};
    if (shape == BAIZE_SHAPE_MESH) {
        return BAIZE_OK;
    }
    const Node *rotate = fields_find(node, "rotate");
    if (rotate != NULL && shape != BAIZE_SHAPE_BOX) {
        return FAIL_NODE(rotate, error,
                         "%s turns only a box or a mesh; place a %s with its own keys",
                         node_path(rotate).text, name);
    }
    for (size_t i = 0; i < COUNT_OF(mesh_keys); ++i) {
        const Node *entry = fields_find(node, mesh_keys[i]);
        if (entry != NULL) {
            return FAIL_NODE(entry, error, "%s is only for a mesh, and this is a %s",
                             node_path(entry).text, name);
        }
    }
    return BAIZE_OK;
}

static BaizeStatus load_collider(const Loader *loader, const Node *node)
{
    static const char *const shapes[] = {[BAIZE_SHAPE_PLANE] = "plane",
                                         [BAIZE_SHAPE_SPHERE] = "sphere",
                                         [BAIZE_SHAPE_CAPSULE] = "capsule",
                                         [BAIZE_SHAPE_BOX] = "box",
                                         [BAIZE_SHAPE_MESH] = "mesh"};
    BaizeError *error = loader->error;
    BaizeColliderDef collider = BAIZE_COLLIDER_DEF_INIT;
    size_t shape = 0;
    TRY(fields_read(node, collider_keys, &collider, error));
    TRY(fields_choose(node, shapes, COUNT_OF(shapes), &shape, error));
    collider.shape = (BaizeShape)shape;
    TRY(check_shape_keys(node, collider.shape, shapes[shape], error));
    PathEntry path;
    BaizeStatus status = path_entry_read(node, 0, &path, &collider.path, error);
    BaizeMesh *mesh = NULL;
    if (status == BAIZE_OK && collider.shape == BAIZE_SHAPE_MESH) {
        status = scene_read_mesh(loader->scene, node_child(node, "mesh"), &mesh, error);
        collider.mesh = mesh;
    }
    BaizeCacheDef cache = {0};
    if (status == BAIZE_OK && fields_find(node, "cache") != NULL) {
        status = scene_read_cache(loader->scene, node_child(node, "cache"), mesh, &cache, error);
        collider.cache = &cache;
    }
    if (status == BAIZE_OK) {
        status =
            locate(loader, baize_scene_add_collider(loader->scene, &collider, error), node, NULL);
    }
    free((void *)cache.positions);
    baize_mesh_destroy(mesh);
    path_entry_free(&path);
    return status;
}

static BaizeStatus load_ball(const Loader *loader, const Node *node)
{
    BaizeError *error = loader->error;
    BaizeBallDef ball = BAIZE_BALL_DEF_INIT;
    TRY(fields_read(node, ball_keys, &ball, error));
    PathEntry path;
    BaizeStatus status = path_entry_read(node, 0, &path, &ball.path, error);
    if (status == BAIZE_OK) {
        status = locate(loader, baize_scene_add_ball(loader->scene, &ball, error), node, NULL);
    }
    path_entry_free(&path);
    return status;
}

static BaizeStatus load_spring(const Loader *loader, const Node *node)
{
    BaizeError *error = loader->error;
    BaizeSpringDef spring;
    TRY(spring_read(node, loader->scene, &spring, error));
    return locate(loader, baize_scene_add_spring(loader->scene, &spring, error), node, NULL);
}

/* Like locate, for a builder that may blame the object as a whole. */
static BaizeStatus locate_whole(const Loader *loader, BaizeStatus status, const Node *object)
{
    BaizeError *error = loader->error;
    if (status == BAIZE_INVALID_ARGUMENT && error->key[0] == '\0') {
        return FAIL_NODE(object, error, "%s", error->message);
    }
    return locate(loader, status, object, NULL);
}

static BaizeStatus load_table(const Loader *loader, const Node *node)
{
    if (node == NULL) {
        return BAIZE_OK;
    }
    BaizeError *error = loader->error;
    BaizeTableDef table;
    TRY(table_entry_read(node, &table, error));
    TRY(locate(loader, baize_scene_set_table(loader->scene, &table, error), node, NULL));
    if (table.pockets != BAIZE_POCKETS_NETS) {
        return BAIZE_OK;
    }
    return locate_whole(loader, baize_scene_add_nets(loader->scene, error),
                        node_child(node, "pockets"));
}

static BaizeStatus load_rack(const Loader *loader, const Node *node)
{
    if (node == NULL) {
        return BAIZE_OK;
    }
    RackEntry rack;
    TRY(rack_entry_read(node, &rack, loader->error));
    return locate_whole(loader, baize_scene_add_rack(loader->scene, &rack.def, loader->error),
                        node);
}

static BaizeStatus load_shot(const Loader *loader, const Node *node)
{
    BaizeError *error = loader->error;
    BaizeShotDef shot;
    TRY(shot_entry_read(node, loader->scene, &shot, error));
    return locate(loader, baize_scene_add_shot(loader->scene, &shot, error), node, NULL);
}

static BaizeStatus load_camera(const Loader *loader, const Node *node, BaizeCameraDef *camera)
{
    if (node == NULL) {
        return BAIZE_OK;
    }
    camera->has_position = fields_find(node, "position") != NULL;
    camera->has_target = fields_find(node, "target") != NULL;
    return locate(loader, baize_scene_set_camera(loader->scene, camera, loader->error), node, NULL);
}

/* Before any other key: a later version's file is better refused for that than for its keys. */
static BaizeStatus check_version(const Node *root, BaizeError *error)
{
    const Node *node = fields_find(root, "version");
    uint32_t version = SCENE_VERSION;
    if (node == NULL) {
        return BAIZE_OK;
    }
    TRY(field_count(node, &version, error));
    if (version != SCENE_VERSION) {
        return FAIL_NODE(node, error, "version is %u, but baize %s reads only scenes of version %d",
                         version, BAIZE_VERSION, SCENE_VERSION);
    }
    return BAIZE_OK;
}

static BaizeStatus check_cloth_count(const Node *cloths, BaizeError *error)
{
    if (cloths != NULL && cloths->count > MAX_CLOTHS) {
        return FAIL_NODE(cloths, error,
                         "cloths has %zu items, and the limit is %d; make many pieces one mesh",
                         cloths->count, MAX_CLOTHS);
    }
    return BAIZE_OK;
}

static BaizeStatus load_objects(Loader *loader, const Node *root)
{
    BaizeError *error = loader->error;
    SceneEntry entry = {
        .def = BAIZE_SCENE_DEF_INIT, .air = BAIZE_AIR_DEF_INIT, .camera = BAIZE_CAMERA_DEF_INIT};
    TRY(check_version(root, error));
    TRY(fields_read(root, scene_keys, &entry, error));
    TRY(check_cloth_count(fields_find(root, "cloths"), error));
    BaizeStatus status = baize_scene_create(&entry.def, &loader->scene, error);
    if (status != BAIZE_OK) {
        return locate(loader, status, root, NULL);
    }
    TRY(text_list_add(&loader->scene->inputs, error, "%s", loader->path));
    TRY(load_camera(loader, fields_find(root, "camera"), &entry.camera));
    const Node *air = fields_find(root, "air");
    if (air != NULL) {
        TRY(locate(loader, baize_scene_set_air(loader->scene, &entry.air, error), air, NULL));
    }
    /* Before the cloths, whose pins may follow them. */
    for (const Node *node = entry.colliders; node != NULL; node = node->next) {
        TRY(load_collider(loader, node));
    }
    for (const Node *node = entry.cloths; node != NULL; node = node->next) {
        TRY(load_cloth(loader, node));
    }
    uint32_t cloth = 0;
    for (const Node *node = entry.cloths; node != NULL; node = node->next) {
        TRY(load_seams(loader, node, cloth++));
    }
    TRY(load_seams(loader, root, NO_CLOTH));
    /* After the listed cloths, which keep their numbers if it has nets. */
    TRY(load_table(loader, fields_find(root, "table")));
    for (const Node *node = entry.balls; node != NULL; node = node->next) {
        TRY(load_ball(loader, node));
    }
    TRY(load_rack(loader, fields_find(root, "rack")));
    for (const Node *node = entry.springs; node != NULL; node = node->next) {
        TRY(load_spring(loader, node));
    }
    for (const Node *node = entry.shots; node != NULL; node = node->next) {
        TRY(load_shot(loader, node));
    }
    return scene_note_origins(loader->scene, root, error);
}

/* A mesh stands for a scene of one cloth. Its name is set afterwards, so that it needs no quotes.
 */
static BaizeStatus parse_file(Tree *tree, const char *path, BaizeError *error)
{
    Source source = {.name = path};
    if (path_has_extension(path, ".obj") || path_has_extension(path, ".ply")) {
        TRY(tree_parse(tree, "cloths: [{mesh: name}]", source, &tree->root, error));
        const char *slash = strrchr(path, '/');
        tree->root->first->first->first->text = slash != NULL ? slash + 1 : path;
        return BAIZE_OK;
    }
    char *text = NULL;
    TRY(text_file_read(path, "a YAML scene", MAX_SCENE_MEBIBYTES, &text, error));
    BaizeStatus status = tree_parse(tree, text, source, &tree->root, error);
    free(text);
    return status;
}

static BaizeStatus read_tree(Tree *tree, const char *path, const char *const *overrides,
                             size_t override_count, BaizeError *error)
{
    TRY(parse_file(tree, path, error));
    if (tree->root->kind != NODE_MAP) {
        return field_mismatch(tree->root, "a map of keys such as 'cloths:' and 'frames:'", error);
    }
    for (size_t i = 0; i < override_count; ++i) {
        if (overrides == NULL || overrides[i] == NULL) {
            return FAIL(error, BAIZE_INVALID_ARGUMENT, "baize_scene_load: override %zu is NULL", i);
        }
        TRY(tree_override(tree, overrides[i], error));
    }
    return BAIZE_OK;
}

BaizeStatus baize_scene_load(const char *path, const char *const *overrides, size_t override_count,
                             BaizeScene **scene, BaizeError *error)
{
    if (path == NULL || scene == NULL) {
        return FAIL(error, BAIZE_INVALID_ARGUMENT, "baize_scene_load: path or scene is NULL");
    }
    BaizeError unwanted = {0};
    Loader loader = {.path = path, .error = error != NULL ? error : &unwanted};
    Tree tree = {0};
    locale_t callers = uselocale(c_locale());
    BaizeStatus status = read_tree(&tree, path, overrides, override_count, loader.error);
    if (status == BAIZE_OK) {
        status = load_objects(&loader, tree.root);
    }
    (void)uselocale(callers);
    tree_free(&tree);
    if (status != BAIZE_OK) {
        baize_scene_destroy(loader.scene);
    }
    *scene = status == BAIZE_OK ? loader.scene : NULL;
    return status;
}

BaizeStatus baize_scene_resolve(const char *path, const char *const *overrides,
                                size_t override_count, char **text, BaizeError *error)
{
    if (path == NULL || text == NULL) {
        return FAIL(error, BAIZE_INVALID_ARGUMENT, "baize_scene_resolve: path or text is NULL");
    }
    *text = NULL;
    BaizeError unwanted = {0};
    Tree tree = {0};
    BaizeStatus status =
        read_tree(&tree, path, overrides, override_count, error != NULL ? error : &unwanted);
    status = status == BAIZE_OK ? scene_resolve(tree.root, path, text, error) : status;
    tree_free(&tree);
    return status;
}
