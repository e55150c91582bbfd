#include "io/scene/origins.h"

#include "io/scene/fields.h"
#include "scene/scene.h"

/* `node` may be NULL. */
static BaizeStatus note(BaizeScene *scene, Subject subject, Origin origin, const Node *node,
                        BaizeError *error)
{
    const Key *keys = SUBJECT_KEYS[subject]->keys;
    for (const Key *key = keys; key->name != NULL; ++key) {
        bool is_given = key->tunable && fields_find(node, key->name) != NULL;
        origin.given |= (uint64_t)is_given << (key - keys);
    }
    return ARRAY_PUSH(scene->origins[subject], origin, error);
}

static BaizeStatus note_list(BaizeScene *scene, Subject subject, const Node *root, const char *key,
                             BaizeError *error)
{
    for (const Node *node = fields_first(root, key); node != NULL; node = node->next) {
        TRY(note(scene, subject, (Origin){0}, node, error));
    }
    return BAIZE_OK;
}

BaizeStatus scene_note_origins(BaizeScene *scene, const Node *root, BaizeError *error)
{
    const Node *air = fields_find(root, "air");
    const Node *table = fields_find(root, "table");
    TRY(note(scene, SUBJECT_SETTINGS, (Origin){0}, root, error));
    TRY(note(scene, SUBJECT_AIR, air != NULL ? (Origin){0} : origin_of_no_air(), air, error));
    TRY(table != NULL ? note(scene, SUBJECT_TABLE, (Origin){0}, table, error) : BAIZE_OK);
    TRY(note_list(scene, SUBJECT_CLOTH, root, "cloths", error));
    TRY(note_list(scene, SUBJECT_COLLIDER, root, "colliders", error));
    TRY(note_list(scene, SUBJECT_BALL, root, "balls", error));
    TRY(note_list(scene, SUBJECT_SHOT, root, "shots", error));
    for (const Node *cloth = fields_first(root, "cloths"); cloth != NULL; cloth = cloth->next) {
        const Node *material = fields_find(cloth, "material");
        const Node *preset = fields_shorthand(material, &MATERIAL_KEYS);
        TRY(note(scene, SUBJECT_MATERIAL, origin_of_preset(preset != NULL ? preset->text : NULL),
                 material, error));
    }
    /* The table's nets and the rack's balls come after those that are listed. */
    while (scene->origins[SUBJECT_CLOTH].count < scene->cloths.count) {
        TRY(note(scene, SUBJECT_CLOTH, origin_of_net(), NULL, error));
        TRY(note(scene, SUBJECT_MATERIAL, origin_of_net(), NULL, error));
    }
    while (scene->origins[SUBJECT_BALL].count < scene->balls.count) {
        TRY(note(scene, SUBJECT_BALL, (Origin){0}, fields_find(root, "rack"), error));
    }
    return BAIZE_OK;
}
