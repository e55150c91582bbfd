#include "stage/geometry/springs.h"

#include <stdlib.h>

#include "base/error.h"

static void note_spring(void *context, BaizeSpringKind kind, uint32_t a, uint32_t b)
{
    Springs *springs = context;
    size_t slot = springs->first[kind] + springs->count[kind]++;
    if (springs->ends) {
        springs->ends[slot][0] = a;
        springs->ends[slot][1] = b;
    }
}

static BaizeStatus visit_all(Springs *springs, const BaizeScene *scene, BaizeError *error)
{
    for (uint32_t cloth = 0; cloth < baize_scene_cloth_count(scene); ++cloth) {
        TRY(baize_scene_visit_springs(scene, cloth, note_spring, springs, error));
    }
    return BAIZE_OK;
}

BaizeStatus springs_list(Springs *springs, const BaizeScene *scene, BaizeError *error)
{
    if (springs->ends) {
        return BAIZE_OK;
    }
    Springs counted = {0};
    TRY(visit_all(&counted, scene, error));
    Springs listed = {0};
    for (int kind = 0; kind < SPRING_KINDS; ++kind) {
        listed.first[kind] = listed.total;
        listed.total += counted.count[kind];
    }
    listed.ends = calloc(listed.total + 1, sizeof *listed.ends);
    BaizeStatus status = listed.ends ? visit_all(&listed, scene, error) : FAIL_MEMORY(error);
    if (status == BAIZE_OK) {
        *springs = listed;
    } else {
        springs_free(&listed);
    }
    return status;
}

void springs_free(Springs *springs)
{
    free(springs->ends);
}
