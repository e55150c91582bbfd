#include "io/scene/keys.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

static BaizeStatus read_substeps(const Node *node, void *value, BaizeError *error)
{
    uint32_t *substeps = value;
    if (strcasecmp(node->text, "auto") == 0) {
        *substeps = BAIZE_SUBSTEPS_AUTO;
    } else if (field_count(node, substeps, NULL) != BAIZE_OK || *substeps == 0) {
        return field_mismatch(node, "auto, or a whole number from 1", error);
    }
    return BAIZE_OK;
}

static BaizeStatus read_until(const Node *node, void *value, BaizeError *error)
{
    bool rest = false;
    TRY(field_either(node, "frames", "rest", &rest, error));
    *(BaizeUntil *)value = rest ? BAIZE_UNTIL_REST : BAIZE_UNTIL_FRAMES;
    return BAIZE_OK;
}

static const Field solver_keys[] = {
    VALUE("substeps", read_substeps, SceneEntry, def.substeps),
    VALUE("max_substeps", field_count, SceneEntry, def.max_substeps),
    VALUE("sleep", field_flag, SceneEntry, def.sleep),
    {0},
};

static const Field camera_keys[] = {
    VALUE("position", field_vector, SceneEntry, camera.position),
    VALUE("target", field_vector, SceneEntry, camera.target),
    VALUE("fov", field_number, SceneEntry, camera.fov),
    {0},
};

static const Field air_keys[] = {
    VALUE("density", field_number, SceneEntry, air.density),
    VALUE("wind", field_vector, SceneEntry, air.wind),
    VALUE("gusts", field_number, SceneEntry, air.gusts),
    VALUE("gust_period", field_number, SceneEntry, air.gust_period),
    VALUE("drag", field_number, SceneEntry, air.drag),
    VALUE("lift", field_number, SceneEntry, air.lift),
    VALUE("skin", field_number, SceneEntry, air.skin),
    {0},
};

const Field scene_keys[] = {
    VALUE("version", field_count, SceneEntry, version),
    VALUE("fps", field_number, SceneEntry, def.fps),
    VALUE("frames", field_count, SceneEntry, def.frames),
    VALUE("preroll", field_number, SceneEntry, def.preroll),
    VALUE("until", read_until, SceneEntry, def.until),
    VALUE("rest_speed", field_number, SceneEntry, def.rest_speed),
    VALUE("seed", field_integer, SceneEntry, def.seed),
    VALUE("gravity", field_vector, SceneEntry, def.gravity),
    VALUE("drag", field_number, SceneEntry, def.drag),
    {"solver", .fields = solver_keys},
    VALUE("cloths", field_list, SceneEntry, cloths),
    VALUE("colliders", field_list, SceneEntry, colliders),
    VALUE("balls", field_list, SceneEntry, balls),
    VALUE("springs", field_list, SceneEntry, springs),
    {"seams", .read = field_later},
    {"camera", .fields = camera_keys},
    {"air", .fields = air_keys},
    {"table", .read = field_later},
    {"rack", .read = field_later},
    VALUE("shots", field_list, SceneEntry, shots),
    {0},
};

static BaizeStatus read_number_or(const Node *node, const char *word, double meaning, double *value,
                                  BaizeError *error)
{
    if (strcasecmp(node->text, word) == 0) {
        *value = meaning;
    } else if (field_number(node, value, NULL) != BAIZE_OK) {
        char expected[40];
        (void)snprintf(expected, sizeof expected, "a finite number, or %s", word);
        return field_mismatch(node, expected, error);
    }
    return BAIZE_OK;
}

static BaizeStatus read_stiffness(const Node *node, void *value, BaizeError *error)
{
    return read_number_or(node, "rigid", BAIZE_RIGID, value, error);
}

