// The little of MPI that a study needs. It lives in a module of its own, so that a process that no
// launcher started never loads an MPI library. One thread at a time may call it.
#pragma once

#include <stdbool.h>

// MPI ends the whole job on any error, so nothing here fails.
typedef struct {
    // False if this MPI cannot be called from more than the main thread.
    bool (*start)(int *rank, int *ranks);
    void (*finish)(void);
    // Every rank gives `size` bytes, and gets those of all ranks, in order.
    void (*gather)(void *all, const void *own, int size);
    // Sleeps until `rank`, or for −1 any rank, has sent something, and returns which.
    int (*await)(int rank);
    void (*send)(int rank, const void *bytes, int size);
    void (*receive)(int rank, void *bytes, int size);
} su_transport;

__attribute__((visibility("default"))) extern const su_transport su_mpi_transport;
