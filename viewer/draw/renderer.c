#include "draw/renderer.h"

#include "base/error.h"
#include "draw/numerals.h"
#include "draw/overlays.h"
#include "stage/palette.h"

#define BACKDROP 0xE4E3E0
#define GHOST_OPACITY 0.35F

enum {
    SUN_MAP_SIZE = 2048,
    SKY_MAP_SIZE = 512,
    FINE_TAPS = 48,
    DRAFT_TAPS = 4,
};

/* The uniform block of uniforms.glsl. */
typedef struct Shot {
    mat4s to_clip;
    mat4s to_sun;
    mat4s to_sky;
    vec3s eye;
    float pixel;
    vec3s sun;
    int32_t taps;
    vec3s middle;
    float radius;
    float closeness;
} Shot;

static const vec3s UP = {{0, 1, 0}};

BaizeStatus painter_open(Painter *painter, BaizeError *error)
{
    TRY(programs_build(&painter->programs, error));
    painter->primitive_mesh = primitive_mesh_create();
    painter->wire_mesh = wire_mesh_create();
    painter->stroke_mesh = stroke_mesh_create();
    painter->facet_mesh = facet_mesh_create();
    TRY(numerals_create(&painter->numerals, error));
    painter->no_array = context_new_array();
    painter->shot = context_new_buffer(GL_UNIFORM_BUFFER, NULL, sizeof(Shot));
    glBindBufferBase(GL_UNIFORM_BUFFER, SHOT_BINDING, painter->shot);
    depth_map_set_up_unit(UNIT_SUN_MAP, GL_LINEAR, true);
    depth_map_set_up_unit(UNIT_SUN_DEPTHS, GL_NEAREST, false);
    depth_map_set_up_unit(UNIT_SKY_MAP, GL_NEAREST, true);
    /* The picture stays opaque, or a compositor could show the desktop through it. */
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
    glDepthFunc(GL_LEQUAL);
    glEnable(GL_PROGRAM_POINT_SIZE);
    return context_check("setting up", error);
}

/* What the depth maps are made for. Little leaves a table, and its balls need every texel. */
static Bounds lit_bounds(const Exhibit *exhibit)
{
    const Bounds *all = &exhibit->bounds;
    return exhibit->table ? (Bounds){glms_vec3_lerp(all->low, all->high, 0.16F),
                                     glms_vec3_lerp(all->high, all->low, 0.16F)}
                          : *all;
}

static Shot shot_of(const Picture *picture, bool is_draft)
{
    const Bounds *bounds = &picture->exhibit->bounds;
    /* The sun stands over the left shoulder of the scene's own camera, and stays there. */
    Camera light = home_of(picture->exhibit, 1);
    light.yaw -= glm_rad(62);
    light.pitch = glm_rad(picture->exhibit->table ? 62 : 43);
    Bounds lit = lit_bounds(picture->exhibit);
    vec3s sun = camera_to_eye(&light);
    return (Shot){.to_clip = camera_to_clip(picture->camera, bounds, picture_aspect(picture)),
                  .to_sun = depth_map_to_texture(&lit, sun),
                  .to_sky = depth_map_to_texture(&lit, UP),
                  .eye = camera_eye(picture->camera),
                  .pixel = 2 * tanf(picture->camera->fov / 2) / (float)picture->size.height,
                  .sun = sun,
                  .taps = is_draft ? DRAFT_TAPS : FINE_TAPS,
                  .middle = bounds_center(bounds),
                  .radius = bounds_radius(bounds),
                  .closeness = picture->exhibit->table ? 0.1F : 1};
}

static void send_shot(const Painter *painter, const Shot *shot)
{
    glBindBuffer(GL_UNIFORM_BUFFER, painter->shot);
    glBufferData(GL_UNIFORM_BUFFER, sizeof *shot, shot, GL_STREAM_DRAW);
}

static void draw_facets(Painter *painter, const Picture *picture, Program program)
{
    const Exhibit *exhibit = picture->exhibit;
    programs_use(&painter->programs, program);
    for (uint32_t i = 0; i < exhibit->body_count; ++i) {
        facet_mesh_draw(&exhibit->bodies[i].mesh);
    }
    if (!exhibit->table) {
        return;
    }
    if (picture->aim) {
        facet_mesh_fill(&painter->facet_mesh, &picture->aim->cue);
        facet_mesh_draw(&painter->facet_mesh);
    }
    facet_mesh_fill(&painter->facet_mesh, &exhibit->table->facets);
    facet_mesh_draw(&painter->facet_mesh);
}

