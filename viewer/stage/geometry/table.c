/* The bed, its holes, the noses and the facings are where the layout has them. The rest is only to
 * be looked at. A cut through a rail:
 *
 *                 cushion     wood
 *       nose  __..------+-----<>-----.   rail_height
 *             \         |            |
 *    __________\________|            |   0
 *        bed                      ___|   -bed_thickness
 *                                |       apron
 */
#include "stage/geometry/table.h"

#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "stage/geometry/surface.h"
#include "stage/palette.h"

/* In metres. */
#define TABLE_HEIGHT 0.76F
#define CUSHION_WIDTH 0.05F
#define UNDERCUT 0.018F     /* how far behind its nose a cushion meets the bed */
#define DIAMOND_BACK 0.094F /* from the nose */
#define EDGE_ROUNDING 0.012F
#define CORNER_ROUNDING 0.06F
#define SLAB_INSET 0.02F
#define LINER_WIDTH 0.016F
#define APRON_DEPTH 0.2F
#define FRAME_INSET 0.1F /* from the noses, which clears the nets */
#define INLAY 0.0003F    /* how far a mark stands out */

#define WOOD_COLOR 0x6A3A20
#define FRAME_COLOR 0x4E2A18
#define LEATHER_COLOR 0x1B1816
#define IRON_COLOR 0xB4B2AC
#define PEARL_COLOR 0xF4F0E4

enum {
    ARC_STEPS = 24 /* in half a turn */
};

static const vec3s UP = {{0, 1, 0}};

static Material material_of(uint32_t color, Finish finish)
{
    return (Material){palette_rgb(color), finish};
}

static Material cloth_of(const Table *table)
{
    return (Material){palette_table(&table->def), FINISH_CLOTH};
}

static Material wood_along(uint32_t color, vec3s direction)
{
    return material_of(color,
                       fabsf(direction.x) > fabsf(direction.z) ? FINISH_WOOD_X : FINISH_WOOD_Z);
}

/* Half the table's whole size, less an inset. */
static vec3s half_size(const Table *table, float inset)
{
    float more = (float)table->layout.rail_width - inset;
    return (vec3s){{(float)table->def.length / 2 + more, 0, (float)table->def.width / 2 + more}};
}

/* A point of the outline where the rails' flat top ends. */
typedef struct Rim {
    vec3s point;
    vec3s out;
} Rim;

/* Where a level ray from inside meets that outline. */
static Rim rim_from(const Table *table, vec3s point, vec3s direction)
{
    vec3s core = half_size(table, CORNER_ROUNDING);
    Rim rim = {at_height(point, 0), direction};
    for (int step = 0; step < 40; ++step) {
        vec3s nearest = glms_vec3_minv(glms_vec3_maxv(rim.point, glms_vec3_negate(core)), core);
        vec3s beyond = glms_vec3_sub(rim.point, nearest);
        rim.out = glms_vec3_normalize(beyond);
        rim.point =
            along(rim.point, direction, CORNER_ROUNDING - EDGE_ROUNDING - glms_vec3_norm(beyond));
    }
    rim.point.y = (float)table->layout.rail_height;
    return rim;
}

static void add_edge_strip(Table *table, Rim a, Rim b, vec2s from, vec2s to, Material material)
{
    facets_add_quad(&table->facets, at_height(along(a.point, a.out, from.x), from.y),
                    at_height(along(b.point, b.out, from.x), from.y),
                    at_height(along(b.point, b.out, to.x), to.y),
                    at_height(along(a.point, a.out, to.x), to.y), material);
}

/* The outside of the table between two points of the outline: rounded at the top, and with an apron
 * unless that would hide what falls through the pockets. */
