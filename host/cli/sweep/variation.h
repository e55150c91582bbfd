/* One --vary KEY.PATH=VALUES: a YAML list, uniform(a,b) or loguniform(a,b). */
#pragma once

#include "baize/base.h"

typedef struct Item {
    char *yaml;  /* as it was typed */
    char *value; /* the same, but a scalar has lost its quotes */
} Item;

typedef struct Variation {
    char *key;
    Item *items;         /* of a list */
    uint32_t item_count; /* 0 for a distribution */
    bool is_logarithmic;
    double low;
    double high;
} Variation;

/* Start zeroed, and free it after a failure too. */
BaizeStatus variation_parse(Variation *variation, const char *text, BaizeError *error);
/* The value of a distribution that 64 random bits stand for. */
double variation_draw(const Variation *variation, uint64_t bits);
void variation_free(Variation *variation);