static void draw_depths(Painter *painter, const Picture *picture, const Side *side,
                        const DepthMap *map, vec3s to_light)
{
    const Exhibit *exhibit = picture->exhibit;
    Bounds lit = lit_bounds(exhibit);
    Shot shot = {.to_clip = depth_map_to_clip(&lit, to_light),
                 .eye = along(bounds_center(&lit), to_light, 1000 * bounds_radius(&lit))};
    depth_map_begin(map);
    send_shot(painter, &shot);
    glEnable(GL_DEPTH_CLAMP); /* What is nearer to the light than the map still casts a shadow. */
    programs_use(&painter->programs, PROGRAM_CLOTH_DEPTH);
    glBindVertexArray(exhibit->cloth_array);
    glDrawElements(GL_TRIANGLES, (GLsizei)exhibit->surface->index_count, GL_UNSIGNED_INT, NULL);
    programs_use(&painter->programs, PROGRAM_PRIMITIVE_DEPTH);
    primitive_mesh_draw(&painter->primitive_mesh, &painter->programs, side->primitives,
                        side->primitive_count, &shot.to_clip, map->size);
    draw_facets(painter, picture, PROGRAM_FACET_DEPTH);
    programs_use(&painter->programs, PROGRAM_WIRE_DEPTH);
    wire_mesh_draw(&painter->wire_mesh, &painter->programs, &side->wires, exhibit->gravity);
    glDisable(GL_DEPTH_CLAMP);
}

/* Brings a side's maps up to date, and binds them. */
static void cast_shadows(Painter *painter, const Picture *picture, uint32_t s, vec3s sun)
{
    const Exhibit *exhibit = picture->exhibit;
    Shadows *shadows = &painter->shadows[s];
    if (!shadows->sun_map.texture) {
        shadows->sun_map = depth_map_create(SUN_MAP_SIZE);
        shadows->sky_map = depth_map_create(SKY_MAP_SIZE);
    }
    if (shadows->revision != exhibit->revision ||
        shadows->aim_revision != picture_aim_revision(picture)) {
        shadows->aim_revision = picture_aim_revision(picture);
        shadows->revision = exhibit->revision;
        draw_depths(painter, picture, &exhibit->sides[s], &shadows->sun_map, sun);
        draw_depths(painter, picture, &exhibit->sides[s], &shadows->sky_map, UP);
    }
    programs_bind_texture(UNIT_SUN_MAP, GL_TEXTURE_2D, shadows->sun_map.texture);
    programs_bind_texture(UNIT_SUN_DEPTHS, GL_TEXTURE_2D, shadows->sun_map.texture);
    programs_bind_texture(UNIT_SKY_MAP, GL_TEXTURE_2D, shadows->sky_map.texture);
}

static void send_scale(const Programs *programs, const Picture *picture)
{
    const Scale *scale = &COLOR_SCALES[picture->look->color_by];
    vec3s colors[SCALE_LIMIT];
    for (int i = 0; i < SCALE_LIMIT; ++i) {
        colors[i] = palette_rgb(scale->colors[i]);
    }
    glUniform3fv(programs_uniform(programs, "scale"), SCALE_LIMIT, (const float *)colors);
    glUniform1i(programs_uniform(programs, "scale_count"), scale->count);
    glUniform1i(programs_uniform(programs, "scale_is_smooth"), scale->is_smooth);
    glUniform1i(programs_uniform(programs, "color_by"), (GLint)picture->look->color_by);
    glUniform1f(programs_uniform(programs, "range"),
                (float)look_range(picture->look, &picture->exhibit->readings));
}