static void add_edge(Table *table, Rim a, Rim b, Material material)
{
    const int steps = 4;
    float bottom = -(float)table->layout.bed_thickness;
    vec3s points[4] = {a.point, b.point};
    vec3s normals[4] = {UP, UP};
    for (int step = 1; step <= steps + 1; ++step) {
        float angle = GLM_PI_2f * fminf((float)step / (float)steps, 1);
        for (int i = 2; i < 4; ++i) {
            const Rim *rim = i == 2 ? &b : &a;
            normals[i] = along(glms_vec3_scale(UP, cosf(angle)), rim->out, sinf(angle));
            points[i] = along(rim->point, glms_vec3_sub(normals[i], UP), EDGE_ROUNDING);
            points[i].y = step > steps ? bottom : points[i].y;
        }
        facets_add_patch(&table->facets, points, normals, material);
        for (int i = 0; i < 2; ++i) {
            points[i] = points[3 - i];
            normals[i] = normals[3 - i];
        }
    }
    Material wood = wood_along(WOOD_COLOR, glms_vec3_sub(b.point, a.point));
    const vec2s section[] = {{{EDGE_ROUNDING, bottom}},
                             {{-0.01F, bottom - INLAY}},
                             {{0.002F, bottom}},
                             {{-0.012F, -APRON_DEPTH}}};
    add_edge_strip(table, a, b, section[0], section[1], wood);
    if (table->def.pockets == BAIZE_POCKETS_CLOSED) {
        add_edge_strip(table, a, b, section[2], section[3], wood);
    }
}

typedef struct Cushion {
    vec3s noses[2];  /* at the bed's height, as are the next */
    vec3s ends[2];   /* of the facings */
    vec3s direction; /* from the first nose to the second */
    vec3s out;
} Cushion;

static Cushion cushion_of(const Table *table, int k)
{
    const double(*points)[2] = table->layout.cushions[k % BAIZE_POCKET_COUNT];
    Cushion cushion = {.noses = {table_point(points[1], 0), table_point(points[2], 0)},
                       .ends = {table_point(points[0], 0), table_point(points[3], 0)}};
    cushion.direction = glms_vec3_normalize(glms_vec3_sub(cushion.noses[1], cushion.noses[0]));
    cushion.out = (vec3s){{cushion.direction.z, 0, -cushion.direction.x}};
    return cushion;
}

static float facing_depth(const Cushion *cushion, int end)
{
    return glms_vec3_dot(glms_vec3_sub(cushion->ends[end], cushion->noses[end]), cushion->out);
}

/* The point of a facing that is so far behind the nose. */
static vec3s on_facing(const Cushion *cushion, int end, float depth, float height)
{
    float fraction = depth / fmaxf(facing_depth(cushion, end), 1e-6F);
    return at_height(glms_vec3_lerp(cushion->noses[end], cushion->ends[end], fraction), height);
}

/* Extends a liner's top along a facing, from its end to the back of the cushion at `from`. */
static void add_liner_end(Table *table, const Cushion *cushion, int end, vec3s from)
{
    from.y += INLAY;
    vec3s inwards = glms_vec3_scale(cushion->direction, end == 0 ? 1.0F : -1.0F);
    vec3s facing = glms_vec3_normalize(glms_vec3_sub(cushion->ends[end], cushion->noses[end]));
    /* A little further, since the liner's round part does not start square to the facing. */
    vec3s to = at_height(along(cushion->ends[end], facing, LINER_WIDTH / 4), from.y);
    float slant = fmaxf(glms_vec3_dot(facing, cushion->out), 0.3F);
    vec3s aside = glms_vec3_normalize(along(inwards, facing, -glms_vec3_dot(inwards, facing)));
    facets_add_quad(&table->facets, from, to, along(to, aside, LINER_WIDTH),
                    along(from, inwards, LINER_WIDTH / slant),
                    material_of(LEATHER_COLOR, FINISH_LEATHER));
}

