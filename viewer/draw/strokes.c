#include "draw/strokes.h"

StrokeMesh strokes_create(void)
{
    StrokeMesh mesh = {.array = context_new_array()};
    mesh.instances = context_new_buffer(GL_ARRAY_BUFFER, NULL, 0);
    programs_bind_floats(0, 3, sizeof(Stroke), offsetof(Stroke, from), 1);
    programs_bind_floats(1, 3, sizeof(Stroke), offsetof(Stroke, to), 1);
    programs_bind_floats(2, 4, sizeof(Stroke), offsetof(Stroke, color), 1);
    return mesh;
}

static void draw_pass(const Programs *programs, const Guides *guides, float rim, float brightness,
                      float opacity)
{
    glUniform1f(programs_uniform(programs, "rim"), rim);
    glUniform4f(programs_uniform(programs, "shade"), brightness, brightness, brightness, opacity);
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, (GLsizei)guides->count);
}

void strokes_draw(const StrokeMesh *mesh, Programs *programs, const Guides *guides, float zoom)
{
    programs_use(programs, PROGRAM_STROKE);
    glUniform1f(programs_uniform(programs, "zoom"), zoom);
    glBindVertexArray(mesh->array);
    glBindBuffer(GL_ARRAY_BUFFER, mesh->instances);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(guides->count * sizeof(Stroke)), guides->strokes,
                 GL_STREAM_DRAW);
    glDepthMask(GL_FALSE);
    /* A collider's path starts inside it, so what is hidden shows through, dimmed. */
    glDepthFunc(GL_GREATER);
    draw_pass(programs, guides, 0, 0.8F, 0.7F);
    glDepthFunc(GL_LEQUAL);
    draw_pass(programs, guides, 0.8F, 0.25F, 0.8F);
    draw_pass(programs, guides, 0, 1, 1);
    glDepthMask(GL_TRUE);
}