/* Nets are seen through, unless they show data, and so are drawn apart, after all that is solid. */
static void draw_cloths(Programs *programs, const Picture *picture, bool as_netting)
{
    const Exhibit *exhibit = picture->exhibit;
    programs_use(programs, PROGRAM_CLOTH);
    send_scale(programs, picture);
    glUniform1i(programs_uniform(programs, "is_netting"), as_netting);
    glDepthMask(!as_netting);
    glBindVertexArray(exhibit->cloth_array);
    for (uint32_t i = 0; i < exhibit->surface->piece_count; ++i) {
        const Piece *piece = &exhibit->surface->pieces[i];
        if (as_netting != (piece->is_net && picture->look->color_by == COLOR_BY_MATERIAL)) {
            continue;
        }
        programs_bind_texture(UNIT_IMAGE, GL_TEXTURE_2D, exhibit->textures[i]);
        glUniform1i(programs_uniform(programs, "has_image"), exhibit->textures[i] != 0);
        glUniform3fv(programs_uniform(programs, "color"), 1, piece->color.raw);
        glUniform2fv(programs_uniform(programs, "squares"), 1, piece->squares.raw);
        exhibit_draw_piece(piece);
    }
    glDepthMask(GL_TRUE);
}

static void draw_primitives(Painter *painter, const Picture *picture, const Shot *shot,
                            const Primitive *primitives, uint32_t count, float opacity)
{
    Programs *programs = &painter->programs;
    const Table *table = picture->exhibit->table;
    vec3s ground = table ? palette_table(&table->def) : glms_vec3_zero();
    programs_use(programs, PROGRAM_PRIMITIVE);
    programs_bind_texture(UNIT_IMAGE, GL_TEXTURE_2D, painter->numerals);
    glUniform3fv(programs_uniform(programs, "ground"), 1, ground.raw);
    glUniform1f(programs_uniform(programs, "opacity"), opacity);
    glEnable(GL_CULL_FACE);
    primitive_mesh_draw(&painter->primitive_mesh, programs, primitives, count, &shot->to_clip,
                        picture->size.height);
    glDisable(GL_CULL_FACE);
}

/* Most of a crowd is hidden, and the rest is too busy for grain in its shadows to show. */
static void draw_many(Painter *painter, const Picture *picture, const Shot *shot, const Side *side)
{
    glColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
    glEnable(GL_CULL_FACE);
    programs_use(&painter->programs, PROGRAM_PRIMITIVE_DEPTH);
    primitive_mesh_draw(&painter->primitive_mesh, &painter->programs, side->primitives,
                        side->primitive_count, &shot->to_clip, picture->size.height);
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    Shot grainy = *shot;
    grainy.taps = DRAFT_TAPS;
    send_shot(painter, &grainy);
    draw_primitives(painter, picture, shot, side->primitives, side->primitive_count, 1);
    send_shot(painter, shot);
}

static void draw_aim(Painter *painter, const Picture *picture, const Shot *shot)
{
    const Aim *aim = picture->aim;
    if (aim && aim->has_ghost) {
        stroke_mesh_draw_plain(&painter->stroke_mesh, &painter->programs, &aim->lines,
                               picture->zoom);
        draw_primitives(painter, picture, shot, &aim->ghost, 1, GHOST_OPACITY);
    }
}

static void draw_plane(const Programs *programs, const Plane *plane, float radius)
{
    glUniform3fv(programs_uniform(programs, "point"), 1, plane->point.raw);
    glUniform3fv(programs_uniform(programs, "normal"), 1, plane->normal.raw);
    glUniform3fv(programs_uniform(programs, "across"), 1, plane->across.raw);
    glUniform3fv(programs_uniform(programs, "color"), 1, plane->color.raw);
    glUniform1f(programs_uniform(programs, "extent"), 6 * radius);
    glUniform1f(programs_uniform(programs, "spacing"), powf(10, floorf(log10f(0.6F * radius))));
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}

/* They go after all that is solid, as they fade into it or into the backdrop. Seen from behind they
 * are left out, so that the camera can look up through the floor. */
static void draw_planes(Painter *painter, const Exhibit *exhibit)
{
    const Bounds *bounds = &exhibit->bounds;
    float radius = bounds_radius(bounds);
    programs_use(&painter->programs, PROGRAM_PLANE);
    glBindVertexArray(painter->no_array);
    glEnable(GL_POLYGON_OFFSET_FILL);
    glPolygonOffset(1, 2); /* behind cloth that lies on them */
    for (uint32_t i = 0; i < exhibit->plane_count; ++i) {
        draw_plane(&painter->programs, &exhibit->planes[i], radius);
    }
    glDisable(GL_POLYGON_OFFSET_FILL);
    if (exhibit->plane_count == 0) {
        /* A floor only to catch the shadow. It stops nothing, so it is put behind everything. */
        Plane floor = {.point.y =
                           exhibit->table ? exhibit->table->floor : bounds->low.y - 0.1F * radius,
                       .normal = UP,
                       .across = unit_across(UP),
                       .color = palette_rgb(PALETTE_FLOOR)};
        glDepthRange(1, 1);
        draw_plane(&painter->programs, &floor, radius);
        glDepthRange(0, 1);
    }
}

