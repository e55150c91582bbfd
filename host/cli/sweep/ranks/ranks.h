/* The processes that share a sweep. `baize` has single.c, and under mpirun hands over to
 * `baize-mpi`, which has mpi.c. So nothing else needs MPI to be installed. */
#pragma once

#include "baize/base.h"

typedef struct Ranks {
    uint32_t rank;
    uint32_t size;
    /* The same among those on this machine. */
    uint32_t local_rank;
    uint32_t local_size;
} Ranks;

/* `arguments` are the sweep's. */
BaizeStatus ranks_init(char *const *arguments, Ranks *ranks, BaizeError *error);
/* Waits for all the others, and tells whether every one is well. All must call it equally often. */
bool ranks_all_ok(bool is_ok);
void ranks_finalize(void);
