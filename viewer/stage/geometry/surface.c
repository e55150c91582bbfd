#include "stage/geometry/surface.h"

#include <errno.h>
#include <stb_image.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "stage/palette.h"

#define UNCLAIMED UINT32_MAX

/* How a cloth's corners get their UVs. */
typedef struct Mapping {
    const BaizeMeshDef *mesh;
    uint32_t first_vertex;
    size_t first_corner;
    bool tears; /* Then each corner of each triangle is a vertex of the display. */
    /* A grid's v runs towards the viewer, which would mirror an image seen from above. */
    bool flips_v;
    /* For corners with no UV: a projection along the thinnest axis. */
    int axes[2];
    vec3s low;
    float width;
} Mapping;

static void choose_projection(Mapping *mapping, const vec3s *rest)
{
    vec3s low = rest[0];
    vec3s high = rest[0];
    for (uint32_t v = 1; v < mapping->mesh->vertex_count; ++v) {
        low = glms_vec3_minv(low, rest[v]);
        high = glms_vec3_maxv(high, rest[v]);
    }
    vec3s size = glms_vec3_sub(high, low);
    float thinnest = glms_vec3_min(size);
    mapping->axes[0] = size.x == thinnest ? 2 : 0;
    mapping->axes[1] = size.x != thinnest && size.y == thinnest ? 2 : 1;
    mapping->low = low;
    mapping->width = fmaxf(glms_vec3_max(size), FLT_MIN);
}

static Corner corner_at(const Surface *surface, const Mapping *mapping, uint32_t index)
{
    const BaizeMeshDef *mesh = mapping->mesh;
    Corner corner = {.vertex = mapping->first_vertex + mesh->corners[index]};
    corner.origin = corner.vertex;
    size_t uv = mesh->corner_uvs ? mesh->corner_uvs[index] : BAIZE_NO_UV;
    vec3s offset = glms_vec3_sub(surface->rest[corner.vertex], mapping->low);
    for (size_t i = 0; i < 2; ++i) {
        corner.uv[i] = uv != BAIZE_NO_UV ? (float)mesh->uvs[2 * uv + i]
                                         : offset.raw[mapping->axes[i]] / mapping->width;
    }
    corner.uv[1] = mapping->flips_v ? 1 - corner.uv[1] : corner.uv[1];
    return corner;
}

/* Each vertex has a corner of its own, which the first face there claims. */
static uint32_t place_corner(Surface *surface, const Mapping *mapping, uint32_t index)
{
    Corner corner = corner_at(surface, mapping, index);
    size_t slot = mapping->first_corner + mapping->mesh->corners[index];
    const Corner *own = &surface->corners[slot];
    if (mapping->tears) {
        corner.vertex = surface->display_count++;
        slot = surface->corner_count++;
    } else if (own->vertex != UNCLAIMED &&
               (own->uv[0] != corner.uv[0] || own->uv[1] != corner.uv[1])) {
        slot = surface->corner_count++;
    }
    surface->corners[slot] = corner;
    return (uint32_t)slot;
}

static size_t index_count_of(const BaizeMeshDef *mesh)
{
    return 3 * (mesh->face_starts[mesh->face_count] - 2 * (size_t)mesh->face_count);
}

static BaizeStatus add_faces(Surface *surface, const BaizeMesh *whole, const Mapping *mapping,
                             Submesh *submesh, BaizeError *error)
{
    const BaizeMeshDef *mesh = mapping->mesh;
    Corner *own = surface->corners + mapping->first_corner;
    for (uint32_t v = 0; v < mesh->vertex_count; ++v) {
        own[v] = (Corner){.vertex = UNCLAIMED};
    }
    surface->corner_count += mesh->vertex_count;
    submesh->first_index = surface->index_count;
    const vec3s *rest = surface->rest + mapping->first_vertex;
    double edge_sum = 0;
    for (uint32_t face = 0; face < mesh->face_count; ++face) {
        uint32_t start = mesh->face_starts[face];
        edge_sum += glms_vec3_distance(rest[mesh->corners[start]], rest[mesh->corners[start + 1]]);
    }
    submesh->cell = (float)(edge_sum / mesh->face_count);
    submesh->index_count = index_count_of(mesh);
    uint32_t *indices = surface->indices + surface->index_count;
    TRY(baize_mesh_triangulate(whole, indices, submesh->index_count, error));
    for (size_t i = 0; i < submesh->index_count; ++i) {
        indices[i] = place_corner(surface, mapping, indices[i]);
    }
    surface->index_count += submesh->index_count;
    return BAIZE_OK;
}

static BaizeStatus reserve(Surface *surface, const BaizeMeshDef *mesh, bool may_have_seams,
                           BaizeError *error)
{
    size_t corners = index_count_of(mesh);
    size_t maximum = surface->corner_count + mesh->vertex_count + (may_have_seams ? corners : 0);
    Corner *more_corners = realloc(surface->corners, maximum * sizeof *more_corners);
    if (!more_corners) {
        return FAIL_MEMORY(error);
    }
    surface->corners = more_corners;
    size_t index_count = surface->index_count + corners;
    if (index_count > INT32_MAX) {
        return FAIL(error, BAIZE_OUT_OF_MEMORY, "the scene has too many triangles for OpenGL");
    }
    uint32_t *more_indices = realloc(surface->indices, index_count * sizeof *more_indices);
    if (!more_indices) {
        return FAIL_MEMORY(error);
    }
    surface->indices = more_indices;
    return BAIZE_OK;
}