static void aim_at_band(const Target *target, Band band)
{
    glBindFramebuffer(GL_FRAMEBUFFER, band.is_draft ? target->draft.id : target->fine.id);
    glScissor(0, band.first_row, target->size.width, band.rows);
}

static void draw_side(Painter *painter, const Picture *picture, uint32_t s, Band band)
{
    const Exhibit *exhibit = picture->exhibit;
    const Side *side = &exhibit->sides[s];
    Shot shot = shot_of(picture, band.is_draft);
    programs_bind_texture(UNIT_VERTICES, GL_TEXTURE_BUFFER, side->feed.texture);
    programs_bind_texture(UNIT_OTHER_VERTICES, GL_TEXTURE_BUFFER,
                          exhibit->sides[exhibit->side_count - 1 - s].feed.texture);
    glDisable(GL_BLEND);
    cast_shadows(painter, picture, s, shot.sun);
    int width = picture_side_width(picture);
    aim_at_band(&painter->target, band);
    glViewport((GLint)s * width, 0, width, picture->size.height);
    send_shot(painter, &shot);
    draw_cloths(&painter->programs, picture, false);
    programs_use(&painter->programs, PROGRAM_WIRE);
    wire_mesh_draw(&painter->wire_mesh, &painter->programs, &side->wires, exhibit->gravity);

    if (side->primitive_count > MANY_PRIMITIVES) {
        draw_many(painter, picture, &shot, side);
    } else {
        draw_primitives(painter, picture, &shot, side->primitives, side->primitive_count, 1);
    }
    draw_facets(painter, picture, PROGRAM_FACET);

    glEnable(GL_BLEND);
    glEnable(GL_CULL_FACE);
    draw_planes(painter, exhibit);
    glDisable(GL_CULL_FACE);
    draw_cloths(&painter->programs, picture, true);
    if (picture->look->overlays & OVERLAY_TRAILS) {
        stroke_mesh_draw_plain(&painter->stroke_mesh, &painter->programs, &side->trails,
                               picture->zoom);
    }
    if (picture->look->overlays & OVERLAY_PATHS) {
        stroke_mesh_draw_bold(&painter->stroke_mesh, &painter->programs, &side->guides,
                              picture->zoom);
    }
    if (picture->look->overlays & OVERLAY_CROSSINGS) {
        stroke_mesh_draw_bold(&painter->stroke_mesh, &painter->programs, &side->crossings.dots,
                              picture->zoom);
    }
    draw_aim(painter, picture, &shot);
    overlays_draw(&painter->programs, picture, s);
}

BaizeStatus painter_draw_band(Painter *painter, const Picture *picture, Band band,
                              BaizeError *error)
{
    TRY(target_resize(&painter->target, picture->size, error));
    glEnable(GL_SCISSOR_TEST);
    glEnable(GL_DEPTH_TEST);
    aim_at_band(&painter->target, band);
    vec3s backdrop = palette_rgb(BACKDROP);
    glClearColor(backdrop.x, backdrop.y, backdrop.z, 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    for (uint32_t s = 0; s < picture->exhibit->side_count; ++s) {
        draw_side(painter, picture, s, band);
    }
    glDisable(GL_DEPTH_TEST);
    glDisable(GL_SCISSOR_TEST);
    return context_check("drawing", error);
}

void painter_show(const Painter *painter, bool is_draft)
{
    const Target *target = &painter->target;
    target_copy(target, is_draft ? target->draft.id : target->fine.id, target->finished.id);
}

BaizeStatus painter_draw(Painter *painter, const Picture *picture, BaizeError *error)
{
    TRY(painter_draw_band(painter, picture, (Band){.rows = picture->size.height}, error));
    painter_show(painter, false);
    return BAIZE_OK;
}
