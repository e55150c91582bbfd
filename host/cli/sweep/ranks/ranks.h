/* The MPI ranks that share a sweep. `baize` links single.c, and under mpirun executes `baize-mpi`,
 * which links mpi.c. So only that program needs MPI installed. */
#pragma once

#include "baize/base.h"

typedef struct Ranks {
    uint32_t rank;
    uint32_t size;
    /* Among the ranks on this machine. */
    uint32_t local_rank;
    uint32_t local_size;
} Ranks;

/* `arguments` are the sweep's. */
BaizeStatus ranks_init(char *const *arguments, Ranks *ranks, BaizeError *error);
/* A collective call: waits for every rank, and returns the logical AND of `is_ok`. */
bool ranks_all_ok(bool is_ok);
void ranks_finalize(void);