static BaizeStatus load_texture(const BaizeClothDef *cloth, Image *image, BaizeError *error)
{
    FILE *file = fopen(cloth->texture, "rb");
    if (!file) {
        return FAIL(error, BAIZE_BAD_FILE, "%s: cannot open the texture of cloth '%s': %s",
                    cloth->texture, cloth->name, strerror(errno));
    }
    int channels = 0;
    image->pixels = stbi_load_from_file(file, &image->width, &image->height, &channels, 3);
    fclose(file);
    if (!image->pixels) {
        return FAIL(error, BAIZE_BAD_FILE,
                    "%s: cannot read the texture of cloth '%s' (%s); use PNG, JPEG, BMP or TGA",
                    cloth->texture, cloth->name, stbi_failure_reason());
    }
    return BAIZE_OK;
}

bool surface_is_net(const BaizeScene *scene, const BaizeClothDef *cloth)
{
    const BaizeTableDef *table = baize_scene_table(scene);
    if (!table || table->pockets != BAIZE_POCKETS_NETS || strncmp(cloth->name, "net_", 4) != 0) {
        return false;
    }
    int pocket = 0;
    while (pocket < BAIZE_POCKET_COUNT && strcmp(cloth->name + 4, baize_pocket_name(pocket)) != 0) {
        ++pocket;
    }
    return pocket < BAIZE_POCKET_COUNT;
}

/* Gives a net UVs by flattening it about its lowest point, which needs no UV seam. */
static void map_net(Surface *surface, const Mapping *mapping, const BaizeClothDef *net)
{
    vec3s lowest = {{(float)net->translate[0], mapping->low.y, (float)net->translate[2]}};
    for (size_t i = mapping->first_corner; i < surface->corner_count; ++i) {
        Corner *corner = &surface->corners[i];
        vec3s offset = glms_vec3_sub(surface->rest[corner->origin], lowest);
        float stretch = glms_vec3_norm(offset) / fmaxf(hypotf(offset.x, offset.z), 1e-6F);
        corner->uv[0] = stretch * offset.x / (float)net->scale;
        corner->uv[1] = stretch * offset.z / (float)net->scale;
    }
}

static BaizeStatus add_submesh(Surface *surface, const BaizeScene *scene, const BaizeMesh *whole,
                               BaizeError *error)
{
    const BaizeMeshDef *mesh = baize_mesh_def(whole);
    uint32_t index = surface->submesh_count++;
    const BaizeClothDef *cloth = baize_scene_cloth(scene, index);
    double tear = cloth->material->fabric ? cloth->material->fabric->tear : 0;
    Mapping mapping = {.mesh = mesh,
                       .first_vertex = baize_scene_cloth_first_vertex(scene, index),
                       .first_corner = surface->corner_count,
                       .tears = tear > 0,
                       .flips_v = !cloth->mesh};
    vec3s *rest = surface->rest + mapping.first_vertex;
    for (size_t v = 0; v < mesh->vertex_count; ++v) {
        rest[v] = to_vec3(mesh->positions + 3 * v);
    }
    choose_projection(&mapping, rest);
    TRY(reserve(surface, mesh, cloth->mesh != NULL || mapping.tears, error));
    Submesh *submesh = &surface->submeshes[index];
    TRY(add_faces(surface, whole, &mapping, submesh, error));

    submesh->tear = (float)tear;
    submesh->is_net = surface_is_net(scene, cloth);
    if (submesh->is_net) {
        map_net(surface, &mapping, cloth);
    }
    submesh->color = palette_cloth(scene, index);
    double aspect = cloth->mesh ? 1 : cloth->grid_size[1] / cloth->grid_size[0];
    submesh->squares = (vec2s){{(float)cloth->checker, (float)round(cloth->checker * aspect)}};
    return cloth->texture ? load_texture(cloth, &submesh->texture, error) : BAIZE_OK;
}

BaizeStatus surface_build(Surface *surface, const BaizeScene *scene, BaizeError *error)
{
    uint32_t cloths = baize_scene_cloth_count(scene);
    surface->vertex_count = surface->display_count = baize_scene_vertex_count(scene);
    /* One spare, because a scene may have no cloth and calloc(0) may be NULL. */
    surface->rest = calloc((size_t)surface->vertex_count + 1, sizeof *surface->rest);
    surface->submeshes = calloc((size_t)cloths + 1, sizeof *surface->submeshes);
    if (!surface->rest || !surface->submeshes) {
        return FAIL_MEMORY(error);
    }
    for (uint32_t cloth = 0; cloth < cloths; ++cloth) {
        BaizeMesh *mesh = NULL;
        TRY(baize_scene_cloth_mesh(scene, cloth, &mesh, error));
        BaizeStatus status = add_submesh(surface, scene, mesh, error);
        baize_mesh_destroy(mesh);
        TRY(status);
    }
    return BAIZE_OK;
}

void surface_free(Surface *surface)
{
    for (uint32_t i = 0; i < surface->submesh_count; ++i) {
        stbi_image_free(surface->submeshes[i].texture.pixels);
    }
    free(surface->rest);
    free(surface->corners);
    free(surface->indices);
    free(surface->submeshes);
}
