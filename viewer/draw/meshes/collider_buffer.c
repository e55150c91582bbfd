#include "draw/meshes/collider_buffer.h"

#include "base/error.h"

BaizeStatus body_mesh_update(BodyMesh *shown, const Body *body, const BaizeScene *scene,
                             double time, BaizeError *error)
{
    if (!shown->mesh.array) {
        shown->mesh = facet_mesh_create();
    } else if (!body->moves || time == shown->time) {
        return BAIZE_OK;
    }
    TRY(body_shape(body, scene, time, &shown->facets, error));
    facet_mesh_fill(&shown->mesh, &shown->facets);
    shown->time = time;
    return BAIZE_OK;
}

void body_mesh_free(BodyMesh *shown)
{
    facets_free(&shown->facets);
    facet_mesh_destroy(&shown->mesh);
}
