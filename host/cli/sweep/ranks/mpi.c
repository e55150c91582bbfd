/* A call that fails ends the whole job, as MPI has it by default, so none is checked. */
#include <mpi.h>
#include <time.h>

#include "cli/sweep/ranks/ranks.h"

static void find_rank(MPI_Comm group, uint32_t *rank, uint32_t *size)
{
    int number = 0;
    MPI_Comm_rank(group, &number);
    *rank = (uint32_t)number;
    MPI_Comm_size(group, &number);
    *size = (uint32_t)number;
}

BaizeStatus ranks_init(char *const *arguments, Ranks *ranks, BaizeError *error)
{
    (void)arguments;
    (void)error;
    MPI_Init(NULL, NULL);
    find_rank(MPI_COMM_WORLD, &ranks->rank, &ranks->size);
    MPI_Comm machine = MPI_COMM_NULL;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    find_rank(machine, &ranks->local_rank, &ranks->local_size);
    MPI_Comm_free(&machine);
    return BAIZE_OK;
}

/* A blocking call would spin, and take a core from the runs of other ranks. */
bool ranks_all_ok(bool is_ok)
{
    int all = is_ok;
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Iallreduce(MPI_IN_PLACE, &all, 1, MPI_INT, MPI_LAND, MPI_COMM_WORLD, &request);
    for (int done = 0; !done; MPI_Request_get_status(request, &done, MPI_STATUS_IGNORE)) {
        nanosleep(&(struct timespec){.tv_nsec = 10000000}, NULL);
    }
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    return all;
}

void ranks_finalize(void)
{
    MPI_Finalize();
}
