/* The processes that share a sweep. `baize` has single.c, and under mpirun hands over to
 * `baize-mpi`, which has mpi.c. So nothing else needs MPI to be installed. */
#pragma once

#include "baize/base.h"

typedef struct Team {
    uint32_t rank;
    uint32_t size;
    /* The same among those on this machine. */
    uint32_t local_rank;
    uint32_t local_size;
} Team;

/* `arguments` are the sweep's. */
BaizeStatus team_join(char *const *arguments, Team *team, BaizeError *error);
/* Waits for all the others, and tells whether every one is well. All must call it equally often. */
bool team_meet(bool is_well);
void team_leave(void);
