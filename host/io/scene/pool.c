#include "io/scene/pool.h"

#include <stdio.h>
#include <strings.h>

#include "io/scene/fields.h"
#include "io/scene/names.h"

/* For a word whose meaning is negative, and which no number may stand for. */
static BaizeStatus read_amount_or(const Node *node, const char *word, double meaning, double *value,
                                  BaizeError *error)
{
    if (strcasecmp(node->text, word) == 0) {
        *value = meaning;
    } else if (field_number(node, value, NULL) != BAIZE_OK || *value < 0) {
        char expected[40];
        (void)snprintf(expected, sizeof expected, "a number from 0, or %s", word);
        return field_mismatch(node, expected, error);
    }
    return BAIZE_OK;
}

static BaizeStatus read_ball_friction(const Node *node, void *value, BaizeError *error)
{
    return read_amount_or(node, "auto", BAIZE_FRICTION_AUTO, value, error);
}

static BaizeStatus read_pockets(const Node *node, void *value, BaizeError *error)
{
    static const char *const words[] = {[BAIZE_POCKETS_CLOSED] = "closed",
                                        [BAIZE_POCKETS_OPEN] = "open",
                                        [BAIZE_POCKETS_NETS] = "nets"};
    for (size_t i = 0; i < COUNT_OF(words); ++i) {
        if (strcasecmp(node->text, words[i]) == 0) {
            *(BaizePockets *)value = (BaizePockets)i;
            return BAIZE_OK;
        }
    }
    return field_mismatch(node, "closed, open or nets", error);
}

/* Any object may have a name, but nothing refers to a table or a rack. */
static BaizeStatus read_label(const Node *node, void *value, BaizeError *error)
{
    (void)value;
    const char *label = NULL;
    return field_text(node, &label, error);
}

static const Field table_keys[] = {
    {"preset", .read = field_later},
    VALUE("pockets", read_pockets, BaizeTableDef, pockets),
    VALUE("length", field_number, BaizeTableDef, length),
    VALUE("width", field_number, BaizeTableDef, width),
    VALUE("nose_height", field_number, BaizeTableDef, nose_height),
    VALUE("corner_mouth", field_number, BaizeTableDef, corner_mouth),
    VALUE("side_mouth", field_number, BaizeTableDef, side_mouth),
    VALUE("corner_jaw", field_number, BaizeTableDef, corner_jaw),
    VALUE("side_jaw", field_number, BaizeTableDef, side_jaw),
    VALUE("corner_shelf", field_number, BaizeTableDef, corner_shelf),
    VALUE("side_shelf", field_number, BaizeTableDef, side_shelf),
    VALUE("sliding_friction", field_number, BaizeTableDef, sliding_friction),
    VALUE("rolling_friction", field_number, BaizeTableDef, rolling_friction),
    VALUE("spin_decay", field_number, BaizeTableDef, spin_decay),
    VALUE("restitution", field_number, BaizeTableDef, restitution),
    VALUE("cushion_friction", field_number, BaizeTableDef, cushion_friction),
    VALUE("cushion_restitution", field_number, BaizeTableDef, cushion_restitution),
    VALUE("ball_friction", read_ball_friction, BaizeTableDef, ball_friction),
    VALUE("color", field_color, BaizeTableDef, color),
    {"name", .read = read_label},
    {0},
};

/* The preset goes first, wherever it stands, so that the other keys override it. */
BaizeStatus table_entry_read(const Node *node, BaizeTableDef *table, BaizeError *error)
{
    *table = (BaizeTableDef)BAIZE_TABLE_DEF_INIT;
    const Node *preset = node->kind == NODE_SCALAR ? node : fields_find(node, "preset");
    if (preset != NULL) {
        const char *name = NULL;
        BaizeError refusal;
        TRY(field_text(preset, &name, error));
        if (baize_table_preset_apply(name, table, &refusal) != BAIZE_OK) {
            return FAIL_NODE(preset, error, "%s: %s", node_path(preset).text, refusal.message);
        }
    }
    return node->kind == NODE_SCALAR ? BAIZE_OK : fields_read(node, table_keys, table, error);
}

static BaizeStatus read_game(const Node *node, void *value, BaizeError *error)
{
    bool nine = false;
    TRY(field_either(node, "eight", "nine", &nine, error));
    *(BaizeGame *)value = nine ? BAIZE_GAME_NINE_BALL : BAIZE_GAME_EIGHT_BALL;
    return BAIZE_OK;
}

static const Field rack_keys[] = {
    VALUE("game", read_game, RackEntry, def.game),
    VALUE("gap", field_number, RackEntry, def.gap),
    VALUE("noise", field_number, RackEntry, def.noise),
    VALUE("radius", field_number, RackEntry, ball.radius),
    VALUE("mass", field_number, RackEntry, ball.mass),
    VALUE("friction", field_number, RackEntry, ball.friction),
    VALUE("restitution", field_number, RackEntry, ball.restitution),
    {"name", .read = read_label},
    {0},
};

BaizeStatus rack_entry_read(const Node *node, RackEntry *rack, BaizeError *error)
{
    *rack = (RackEntry){BAIZE_RACK_DEF_INIT, BAIZE_BALL_DEF_INIT};
    rack->def.ball = &rack->ball;
    return node->kind == NODE_SCALAR ? read_game(node, &rack->def.game, error)
                                     : fields_read(node, rack_keys, rack, error);
}

static BaizeStatus read_at(const Node *node, void *value, BaizeError *error)
{
    return read_amount_or(node, "rest", BAIZE_AT_REST, value, error);
}

static BaizeStatus read_offset(const Node *node, void *value, BaizeError *error)
{
    return field_array(node, 2, "[side, up]", field_number, value, sizeof(double), error);
}

static BaizeStatus read_offset_noise(const Node *node, void *value, BaizeError *error)
{
    return field_one_or_pair(node, "a number, or [side, up]", value, error);
}

static const Field noise_keys[] = {
    VALUE("speed", field_number, BaizeShotDef, noise.speed),
    VALUE("aim", field_number, BaizeShotDef, noise.aim),
    VALUE("elevation", field_number, BaizeShotDef, noise.elevation),
    VALUE("offset", read_offset_noise, BaizeShotDef, noise.offset),
    {0},
};

static const Field shot_keys[] = {
    VALUE("name", field_text, BaizeShotDef, name),
    {"ball", .read = field_later},
    VALUE("at", read_at, BaizeShotDef, at),
    REQUIRED("speed", field_number, BaizeShotDef, speed),
    VALUE("aim", field_number, BaizeShotDef, aim),
    VALUE("elevation", field_number, BaizeShotDef, elevation),
    VALUE("offset", read_offset, BaizeShotDef, offset),
    {"noise", .fields = noise_keys},
    VALUE("cue_mass", field_number, BaizeShotDef, cue_mass),
    VALUE("end_mass", field_number, BaizeShotDef, end_mass),
    VALUE("tip_friction", field_number, BaizeShotDef, tip_friction),
    VALUE("tip_restitution", field_number, BaizeShotDef, tip_restitution),
    {0},
};

BaizeStatus shot_entry_read(const Node *node, const BaizeScene *scene, BaizeShotDef *shot,
                            BaizeError *error)
{
    *shot = (BaizeShotDef)BAIZE_SHOT_DEF_INIT;
    TRY(fields_read(node, shot_keys, shot, error));
    const Node *ball = fields_find(node, "ball");
    return ball != NULL ? ball_reference_read(ball, scene, &shot->ball, error) : BAIZE_OK;
}
