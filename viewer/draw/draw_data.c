#include "draw/draw_data.h"

#include <stdlib.h>

#include "cli/common/options/backend_options.h"
#include "cli/common/status.h"
#include "gl/programs.h"
#include "stage/pins.h"

/* The first input of every cloth shader is a vertex's number. */
static void bind_vertex_numbers(size_t stride)
{
    glEnableVertexAttribArray(0);
    glVertexAttribIPointer(0, 1, GL_UNSIGNED_INT, (GLsizei)stride, NULL);
}

static Marks new_marks(const void *vertices, size_t count)
{
    Marks marks = {.array = context_new_array()};
    marks.buffer = context_new_buffer(GL_ARRAY_BUFFER, vertices, count * sizeof(uint32_t));
    bind_vertex_numbers(sizeof(uint32_t));
    return marks;
}

static BaizeStatus upload_texture(const Image *image, const char *path, GLuint *texture,
                                  BaizeError *error)
{
    GLint maximum = context_limit(GL_MAX_TEXTURE_SIZE);
    if (image->width > maximum || image->height > maximum) {
        return FAIL(error, BAIZE_BAD_FILE, "%s: it is %dx%d, and this OpenGL driver takes %dx%d",
                    path, image->width, image->height, maximum, maximum);
    }
    glGenTextures(1, texture);
    programs_bind_texture(UNIT_IMAGE, GL_TEXTURE_2D, *texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_SRGB8_ALPHA8, image->width, image->height, 0, GL_RGB,
                 GL_UNSIGNED_BYTE, image->pixels);
    glGenerateMipmap(GL_TEXTURE_2D);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    if (GLAD_GL_EXT_texture_filter_anisotropic) {
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_ANISOTROPY_EXT,
                        context_limit(GL_MAX_TEXTURE_MAX_ANISOTROPY_EXT));
    }
    return BAIZE_OK;
}

static BaizeStatus upload_surface(Exhibit *exhibit, const BaizeScene *scene, BaizeError *error)
{
    const Surface *surface = exhibit->surface;
    exhibit->cloth_array = context_new_array();
    exhibit->indices = context_new_buffer(GL_ELEMENT_ARRAY_BUFFER, surface->indices,
                                          surface->index_count * sizeof *surface->indices);
    exhibit->corners = context_new_buffer(GL_ARRAY_BUFFER, surface->corners,
                                          surface->corner_count * sizeof(Corner));
    bind_vertex_numbers(sizeof(Corner));
    programs_bind_floats(1, 2, sizeof(Corner), offsetof(Corner, uv), 0);

    exhibit->textures = calloc((size_t)surface->piece_count + 1, sizeof *exhibit->textures);
    if (!exhibit->textures) {
        return FAIL_MEMORY(error);
    }
    for (uint32_t i = 0; i < surface->piece_count; ++i) {
        if (surface->pieces[i].texture.pixels) {
            TRY(upload_texture(&surface->pieces[i].texture, baize_scene_cloth(scene, i)->texture,
                               &exhibit->textures[i], error));
        }
    }
    return context_check("taking the cloth", error);
}

BaizeStatus exhibit_open(Exhibit *exhibit, Stage *stage, int sharing, BaizeError *error)
{
    *exhibit = (Exhibit){.def = stage->def,
                         .surface = &stage->surface,
                         .table = stage->table,
                         .bounds = stage->bounds,
                         .camera = *baize_scene_camera(stage->scene),
                         .fps = baize_scene_def(stage->scene)->fps,
                         .gravity = narrow(baize_scene_def(stage->scene)->gravity),
                         .side_count = stage_side_count(stage->def),
                         .readings.probe.vertex = NO_VERTEX};
    TRY(upload_surface(exhibit, stage->scene, error));
    exhibit->bodies = calloc((size_t)stage->bodies.count + 1, sizeof *exhibit->bodies);
    if (!exhibit->bodies) {
        return FAIL_MEMORY(error);
    }
    exhibit->body_count = stage->bodies.count;
    if (stage->def->play_path) {
        TRY(feed_open_plain(&exhibit->sides[0].feed, stage->surface.display_count, error));
    }
    TRY(exhibit_attach(exhibit, stage, sharing, error));
    return exhibit_update(exhibit, stage, error);
}