static const Field network_keys[] = {
    VALUE("structural", read_stiffness, MaterialEntry, springs.structural),
    VALUE("shear", read_stiffness, MaterialEntry, springs.shear),
    VALUE("bend", read_stiffness, MaterialEntry, springs.bend),
    VALUE("damping", field_number, MaterialEntry, springs.damping),
    {0},
};

static BaizeStatus read_yarns(const Node *node, void *value, BaizeError *error)
{
    return field_one_or_pair(node, "a number, or [warp, weft]", value, error);
}

static const Field material_keys[] = {
    VALUE("density", field_number, MaterialEntry, material.density),
    VALUE("thickness", field_number, MaterialEntry, material.thickness),
    VALUE("friction", field_number, MaterialEntry, material.friction),
    VALUE("restitution", field_number, MaterialEntry, material.restitution),
    {"springs", .fields = network_keys},
    /* From here on, they make it a fabric. */
    VALUE("preset", field_text, MaterialEntry, preset),
    VALUE("stretch", read_yarns, MaterialEntry, fabric.stretch),
    VALUE("shear", field_number, MaterialEntry, fabric.shear),
    VALUE("bend", read_yarns, MaterialEntry, fabric.bend),
    VALUE("poisson", field_number, MaterialEntry, fabric.poisson),
    VALUE("damping", field_number, MaterialEntry, fabric.damping),
    VALUE("hysteresis", field_number, MaterialEntry, fabric.hysteresis),
    VALUE("stiffen_from", field_number, MaterialEntry, fabric.stiffen_from),
    VALUE("max_stretch", field_number, MaterialEntry, fabric.max_stretch),
    VALUE("tear", field_number, MaterialEntry, fabric.tear),
    {0},
};

/* The preset goes first, wherever it stands, so that the other keys override it. */
static BaizeStatus read_material(const Node *node, void *value, BaizeError *error)
{
    MaterialEntry *entry = value;
    const Node *preset = node->kind == NODE_SCALAR ? node : fields_find(node, "preset");
    if (preset != NULL) {
        BaizeError refusal;
        TRY(field_text(preset, &entry->preset, error));
        if (baize_preset_apply(entry->preset, &entry->material, &entry->fabric, &refusal) !=
            BAIZE_OK) {
            return FAIL_NODE(preset, error, "%s: %s", node_path(preset).text, refusal.message);
        }
    }
    if (node->kind == NODE_SCALAR || node->kind == NODE_NULL) {
        return BAIZE_OK;
    }
    TRY(fields_read(node, material_keys, entry, error));
    bool is_fabric_key = false;
    for (const Field *field = material_keys; field->key != NULL; ++field) {
        if (is_fabric_key && fields_find(node, field->key) != NULL) {
            entry->material.fabric = &entry->fabric;
        }
        is_fabric_key = is_fabric_key || field->fields == network_keys;
    }
    entry->material.springs = fields_find(node, "springs") != NULL ? &entry->springs : NULL;
    return BAIZE_OK;
}

static BaizeStatus read_rest_shape(const Node *node, void *value, BaizeError *error)
{
    bool flat = false;
    TRY(field_either(node, "curved", "flat", &flat, error));
    *(BaizeRestShape *)value = flat ? BAIZE_REST_FLAT : BAIZE_REST_CURVED;
    return BAIZE_OK;
}

static BaizeStatus read_particles(const Node *node, void *value, BaizeError *error)
{
    return field_array(node, 2, "[columns, rows]", field_count, value, sizeof(uint32_t), error);
}

static const Field grid_keys[] = {
    VALUE("size", field_pair, ClothEntry, def.grid_size),
    VALUE("particles", read_particles, ClothEntry, def.grid_particles),
    {0},
};

static BaizeStatus read_weld(const Node *node, void *value, BaizeError *error)
{
    bool automatic = false;
    if (strcasecmp(node->text, "splits") == 0) {
        *(double *)value = BAIZE_WELD_SPLITS;
    } else if (field_flag(node, &automatic, NULL) == BAIZE_OK) {
        *(double *)value = automatic ? BAIZE_WELD_AUTO : 0;
    } else if (field_number(node, value, NULL) != BAIZE_OK) {
        return field_mismatch(node, "splits, true, false or a distance in metres", error);
    }
    return BAIZE_OK;
}

