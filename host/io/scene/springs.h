/* Reading a scene's springs, and the softness that they share with pins. */
#pragma once

#include "baize/scene.h"
#include "io/yaml/tree.h"

/* Settles what `stiffness: rigid` and `stiffness: 0` mean, once `owner` has been read. */
BaizeStatus softness_settle(const Node *owner, BaizeSoftness *softness, BaizeError *error);

/* The scene holds the cloths and balls that the ends may name. */
BaizeStatus spring_read(const Node *node, const BaizeScene *scene, BaizeSpringDef *spring,
                        BaizeError *error);
