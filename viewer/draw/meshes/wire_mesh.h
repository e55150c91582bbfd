/* The one mesh that every Wire is drawn with. */
#pragma once

#include "gl/programs.h"
#include "stage/geometry/wires.h"

/* It lasts as long as the context. */
typedef struct WireMesh {
    GLuint array;
    GLuint instances;
} WireMesh;

WireMesh wire_mesh_create(void);
/* With the program in use, and the side's vertices bound. Slack ropes sag along `gravity`. */
void wire_mesh_draw(const WireMesh *mesh, const Programs *programs, const Wires *wires,
                    vec3s gravity);
