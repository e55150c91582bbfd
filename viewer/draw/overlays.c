#include "draw/overlays.h"

#include "stage/palette.h"

#define WIRE_COLOR 0x0B0D10
#define PIN_COLOR 0xFF3B30
#define PROBE_COLOR 0x19E6FF

/* See mark.vert for `cell` and `dot_size`. */
static void set_pen(const Programs *programs, uint32_t color, float opacity, float cell,
                    float dot_size)
{
    vec3s rgb = palette_rgb(color);
    glUniform4f(programs_uniform(programs, "color"), rgb.x, rgb.y, rgb.z, opacity);
    glUniform1f(programs_uniform(programs, "cell"), cell);
    glUniform1f(programs_uniform(programs, "dot_size"), dot_size);
}

static void draw_wireframe(const Programs *programs, const DrawData *draw_data)
{
    glBindVertexArray(draw_data->cloth_array);
    glPolygonMode(GL_FRONT_AND_BACK, GL_LINE);
    for (uint32_t i = 0; i < draw_data->surface->submesh_count; ++i) {
        const Submesh *submesh = &draw_data->surface->submeshes[i];
        set_pen(programs, WIRE_COLOR, 0.55F, submesh->cell, 0);
        draw_data_draw_submesh(submesh);
    }
    glPolygonMode(GL_FRONT_AND_BACK, GL_FILL);
}

/* On a grid, bend springs lie along the structural ones, which go on top. */
static void draw_springs(const Programs *programs, const DrawData *draw_data, unsigned overlays)
{
    float cell = INFINITY;
    for (uint32_t i = 0; i < draw_data->surface->submesh_count; ++i) {
        cell = fminf(cell, draw_data->surface->submeshes[i].cell);
    }
    glBindVertexArray(draw_data->spring_ends.array);
    for (int kind = SPRING_KINDS - 1; kind >= 0; --kind) {
        if (overlays & 1U << kind) {
            set_pen(programs, SPRING_SCALE.colors[kind], 0.95F, cell, 0);
            glDrawArrays(GL_LINES, (GLint)(2 * draw_data->springs.first[kind]),
                         (GLsizei)(2 * draw_data->springs.count[kind]));
        }
    }
}

/* All the rims go first, so that a row of dots has one outline. */
static void draw_dots(const Programs *programs, size_t count, uint32_t color, float size)
{
    set_pen(programs, WIRE_COLOR, 0.8F, 0, 1.4F * size);
    glDrawArrays(GL_POINTS, 0, (GLsizei)count);
    set_pen(programs, color, 1, 0, size);
    glDrawArrays(GL_POINTS, 0, (GLsizei)count);
}

void overlays_draw(Programs *programs, const Picture *picture, uint32_t side)
{
    const DrawData *draw_data = picture->draw_data;
    unsigned overlays = picture->draw_options->overlays;
    glDepthMask(GL_FALSE);
    programs_use(programs, PROGRAM_LINE);
    if (overlays & OVERLAY_WIREFRAME) {
        draw_wireframe(programs, draw_data);
    }
    if (draw_data->spring_ends.array) {
        draw_springs(programs, draw_data, overlays);
    }
    programs_use(programs, PROGRAM_DOT);
    glBindVertexArray(draw_data->sides[side].pins.array);
    if (overlays & OVERLAY_PINS) {
        draw_dots(programs, draw_data->sides[side].pin_count, PIN_COLOR, 6 * picture->zoom);
    }
    const Probe *probe = &draw_data->measurements.probe;
    if (probe->vertex != NO_VERTEX && probe->world == side) {
        /* It shows through everything. Its number is a constant input, in place of the pins'. */
        glDisableVertexAttribArray(0);
        glVertexAttribI1ui(0, probe->vertex);
        glDepthFunc(GL_ALWAYS);
        draw_dots(programs, 1, PROBE_COLOR, 10 * picture->zoom);
        glDepthFunc(GL_LEQUAL);
        glEnableVertexAttribArray(0);
    }
    glDepthMask(GL_TRUE);
}
