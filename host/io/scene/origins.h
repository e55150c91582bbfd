/* Noting which tunable keys a scene file gives: see scene/origins.h. */
#pragma once

#include "baize/scene.h"
#include "io/yaml/tree.h"

/* Call it once the scene has been loaded from this tree. */
BaizeStatus scene_note_origins(BaizeScene *scene, const Node *root, BaizeError *error);
