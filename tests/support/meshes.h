/* For tests of meshes: loading one, and looking at its groups. */
#pragma once

#include "support/io_checks.h"

#include "mesh/mesh.h"

static inline BaizeMesh *load(const char *path)
{
    BaizeMesh *mesh = NULL;
    assert_succeeds(baize_mesh_load(path, &mesh, &error));
    return mesh;
}

/* Writes and loads "m.obj". */
static inline BaizeMesh *mesh_from(const char *text)
{
    write_text("m.obj", text);
    return load("m.obj");
}

#define assert_group(mesh, name, ...)                                                              \
    do {                                                                                           \
        const MeshGroup *group = mesh_find_group(mesh, name);                                      \
        require(group != NULL, "there is no group %s", name);                                      \
        assert_indices(group->vertices.items, group->vertices.count, __VA_ARGS__);                 \
    } while (0)
