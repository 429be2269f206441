#include "run/launcher.h"

#include <dlfcn.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/numeric.h"
#include "core/system.h"
#include "store/folder.h"

#define MODULE "swingup-mpi.so"

static long count_in(const char *variable) {
    const char *value = getenv(variable);
    return value ? strtol(value, NULL, 10) : 0;
}

long su_launched_processes(void) {
    // Open MPI's mpirun; MPICH's, and srun --mpi=pmi2; srun --mpi=pmix.
    const long open_mpi = count_in("OMPI_COMM_WORLD_SIZE"), pmi = count_in("PMI_SIZE");
    const long pmix = getenv("PMIX_RANK") ? count_in("SLURM_STEP_NUM_TASKS") : 0;
    return SU_MAX(open_mpi, SU_MAX(pmi, pmix));
}

const char *su_launch_mismatch(void) {
    if (su_launched_processes() > 1 || count_in("SLURM_STEP_NUM_TASKS") <= 1)
        return NULL;
    return "is taken: srun started several processes without MPI, so each one runs the whole study "
           "as rank 0. Give srun the --mpi plug-in that matches swingup's MPI library, such as "
           "--mpi=pmix, or start one process";
}

const su_transport *su_transport_load(su_error *error) {
    su_path program = {0};
    if (!su_program_path(program.text, sizeof program.text)) {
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
    su_cores cores;
} seat;

static bool share_a_core(const seat *a, const seat *b) {
    for (size_t i = 0; i < SU_COUNT_OF(a->cores.words); i++)
        if (a->cores.words[i] & b->cores.words[i])
            return strcmp(a->host, b->host) == 0;
    return false;
}

static int share_of_cores(const seat *own, const seat *seats, int ranks) {
    int sharers = 0;
    for (int i = 0; i < ranks; i++)
        sharers += share_a_core(own, &seats[i]);
    return SU_DIVIDE_UP(su_available_cores(), SU_MAX(sharers, 1));
}

bool su_agree_on_threads(int *own, int *all, const su_transport *transport, int ranks, int threads,
                         su_error *error) {
    su_arena arena = {0};
    seat mine = {0}, *seats = SU_SCRATCH(&arena, seat, (size_t)ranks);
    int *counts = SU_SCRATCH(&arena, int, (size_t)ranks);
    if (seats && counts) {
        gethostname(mine.host, sizeof mine.host - 1);
        mine.cores = su_allowed_cores();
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
