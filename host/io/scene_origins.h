/* Noting which tunable keys a scene file gives: see model/origins.h. */
#ifndef BAIZE_IO_SCENE_ORIGINS_H
#define BAIZE_IO_SCENE_ORIGINS_H

#include "baize/scene.h"
#include "io/tree.h"

/* Once the scene has been loaded from this tree. */
BaizeStatus scene_note_origins(BaizeScene *scene, const Node *root, BaizeError *error);

#endif
