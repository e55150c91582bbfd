#include "draw/meshes/collider_buffer.h"

#include "base/error.h"

BaizeStatus collider_buffer_update(ColliderBuffer *shown, const ColliderMesh *collider_mesh,
                                   const BaizeScene *scene, double time, BaizeError *error)
{
    if (!shown->mesh.array) {
        shown->mesh = facet_mesh_create();
    } else if (!collider_mesh->moves || time == shown->time) {
        return BAIZE_OK;
    }
    TRY(collider_mesh_facets(collider_mesh, scene, time, &shown->facets, error));
    facet_mesh_fill(&shown->mesh, &shown->facets);
    shown->time = time;
    return BAIZE_OK;
}

void collider_buffer_free(ColliderBuffer *shown)
{
    facets_free(&shown->facets);
    facet_mesh_destroy(&shown->mesh);
}
