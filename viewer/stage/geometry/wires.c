#include "stage/geometry/wires.h"

#include "baize/control.h"
#include "base/array.h"

static WireShape shape_of(const BaizeSpringDef *spring)
{
    const BaizeSoftness *softness = &spring->softness;
    bool is_rigid = softness->frequency == 0 && softness->stiffness == 0 && softness->damping == 0;
    return spring->rope ? WIRE_ROPE : is_rigid ? WIRE_ROD : WIRE_COIL;
}

/* A scene does not say how thick a spring is: it goes with its length, within what looks right. */
static float radius_of(const BaizeSpringDef *spring, const Bounds *bounds)
{
    float size = bounds_radius(bounds);
    return glm_clamp(0.1F * (float)spring->rest_length, 0.01F * size, 0.04F * size);
}

static void place_end(Wire *wire, int which, const BaizeSpringEnd *end, const BaizeScene *scene,
                      const BaizeBallState *balls)
{
    wire->vertices[which] = NO_VERTEX;
    if (end->kind == BAIZE_END_VERTEX) {
        wire->vertices[which] = baize_scene_cloth_first_vertex(scene, end->cloth) + end->vertex;
    } else if (end->kind == BAIZE_END_BALL) {
        wire->ends[which].point = to_vec3(balls[end->ball].position);
        wire->ends[which].radius = (float)baize_scene_ball(scene, end->ball)->radius;
    } else {
        wire->ends[which].point = to_vec3(end->point);
    }
}

static BaizeStatus add_spring(Wires *wires, Stage *stage, uint32_t side, uint32_t index,
                              const BaizeBallState *balls, BaizeError *error)
{
    const BaizeSpringDef *spring = baize_scene_spring(stage->scene, index);
    const BaizeSpringEnd *ends[] = {&spring->a, &spring->b};
    Wire wire = {.shape = shape_of(spring),
                 .rest_length = (float)spring->rest_length,
                 .radius = radius_of(spring, &stage->bounds)};
    bool is_shown = true;
    for (int which = 0; which < 2; ++which) {
        if (ends[which]->kind == BAIZE_END_BALL && !balls) {
            is_shown = false;
            continue;
        }
        place_end(&wire, which, ends[which], stage->scene, balls);
        if (ends[which]->kind == BAIZE_END_POINT) {
            Wire anchor = {.ends = {wire.ends[which], wire.ends[which]},
                           .vertices = {NO_VERTEX, NO_VERTEX},
                           .shape = WIRE_ANCHOR,
                           .radius = wire.radius};
            TRY(ARRAY_PUSH(*wires, anchor, error));
        }
    }
    BaizeSpringState state = BAIZE_SPRING_STATE_INIT;
    if (spring->break_force > 0 && !stage->def->play_path) {
        TRY(baize_world_read_spring(stage->worlds[side], index, &state, error));
    }
    return is_shown && !state.is_broken ? ARRAY_PUSH(*wires, wire, error) : BAIZE_OK;
}

BaizeStatus wires_update(Wires *wires, Stage *stage, uint32_t side, const BaizeBallState *balls,
                         BaizeError *error)
{
    wires->count = 0;
    for (uint32_t i = 0; i < baize_scene_spring_count(stage->scene); ++i) {
        TRY(add_spring(wires, stage, side, i, balls, error));
    }
    return BAIZE_OK;
}