static void add_rail(Table *table, int k)
{
    Facets *facets = &table->facets;
    Cushion cushion = cushion_of(table, k);
    /* A shade darker than the bed, or from above a nose in full light would not show. */
    Material cloth = {glms_vec3_scale(cloth_of(table).color, 0.88F), FINISH_CLOTH};
    float nose = (float)table->def.nose_height;
    float top = (float)table->layout.rail_height;
    float width = fminf(CUSHION_WIDTH, fminf(facing_depth(&cushion, 0), facing_depth(&cushion, 1)));
    const vec2s section[] = {{{fminf(UNDERCUT, width), 0}},
                             {{0.01F * width, 0.94F * nose}},
                             {{0, nose}},
                             {{0.06F * width, (nose + top) / 2}},
                             {{width, top}},
                             {{width, 0}}};
    vec3s cuts[2][COUNT_OF(section)];
    vec3s ends[2];
    Rim rims[2];
    for (int end = 0; end < 2; ++end) {
        for (size_t i = 0; i < COUNT_OF(section); ++i) {
            cuts[end][i] = on_facing(&cushion, end, section[i].x, section[i].y);
        }
        facets_add_polygon(facets, cuts[end], COUNT_OF(section), cloth);
        ends[end] = at_height(cushion.ends[end], top);
        rims[end] = rim_from(table, ends[end], cushion.out);
        add_liner_end(table, &cushion, end, cuts[end][4]);
        facets_add_quad(facets, cuts[end][4], cuts[end][5], cushion.ends[end], ends[end],
                        material_of(LEATHER_COLOR, FINISH_LEATHER));
    }
    for (int i = 0; i < 4; ++i) {
        facets_add_quad(facets, cuts[0][i], cuts[1][i], cuts[1][i + 1], cuts[0][i + 1], cloth);
    }
    Material wood = wood_along(WOOD_COLOR, cushion.direction);
    const vec3s board[] = {cuts[0][4], ends[0], rims[0].point, rims[1].point, ends[1], cuts[1][4]};
    facets_add_polygon(facets, board, COUNT_OF(board), wood);
    add_edge(table, rims[0], rims[1], wood);
}

/* What joins two rails behind a pocket: a liner from one facing round to the next, in an iron. */
static void add_iron(Table *table, int pocket)
{
    Facets *facets = &table->facets;
    Cushion before = cushion_of(table, pocket + BAIZE_POCKET_COUNT - 1);
    Cushion after = cushion_of(table, pocket);
    float top = (float)table->layout.rail_height;
    vec3s middle = at_height(glms_vec3_center(before.ends[1], after.ends[0]), top);
    float radius = glms_vec3_distance(before.ends[1], after.ends[0]) / 2;
    vec3s across = glms_vec3_normalize(glms_vec3_sub(before.ends[1], after.ends[0]));
    vec3s back = glms_vec3_normalize(glms_vec3_add(before.out, after.out));
    Material iron = material_of(IRON_COLOR, FINISH_METAL);
    Material leather = material_of(LEATHER_COLOR, FINISH_LEATHER);
    vec3s last_spoke = across;
    Rim last_rim = rim_from(table, before.ends[1], before.out);
    for (int step = 1; step <= 2 * ARC_STEPS; ++step) {
        float fraction = (float)step / (2 * ARC_STEPS);
        vec3s spoke = along(glms_vec3_scale(across, cosf(GLM_PIf * fraction)), back,
                            sinf(GLM_PIf * fraction));
        vec3s a = along(middle, last_spoke, radius);
        vec3s b = along(middle, spoke, radius);
        Rim rim = rim_from(table, b,
                           glms_vec3_normalize(glms_vec3_lerp(before.out, after.out, fraction)));
        facets_add_quad(facets, a, b, rim.point, last_rim.point, iron);
        add_edge(table, last_rim, rim, iron);
        a.y = b.y = top + INLAY;
        facets_add_quad(facets, a, b, along(b, spoke, LINER_WIDTH),
                        along(a, last_spoke, LINER_WIDTH), leather);
        facets_add_patch(facets, (vec3s[]){a, b, at_height(b, 0), at_height(a, 0)},
                         (vec3s[]){last_spoke, spoke, spoke, last_spoke}, leather);
        last_spoke = spoke;
        last_rim = rim;
    }
}

/* One face of the slab, in strips across the table that each step over two holes. */
static void add_slab_face(Table *table, float height, Material material)
{
    const BaizeTableLayout *layout = &table->layout;
    vec3s half = half_size(table, SLAB_INSET);
    vec3s last[] = {{{-half.x, height, half.z}}, {{-half.x, height, 0}}, {{-half.x, height, 0}}};
    for (int i = 0; i <= 3 * (ARC_STEPS + 1); ++i) {
        int pocket = i / (ARC_STEPS + 1);
        vec3s next[] = {{{half.x, height, half.z}}, {{half.x, height, 0}}, {{half.x, height, 0}}};
        if (pocket < 3) {
            float angle = GLM_PIf * (float)(i % (ARC_STEPS + 1)) / ARC_STEPS;
            float radius = (float)layout->pocket_radii[pocket];
            vec3s center = table_point(layout->pockets[pocket], height);
            next[0].x = next[1].x = next[2].x = center.x - radius * cosf(angle);
            next[1].z = fminf(fabsf(center.z) + radius * sinf(angle), half.z);
            next[2].z = fabsf(center.z) - radius * sinf(angle);
        }
        vec3s mirror = {{1, 1, -1}};
        facets_add_quad(&table->facets, last[0], next[0], next[1], last[1], material);
        facets_add_quad(&table->facets, last[2], next[2], glms_vec3_mul(next[2], mirror),
                        glms_vec3_mul(last[2], mirror), material);
        facets_add_quad(&table->facets, glms_vec3_mul(last[0], mirror),
                        glms_vec3_mul(next[0], mirror), glms_vec3_mul(next[1], mirror),
                        glms_vec3_mul(last[1], mirror), material);
        memcpy(last, next, sizeof last);
    }
}