const Field cloth_keys[] = {
    VALUE("name", field_text, ClothEntry, def.name),
    {"grid", .fields = grid_keys},
    VALUE("mesh", field_text, ClothEntry, mesh),
    VALUE("scale", field_number, ClothEntry, def.scale),
    VALUE("rotate", field_vector, ClothEntry, def.rotate),
    VALUE("translate", field_vector, ClothEntry, def.translate),
    VALUE("velocity", field_vector, ClothEntry, def.velocity),
    VALUE("material", read_material, ClothEntry, material),
    VALUE("grain", field_vector, ClothEntry, def.grain),
    VALUE("rest_shape", read_rest_shape, ClothEntry, def.rest_shape),
    VALUE("tethers", field_flag, ClothEntry, def.tethers),
    VALUE("pressure", field_number, ClothEntry, def.pressure),
    VALUE("self_collision", field_flag, ClothEntry, def.self_collision),
    VALUE("pins", field_list, ClothEntry, pins),
    {"seams", .read = field_later},
    VALUE("color", field_color, ClothEntry, def.color),
    VALUE("checker", field_count, ClothEntry, def.checker),
    VALUE("texture", field_text, ClothEntry, def.texture),

    VALUE("weld", read_weld, ClothEntry, def.weld),
    VALUE("subdivide", field_count, ClothEntry, def.subdivide),
    VALUE("lod", field_count, ClothEntry, def.lod),
    {0},
};

static BaizeStatus read_pin_box(const Node *node, void *value, BaizeError *error)
{
    if (node->kind == NODE_NULL) {
        return BAIZE_OK;
    }
    double corners[2][3];
    TRY(field_array(node, 2, "two corners, [[min x, y, z], [max x, y, z]]", field_vector, corners,
                    sizeof corners[0], error));
    BaizePinDef *pin = value;
    memcpy(pin->box_min, corners[0], sizeof pin->box_min);
    memcpy(pin->box_max, corners[1], sizeof pin->box_max);
    return BAIZE_OK;
}

static const Field pin_sphere_keys[] = {
    VALUE("center", field_vector, PinEntry, def.center),
    REQUIRED("radius", field_number, PinEntry, def.radius),
    {0},
};

static BaizeStatus read_pin_end(const Node *node, void *value, BaizeError *error)
{
    return read_number_or(node, "never", BAIZE_NEVER, value, error);
}

const Field pin_keys[] = {
    VALUE("name", field_text, PinEntry, def.name),
    VALUE("vertices", field_list, PinEntry, vertices),
    VALUE("box", read_pin_box, PinEntry, def),
    {"sphere", .fields = pin_sphere_keys},
    VALUE("group", field_text, PinEntry, def.group),
    VALUE("begin", field_number, PinEntry, def.begin),
    VALUE("end", read_pin_end, PinEntry, def.end),
    {"path", .read = field_later},
    {"follow", .read = field_later},
    VALUE("frequency", field_number, PinEntry, def.softness.frequency),
    VALUE("damping_ratio", field_number, PinEntry, def.softness.damping_ratio),
    VALUE("stiffness", read_stiffness, PinEntry, def.softness.stiffness),
    VALUE("damping", field_number, PinEntry, def.softness.damping),
    {0},
};

static const Field plane_keys[] = {
    VALUE("point", field_vector, BaizeColliderDef, center),
    VALUE("normal", field_vector, BaizeColliderDef, normal),
    {0},
};

static const Field sphere_keys[] = {
    VALUE("center", field_vector, BaizeColliderDef, center),
    REQUIRED("radius", field_number, BaizeColliderDef, radius),
    {0},
};

