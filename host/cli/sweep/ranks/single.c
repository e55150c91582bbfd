#include <stdlib.h>
#include <string.h>

#include "cli/common/sibling.h"
#include "cli/sweep/ranks/ranks.h"

BaizeStatus ranks_init(char *const *arguments, Ranks *ranks, BaizeError *error)
{
    const char *size = getenv("OMPI_COMM_WORLD_SIZE");
    if (size && strcmp(size, "1") != 0) {
        return sibling_become(
            "baize-mpi",
            "this baize cannot share a sweep under mpirun. Install the package baize-mpi, or build "
            "with Open MPI (Debian: libopenmpi-dev) and -DBAIZE_MPI=ON",
            "sweep", arguments, error);
    }
    *ranks = (Ranks){.size = 1, .local_size = 1};
    return BAIZE_OK;
}

bool ranks_all_ok(bool is_ok)
{
    return is_ok;
}

void ranks_finalize(void)
{
}