void exhibit_detach(Exhibit *exhibit)
{
    for (uint32_t s = 0; s < exhibit->side_count; ++s) {
        feed_detach(&exhibit->sides[s].feed);
    }
}

BaizeStatus exhibit_attach(Exhibit *exhibit, Stage *stage, int sharing, BaizeError *error)
{
    for (uint32_t w = 0; w < stage->def->world_count; ++w) {
        Side *side = &exhibit->sides[w];
        const BaizeWorldInfo *info = baize_world_info(stage->worlds[w]);
        snprintf(side->backend, sizeof side->backend, "%s (%s)", baize_backend_name(info->backend),
                 info->layout);
        snprintf(side->device, sizeof side->device, "%s", info->device);
        exhibit->ball_count = info->ball_count;
        feed_close(&side->feed);
        TRY(feed_open(&side->feed, stage->worlds[w], sharing, error));
    }
    return BAIZE_OK;
}

static BaizeStatus place_planes(Exhibit *exhibit, const Stage *stage, BaizeError *error)
{
    uint32_t colliders = baize_scene_collider_count(stage->scene);
    Plane *planes = realloc(exhibit->planes, ((size_t)colliders + 1) * sizeof *planes);
    if (!planes) {
        return FAIL_MEMORY(error);
    }
    exhibit->planes = planes;
    exhibit->plane_count = 0;
    for (uint32_t i = 0; i < colliders; ++i) {
        const BaizeColliderDef *collider = baize_scene_collider(stage->scene, i);
        if (collider->shape == BAIZE_SHAPE_PLANE) {
            BaizePose pose;
            TRY(baize_scene_collider_pose(stage->scene, i, stage_time(stage), &pose, error));
            planes[exhibit->plane_count] = plane_of_collider(collider);
            plane_move(&planes[exhibit->plane_count++], &pose);
        }
    }
    return BAIZE_OK;
}

static BaizeStatus place_primitives(const Exhibit *exhibit, Side *side, const Stage *stage,
                                    const BaizeBallState *balls, BaizeError *error)
{
    const BaizeScene *scene = stage->scene;
    uint32_t colliders = baize_scene_collider_count(scene);
    Primitive *primitives = realloc(
        side->primitives, ((size_t)colliders + exhibit->ball_count + 1) * sizeof *primitives);
    if (!primitives) {
        return FAIL_MEMORY(error);
    }
    side->primitives = primitives;
    side->primitive_count = 0;
    for (uint32_t i = 0; i < colliders; ++i) {
        const BaizeColliderDef *collider = baize_scene_collider(scene, i);
        if (collider->shape != BAIZE_SHAPE_PLANE && collider->shape != BAIZE_SHAPE_MESH) {
            BaizePose pose;
            TRY(baize_scene_collider_pose(scene, i, stage_time(stage), &pose, error));
            primitives[side->primitive_count] = primitive_of_collider(collider);
            primitive_move(&primitives[side->primitive_count++], &pose);
        }
    }
    for (uint32_t i = 0; i < exhibit->ball_count; ++i) {
        primitives[side->primitive_count++] = primitive_of_ball(scene, i, &balls[i]);
    }
    return BAIZE_OK;
}

static BaizeStatus mark_pins(Side *side, Stage *stage, uint32_t s, BaizeError *error)
{
    Held held = {0};
    BaizeStatus status = pins_list(&held, stage, s, error);
    if (!side->pins.array) {
        side->pins = new_marks(NULL, 0);
    }
    glBindBuffer(GL_ARRAY_BUFFER, side->pins.buffer);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(held.count * sizeof *held.items), held.items,
                 GL_STREAM_DRAW);
    side->pin_count = held.count;
    free(held.items);
    return status;
}

