#include "run/transport.h"

#include <mpi.h>
#include <time.h>

#include "core/numeric.h"

enum { TAG = 0, SHORTEST_NAP_NS = 10000, LONGEST_NAP_NS = 100000 };

static bool start(int *rank, int *ranks) {
    int provided;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_SERIALIZED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, rank);
    MPI_Comm_size(MPI_COMM_WORLD, ranks);
    return provided >= MPI_THREAD_SERIALIZED;
}

static void finish(void) {
    MPI_Finalize();
}

static void gather(void *all, const void *own, int size) {
    MPI_Allgather(own, size, MPI_BYTE, all, size, MPI_BYTE, MPI_COMM_WORLD);
}

// MPI's own waits spin, which would take a core from training.
static int await(int rank) {
    for (long nap = SHORTEST_NAP_NS;; nap = SU_MIN(nap + nap / 2, LONGEST_NAP_NS)) {
        // A probe that finds nothing may yet have drawn a message in, so look twice.
        for (int look = 0; look < 2; look++) {
            int arrived;
            MPI_Status status;
            MPI_Iprobe(rank < 0 ? MPI_ANY_SOURCE : rank, TAG, MPI_COMM_WORLD, &arrived, &status);
            if (arrived)
                return status.MPI_SOURCE;
        }
        nanosleep(&(struct timespec){.tv_nsec = nap}, NULL);
    }
}

static void send_bytes(int rank, const void *bytes, int size) {
    MPI_Send(bytes, size, MPI_BYTE, rank, TAG, MPI_COMM_WORLD);
}

static void receive_bytes(int rank, void *bytes, int size) {
    MPI_Recv(bytes, size, MPI_BYTE, rank, TAG, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

const su_transport su_mpi_transport = {start, finish, gather, await, send_bytes, receive_bytes};
