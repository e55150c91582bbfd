#include "draw/meshes/facet_mesh.h"

#include "gl/programs.h"

FacetMesh facet_mesh_create(void)
{
    FacetMesh mesh = {.array = context_new_array()};
    mesh.corners = context_new_buffer(GL_ARRAY_BUFFER, NULL, 0);
    programs_bind_floats(0, 3, sizeof(FacetCorner), offsetof(FacetCorner, position), 0);
    programs_bind_floats(1, 3, sizeof(FacetCorner), offsetof(FacetCorner, normal), 0);
    programs_bind_floats(2, 4, sizeof(FacetCorner), offsetof(FacetCorner, color), 0);
    return mesh;
}

void facet_mesh_destroy(FacetMesh *mesh)
{
    glDeleteVertexArrays(1, &mesh->array);
    glDeleteBuffers(1, &mesh->corners);
}

void facet_mesh_fill(FacetMesh *mesh, const Facets *facets)
{
    glBindBuffer(GL_ARRAY_BUFFER, mesh->corners);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(facets->count * sizeof(FacetCorner)),
                 facets->corners, GL_STREAM_DRAW);
    mesh->count = (GLsizei)facets->count;
}

void facet_mesh_draw(const FacetMesh *mesh)
{
    glBindVertexArray(mesh->array);
    glDrawArrays(GL_TRIANGLES, 0, mesh->count);
}
