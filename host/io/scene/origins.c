#include "io/scene/origins.h"

#include <stdio.h>
#include <string.h>

#include "io/scene/fields.h"
#include "scene/scene.h"

/* Follows "a.b.c" down. NULL if any of those is absent or null. */
static const Node *find_path(const Node *node, const char *path)
{
    while (node != NULL && *path != '\0') {
        char key[64];
        int length = (int)strcspn(path, ".");
        (void)snprintf(key, sizeof key, "%.*s", length, path);
        node = fields_find(node, key);
        path += length + (path[length] == '.');
    }
    return node;
}

/* `node` may be NULL. */
static BaizeStatus note(BaizeScene *scene, Subject subject, Origin origin, const Node *node,
                        BaizeError *error)
{
    for (size_t k = 0; TUNABLES[subject][k].key != NULL; ++k) {
        origin.given |= (uint64_t)(find_path(node, TUNABLES[subject][k].key) != NULL) << k;
    }
    return ARRAY_PUSH(scene->origins[subject], origin, error);
}

static Origin cloth_origin(const Node *cloth)
{
    const Node *material = fields_find(cloth, "material");
    const Node *preset = material != NULL && material->kind == NODE_SCALAR
                             ? material
                             : find_path(material, "preset");
    return origin_of_preset(preset != NULL ? preset->text : NULL);
}

static BaizeStatus note_list(BaizeScene *scene, Subject subject, const Node *list,
                             BaizeError *error)
{
    for (const Node *node = list != NULL ? list->first : NULL; node != NULL; node = node->next) {
        Origin origin = subject == SUBJECT_CLOTH ? cloth_origin(node) : origin_of_defaults(subject);
        TRY(note(scene, subject, origin, node, error));
    }
    return BAIZE_OK;
}

BaizeStatus scene_note_origins(BaizeScene *scene, const Node *root, BaizeError *error)
{
    TRY(note(scene, SUBJECT_SETTINGS, origin_of_defaults(SUBJECT_SETTINGS), root, error));
    const Node *air = fields_find(root, "air");
    TRY(note(scene, SUBJECT_AIR, air != NULL ? origin_of_defaults(SUBJECT_AIR) : origin_of_no_air(),
             air, error));
    const Node *table = fields_find(root, "table");
    TRY(table != NULL ? note(scene, SUBJECT_TABLE, origin_of_defaults(SUBJECT_TABLE), table, error)
                      : BAIZE_OK);
    TRY(note_list(scene, SUBJECT_CLOTH, fields_find(root, "cloths"), error));
    TRY(note_list(scene, SUBJECT_COLLIDER, fields_find(root, "colliders"), error));
    TRY(note_list(scene, SUBJECT_BALL, fields_find(root, "balls"), error));
    TRY(note_list(scene, SUBJECT_SHOT, fields_find(root, "shots"), error));
    /* The table's nets and the rack's balls come after those that are listed. */
    while (scene->origins[SUBJECT_CLOTH].count < scene->cloths.count) {
        TRY(note(scene, SUBJECT_CLOTH, origin_of_net(), NULL, error));
    }
    while (scene->origins[SUBJECT_BALL].count < scene->balls.count) {
        TRY(note(scene, SUBJECT_BALL, origin_of_defaults(SUBJECT_BALL), fields_find(root, "rack"),
                 error));
    }
    return BAIZE_OK;
}
