/* A scene's springs as pairs of vertices. They are listed only on demand: a million particles have
 * six million. */
#pragma once

#include "baize/display.h"

enum {
    SPRING_KINDS = BAIZE_SPRING_BEND + 1
};

/* Zeroed, it is not yet listed. */
typedef struct Springs {
    uint32_t (*ends)[2]; /* kind by kind */
    size_t first[SPRING_KINDS];
    size_t count[SPRING_KINDS];
    size_t total;
} Springs;

/* Does nothing if they are listed already. */
BaizeStatus springs_list(Springs *springs, const BaizeScene *scene, BaizeError *error);
void springs_free(Springs *springs);
