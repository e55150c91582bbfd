#include "draw/meshes/stroke_mesh.h"

StrokeMesh stroke_mesh_create(void)
{
    StrokeMesh mesh = {.array = context_new_array()};
    mesh.instances = context_new_buffer(GL_ARRAY_BUFFER, NULL, 0);
    programs_bind_floats(0, 3, sizeof(Stroke), offsetof(Stroke, from), 1);
    programs_bind_floats(1, 3, sizeof(Stroke), offsetof(Stroke, to), 1);
    programs_bind_floats(2, 4, sizeof(Stroke), offsetof(Stroke, color), 1);
    return mesh;
}

/* See stroke.vert for `lift`. */
static void begin(const StrokeMesh *mesh, Programs *programs, const Strokes *strokes, float zoom,
                  float lift)
{
    programs_use(programs, PROGRAM_STROKE);
    glUniform1f(programs_uniform(programs, "zoom"), zoom);
    glUniform1f(programs_uniform(programs, "lift"), lift);
    glBindVertexArray(mesh->array);
    glBindBuffer(GL_ARRAY_BUFFER, mesh->instances);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(strokes->count * sizeof(Stroke)), strokes->items,
                 GL_STREAM_DRAW);
}

static void draw_pass(const Programs *programs, const Strokes *strokes, float rim, float brightness,
                      float opacity)
{
    glUniform1f(programs_uniform(programs, "rim"), rim);
    glUniform4f(programs_uniform(programs, "shade"), brightness, brightness, brightness, opacity);
    glDepthMask(GL_FALSE);
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, (GLsizei)strokes->count);
    glDepthMask(GL_TRUE);
}

void stroke_mesh_draw_bold(const StrokeMesh *mesh, Programs *programs, const Strokes *strokes,
                           float zoom)
{
    begin(mesh, programs, strokes, zoom, 8);
    /* A collider's path starts inside it, so what is hidden shows through, dimmed. */
    glDepthFunc(GL_GREATER);
    draw_pass(programs, strokes, 0, 0.8F, 0.7F);
    glDepthFunc(GL_LEQUAL);
    draw_pass(programs, strokes, 0.8F, 0.25F, 0.8F);
    draw_pass(programs, strokes, 0, 1, 1);
}

void stroke_mesh_draw_plain(const StrokeMesh *mesh, Programs *programs, const Strokes *strokes,
                            float zoom)
{
    if (strokes->count > 0) {
        begin(mesh, programs, strokes, zoom, 1);
        draw_pass(programs, strokes, 0, 1, 1);
    }
}
