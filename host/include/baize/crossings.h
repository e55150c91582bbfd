/* Intersection tests: where cloth passes through itself, other cloth or a collider.
 *
 * A crossing is an edge that passes through the interior of a triangle. Faces are triangulated as
 * by baize_mesh_triangulate. An edge does not cross a triangle if it shares a vertex with it, ends
 * on it, is coplanar with it, or meets only its border. Nor does it if a vertex of either is within
 * a micrometre of an edge of the other, as happens beside a degenerate face.
 *
 * An analytic collider has one crossing with each cloth triangle that penetrates it by more than a
 * micrometre. The collider is then reported as the edge, with both vertices 0. */
#ifndef BAIZE_CROSSINGS_H
#define BAIZE_CROSSINGS_H

#include "baize/base.h"
#include "baize/mesh.h"
#include "baize/world.h"

BAIZE_BEGIN_C

#define BAIZE_CROSSING_CLOTH (-1)

typedef struct BaizeCrossing {
    double point[3];      /* where they meet */
    uint32_t edge[2];     /* its vertices */
    uint32_t triangle[3]; /* its vertices */
    /* The colliders that the edge and the triangle belong to, or BAIZE_CROSSING_CLOTH. */
    int32_t edge_collider;
    int32_t triangle_collider;
} BaizeCrossing;

/* Counts a mesh's crossings with itself. *count is the total, and the first `capacity` are written
 * to `places`, which may be NULL if `capacity` is 0. The order is deterministic. */
BAIZE_API BaizeStatus baize_mesh_count_crossings(const BaizeMesh *mesh, BaizeCrossing *places,
                                                 size_t capacity, uint64_t *count,
                                                 BaizeError *error);

/* Like baize_mesh_count_crossings for cloth in world space, such as a saved frame, but also tests
 * it against the scene's colliders at `time`. The scene's own cloths are ignored. */
BAIZE_API BaizeStatus baize_scene_count_crossings(const BaizeScene *scene, double time,
                                                  const BaizeMesh *cloth, BaizeCrossing *places,
                                                  size_t capacity, uint64_t *count,
                                                  BaizeError *error);

/* Like baize_mesh_count_crossings for a world's current state: tests each scene's cloths against
 * themselves, each other and its colliders. It runs on the host.
 *
 * Vertices are numbered as in the world. Welded vertices are reported as the lowest of them, and a
 * torn-off particle as the vertex that it came from. With `lod`, the coarse cloth is tested. Fails
 * with BAIZE_NOT_FINITE if a position is not finite. */
BAIZE_API BaizeStatus baize_world_count_crossings(BaizeWorld *world, BaizeCrossing *places,
                                                  size_t capacity, uint64_t *count,
                                                  BaizeError *error);

BAIZE_END_C

#endif