/* The cloth turns down into the front of a hole. A closed pocket has a cup under it. */
static void add_hole(Table *table, int pocket)
{
    vec3s center = table_point(table->layout.pockets[pocket], 0);
    float radius = (float)table->layout.pocket_radii[pocket];
    float bottom = -(float)table->layout.bed_thickness;
    vec3s back = glms_vec3_add(cushion_of(table, pocket + BAIZE_POCKET_COUNT - 1).out,
                               cushion_of(table, pocket).out);
    Material leather = material_of(LEATHER_COLOR, FINISH_LEATHER);
    vec3s last = unit_axis(0);
    for (int step = 1; step <= 2 * ARC_STEPS; ++step) {
        float angle = GLM_PIf * (float)step / ARC_STEPS;
        vec3s spoke = {{cosf(angle), 0, sinf(angle)}};
        vec3s a = along(center, last, radius);
        vec3s b = along(center, spoke, radius);
        bool is_front = glms_vec3_dot(glms_vec3_add(last, spoke), glms_vec3_normalize(back)) < -1;
        facets_add_patch(&table->facets,
                         (vec3s[]){a, b, at_height(b, bottom), at_height(a, bottom)},
                         (vec3s[]){last, spoke, spoke, last}, is_front ? cloth_of(table) : leather);
        last = spoke;
    }
    if (table->def.pockets == BAIZE_POCKETS_CLOSED) {
        vec3s base = at_height(center, -0.8F * APRON_DEPTH);
        facets_add_tube(&table->facets, at_height(center, bottom), radius, base, 0.8F * radius,
                        leather);
        facets_add_disc(&table->facets, base, UP, 0.8F * radius, leather);
    }
}

/* A hoop from the bed's underside to the rim of each net. */
static void add_hoops(Table *table, const BaizeScene *scene)
{
    for (uint32_t i = 0; i < baize_scene_cloth_count(scene); ++i) {
        const BaizeClothDef *net = baize_scene_cloth(scene, i);
        if (surface_is_net(scene, net)) {
            vec3s rim = to_vec3(net->translate);
            float radius = (float)net->scale + 0.001F;
            facets_add_tube(&table->facets, at_height(rim, -(float)table->layout.bed_thickness),
                            radius, along(rim, UP, -0.004F), radius,
                            material_of(LEATHER_COLOR, FINISH_LEATHER));
        }
    }
}

static void add_marks(Table *table)
{
    Material pearl = material_of(PEARL_COLOR, FINISH_GLOSS);
    const vec3s half = {{(float)table->def.length / 2, 0, (float)table->def.width / 2}};
    for (int side = 0; side < 4; ++side) {
        int axis = side < 2 ? 0 : 2;
        int spaces = side < 2 ? 8 : 4;
        vec3s direction = unit_axis(axis);
        vec3s out = glms_vec3_scale(unit_axis(2 - axis), side % 2 ? 1.0F : -1.0F);
        vec3s middle = along(glms_vec3_scale(UP, (float)table->layout.rail_height + INLAY), out,
                             half.raw[2 - axis] + DIAMOND_BACK);
        for (int i = 1; i < spaces; ++i) {
            vec3s at =
                along(middle, direction, half.raw[axis] * (2 * (float)i / (float)spaces - 1));
            if (i != 4) { /* The side pocket is there. */
                facets_add_quad(&table->facets, along(at, direction, 0.008F),
                                along(at, out, 0.014F), along(at, direction, -0.008F),
                                along(at, out, -0.014F), pearl);
            }
        }
    }
    facets_add_disc(&table->facets, (vec3s){{half.x / 2, INLAY / 2, 0}}, UP, 0.016F,
                    material_of(LEATHER_COLOR, FINISH_CLOTH));
    facets_add_disc(&table->facets, (vec3s){{half.x / 2, INLAY, 0}}, UP, 0.003F, pearl);
}

