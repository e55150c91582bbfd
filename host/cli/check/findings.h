/* What `baize check` found, for the text and JSON printers. */
#pragma once

#include "baize/pool.h"
#include "baize/world.h"

typedef struct Findings {
    const BaizeScene *scene;
    const BaizeWorld *world; /* NULL if the scene is too big for this machine */
    uint32_t frames;
    uint64_t frame_bytes; /* of positions, in a .npy or PC2 file */
    /* Measured with a world. Without one, they are the least that it could take. */
    uint64_t buffer_bytes;
    uint64_t host_bytes;
    uint64_t machine_bytes;
} Findings;

typedef struct Defect {
    const char *key;
    const char *label;
    uint32_t count;
} Defect;

enum {
    DEFECT_KINDS = 7
};

void check_list_defects(const BaizeMeshSurvey *survey, Defect defects[DEFECT_KINDS]);
/* Of pins, colliders and balls. */
uint32_t check_path_count(const BaizeScene *scene);
/* As a scene file spells it. */
const char *check_pockets_name(BaizePockets pockets);
/* NULL past the last. */
const char *check_warning(const Findings *findings, uint32_t index);

/* In text.c and json.c. */
void check_print_text(const Findings *findings);
BaizeStatus check_print_json(const Findings *findings, BaizeError *error);
