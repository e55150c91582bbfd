/* Reading a reference to a scene's ball, cloth or collider, which is its name or its number. The
 * builder checks the range of a number. */
#ifndef BAIZE_IO_SCENE_NAMES_H
#define BAIZE_IO_SCENE_NAMES_H

#include "baize/scene.h"
#include "io/tree.h"

BaizeStatus ball_reference_read(const Node *node, const BaizeScene *scene, uint32_t *index,
                                BaizeError *error);
BaizeStatus cloth_reference_read(const Node *node, const BaizeScene *scene, uint32_t *index,
                                 BaizeError *error);
BaizeStatus collider_reference_read(const Node *node, const BaizeScene *scene, uint32_t *index,
                                    BaizeError *error);

#endif
