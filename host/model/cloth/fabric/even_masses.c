#include "model/cloth/fabric/even_masses.h"

#include <stdlib.h>

#include "model/cloth/fabric/elements.h"
#include "model/filter/bounding_springs.h"

/* The most that a vertex may gain or lose, as fractions of its mass. */
#define MAX_GAIN 1.0
#define MAX_LOSS 0.2
/* The target stiffness per mass, as a multiple of its 90th percentile. */
#define AIM 1.7
#define ROUNDS 4

typedef struct Share {
    double stiffness;
    double sides; /* the triangle sides that end at it */
    double mass;
    double wanted;
    double offered; /* to it, by all its neighbours */
    double change;
} Share;

/* Vertices with surplus mass offer it along their edges to those with too little. Without
 * `commits`, it only totals the offers. */
static void trade(const Sheet *sheet, Share *shares, bool is_taken)
{
    for (size_t i = 0; i < 6 * sheet->triangles.count; ++i) {
        const uint32_t *vertices = sheet->triangles.items[i / 6].vertices;
        Share *from = &shares[vertices[i % 3]];
        Share *to = &shares[vertices[(i + 1 + i / 3 % 2) % 3]];
        double offer = (from->mass - from->wanted) / from->sides;
        double need = to->wanted - to->mass;
        if (offer > 0 && need > 0 && !is_taken) {
            to->offered += offer;
        } else if (offer > 0 && need > 0) {
            offer *= fmin(need / to->offered, 1);
            to->change += offer;
            from->change -= offer;
        }
    }
}

static void even_out(Sheet *sheet, Share *shares, double *rates)
{
    uint32_t count = sheet->mesh->vertex_count;
    for (size_t t = 0; t < sheet->triangles.count; ++t) {
        double springs[3];
        membrane_springs(&sheet->elements[t], &sheet->fabric, springs);
        for (int k = 0; k < 3; ++k) {
            Share *share = &shares[sheet->triangles.items[t].vertices[k]];
            share->stiffness += springs[(k + 1) % 3] + springs[(k + 2) % 3];
            share->sides += 2;
        }
    }
    for (uint32_t v = 0; v < count; ++v) {
        rates[v] = shares[v].stiffness * sheet->inverse_masses[v];
    }
    double aim = largest_but_slivers(rates, count, AIM);
    if (aim == rates[count - 1]) {
        return;
    }
    for (Share *share = shares; share < shares + count; ++share) {
        share->mass = 1 / sheet->inverse_masses[share - shares];
        share->wanted = fmin(fmax(share->stiffness / aim, (1 - MAX_LOSS) * share->mass),
                             (1 + MAX_GAIN) * share->mass);
    }
    for (int round = 0; round < ROUNDS; ++round) {
        trade(sheet, shares, false);
        trade(sheet, shares, true);
        for (Share *share = shares; share < shares + count; ++share) {
            share->mass += share->change;
            share->offered = share->change = 0;
            sheet->inverse_masses[share - shares] = 1 / share->mass;
        }
    }
}

BaizeStatus sheet_even_masses(Sheet *sheet, BaizeError *error)
{
    Share *shares = calloc(sheet->mesh->vertex_count, sizeof *shares);
    double *rates = calloc(sheet->mesh->vertex_count, sizeof *rates);
    bool has_room = shares != NULL && rates != NULL;
    if (has_room) {
        even_out(sheet, shares, rates);
    }
    free(shares);
    free(rates);
    return has_room ? BAIZE_OK : FAIL_MEMORY(error);
}
