#include "run/launcher.h"

#include <dlfcn.h>
#include <libgen.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/numeric.h"
#include "store/folder.h"

#define MODULE "swingup-mpi.so"

static bool counts_several(const char *variable) {
    const char *value = getenv(variable);
    return value && strtol(value, NULL, 10) > 1;
}

bool su_launched_with_others(void) {
    // Open MPI's mpirun; MPICH's, and srun --mpi=pmi2; srun --mpi=pmix.
    return counts_several("OMPI_COMM_WORLD_SIZE") || counts_several("PMI_SIZE") ||
           (getenv("PMIX_RANK") && counts_several("SLURM_STEP_NUM_TASKS"));
}

const su_transport *su_transport_load(su_error *error) {
    su_path program = {0};
    if (readlink("/proc/self/exe", program.text, sizeof program.text - 1) < 0) {
        su_fail_errno(error, "cannot find " MODULE);
        return NULL;
    }
    // Beside the program where that was built, and otherwise where it was installed.
    const char *home = dirname(program.text);
    const su_path path =
        su_path_in(su_folder_holds(home, MODULE) ? home : SU_MODULE_FOLDER, MODULE);
    // Open MPI's own plug-ins need its symbols to be global.
    void *module = dlopen(path.text, RTLD_NOW | RTLD_GLOBAL);
    const su_transport *transport = module ? dlsym(module, "su_mpi_transport") : NULL;
    if (!transport)
        su_fail(error, SU_FAILED,
                "an MPI launcher started several processes, but MPI support does not load (%s); "
                "build swingup with -Dmpi=enabled",
                dlerror());
    return transport;
}

typedef struct {
    char host[256];
    cpu_set_t cores;
} seat;

static int share_of_cores(const seat *own, const seat *seats, int ranks) {
    int sharers = 0;
    for (int i = 0; i < ranks; i++) {
        cpu_set_t common;
        CPU_AND(&common, &own->cores, &seats[i].cores);
        sharers += strcmp(own->host, seats[i].host) == 0 && CPU_COUNT(&common) > 0;
    }
    const int cores = CPU_COUNT(&own->cores);
    return SU_MAX(SU_DIVIDE_UP(cores, SU_MAX(sharers, 1)), 1);
}

bool su_agree_on_threads(int *own, int *all, const su_transport *transport, int ranks, int threads,
                         su_error *error) {
    su_arena arena = {0};
    seat mine = {0}, *seats = SU_SCRATCH(&arena, seat, (size_t)ranks);
    int *counts = SU_SCRATCH(&arena, int, (size_t)ranks);
    if (seats && counts) {
        gethostname(mine.host, sizeof mine.host - 1);
        sched_getaffinity(0, sizeof mine.cores, &mine.cores);
        transport->gather(seats, &mine, sizeof mine);
        *own = threads > 0 ? threads : share_of_cores(&mine, seats, ranks);
        transport->gather(counts, own, sizeof *own);
        *all = 0;
        for (int i = 0; i < ranks; i++)
            *all += counts[i];
    }
    su_arena_free(&arena);
    return (seats && counts) || su_fail_memory(error);
}
