/* Reading a scene's springs, and the softness that they share with pins. */
#pragma once

#include "baize/scene.h"
#include "io/yaml/tree.h"

/* `stiffness: rigid` and `stiffness: 0` are both stored as 0. Checks that the other keys of `owner`
 * agree with the one that it has. */
BaizeStatus softness_check_stiffness(const Node *owner, const BaizeSoftness *softness,
                                     BaizeError *error);

/* The scene holds the cloths and balls that the ends may name. */
BaizeStatus spring_read(const Node *node, const BaizeScene *scene, BaizeSpringDef *spring,
                        BaizeError *error);
