// All that differs between Linux and macOS.
#pragma once

#include <stdint.h>

#include "core/text.h"

// Bit i of the words stands for core i.
typedef struct {
    uint64_t words[16];
} su_cores;

// The cores that this process may run on.
su_cores su_allowed_cores(void);

// How many threads are worth starting: one for each of those, within a container's quota.
int su_available_cores(void);

// The cores' worth of time that the control groups allow, or INFINITY. `membership` is a file like
// /proc/self/cgroup, and `mount` a folder like /sys/fs/cgroup.
double su_cpu_quota(const char *membership, const char *mount);

// Waits until the file's bytes are on the disk. Sets errno if they are not.
bool su_sync_data(int file);

// The running program's file. Sets errno if it is not known.
bool su_program_path(char *path, size_t size);

// The model where the system names it, and otherwise the architecture.
su_word su_cpu_name(void);

// OpenBLAS starts a thread for each core as it loads, and each takes a large buffer or spins until
// it gets one. A program that begins with this looks like it has one core until it calls
// su_libraries_loaded.
#ifdef __APPLE__
#define SU_LOAD_LIBRARIES_ON_ONE_CORE _Static_assert(1, "macOS cannot narrow a process")
#else
#define SU_LOAD_LIBRARIES_ON_ONE_CORE                                                              \
    __attribute__((section(".preinit_array"), used)) static void (*const narrow)(void) =           \
        su_libraries_loading
#endif
void su_libraries_loading(void);
void su_libraries_loaded(void);