static const Field capsule_keys[] = {
    REQUIRED("a", field_vector, BaizeColliderDef, a),
    REQUIRED("b", field_vector, BaizeColliderDef, b),
    REQUIRED("radius", field_number, BaizeColliderDef, radius),
    {0},
};

static const Field box_keys[] = {
    VALUE("center", field_vector, BaizeColliderDef, center),
    REQUIRED("size", field_vector, BaizeColliderDef, box_size),
    {0},
};

const Field collider_keys[] = {
    VALUE("name", field_text, BaizeColliderDef, name),
    {"plane", .fields = plane_keys},
    {"sphere", .fields = sphere_keys},
    {"capsule", .fields = capsule_keys},
    {"box", .fields = box_keys},
    {"mesh", .read = field_later},
    VALUE("scale", field_number, BaizeColliderDef, scale),
    VALUE("rotate", field_vector, BaizeColliderDef, rotate),
    VALUE("translate", field_vector, BaizeColliderDef, translate),
    {"cache", .read = field_later},
    VALUE("weld", read_weld, BaizeColliderDef, weld),
    VALUE("friction", field_number, BaizeColliderDef, friction),
    VALUE("restitution", field_number, BaizeColliderDef, restitution),
    VALUE("rolling_friction", field_number, BaizeColliderDef, rolling_friction),
    VALUE("spin_decay", field_number, BaizeColliderDef, spin_decay),
    VALUE("color", field_color, BaizeColliderDef, color),
    {"path", .read = field_later},
    {0},
};

/* Zero stands for the scene's rate in the API alone. */
static BaizeStatus read_cache_fps(const Node *node, void *value, BaizeError *error)
{
    TRY(field_number(node, value, error));
    return *(double *)value > 0 ? BAIZE_OK : field_mismatch(node, "a number above 0", error);
}

const Field cache_keys[] = {
    REQUIRED("file", field_text, CacheEntry, file),
    VALUE("fps", read_cache_fps, CacheEntry, def.fps),
    VALUE("start", field_number, CacheEntry, def.start),
    {0},
};

const Field ball_keys[] = {
    VALUE("name", field_text, BaizeBallDef, name),
    VALUE("position", field_vector, BaizeBallDef, position),
    VALUE("velocity", field_vector, BaizeBallDef, velocity),
    VALUE("spin", field_vector, BaizeBallDef, spin),
    VALUE("radius", field_number, BaizeBallDef, radius),
    VALUE("mass", field_number, BaizeBallDef, mass),
    VALUE("friction", field_number, BaizeBallDef, friction),
    VALUE("restitution", field_number, BaizeBallDef, restitution),
    VALUE("color", field_color, BaizeBallDef, color),
    VALUE("number", field_count, BaizeBallDef, number),
    {"path", .read = field_later},
    {0},
};

static BaizeStatus read_rest_length(const Node *node, void *value, BaizeError *error)
{
    return read_number_or(node, "auto", BAIZE_LENGTH_AUTO, value, error);
}

const Field spring_keys[] = {
    VALUE("name", field_text, BaizeSpringDef, name),
    {"a", .read = field_later, .required = true},
    {"b", .read = field_later, .required = true},
    VALUE("rest_length", read_rest_length, BaizeSpringDef, rest_length),
    VALUE("frequency", field_number, BaizeSpringDef, softness.frequency),
    VALUE("damping_ratio", field_number, BaizeSpringDef, softness.damping_ratio),
    VALUE("stiffness", read_stiffness, BaizeSpringDef, softness.stiffness),
    VALUE("damping", field_number, BaizeSpringDef, softness.damping),
    VALUE("rope", field_flag, BaizeSpringDef, rope),
    VALUE("break_force", field_number, BaizeSpringDef, break_force),
    {0},
};

const Field spring_end_keys[] = {
    {"ball", .read = field_later},
    {"cloth", .read = field_later},
    VALUE("vertex", field_count, BaizeSpringEnd, vertex),
    VALUE("point", field_vector, BaizeSpringEnd, point),
    {0},
};
