#include "io/scene/springs.h"

#include <strings.h>

#include "io/scene/fields.h"
#include "io/scene/names.h"

BaizeStatus softness_check_stiffness(const Node *owner, const BaizeSoftness *softness,
                                     BaizeError *error)
{
    const Node *node = fields_find(owner, "stiffness");
    if (node == NULL) {
        return BAIZE_OK;
    }
    bool has_others =
        softness->frequency != 0 || softness->damping_ratio != 0 || softness->damping != 0;
    bool is_rigid = strcasecmp(node->text, "rigid") == 0;
    if (softness->stiffness == 0 && !is_rigid && !has_others) {
        return FAIL_NODE(node, error,
                         "%s is 0 with no damping, which would hold nothing; give a stiffness, or "
                         "write rigid",
                         node_path(node).text);
    }
    if (is_rigid && has_others) {
        return FAIL_NODE(node, error,
                         "%s is rigid, which cannot go with frequency, damping_ratio or damping",
                         node_path(node).text);
    }
    return BAIZE_OK;
}

static BaizeStatus read_end(const Node *node, const BaizeScene *scene, BaizeSpringEnd *end,
                            BaizeError *error)
{
    uint32_t kind = 0;
    TRY(fields_read(node, &SPRING_END_KEYS, end, error));
    TRY(fields_choose(node, &SPRING_END_KEYS, &kind, error));
    end->kind = (BaizeEndKind)kind;
    const Node *cloth = fields_find(node, "cloth");
    if (cloth != NULL) {
        if (end->kind != BAIZE_END_VERTEX) {
            return FAIL_NODE(cloth, error, "%s goes with a vertex, not with a %s",
                             node_path(cloth).text,
                             keys_selector(&SPRING_END_KEYS, VARIANT(kind))->name);
        }
        return cloth_reference_read(cloth, scene, &end->cloth, error);
    }
    if (end->kind == BAIZE_END_BALL) {
        return ball_reference_read(node_child(node, "ball"), scene, &end->ball, error);
    }
    if (end->kind == BAIZE_END_VERTEX && baize_scene_cloth_count(scene) != 1) {
        return FAIL_NODE(node, error, "%s needs 'cloth', since the scene has %u cloths",
                         node_path(node).text, baize_scene_cloth_count(scene));
    }
    return BAIZE_OK;
}

BaizeStatus spring_read(const Node *node, const BaizeScene *scene, BaizeSpringDef *spring,
                        BaizeError *error)
{
    *spring = (BaizeSpringDef)BAIZE_SPRING_DEF_INIT;
    TRY(fields_read(node, &SPRING_KEYS, spring, error));
    TRY(read_end(node_child(node, "a"), scene, &spring->a, error));
    TRY(read_end(node_child(node, "b"), scene, &spring->b, error));
    return softness_check_stiffness(node, &spring->softness, error);
}
