#include "core/system.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

#ifdef __APPLE__
#include <fcntl.h>
#include <mach-o/dyld.h>
#include <sys/sysctl.h>

su_cores su_allowed_cores(void) {
    su_cores cores = {0};
    for (long i = 0; i < sysconf(_SC_NPROCESSORS_ONLN) && i < (long)sizeof cores * CHAR_BIT; i++)
        cores.words[i / 64] |= UINT64_C(1) << i % 64;
    return cores;
}

// Plain fsync stops at the drive's cache, but is all that a network volume has.
bool su_sync_data(int file) {
    return fcntl(file, F_FULLFSYNC) == 0 || fsync(file) == 0;
}

bool su_program_path(char *path, size_t size) {
    uint32_t room = (uint32_t)size;
    return _NSGetExecutablePath(path, &room) == 0;
}

static void read_cpu_model(su_word *name) {
    sysctlbyname("machdep.cpu.brand_string", name->text, &(size_t){sizeof name->text - 1}, NULL, 0);
}

void su_libraries_loaded(void) {
}

#else
#include <sched.h>
#include <sys/syscall.h>

su_cores su_allowed_cores(void) {
    su_cores cores = {{1}};
    sched_getaffinity(0, sizeof cores, (cpu_set_t *)&cores);
    return cores;
}

bool su_sync_data(int file) {
    return fdatasync(file) == 0;
}

bool su_program_path(char *path, size_t size) {
    const ssize_t length = readlink("/proc/self/exe", path, size - 1);
    if (length >= 0)
        path[length] = '\0';
    return length >= 0;
}

static void read_cpu_model(su_word *name) {
    FILE *info = fopen("/proc/cpuinfo", "re");
    char line[256];
    while (info && !name->text[0] && fgets(line, sizeof line, info))
        sscanf(line, "model name : %63[ -~]", name->text);
    if (info)
        fclose(info);
}

static cpu_set_t cores_at_start;

// This runs before any sanitizer has started.
__attribute__((no_sanitize("address", "thread"))) void su_libraries_loading(void) {
    cpu_set_t one = {{0}};
    const int present = sched_getcpu();
    if (present < 0 ||
        syscall(SYS_sched_getaffinity, 0, sizeof cores_at_start, &cores_at_start) < 0)
        return;
    CPU_SET(present, &one);
    sched_setaffinity(0, sizeof one, &one);
}

void su_libraries_loaded(void) {
    sched_setaffinity(0, sizeof cores_at_start, &cores_at_start);
}
#endif

su_word su_cpu_name(void) {
    su_word name = {0};
    read_cpu_model(&name);
    struct utsname system;
    if (!name.text[0] && uname(&system) == 0)
        snprintf(name.text, sizeof name.text, "%s", system.machine);
    return name;
}

// Number `index`, from 0, of a file's first line. Anything else, such as "max", is 0.
static double read_number(const char *folder, const char *name, int index) {
    char path[PATH_MAX], line[64] = "", *rest = line;
    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "re");
    if (!file)
        return 0;
    const bool read = fgets(line, sizeof line, file) != NULL;
    fclose(file);
    double number = 0;
    for (int i = 0; read && i <= index; i++)
        number = strtod(rest, &rest);
    return number;
}

// A group is also held to the quota of each group above it.
static double quota_of_group(const char *mount, const char *controllers, char *group) {
    const bool is_version_2 = !controllers[0];
    for (double quota = INFINITY;; *strrchr(group, '/') = '\0') {
        char folder[PATH_MAX];
        snprintf(folder, sizeof folder, "%s/%s%s", mount, controllers, group);
        const double time = read_number(folder, is_version_2 ? "cpu.max" : "cpu.cfs_quota_us", 0);
        const double period = is_version_2 ? read_number(folder, "cpu.max", 1)
                                           : read_number(folder, "cpu.cfs_period_us", 0);
        if (time > 0 && period > 0)
            quota = fmin(quota, time / period);
        if (!strchr(group, '/'))
            return quota;
    }
}

double su_cpu_quota(const char *membership, const char *mount) {
    FILE *groups = fopen(membership, "re");
    double quota = INFINITY;
    // Each line is "number:controllers:group".
    for (char line[PATH_MAX]; groups && fgets(line, sizeof line, groups);) {
        char *group = line;
        strsep(&group, ":");
        const char *controllers = strsep(&group, ":");
        if (group && (!controllers[0] || strstr(controllers, "cpu")))
            quota = fmin(quota, quota_of_group(mount, controllers, strsep(&group, "\n")));
    }
    if (groups)
        fclose(groups);
    return quota;
}

int su_available_cores(void) {
    const su_cores cores = su_allowed_cores();
    int count = 0;
    for (size_t i = 0; i < SU_COUNT_OF(cores.words); i++)
        count += __builtin_popcountll(cores.words[i]);
    return (int)fmin(count, ceil(su_cpu_quota("/proc/self/cgroup", "/sys/fs/cgroup")));
}