static BaizeStatus update_side(Exhibit *exhibit, Stage *stage, uint32_t s, BaizeError *error)
{
    Side *side = &exhibit->sides[s];
    BaizeBallState *balls =
        realloc(side->states, ((size_t)exhibit->ball_count + 1) * sizeof *balls);
    if (!balls) {
        return FAIL_MEMORY(error);
    }
    side->states = balls;
    if (stage->def->play_path) {
        feed_write(&side->feed, stage->playback.vertices);
    } else {
        TRY(feed_fill(&side->feed, error));
        TRY(baize_world_read_balls(stage->worlds[s], balls, exhibit->ball_count, error));
        side->frame_ms = stage->substep_ms[s] * exhibit->moment.substeps;
    }
    TRY(place_primitives(exhibit, side, stage, balls, error));
    const BaizeBallState *known = stage->def->play_path ? NULL : balls;
    TRY(wires_update(&side->wires, stage, s, known, error));
    TRY(mark_pins(side, stage, s, error));
    TRY(crossings_copy(&side->crossings, &stage->crossings[s], error));
    strokes_clear(&side->trails);
    if (stage->shows_trails) {
        trails_trace(&stage->trails[s], stage->scene, exhibit->moment.frame, &side->trails);
    }
    if (side->trails.is_short) {
        return FAIL_MEMORY(error);
    }
    strokes_clear(&side->guides);
    return stage->shows_paths ? guides_update(&side->guides, stage, s, known, error) : BAIZE_OK;
}

BaizeStatus exhibit_update(Exhibit *exhibit, Stage *stage, BaizeError *error)
{
    static uint64_t revisions;
    exhibit->revision = ++revisions;
    exhibit->moment = stage_moment(stage);
    if (stage->springs.ends && !exhibit->spring_ends.array) {
        exhibit->spring_ends = new_marks(stage->springs.ends, 2 * stage->springs.total);
        exhibit->springs = stage->springs;
        exhibit->springs.ends = NULL;
    }
    TRY(place_planes(exhibit, stage, error));
    for (uint32_t i = 0; i < exhibit->body_count; ++i) {
        TRY(body_mesh_update(&exhibit->bodies[i], &stage->bodies.items[i], stage->scene,
                             stage_time(stage), error));
    }
    for (uint32_t s = 0; s < exhibit->side_count; ++s) {
        TRY(update_side(exhibit, stage, s, error));
    }
    return context_check("taking a frame", error);
}

void exhibit_draw_piece(const Piece *piece)
{
    glDrawElements(GL_TRIANGLES, (GLsizei)piece->index_count, GL_UNSIGNED_INT,
                   buffer_offset(piece->first_index * sizeof(uint32_t)));
}

void exhibit_announce(const Exhibit *exhibit, const Stage *stage)
{
    for (uint32_t w = 0; w < stage->def->world_count; ++w) {
        const Feed *feed = &exhibit->sides[w].feed;
        fprintf(stderr, "Back end: %s\n", backend_label(stage->worlds[w]).text);
        fprintf(stderr, "Sharing:  %s%s\n", SHARING_NAMES[feed->sharing], feed->refusals);
    }
    fprintf(stderr, "OpenGL:   %s\n", (const char *)glGetString(GL_RENDERER));
    for (uint32_t i = 0; stage_warning(stage, i); ++i) {
        status_warn("%s", stage_warning(stage, i));
    }
}

void exhibit_close(Exhibit *exhibit)
{
    if (!exhibit->surface) {
        return;
    }
    for (uint32_t s = 0; s < exhibit->side_count; ++s) {
        Side *side = &exhibit->sides[s];
        feed_close(&side->feed);
        free(side->primitives);
        free(side->wires.items);
        free(side->states);
        strokes_free(&side->guides);
        strokes_free(&side->trails);
        crossings_free(&side->crossings);
        glDeleteVertexArrays(1, &side->pins.array);
        glDeleteBuffers(1, &side->pins.buffer);
    }
    const GLuint arrays[] = {exhibit->cloth_array, exhibit->spring_ends.array};
    const GLuint buffers[] = {exhibit->corners, exhibit->indices, exhibit->spring_ends.buffer};
    glDeleteVertexArrays(COUNT_OF(arrays), arrays);
    glDeleteBuffers(COUNT_OF(buffers), buffers);
    if (exhibit->textures) {
        glDeleteTextures((GLsizei)exhibit->surface->piece_count, exhibit->textures);
    }
    free(exhibit->textures);
    free(exhibit->planes);
    for (uint32_t i = 0; i < exhibit->body_count; ++i) {
        body_mesh_free(&exhibit->bodies[i]);
    }
    free(exhibit->bodies);
    *exhibit = (Exhibit){0};
}