/* The sides and the base of a block that narrows downwards. `half` is of its top. */
static void add_block(Table *table, vec3s top, vec3s half, float bottom, float taper,
                      Material material)
{
    vec3s upper[4];
    vec3s lower[4];
    for (int i = 0; i < 4; ++i) {
        vec3s corner = {{i < 2 ? half.x : -half.x, 0, i % 3 ? half.z : -half.z}};
        upper[i] = glms_vec3_add(top, corner);
        lower[i] = at_height(along(top, corner, taper), bottom);
    }
    for (int i = 0; i < 4; ++i) {
        facets_add_quad(&table->facets, upper[i], upper[(i + 1) % 4], lower[(i + 1) % 4], lower[i],
                        material);
    }
    facets_add_polygon(&table->facets, lower, 4, material);
}

static void add_stand(Table *table)
{
    vec3s half = half_size(table, (float)table->layout.rail_width + FRAME_INSET);
    half = glms_vec3_maxv(half, glms_vec3_scale(half_size(table, 0), 0.2F));
    float under = fmaxf(-APRON_DEPTH - 0.03F, table->floor);
    add_block(table, (vec3s){{0, -(float)table->layout.bed_thickness, 0}}, half, under, 1,
              material_of(FRAME_COLOR, FINISH_WOOD_X));
    float side = fminf(0.09F, half.z / 3);
    float ankle = fminf(table->floor + 0.03F, under);
    for (int leg = 0; under > table->floor && leg < 4; ++leg) {
        vec3s top = {{(leg & 1 ? 1.0F : -1.0F) * (half.x - side), under,
                      (leg & 2 ? 1.0F : -1.0F) * (half.z - side)}};
        add_block(table, top, (vec3s){{side, 0, side}}, ankle, 0.65F,
                  material_of(WOOD_COLOR, FINISH_WOOD_Y));
        facets_add_tube(&table->facets, at_height(top, ankle), 0.45F * side,
                        at_height(top, table->floor - INLAY), 0.65F * side,
                        material_of(IRON_COLOR, FINISH_METAL));
    }
}

/* The highest level plane under the bed, or else a usual floor. */
static float floor_of(const BaizeScene *scene)
{
    float floor = -INFINITY;
    for (uint32_t i = 0; i < baize_scene_collider_count(scene); ++i) {
        const BaizeColliderDef *collider = baize_scene_collider(scene, i);
        if (collider->shape == BAIZE_SHAPE_PLANE && to_unit_vec3(collider->normal).y > 0.999F &&
            collider->center[1] < 0) {
            floor = fmaxf(floor, (float)collider->center[1]);
        }
    }
    return isfinite(floor) ? floor : -TABLE_HEIGHT;
}

BaizeStatus table_create(const BaizeScene *scene, Table **table, BaizeError *error)
{
    *table = NULL;
    if (!baize_scene_table(scene)) {
        return BAIZE_OK;
    }
    Table *made = *table = calloc(1, sizeof **table);
    if (!made) {
        return FAIL_MEMORY(error);
    }
    made->def = *baize_scene_table(scene);
    made->layout = *baize_scene_table_layout(scene);
    made->floor = floor_of(scene);
    /* From the top down, so that little is shaded only to be covered. */
    add_marks(made);
    for (int k = 0; k < BAIZE_POCKET_COUNT; ++k) {
        add_rail(made, k);
        add_iron(made, k);
    }
    add_slab_face(made, 0, cloth_of(made));
    for (int k = 0; k < BAIZE_POCKET_COUNT; ++k) {
        add_hole(made, k);
    }
    add_slab_face(made, -(float)made->layout.bed_thickness,
                  material_of(FRAME_COLOR, FINISH_WOOD_X));
    add_hoops(made, scene);
    add_stand(made);
    return made->facets.is_out_of_memory ? FAIL_MEMORY(error) : BAIZE_OK;
}

void table_destroy(Table *table)
{
    if (table) {
        facets_free(&table->facets);
    }
    free(table);
}
