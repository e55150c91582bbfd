/* A triangle soup with materials, for the table, the cue and mesh colliders. */
#pragma once

#include "stage/geometry/vectors.h"

/* facet.frag has the same numbers. */
typedef enum Finish {
    FINISH_CLOTH,
    FINISH_LEATHER,
    FINISH_GLOSS,
    FINISH_METAL,
    FINISH_SATIN,
    FINISH_WOOD_X, /* with its grain along that axis */
    FINISH_WOOD_Y,
    FINISH_WOOD_Z,
} Finish;

typedef struct Material {
    vec3s color;
    Finish finish;
} Material;

/* The inputs of facet.vert. */
typedef struct FacetCorner {
    vec3s position;
    vec3s normal; /* of either side; zero for that of the triangle */
    vec3s color;
    float finish;
} FacetCorner;

/* Zeroed, it is empty. */
typedef struct Facets {
    FacetCorner *corners; /* three for each triangle */
    size_t count;
    size_t capacity;
    bool is_out_of_memory; /* some triangles were dropped */
} Facets;

/* A flat convex polygon. */
void facets_add_polygon(Facets *facets, const vec3s *points, int count, Material material);
void facets_add_quad(Facets *facets, vec3s a, vec3s b, vec3s c, vec3s d, Material material);
/* These two are shaded as curved. */
void facets_add_triangle(Facets *facets, const vec3s points[3], const vec3s normals[3],
                         Material material);
void facets_add_patch(Facets *facets, const vec3s points[4], const vec3s normals[4],
                      Material material);
/* A cone with its tip cut off, open at both ends. */
void facets_add_tube(Facets *facets, vec3s from, float from_radius, vec3s to, float to_radius,
                     Material material);
void facets_add_disc(Facets *facets, vec3s center, vec3s normal, float radius, Material material);
void facets_free(Facets *facets);
